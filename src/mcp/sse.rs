//! The HTTP+SSE transport of protocol version 2024-11-05.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::routing::{get, post};
use futures_util::{StreamExt, stream};
use serde::Deserialize;

use super::link::{Inbox, Link};
use super::{MAX_MESSAGE_BYTES, Server};
use crate::sync::lock;

pub(super) const PATHS: [&str; 2] = ["/sse", "/message"];

#[derive(Clone)]
struct Sessions {
    server: Server,
    base_url: String,
    open: Arc<Mutex<HashMap<String, Inbox>>>,
}

/// Ends a session when its stream is dropped.
struct Membership(Sessions, String);

impl Drop for Membership {
    fn drop(&mut self) {
        lock(&self.0.open).remove(&self.1);
    }
}

#[derive(Deserialize)]
struct Address {
    #[serde(rename = "sessionId", alias = "session_id")]
    session: String,
}

pub(super) fn routes(server: Server, base_url: Option<&str>) -> Router {
    let sessions = Sessions {
        server,
        base_url: base_url.unwrap_or_default().trim_end_matches('/').into(),
        open: Arc::default(),
    };
    Router::new()
        .route(PATHS[0], get(listen))
        .route(PATHS[1], post(deliver))
        .layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES))
        .with_state(sessions)
}

async fn listen(State(sessions): State<Sessions>) -> impl IntoResponse {
    let id = rmcp::transport::common::server_side_http::session_id().to_string();
    let (link, inbox, replies) = Link::open();
    lock(&sessions.open).insert(id.clone(), inbox);
    tokio::spawn(link.serve(sessions.server.for_new_client()));
    let endpoint = Event::default()
        .event("endpoint")
        .data(format!("{}{}?sessionId={id}", sessions.base_url, PATHS[1]));
    let stop = sessions
        .server
        .shared
        .options
        .stop
        .clone()
        .cancelled_owned();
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

async fn deliver(
    State(sessions): State<Sessions>,
    Query(address): Query<Address>,
    body: Bytes,
) -> impl IntoResponse {
    let inbox = lock(&sessions.open).get(&address.session).cloned();
    match inbox {
        None => (
            StatusCode::NOT_FOUND,
            "there is no such session; connect to /sse again",
        ),
        Some(inbox) if inbox.deliver(&body).await => (StatusCode::ACCEPTED, "accepted"),
        Some(_) => (StatusCode::BAD_REQUEST, "not a valid MCP message"),
    }
}
