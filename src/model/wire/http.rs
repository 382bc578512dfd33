//! What the HTTP wires share: the request, and reading its stream.

use std::time::Duration;

use async_trait::async_trait;
use futures_util::{Stream, StreamExt};
use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response};
use serde_json::Value;
use tokio::time::timeout_at;

use super::draft::Open;
use super::patience::Patience;
use super::{Connections, Draft, ListedModel, Wire, WireRequest, framing};
use crate::error::with_causes;
use crate::model::catalog::Hosting;
use crate::model::endpoint::Endpoint;
use crate::model::failure::{Cause, Failure};
use crate::model::window;
use crate::signal::Signal;
use crate::{hub, secrets, text};

const MAX_REPLY_BYTES: usize = 64 << 20;
/// The header in which a key is a bearer's token.
pub(super) const BEARER: &str = "authorization";
/// The finish reasons that say no more than that a reply is whole.
const ORDINARY_ENDS: [&str; 5] = ["", "stop", "end_turn", "stop_sequence", "eos"];

/// A way to speak JSON over HTTP.
pub(super) trait Protocol: Send + Sync {
    const CHAT_PATH: &'static str;
    const MODELS_PATH: &'static str = "/models";
    /// Where a model is described, given its name. With none, the list of models does that.
    const DESCRIPTION_PATH: Option<&'static str> = None;
    const HEADERS: &'static [(&'static str, &'static str)] = &[];

    fn body(call: &WireRequest<'_>) -> Value;

    /// Adds one JSON message from the server to the draft.
    fn absorb(draft: &mut Draft, message: &str) -> Result<(), Failure>;

    fn key_headers(_endpoint: &Endpoint, _key: &str) -> &'static [&'static str] {
        &[BEARER]
    }

    fn window_in(description: &Value, model: &str) -> Option<u64> {
        window::listed_in(description, model)
    }

    /// Whether the model takes pictures, if what is at [`Self::DESCRIPTION_PATH`] tells.
    fn sight_in(_description: &Value) -> Option<bool> {
        None
    }
}

#[async_trait]
impl<P: Protocol> Wire for P {
    async fn send(&self, request: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure> {
        exchange::<P>(request, draft).await
    }

    async fn models(
        &self,
        connections: &Connections,
        endpoint: &Endpoint,
        key: Option<&str>,
        patience: Duration,
    ) -> Result<Vec<ListedModel>, Failure> {
        let request = connections.request::<P>(Method::GET, endpoint, key, P::MODELS_PATH)?;
        Ok(chat_models(&json_from(request.timeout(patience)).await?))
    }

    async fn window(
        &self,
        connections: &Connections,
        endpoint: &Endpoint,
        key: Option<&str>,
        model: &str,
    ) -> Option<u64> {
        P::window_in(
            &description::<P>(connections, endpoint, key, model).await?,
            model,
        )
    }

    async fn sees(
        &self,
        connections: &Connections,
        endpoint: &Endpoint,
        key: Option<&str>,
        model: &str,
    ) -> Option<bool> {
        P::DESCRIPTION_PATH?;
        P::sight_in(&description::<P>(connections, endpoint, key, model).await?)
    }
}

async fn description<P: Protocol>(
    connections: &Connections,
    endpoint: &Endpoint,
    key: Option<&str>,
    model: &str,
) -> Option<Value> {
    let to = |method, path| connections.request::<P>(method, endpoint, key, path).ok();
    let request = match P::DESCRIPTION_PATH {
        Some(path) => to(Method::POST, path)?.json(&serde_json::json!({"model": model})),
        None => to(Method::GET, P::MODELS_PATH)?,
    };
    json_from(request.timeout(endpoint.timeout)).await.ok()
}

async fn json_from(request: RequestBuilder) -> Result<Value, Failure> {
    let response = request.send().await.map_err(transport_failure)?;
    parse(&framing::whole(chunks(accepted(response).await?)).await?)
}

impl Connections {
    fn client(&self, endpoint: &Endpoint) -> Result<&Client, Failure> {
        // A proxy cannot reach this machine's loopback, and a private prompt must not travel to one.
        let is_direct = endpoint.is_loopback() && endpoint.base_url.starts_with("http:");
        let cell = if is_direct {
            &self.loopback
        } else {
            &self.remote
        };
        if let Some(client) = cell.get() {
            return Ok(client);
        }
        let mut builder = hub::http::client_builder()
            .gzip(true)
            .redirect(reqwest::redirect::Policy::none());
        if is_direct {
            builder = builder.no_proxy().tls_certs_only([]);
        }
        let client = builder
            .build()
            .map_err(|error| Failure::new(Cause::BadRequest, with_causes(&error)))?;
        Ok(cell.get_or_init(|| client))
    }

    fn request<P: Protocol>(
        &self,
        method: Method,
        endpoint: &Endpoint,
        key: Option<&str>,
        path: &str,
    ) -> Result<RequestBuilder, Failure> {
        let mut headers = HeaderMap::new();
        for (name, value) in P::HEADERS {
            headers.insert(*name, HeaderValue::from_static(value));
        }
        if let Some(key) = key {
            for name in P::key_headers(endpoint, key) {
                let scheme = if *name == BEARER { "Bearer " } else { "" };
                headers.insert(*name, secret_header(&format!("{scheme}{key}"))?);
            }
        }
        headers.extend(endpoint.headers.clone()?);
        Ok(self
            .client(endpoint)?
            .request(method, endpoint.url(path))
            .headers(headers))
    }
}

fn secret_header(value: &str) -> Result<HeaderValue, Failure> {
    let mut value = HeaderValue::from_str(value)
        .map_err(|_| Failure::new(Cause::BadKey, "the key holds characters that no key has"))?;
    value.set_sensitive(true);
    Ok(value)
}

pub(super) fn parse(message: &str) -> Result<Value, Failure> {
    serde_json::from_str(message).map_err(|_| {
        Failure::transient(format!(
            "the server sent something that is not its protocol: {message}"
        ))
    })
}

/// An error that came with HTTP 200, or in mid-stream.
pub(super) fn failure_in(message: &str) -> Failure {
    Failure::of_reply(200, &HeaderMap::new(), message)
}

fn transport_failure(error: reqwest::Error) -> Failure {
    let is_connect = error.is_connect();
    let message = with_causes(&error.without_url());
    let cause = match is_connect {
        true if message.contains("certificate") => Cause::UntrustedCertificate,
        // As rustls puts it, when its greeting is answered in plain HTTP.
        true if message.contains("InvalidContentType") => Cause::NoTls,
        true => Cause::Unreachable,
        false => Cause::Unavailable,
    };
    Failure::new(cause, message)
}

async fn accepted(response: Response) -> Result<Response, Failure> {
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    if status.is_redirection() {
        let target =
            crate::hub::http::header(response.headers(), "location").unwrap_or("elsewhere");
        let message =
            format!("the server redirects to {target} instead, and a key never follows a redirect");
        return Err(Failure::new(Cause::BadRequest, message));
    }
    let headers = response.headers().clone();
    let body = framing::whole(chunks(response)).await.unwrap_or_default();
    Err(Failure::of_reply(status.as_u16(), &headers, &body))
}

fn chunks(response: Response) -> impl Stream<Item = Result<Vec<u8>, Failure>> + Send + 'static {
    let mut total = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(transport_failure)?;
        total += chunk.len();
        if total > MAX_REPLY_BYTES {
            return Err(Failure::new(Cause::Hopeless, "the reply is over 64 MiB"));
        }
        Ok(chunk.to_vec())
    })
}

async fn exchange<P: Protocol>(call: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure> {
    let body = P::body(call);
    tracing::debug!(url = format!("{}{}", call.endpoint.base_url, P::CHAT_PATH), %body, "POST");
    let connections = call.connections;
    let request = connections.request::<P>(Method::POST, call.endpoint, call.key, P::CHAT_PATH)?;
    let patience = Patience::begin(call);
    let deadline = patience.deadline(draft);

    draft.may_be_billed = true;
    let opening = async {
        let response = request.json(&body).send().await.map_err(|error| {
            draft.may_be_billed = !error.is_connect() && !error.is_builder();
            transport_failure(error)
        })?;
        // A gateway that gave up waiting says nothing about the model behind it, which may have worked on.
        draft.may_be_billed =
            response.status().is_success() || matches!(response.status().as_u16(), 504 | 524);
        accepted(response).await
    };
    let opened = timeout_at(deadline, opening).await;
    let response = opened.map_err(|_| patience.give_up(draft))??;
    receive::<P>(call, response, patience, draft).await?;
    match draft.failure.take() {
        Some(failure) => Err(failure),
        None if draft.is_finished() => explain_if_empty(call, draft),
        None => Err(Failure::transient("the reply stopped before its end")),
    }
}

async fn receive<P: Protocol>(
    call: &WireRequest<'_>,
    response: Response,
    mut patience: Patience,
    draft: &mut Draft,
) -> Result<(), Failure> {
    let mut messages = framing::messages(chunks(response));
    while !draft.closed {
        let message = match timeout_at(patience.deadline(draft), messages.next()).await {
            Ok(Some(Ok(message))) => message,
            // Only the usage can be missing now, and that is not worth paying for the reply again.
            _ if draft.is_finished() => break,
            Ok(None) => break,
            Ok(Some(Err(failure))) => return Err(failure),
            Err(_) => return Err(patience.give_up(draft)),
        };
        let (text_before, before) = (draft.text.len(), (draft.bytes(), draft.open));
        let thinking_before = draft.thinking_bytes;
        match message.trim() {
            // Gateways that translate from the chat wire leave this in.
            "[DONE]" => draft.close(),
            message => P::absorb(draft, message)?,
        }
        let delta = draft.text.get(text_before..).unwrap_or_default();
        if !delta.is_empty() {
            (call.observer)(Signal::Delta(delta));
        } else if draft.thinking_bytes > thinking_before || draft.open == Open::Thinking {
            (call.observer)(Signal::Thinking);
        }
        // A keep-alive is progress only within a block whose content may be held back.
        if (draft.bytes(), draft.open) != before
            || matches!(draft.open, Open::Thinking | Open::Call)
        {
            patience.note_progress();
        }
    }
    Ok(())
}

fn explain_if_empty(call: &WireRequest<'_>, draft: &Draft) -> Result<(), Failure> {
    if draft.cut_off || !draft.text.trim().is_empty() || !draft.calls.is_empty() {
        return Ok(());
    }
    let reason = draft.finish_reason.as_deref().unwrap_or_default();
    let fault = if !ORDINARY_ENDS.contains(&reason) {
        format!(
            "the reply was empty, and ended with `{}`",
            text::clip(&secrets::scrub(reason), 80)
        )
    } else if draft.thinking_bytes > 0 {
        "the reply held nothing but thinking".into()
    } else {
        return Ok(());
    };
    // Under a schema, LM Studio may file a whole reply as thinking.
    if draft.thinking_bytes > 0
        && call.schema().is_some()
        && call.endpoint.row.hosting == Hosting::OwnServer
    {
        return Err(Failure::new(Cause::FormatRefused, fault));
    }
    (call.observer)(Signal::Warning(&format!("{}: {fault}", call.endpoint.name)));
    Ok(())
}

/// Servers list their embedding models too, and each keeps its list under another name.
fn chat_models(listing: &Value) -> Vec<ListedModel> {
    let entries = [&listing["data"], &listing["models"], listing]
        .into_iter()
        .find_map(Value::as_array);
    let mut models = Vec::new();
    for entry in entries.into_iter().flatten() {
        let Some(name) = entry["id"].as_str().or(entry["name"].as_str()) else {
            continue;
        };
        let family = entry["details"]["family"].as_str().unwrap_or_default();
        if !family.contains("bert") && !name.contains("embed") {
            models.push(ListedModel {
                name: name.trim_start_matches("models/").to_owned(),
                is_remote: entry["remote_host"]
                    .as_str()
                    .is_some_and(|host| !host.is_empty()),
            });
        }
    }
    models
}
