//! Anthropic's messages.

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Count, StatedUsage, or_absent};
use super::http::{Protocol, failure_in, parse};
use super::{Draft, WireRequest};
use crate::model::endpoint::{Endpoint, KeySource};
use crate::model::failure::{Extra, Failure};
use crate::model::request::Effort;

pub(super) struct Messages;

impl Protocol for Messages {
    const CHAT_PATH: &str = "/messages";
    const MODELS_PATH: &str = "/models?limit=1000";
    const HEADERS: &[(&str, &str)] = &[("anthropic-version", "2026-10-21")];

    fn body(call: &WireRequest<'_>) -> Value {
        let last = if call.may_send(Extra::CacheMarkers) {
            call.marked("cache_control", json!({"type": "ephemeral"}))
        } else {
            call.first_turn()
        };
        let mut body = json!({
            "model": call.model,
            "max_tokens": call.max_tokens,
            "messages": call.turns(last),
            "stream": true,
        });
        if let Some(system) = call.system() {
            body["system"] = system.into();
        }
        match call.effort() {
            None => {}
            Some(Effort::None) => body["thinking"] = json!({"type": "disabled"}),
            Some(Effort::Minimal) => body["output_config"]["effort"] = json!(Effort::Low),
            Some(effort) => body["output_config"]["effort"] = json!(effort),
        }
        if let Some(schema) = call.schema() {
            body["output_config"]["format"] = json!({"type": "json_schema", "schema": schema});
        }
        body
    }

    /// Gateways read this one. A token that is meant as a bearer's would be refused in it.
    fn key_header(endpoint: &Endpoint, _: &str) -> Option<&'static str> {
        let is_token = matches!(&endpoint.key, KeySource::Variable { name, .. } if name.ends_with("_AUTH_TOKEN"));
        (!is_token).then_some("x-api-key")
    }

    fn absorb(draft: &mut Draft, json: &str) -> Result<(), Failure> {
        // Gateways that translate from the chat wire leave this in.
        if json == "[DONE]" {
            draft.close();
            return Ok(());
        }
        let mut event: Event = parse(json)?;
        if event.error.is_some() {
            return Err(failure_in(json));
        }
        match event.kind.as_deref() {
            None | Some("message") => take_message(draft, event),
            Some("message_start") => take_message(draft, *event.message.unwrap_or_default()),
            Some("message_delta") => {
                take_message(draft, *event.delta.take().unwrap_or_default());
                take_message(draft, event);
            }
            Some("content_block_start") => {
                let block = event.content_block.unwrap_or_default();
                draft.skips_block = block.kind.as_deref() != Some("text");
                take_piece(draft, *block);
            }
            Some("content_block_delta") => take_piece(draft, *event.delta.unwrap_or_default()),
            Some("content_block_stop") => draft.skips_block = false,
            Some("message_stop") => draft.close(),
            Some(_) => {}
        }
        Ok(())
    }
}

/// An event, or any of the objects nested in one: they share their field names. An unknown one may use them otherwise.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    #[serde(rename = "type")]
    kind: Option<String>,
    text: Value,
    thinking: Value,
    stop_reason: Value,
    stop_details: Value,
    #[serde(deserialize_with = "or_absent")]
    usage: Option<Usage>,
    error: Option<Value>,
    #[serde(deserialize_with = "or_absent")]
    message: Option<Box<Event>>,
    #[serde(deserialize_with = "or_absent")]
    delta: Option<Box<Event>>,
    #[serde(deserialize_with = "or_absent")]
    content_block: Option<Box<Event>>,
    #[serde(deserialize_with = "or_absent")]
    content: Option<Vec<Event>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    /// Without the cached ones.
    input_tokens: Count,
    output_tokens: Count,
    cache_read_input_tokens: Count,
    cache_creation_input_tokens: Count,
}

fn take_message(draft: &mut Draft, message: Event) {
    for block in message.content.into_iter().flatten() {
        take_piece(draft, block);
    }
    if let Some(usage) = message.usage {
        update(&mut draft.usage, usage);
    }
    if let Some(reason) = message.stop_reason.as_str() {
        draft.finish(reason, reason == "max_tokens");
        let details = ["category", "explanation"].map(|field| message.stop_details[field].as_str());
        draft.explain_failure(&details.into_iter().flatten().collect::<Vec<_>>().join(": "));
    }
}

/// A block, or a part of one.
fn take_piece(draft: &mut Draft, piece: Event) {
    match piece.kind.as_deref() {
        Some("text" | "text_delta") if !draft.skips_block => draft.text.extend(piece.text.as_str()),
        // Thinking that is kept from us still shows that the server is alive.
        Some("thinking_delta" | "signature_delta") => {
            draft.thinking_bytes += piece.thinking.as_str().map_or(0, str::len).max(1);
        }
        _ => {}
    }
}

/// Counts are cumulative, and a later event may leave out the ones that have not changed.
fn update(stated: &mut StatedUsage, usage: Usage) {
    let cached = |stated: &StatedUsage| stated.cache_read.or_zero() + stated.cache_write.or_zero();
    let fresh = usage
        .input_tokens
        .0
        .unwrap_or(stated.prompt.or_zero().saturating_sub(cached(stated)));
    stated.cache_read = usage.cache_read_input_tokens.or(stated.cache_read);
    stated.cache_write = usage.cache_creation_input_tokens.or(stated.cache_write);
    stated.completion = usage.output_tokens.or(stated.completion);
    stated.prompt = Count::of(fresh + cached(stated));
}
