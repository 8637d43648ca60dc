//! The one HTTP client. It trusts the system's certificates and honours the usual proxy variables.

use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

use super::process;

const STEP_TIMEOUT: Duration = Duration::from_secs(10);

/// An agent that gives up on a server that is slow to answer or stalls, and on a body that takes longer than
/// `body_timeout` in all. A status of 400 or more is an error.
pub fn agent(body_timeout: Duration) -> Agent {
    let step = Some(process::timeout(STEP_TIMEOUT));
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, and only public files are fetched")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .provider(TlsProvider::Rustls)
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider)
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("skillvet/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(step)
        .timeout_connect(step)
        .timeout_recv_response(step)
        .timeout_per_read(step)
        .timeout_recv_body(Some(body_timeout))
        .build()
        .into()
}
