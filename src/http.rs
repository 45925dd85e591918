//! The HTTP client, for model downloads and SPARQL servers.

use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

/// A client that trusts the system's certificates, as corporate proxies need.
#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but its successor lengthens the cold build"
)]
pub fn agent(time_limit: Duration) -> ureq::Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_global(Some(time_limit))
        .build()
        .into()
}
