//! The HTTP client, for model downloads and SPARQL servers.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use ureq::Proxy;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

/// A variable of the environment that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// A client for one address. It trusts the system's certificates, as corporate proxies need, and follows no
/// redirect, since the proxy and the credentials were chosen for this address. A status is never an error.
#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but its successor lengthens the cold build"
)]
pub fn agent(url: &str, time_limit: Duration) -> ureq::Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    ureq::Agent::config_builder()
        .tls_config(tls)
        .proxy(url.parse().ok().and_then(|uri| proxy_for(&uri)))
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_global(Some(time_limit))
        .build()
        .into()
}

fn proxy_for(uri: &Uri) -> Option<Proxy> {
    // Only a proxy that ureq made from the environment knows NO_PROXY.
    if Proxy::try_from_env()?.is_no_proxy(uri) {
        return None;
    }
    Proxy::new(&proxy_address(uri, variable)?).ok()
}

/// Each scheme has its own variable, and this machine is reached directly.
fn proxy_address(uri: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let host = uri.host()?.trim_matches(['[', ']']);
    if host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    {
        return None;
    }
    [uri.scheme_str()?, "all"].into_iter().find_map(|scheme| {
        let name = format!("{scheme}_proxy");
        variable(&name).or_else(|| variable(&name.to_uppercase()))
    })
}

/// An address without its user, password and query, any of which may be secret.
pub fn shown(url: &str) -> &str {
    let after_user = url.rsplit('@').next().unwrap_or(url);
    after_user.split('?').next().unwrap_or(after_user)
}

/// What an `Authorization` header holds. It cannot be printed.
#[derive(Clone)]
pub struct Credentials {
    scheme: &'static str,
    encoded: String,
    secret: String,
}

impl Credentials {
    pub fn bearer(token: &str) -> Self {
        Self {
            scheme: "Bearer",
            encoded: token.trim().into(),
            secret: token.trim().into(),
        }
    }

    pub fn basic(user: &str, password: &str) -> Self {
        Self {
            scheme: "Basic",
            encoded: base64::prelude::BASE64_STANDARD.encode(format!("{user}:{password}")),
            secret: password.into(),
        }
    }

    pub fn header(&self) -> String {
        format!("{} {}", self.scheme, self.encoded)
    }

    /// A server's words without the secret, which some repeat in their errors.
    pub fn hide_in(&self, text: &str) -> String {
        let secrets = [&self.encoded, &self.secret].into_iter();
        secrets
            .filter(|secret| !secret.is_empty())
            .fold(text.into(), |text: String, secret| {
                text.replace(secret, "***")
            })
    }
}

impl std::fmt::Debug for Credentials {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.scheme)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proxy_serves_its_own_scheme_and_never_loopback() {
        for (set, url, is_used) in [
            ("HTTPS_PROXY", "https://example.org/", true),
            ("HTTPS_PROXY", "http://example.org/", false),
            ("http_proxy", "http://example.org/", true),
            ("ALL_PROXY", "https://example.org/", true),
            ("ALL_PROXY", "http://127.0.0.1:7878/", false),
            ("ALL_PROXY", "http://LOCALHOST/", false),
            ("HTTPS_PROXY", "https://[::1]:7878/", false),
        ] {
            let variable = |name: &str| (name == set).then(|| "proxy".to_owned());
            let proxy = proxy_address(&url.parse().unwrap(), variable);
            assert_eq!(proxy.is_some(), is_used, "{set} for {url}");
        }
    }
}
