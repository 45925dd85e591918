//! Requests to the hub, made as its own client makes them.

use std::time::Duration;

use ureq::http::{HeaderMap, Method, Request, Response, StatusCode, Uri};

use crate::http::{self, Credentials};

pub const ATTEMPTS: u32 = 5;
const MOST_REDIRECTS: usize = 10;
/// A hub that asks for a longer wait gets this one.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// A slow download may go on for this long, as long as it does not stall.
const TIME_LIMIT: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Debug)]
pub struct Client {
    pub endpoint: String,
    pub token: Option<Credentials>,
    /// How long the hub may stay silent.
    pub stall: Duration,
    /// Before the second attempt. It doubles for each further one.
    pub first_wait: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the hub answers {0}; for a private or gated model, set HF_TOKEN")]
    Unauthorised(StatusCode),
    #[error("the hub answers {status}")]
    Status {
        status: StatusCode,
        retry_after: Option<Duration>,
    },
    #[error("the hub's redirects lead nowhere")]
    Redirects,
    #[error("{0}")]
    Network(#[from] ureq::Error),
    #[error("the transfer stalled or broke off: {0}")]
    Interrupted(std::io::Error),
    #[error("the file does not match its checksum")]
    Checksum,
    #[error("{0}")]
    Local(#[from] crate::Error),
}

impl Failure {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Status { status, .. } if *status == StatusCode::NOT_FOUND)
    }

    /// A machine with no network is told so at once.
    fn may_pass(&self) -> bool {
        use std::io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
        match self {
            Self::Status { status, .. } => {
                status.is_server_error() || [408, 429].contains(&status.as_u16())
            }
            Self::Network(ureq::Error::Timeout(when)) => *when != ureq::Timeout::Connect,
            Self::Network(ureq::Error::Io(error)) => {
                [ConnectionAborted, ConnectionReset, UnexpectedEof].contains(&error.kind())
            }
            Self::Interrupted(_) | Self::Checksum => true,
            Self::Network(_) | Self::Unauthorised(_) | Self::Redirects | Self::Local(_) => false,
        }
    }
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim_matches('"'))
}

fn is_same_origin(one: &str, other: &str) -> bool {
    let origin = |url: &str| {
        let uri: Uri = url.parse().ok()?;
        Some((uri.scheme()?.clone(), uri.authority()?.clone()))
    };
    origin(one).is_some_and(|one| Some(one) == origin(other))
}

/// Where a redirect from `url` leads.
fn target(url: &str, headers: &HeaderMap) -> Option<String> {
    let base = sophia_api::prelude::Iri::new(url).ok()?;
    let location = header(headers, "location")?;
    if location
        .parse()
        .is_ok_and(|uri: Uri| uri.scheme().is_some())
    {
        return Some(location.into());
    }
    Some(base.as_base().resolve(location).ok()?.as_str().into())
}

impl Client {
    pub fn url(&self, repository: &str, revision: &str, name: &str) -> String {
        let endpoint = self.endpoint.trim_end_matches('/');
        format!("{endpoint}/{repository}/resolve/{revision}/{name}")
    }

    /// Tries again after a failure that may pass, waiting longer each time, or as long as the hub asks.
    pub fn with_retries<T>(
        &self,
        mut attempt: impl FnMut() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        for failures in 0..ATTEMPTS - 1 {
            let wait = match attempt() {
                Err(failure) if failure.may_pass() => match failure {
                    Failure::Status {
                        retry_after: Some(asked),
                        ..
                    } => asked.min(LONGEST_WAIT),
                    Failure::Checksum => Duration::ZERO,
                    _ => self.first_wait * 2u32.pow(failures),
                },
                other => return other,
            };
            std::thread::sleep(wait);
        }
        attempt()
    }

    /// One request. The token goes to the hub alone, and not to the servers that it hands large files to.
    fn send(&self, method: Method, url: &str, from: u64) -> Result<Response<ureq::Body>, Failure> {
        let mut request = Request::builder().method(method).uri(url);
        if let Some(token) = &self.token
            && is_same_origin(url, &self.endpoint)
        {
            request = request.header("Authorization", token.header());
        }
        if from > 0 {
            request = request.header("Range", format!("bytes={from}-"));
        }
        let agent = http::agent(url, TIME_LIMIT);
        let request = agent
            .configure_request(request.body(()).map_err(ureq::Error::from)?)
            .timeout_per_read(Some(self.stall))
            .build();
        let response = agent.run(request)?;
        match response.status() {
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                Err(Failure::Unauthorised(status))
            }
            status if status.is_success() || status.is_redirection() => Ok(response),
            status => {
                let seconds = header(response.headers(), "retry-after");
                let seconds = seconds.and_then(|seconds| seconds.parse().ok());
                Err(Failure::Status {
                    status,
                    retry_after: seconds.map(Duration::from_secs),
                })
            }
        }
    }

    /// A file from this byte on, or from its start if the status is not 206.
    pub fn get(&self, url: &str, from: u64) -> Result<Response<ureq::Body>, Failure> {
        let mut url = url.to_owned();
        for _ in 0..MOST_REDIRECTS {
            let response = self.send(Method::GET, &url, from)?;
            if response.status().is_success() {
                return Ok(response);
            }
            url = target(&url, response.headers()).ok_or(Failure::Redirects)?;
        }
        Err(Failure::Redirects)
    }

    /// What the hub says of a file. A renamed repository redirects before it says anything.
    pub fn describe(&self, url: &str) -> Result<Description, Failure> {
        let (mut url, mut known) = (url.to_owned(), Description::default());
        for _ in 0..MOST_REDIRECTS {
            let response = self.with_retries(|| self.send(Method::HEAD, &url, 0))?;
            let (headers, is_last) = (response.headers(), response.status().is_success());
            let hash = |name, length| header(headers, name).and_then(|text| as_hash(text, length));
            let number = |name| header(headers, name).and_then(|text| text.parse().ok());
            known.commit = known.commit.or(hash("x-repo-commit", 40));
            known.sha256 = known.sha256.or(hash("x-linked-etag", 64));
            known.size = known.size.or(number("x-linked-size"));
            if is_last {
                known.size = known.size.or(number("content-length"));
            }
            if is_last || known.commit.is_some() && known.size.is_some() {
                return Ok(known);
            }
            url = target(&url, headers).ok_or(Failure::Redirects)?;
        }
        Err(Failure::Redirects)
    }
}

#[derive(Default)]
pub struct Description {
    pub commit: Option<String>,
    pub sha256: Option<String>,
    pub size: Option<u64>,
}

pub fn as_hash(text: &str, length: usize) -> Option<String> {
    let is_hash = text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| text.into())
}
