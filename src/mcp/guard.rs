//! Who may talk to the HTTP transports.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::text;

pub(super) struct Guard {
    hosts: Vec<String>,
    /// Digests are compared, so the time that it takes says nothing about the token.
    token_digest: Option<String>,
}

/// The host in an authority or a URL, in one spelling.
fn host_of(written: &str) -> Option<String> {
    let url = if written.contains("://") {
        written.to_owned()
    } else {
        format!("http://{written}")
    };
    url::Url::parse(&url)
        .ok()
        .filter(|url| url.username().is_empty())?
        .host_str()
        .map(str::to_lowercase)
}

impl Guard {
    pub(super) fn new<'a>(hosts: impl Iterator<Item = &'a String>, token: Option<&str>) -> Self {
        let hosts = hosts
            .map(String::as_str)
            .chain(["localhost", "127.0.0.1", "[::1]"])
            .filter_map(host_of)
            .collect();
        Self {
            hosts,
            token_digest: token.map(|token| text::digest(&[token])),
        }
    }

    fn refusal(&self, request: &Request) -> Option<Response> {
        let value = |name| {
            request
                .headers()
                .get(name)
                .map(|value| value.to_str().unwrap_or_default())
        };
        // A web page can make a browser call this machine under the page's own name, or from its own origin.
        for (name, given) in [
            ("Host", value(header::HOST).or(Some(""))),
            ("Origin", value(header::ORIGIN)),
        ] {
            if let Some(given) =
                given.filter(|given| host_of(given).is_none_or(|host| !self.hosts.contains(&host)))
            {
                let host = host_of(given).unwrap_or("NAME".into());
                return Some(
                    (
                        StatusCode::FORBIDDEN,
                        format!("{name} {given:?} is not allowed; start rtk serve with --allow-host {host}\n"),
                    )
                        .into_response(),
                );
            }
        }
        let offered = value(header::AUTHORIZATION)
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let is_refused = self.token_digest.is_some()
            && offered.map(|(_, token)| text::digest(&[token.trim()])) != self.token_digest;
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        is_refused.then(|| {
            (
                StatusCode::UNAUTHORIZED,
                challenge,
                "send the server's MCP_AUTH_TOKEN as a bearer token\n",
            )
                .into_response()
        })
    }
}

pub(super) async fn admit(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    match guard.refusal(&request) {
        // Whoever is refused must not keep the connection's place.
        Some(refusal) => ([(header::CONNECTION, "close")], refusal).into_response(),
        None => next.run(request).await,
    }
}
