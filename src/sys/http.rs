//! The one HTTP client. It trusts the system's certificates.
//!
//! It follows redirects itself, since each address on the way has its own proxy, and only one may see the token.

use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt, thread};

use iri_string::types::{UriAbsoluteStr, UriReferenceStr};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::{HeaderMap, Response, Uri};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use ureq::{Agent, Body};

use super::process;
use super::proxy::{self, UnusableProxy};

const STEP_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_REDIRECTS: usize = 10;
const MOST_PAUSES: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("the server answered with status {0}")]
    Status(u16),
    #[error(transparent)]
    UnusableProxy(#[from] UnusableProxy),
    #[error("{cause}, by way of the proxy in {variable}")]
    Proxied { variable: &'static str, cause: ureq::Error },
    #[error(transparent)]
    Transfer(#[from] ureq::Error),
}

/// A wait that a busy server has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pause {
    status: u16,
    length: Duration,
}

impl fmt::Display for Pause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the server is busy (status {}); asking again in {} s", self.status, self.length.as_secs())
    }
}

pub struct Client {
    agent: Agent,
    /// How long the pauses of one request may be together.
    patience: Duration,
}

impl Client {
    /// It gives up on a server that is slow to answer or stalls, and on a body that takes longer than `body_timeout`.
    pub fn new(body_timeout: Duration, patience: Duration) -> Client {
        let step = Some(process::timeout(STEP_TIMEOUT));
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, and only public files are fetched"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .provider(TlsProvider::Rustls)
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider)
            .build();
        let config = Agent::config_builder()
            .tls_config(tls)
            .user_agent(concat!("skillvet/", env!("CARGO_PKG_VERSION")))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_resolve(step)
            .timeout_connect(step)
            .timeout_recv_response(step)
            .timeout_per_read(step)
            .timeout_recv_body(Some(process::timeout(body_timeout)));
        Client { agent: config.build().into(), patience: process::timeout(patience) }
    }

    /// Any status but a success is an error. `token` goes only to the scheme, host and port of `address`.
    pub fn get(
        &self,
        address: &str,
        headers: &[(&str, &str)],
        token: Option<&str>,
        mut on_pause: impl FnMut(Pause),
    ) -> Result<Response<Body>, HttpError> {
        let (address, mut patience, mut pauses) = (parse(address)?, self.patience, 0);
        loop {
            let response = self.follow(&address, headers, token)?;
            let status = response.status().as_u16();
            match (status, asked_wait(response.headers(), Timestamp::now())) {
                (200..300, _) => return Ok(response),
                (429 | 503, Some(length)) if length <= patience && pauses < MOST_PAUSES => {
                    on_pause(Pause { status, length });
                    thread::sleep(length);
                    (patience, pauses) = (patience - length, pauses + 1);
                }
                _ => return Err(HttpError::Status(status)),
            }
        }
    }

    fn follow(
        &self,
        first: &Uri,
        headers: &[(&str, &str)],
        token: Option<&str>,
    ) -> Result<Response<Body>, HttpError> {
        let mut address = first.clone();
        for _ in 0..=MOST_REDIRECTS {
            let is_same_server =
                (address.scheme(), address.authority()) == (first.scheme(), first.authority());
            let response = self.ask(&address, headers, token.filter(|_| is_same_server))?;
            match header(response.headers(), "location").filter(|_| response.status().is_redirection()) {
                Some(location) => address = parse(&redirected(&address, location))?,
                None => return Ok(response),
            }
        }
        Err(ureq::Error::TooManyRedirects.into())
    }

    fn ask(
        &self,
        address: &Uri,
        headers: &[(&str, &str)],
        token: Option<&str>,
    ) -> Result<Response<Body>, HttpError> {
        let variable = |name: &str| env::var_os(name).map(|value| value.to_string_lossy().into_owned());
        let (variable, proxy) = proxy::choose(address, variable)?.unzip();
        let mut request = self.agent.get(address).config().proxy(proxy).build();
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        if let Some(token) = token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        request.call().map_err(|cause| match variable {
            Some(variable) => HttpError::Proxied { variable, cause },
            None => cause.into(),
        })
    }
}

fn parse(address: &str) -> Result<Uri, ureq::Error> {
    address.parse().map_err(|_| ureq::Error::BadUri(address.to_owned()))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

/// The address that a `Location` header means in the answer to `from`.
fn redirected(from: &Uri, location: &str) -> String {
    let from = from.to_string();
    let both = UriAbsoluteStr::new(&from).ok().zip(UriReferenceStr::new(location).ok());
    both.map_or_else(|| location.to_owned(), |(from, location)| location.resolve_against(from).to_string())
}

/// `Retry-After` is seconds or a date. Hugging Face gives the seconds as `t` in `RateLimit`.
fn asked_wait(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let reset = || header(headers, "ratelimit")?.split(';').find_map(|part| part.trim().strip_prefix("t="));
    let asked = header(headers, "retry-after").or_else(reset)?;
    let until_date = || {
        let date = DateTimeParser::new().parse_timestamp(asked).ok()?;
        Some(u64::try_from(date.as_second() - now.as_second()).unwrap_or(0))
    };
    asked.parse().ok().or_else(until_date).map(Duration::from_secs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_is_read_from_the_address_that_gave_it() {
        for (location, meant) in [
            ("http://b.test/x?y", "http://b.test/x?y"),
            ("//b.test/x", "https://b.test/x"),
            ("/x?to=http://c.test", "https://a.test:8/x?to=http://c.test"),
            ("x/y", "https://a.test:8/one/two/x/y"),
            ("./../x?a/../b", "https://a.test:8/one/x?a/../b"),
            ("../../../x", "https://a.test:8/x"),
            ("?new", "https://a.test:8/one/two/page?new"),
        ] {
            assert_eq!(redirected(&Uri::from_static("https://a.test:8/one/two/page?old"), location), meant);
        }
    }

    #[test]
    fn a_wait_is_seconds_a_date_or_the_reset_of_a_rate_limit() {
        let now = DateTimeParser::new().parse_timestamp("Fri, 02 Jan 2026 10:00:00 GMT").unwrap();
        for (name, value, seconds) in [
            ("retry-after", "7", Some(7)),
            ("retry-after", "Fri, 02 Jan 2026 10:01:30 GMT", Some(90)),
            ("retry-after", "Thu, 01 Jan 2026 10:00:00 GMT", Some(0)),
            ("retry-after", "-1", None),
            ("ratelimit", r#""resolvers";r=0;t=55"#, Some(55)),
        ] {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            assert_eq!(asked_wait(&headers, now), seconds.map(Duration::from_secs), "{value}");
        }
    }
}
