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
    let (inbox, mut replies) = sessions.server.connect();
    lock(&sessions.open).insert(id.clone(), inbox);
    let endpoint = Event::default()
        .event("endpoint")
        .data(format!("{}{}?sessionId={id}", sessions.base_url, PATHS[1]));
    let stop = sessions.stop.clone().cancelled_owned();
    let membership = Membership(sessions, id);
    let messages = stream::poll_fn(move |context| {
        let _held_by_the_stream = &membership;
        replies.poll_recv(context)
    });
    let messages = messages.map(|message| Event::default().event("message").data(message));
    let events = stream::iter([endpoint]).chain(messages).take_until(stop);
    Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default())
}

async fn deliver<S: Connect>(
    State(sessions): State<Sessions<S>>,
    Query(address): Query<Address>,
    body: Bytes,
) -> impl IntoResponse {
    let inbox = lock(&sessions.open).get(&address.session).cloned();
    let Some(inbox) = inbox else {
        let advice = "there is no such session; connect to /sse again";
        return (StatusCode::NOT_FOUND, advice);
    };
    match S::deliver(inbox, &body).await {
        true => (StatusCode::ACCEPTED, "accepted"),
        false => (StatusCode::BAD_REQUEST, "not a valid MCP message"),
    }
}
