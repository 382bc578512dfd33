//! Who may talk to the HTTP transports.

use std::sync::Arc;

use axum::extract::{Extension, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::peer::Peer;
use crate::text;

pub(super) struct Guard {
    hosts: Vec<String>,
    /// Digests are compared, so the time that it takes says nothing about the token.
    token_digest: Option<String>,
}

/// The host in an authority or a URL, in one spelling.
fn host_of(written: &str) -> Option<String> {
    let scheme = if written.contains("://") {
        ""
    } else {
        "http://"
    };
    let url = url::Url::parse(&format!("{scheme}{written}")).ok()?;
    let host = url.host_str().filter(|_| url.username().is_empty())?;
    Some(host.to_lowercase())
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
            let value = request.headers().get(name)?;
            Some(value.to_str().unwrap_or_default())
        };
        // A web page can make a browser call this machine under the page's own name, or from its own origin.
        let stranger = self
            .refuse_stranger("Host", value(header::HOST).unwrap_or_default())
            .or_else(|| self.refuse_stranger("Origin", value(header::ORIGIN)?));
        if stranger.is_some() {
            return stranger;
        }
        if self.accepts(value(header::AUTHORIZATION).unwrap_or_default()) {
            return None;
        }
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        let advice = "send the server's MCP_AUTH_TOKEN as a bearer token\n";
        Some((StatusCode::UNAUTHORIZED, challenge, advice).into_response())
    }

    fn refuse_stranger(&self, header: &str, given: &str) -> Option<Response> {
        let host = match host_of(given) {
            Some(host) if self.hosts.contains(&host) => return None,
            Some(host) => host,
            None => "NAME".into(),
        };
        let advice = format!(
            "{header} {given:?} is not allowed; start rtk serve with --allow-host {host}\n"
        );
        Some((StatusCode::FORBIDDEN, advice).into_response())
    }

    fn accepts(&self, authorization: &str) -> bool {
        let Some(wanted) = &self.token_digest else {
            return true;
        };
        let (scheme, token) = authorization.split_once(' ').unwrap_or_default();
        scheme.eq_ignore_ascii_case("bearer") && text::digest(&[token.trim()]) == *wanted
    }
}

/// With no token to tell callers apart, the server is as private as its store.
pub(super) async fn admit(
    State(guard): State<Arc<Guard>>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
    next: Next,
) -> Response {
    let mut refusal = guard.refusal(&request);
    if refusal.is_none() && guard.token_digest.is_none() && !peer.is_own_user().await {
        let advice = "this server answers only the programs of the user who runs it; \
            to let others in, start it with MCP_AUTH_TOKEN\n";
        refusal = Some((StatusCode::FORBIDDEN, advice).into_response());
    }
    match refusal {
        // Whoever is refused must not keep the connection's place.
        Some(refusal) => ([(header::CONNECTION, "close")], refusal).into_response(),
        None => next.run(request).await,
    }
}
