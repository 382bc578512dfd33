//! The starting point of every HTTP client.

use std::time::Duration;

use reqwest::header::HeaderMap;

/// A client builder with the system's TLS roots and proxy settings.
pub(crate) fn client_builder() -> reqwest::ClientBuilder {
    // Fails only when a provider is installed already, which serves just as well.
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but its successor is far slower to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .user_agent(concat!(
            env!("CARGO_PKG_NAME"),
            "/",
            env!("CARGO_PKG_VERSION")
        ))
        // A download is resumed by its bytes as they are stored.
        .no_gzip()
        .connect_timeout(Duration::from_secs(10))
}

/// None too if it is not text.
pub(crate) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
