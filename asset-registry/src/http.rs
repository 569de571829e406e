//! What packs on a web server and the team's cache share of HTTP.

#![allow(missing_docs)]

use std::ops::Range;
use std::time::Duration;

pub use ureq;
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(100);

pub fn config(roots: RootCerts) -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "the other provider takes minutes to compile")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider.into());
    ureq::Agent::config_builder()
        .tls_config(tls.root_certs(roots).build())
        .http_status_as_error(false)
        .max_idle_connections_per_host(10)
        // Ranges count the bytes as they are stored.
        .accept_encoding("identity")
}

/// Its text never has the URL, which may be signed.
pub struct Failure {
    pub text: String,
    pub is_passing: bool,
}

impl Failure {
    pub fn lasting(text: impl Into<String>) -> Failure {
        Failure { text: text.into(), is_passing: false }
    }

    pub fn of_status(status: ureq::http::StatusCode) -> Failure {
        let is_passing = matches!(status.as_u16(), 408 | 429 | 500 | 502..=504);
        Failure { text: format!("the server answers {status}"), is_passing }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Failure {
        match error {
            // Trying again would multiply the wait.
            ureq::Error::Timeout(_) => Failure::lasting("the server is too slow"),
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
                Failure::lasting("the URL is not valid")
            }
            ureq::Error::Io(cause) => Failure { text: cause.to_string(), is_passing: true },
            ureq::Error::Protocol(_) | ureq::Error::ConnectionFailed => {
                Failure { text: "the connection broke".to_owned(), is_passing: true }
            }
            other => Failure::lasting(other.to_string()),
        }
    }
}

/// The pauses double, and vary so that many machines do not come back together.
pub fn with_retries<T>(mut attempt: impl FnMut() -> Result<T, Failure>) -> Result<T, Failure> {
    use std::hash::{BuildHasher, RandomState};
    for round in 0..ATTEMPTS - 1 {
        match attempt() {
            Err(failure) if failure.is_passing => {
                let jitter = (RandomState::new().hash_one(round) % 100) as f32 / 100.0;
                std::thread::sleep(FIRST_PAUSE.mul_f32(2_f32.powi(round as i32) * (0.5 + jitter)));
            }
            outcome => return outcome,
        }
    }
    attempt()
}

pub fn range_header(range: &Range<u64>) -> String {
    format!("bytes={}-{}", range.start, range.end.saturating_sub(1))
}

/// Where the body of a partial response starts, and the size of the whole if that is stated.
pub fn content_range<T>(response: &ureq::http::Response<T>) -> Option<(u64, Option<u64>)> {
    let stated = response.headers().get("content-range")?.to_str().ok()?.strip_prefix("bytes ")?;
    let (part, whole) = stated.split_once('/')?;
    Some((part.split_once('-')?.0.parse().ok()?, whole.parse().ok()))
}

/// It is a failure if there are more than `most` bytes.
pub fn body_of(response: ureq::http::Response<ureq::Body>, most: u64) -> Result<Vec<u8>, Failure> {
    // The limit must leave room to find the end.
    Ok(response.into_body().with_config().limit(most + 1).read_to_vec()?)
}

/// Without a password or a query, either of which may be secret.
pub fn shown_url(url: &str) -> String {
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let host_end = rest.find('/').unwrap_or(rest.len());
    let host_start = rest[..host_end].rfind('@').map_or(0, |at| at + 1);
    format!("{scheme}://{}", &rest[host_start..])
}
