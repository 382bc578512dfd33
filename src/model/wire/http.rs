//! What the HTTP wires share: the request, its time limits, and the framing of the reply.

use std::sync::OnceLock;

use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use reqwest::header::HeaderMap;
use reqwest::{Client, Method, RequestBuilder, Response};
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::Call;
use crate::error::with_causes;
use crate::hub;
use crate::model::catalog::Wire;
use crate::model::endpoint::Endpoint;
use crate::model::failure::{Cause, Failure};
use crate::model::request::{Completion, Signal};

const MAX_REPLY_BYTES: usize = 64 << 20;
/// A reply that keeps making progress may take this many time-outs in all.
const PATIENCE: u32 = 5;
const ANTHROPIC_VERSION: &str = "2026-10-21";

/// Built on first use: loading the system's TLS roots is slow, and most commands need none.
#[derive(Default)]
pub(crate) struct Clients {
    remote: OnceLock<Client>,
    loopback: OnceLock<Client>,
}

impl Clients {
    fn request(
        &self,
        method: Method,
        endpoint: &Endpoint,
        key: Option<&str>,
        path: &str,
    ) -> Result<RequestBuilder, Failure> {
        // A proxy cannot reach this machine's loopback, and a private prompt must not travel to one.
        let is_direct = endpoint.is_loopback() && endpoint.base_url.starts_with("http:");
        let cell = if is_direct {
            &self.loopback
        } else {
            &self.remote
        };
        let client = match cell.get() {
            Some(client) => client,
            None => {
                let builder =
                    hub::http::client_builder().redirect(reqwest::redirect::Policy::none());
                let builder = if is_direct {
                    builder.no_proxy().tls_certs_only([])
                } else {
                    builder
                };
                let client = builder
                    .build()
                    .map_err(|error| Failure::new(Cause::BadRequest, with_causes(&error)))?;
                cell.get_or_init(|| client)
            }
        };
        let mut request = client.request(method, format!("{}{path}", endpoint.base_url));
        if endpoint.row.wire == Wire::Anthropic {
            request = request.header("anthropic-version", ANTHROPIC_VERSION);
        }
        Ok(key.into_iter().fold(request, RequestBuilder::bearer_auth))
    }
}

/// A reply as it builds up.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Draft {
    pub(super) completion: Completion,
    /// How much thinking has arrived. It is not kept, but it shows that the server is alive.
    pub(super) thinking_bytes: usize,
    pub(super) finished: bool,
    /// Nothing more will come, not even usage.
    pub(super) closed: bool,
}

/// Adds one JSON message from the server to the draft.
pub(super) type Absorb = fn(&mut Draft, &str) -> Result<(), Failure>;

pub(super) fn parse<'a, T: serde::Deserialize<'a>>(message: &'a str) -> Result<T, Failure> {
    serde_json::from_str(message).map_err(|_| {
        Failure::transient(format!(
            "the server sent something that is not its protocol: {message}"
        ))
    })
}

pub(super) fn failure_in(message: &str) -> Failure {
    Failure::of_reply(200, &HeaderMap::new(), message)
}

fn transport_failure(error: reqwest::Error) -> Failure {
    if error.is_builder() {
        return Failure::new(Cause::BadKey, "the key holds characters that no key has");
    }
    let cause = if error.is_connect() {
        Cause::Unreachable
    } else {
        Cause::Unavailable
    };
    Failure::new(cause, with_causes(&error.without_url()))
}

async fn accepted(request: RequestBuilder) -> Result<Response, Failure> {
    let response = request.send().await.map_err(transport_failure)?;
    let (status, headers) = (response.status(), response.headers().clone());
    if status.is_success() {
        return Ok(response);
    }
    if status.is_redirection() {
        let target = headers
            .get("location")
            .and_then(|value| value.to_str().ok())
            .unwrap_or("elsewhere");
        return Err(Failure::new(
            Cause::BadRequest,
            format!("the server redirects to {target}, and a key never follows a redirect"),
        ));
    }
    Err(Failure::of_reply(
        status.as_u16(),
        &headers,
        &whole(chunks(response)).await.unwrap_or_default(),
    ))
}

fn chunks(response: Response) -> impl Stream<Item = Result<Vec<u8>, Failure>> + Send + 'static {
    let mut total = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(transport_failure)?;
        total += chunk.len();
        if total > MAX_REPLY_BYTES {
            Err(Failure::new(Cause::Blocked, "the reply is over 64 MiB"))
        } else {
            Ok(chunk.to_vec())
        }
    })
}

async fn whole(chunks: impl Stream<Item = Result<Vec<u8>, Failure>>) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&chunks.try_concat().await?).into_owned())
}

#[derive(Clone, Copy, Debug)]
enum Framing {
    Events,
    Lines,
    Whole,
}

fn messages(
    chunks: impl Stream<Item = Result<Vec<u8>, Failure>> + Send + 'static,
    framing: Framing,
) -> BoxStream<'static, Result<String, Failure>> {
    // Some servers leave out the line breaks that end their last message.
    let chunks = chunks.chain(stream::iter([Ok(b"\n\n".to_vec())]));
    match framing {
        Framing::Whole => stream::once(whole(chunks)).boxed(),
        Framing::Events => {
            let bytes = chunks
                .map_ok(std::io::Cursor::new)
                .map_err(|failure| std::io::Error::other(failure.message));
            let events = sse_stream::SseByteStream::new(bytes)
                .map_err(|error| Failure::transient(format!("the stream broke: {error}")));
            events
                .try_filter_map(|event| std::future::ready(Ok(event.data)))
                .boxed()
        }
        Framing::Lines => {
            let mut pending = Vec::new();
            let lines = chunks.map_ok(move |chunk| {
                let ended = chunk
                    .iter()
                    .rposition(|byte| *byte == b'\n')
                    .map_or(0, |at| pending.len() + at + 1);
                pending.extend(chunk);
                let text = String::from_utf8_lossy(pending.drain(..ended).as_slice()).into_owned();
                stream::iter(
                    text.lines()
                        .map(|line| Ok(line.to_owned()))
                        .collect::<Vec<_>>(),
                )
            });
            lines.try_flatten().boxed()
        }
    }
}

pub(super) async fn exchange(
    clients: &Clients,
    call: &Call<'_>,
    path: &str,
    body: Value,
    absorb: Absorb,
) -> Result<Completion, Failure> {
    let (limit, start) = (call.endpoint.timeout, Instant::now());
    let stalled = |_| {
        Failure::transient(format!(
            "no progress for {}",
            humantime::format_duration(limit)
        ))
    };
    let request = clients
        .request(Method::POST, call.endpoint, call.key, path)?
        .json(&body);
    let response = timeout_at(start + limit, accepted(request))
        .await
        .map_err(stalled)??;
    let content_type = response
        .headers()
        .get("content-type")
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default();
    let framing = match call.endpoint.row.wire {
        _ if content_type.contains("event-stream") => Framing::Events,
        Wire::Ollama => Framing::Lines,
        _ => Framing::Whole,
    };

    let (mut messages, mut draft, mut deadline) = (
        messages(chunks(response), framing),
        Draft::default(),
        start + limit,
    );
    while !draft.closed {
        let message = match timeout_at(deadline, messages.next())
            .await
            .map_err(stalled)
            .and_then(Option::transpose)
        {
            Ok(Some(message)) if message.trim().is_empty() => continue,
            Ok(Some(message)) => message,
            // Only the usage can be missing now, and that is not worth paying for the reply again.
            _ if draft.finished => break,
            Ok(None) => return Err(Failure::transient("the reply stopped before its end")),
            Err(failure) => return Err(failure),
        };
        let (text_before, thinking_before) = (draft.completion.text.len(), draft.thinking_bytes);
        absorb(&mut draft, message.trim())?;
        let delta = draft.completion.text.get(text_before..).unwrap_or_default();
        if !delta.is_empty() {
            (call.observer)(Signal::Delta(delta));
        }
        // Keep-alives do not count as progress.
        if !delta.is_empty() || draft.thinking_bytes > thinking_before {
            deadline = (Instant::now() + limit).min(start + limit * PATIENCE);
        }
    }
    if draft.finished {
        Ok(draft.completion)
    } else {
        Err(Failure::transient("the reply stopped before its end"))
    }
}

/// The chat models that a server offers.
pub(crate) async fn list_models(
    clients: &Clients,
    endpoint: &Endpoint,
    key: Option<&str>,
    limit: std::time::Duration,
) -> Result<Vec<String>, Failure> {
    let path = match endpoint.row.wire {
        Wire::Ollama => "/api/tags",
        Wire::Anthropic => "/models?limit=1000",
        _ => "/models",
    };
    let response = accepted(
        clients
            .request(Method::GET, endpoint, key, path)?
            .timeout(limit),
    )
    .await?;
    let listing: Value = parse(&whole(chunks(response)).await?)?;
    let entries = [&listing["data"], &listing["models"], &listing]
        .into_iter()
        .find_map(Value::as_array);
    let chats = entries.into_iter().flatten().filter(|entry| {
        !entry["details"]["family"]
            .as_str()
            .is_some_and(|family| family.contains("bert"))
    });
    let names = chats.filter_map(|entry| entry["id"].as_str().or(entry["name"].as_str()));
    Ok(names
        .filter(|name| !name.contains("embed"))
        .map(|name| name.trim_start_matches("models/").to_owned())
        .collect())
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn messages_do_not_depend_on_where_chunks_end(
            sent in prop::collection::vec("[a-z思é{}:]{1,12}", 0..6),
            sizes in prop::collection::vec(1..9_usize, 1..9),
            ending in "\n|\r\n",
        ) {
            let events: String = sent.iter().map(|data| format!(": ping{ending}data: {data}{ending}{ending}")).collect();
            for (framing, body) in [(Framing::Events, events.trim_end().to_owned()), (Framing::Lines, sent.join(&ending))] {
                let (mut rest, mut chunks) = (body.as_bytes(), Vec::new());
                for size in sizes.iter().cycle().take(body.len()) {
                    let (chunk, later) = rest.split_at(rest.len().min(*size));
                    chunks.push(Ok(chunk.to_vec()));
                    rest = later;
                }
                let mut read: Vec<String> = messages(stream::iter(chunks), framing).try_collect().now_or_never().unwrap().unwrap();
                read.retain(|message| !message.is_empty());
                prop_assert_eq!(&read, &sent);
            }
        }
    }
}
