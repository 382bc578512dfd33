//! The HTTP+SSE transport of protocol version 2024-11-05.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::routing::{get, post};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::sync::mpsc::Receiver;
use tokio_util::sync::CancellationToken;

use crate::sync::lock;

pub(crate) const PATHS: [&str; 2] = ["/sse", "/message"];

/// The MCP server behind the transport.
pub(crate) trait Connect: Clone + Send + Sync + 'static {
    type Inbox: Clone + Send;

    /// Also gives what the server sends to this client.
    fn connect(&self) -> (Self::Inbox, Receiver<String>);

    /// False for a malformed message.
    fn deliver(inbox: Self::Inbox, message: &[u8]) -> impl Future<Output = bool> + Send;
}

#[derive(Clone)]
struct Sessions<S: Connect> {
    server: S,
    base_url: String,
    stop: CancellationToken,
    open: Arc<Mutex<HashMap<String, S::Inbox>>>,
}

/// Ends a session when its stream is dropped.
struct Membership<S: Connect>(Sessions<S>, String);

impl<S: Connect> Drop for Membership<S> {
    fn drop(&mut self) {
        lock(&self.0.open).remove(&self.1);
    }
}

#[derive(Deserialize)]
struct Address {
    #[serde(rename = "sessionId")]
    session: String,
}

pub(crate) fn routes(
    server: impl Connect,
    base_url: Option<&str>,
    stop: CancellationToken,
) -> Router {
    let sessions = Sessions {
        server,
        base_url: base_url.unwrap_or_default().trim_end_matches('/').into(),
        stop,
        open: Arc::default(),
    };
    Router::new()
        .route(PATHS[0], get(listen))
        .route(PATHS[1], post(deliver))
        .with_state(sessions)
}

async fn listen<S: Connect>(State(sessions): State<Sessions<S>>) -> impl IntoResponse {
    let id = rmcp::transport::common::server_side_http::session_id().to_string();
    let (inbox, replies) = sessions.server.connect();
    lock(&sessions.open).insert(id.clone(), inbox);
    let endpoint = Event::default()
        .event("endpoint")
        .data(format!("{}{}?sessionId={id}", sessions.base_url, PATHS[1]));
    let stop = sessions.stop.clone().cancelled_owned();
    let messages = stream::unfold(
        (replies, Membership(sessions, id)),
        |(mut replies, membership)| async {
            Some((
                Event::default()
                    .event("message")
                    .data(replies.recv().await?),
                (replies, membership),
            ))
        },
    );
    Sse::new(
        stream::iter([endpoint])
            .chain(messages)
            .take_until(stop)
            .map(Ok::<_, Infallible>),
    )
    .keep_alive(KeepAlive::default())
}

async fn deliver<S: Connect>(
    State(sessions): State<Sessions<S>>,
    Query(address): Query<Address>,
    body: Bytes,
) -> impl IntoResponse {
    let inbox = lock(&sessions.open).get(&address.session).cloned();
    match inbox {
        None => (
            StatusCode::NOT_FOUND,
            "there is no such session; connect to /sse again",
        ),
        Some(inbox) => match S::deliver(inbox, &body).await {
            true => (StatusCode::ACCEPTED, "accepted"),
            false => (StatusCode::BAD_REQUEST, "not a valid MCP message"),
        },
    }
}
