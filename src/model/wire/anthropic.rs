//! Anthropic's messages.

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Count, StatedUsage, or_absent};
use super::http::{Protocol, failure_in, parse};
use super::{Draft, WireRequest, turn};
use crate::model::failure::{Extra, Failure};
use crate::model::request::Effort;

pub(in crate::model) struct Messages;

impl Protocol for Messages {
    const CHAT_PATH: &str = "/messages";
    const MODELS_PATH: &str = "/models?limit=1000";
    const HEADERS: &[(&str, &str)] = &[("anthropic-version", "2026-10-21")];

    fn body(call: &WireRequest<'_>) -> Value {
        let last = if call.may_send(Extra::CacheMarkers) {
            call.marked("cache_control", json!({"type": "ephemeral"}))
        } else {
            call.request.user_text().into()
        };
        let mut body = json!({
            "model": call.model,
            "max_tokens": call.max_tokens,
            "messages": [turn("user", last)],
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

    fn absorb(draft: &mut Draft, json: &str) -> Result<(), Failure> {
        let message: Message = parse(json)?;
        if message.error.is_some() {
            return Err(failure_in(json));
        }
        take(draft, message);
        Ok(())
    }
}

/// An event, or any of the objects nested in one: they share their field names.
#[derive(Default, Deserialize)]
struct Message {
    #[serde(rename = "type")]
    kind: Option<String>,
    text: Option<String>,
    thinking: Option<Value>,
    stop_reason: Option<String>,
    #[serde(default, deserialize_with = "or_absent")]
    usage: Option<Usage>,
    error: Option<Value>,
    message: Option<Box<Message>>,
    delta: Option<Box<Message>>,
    content_block: Option<Box<Message>>,
    content: Option<Vec<Message>>,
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

fn take(draft: &mut Draft, message: Message) {
    match message.kind.as_deref() {
        Some("text" | "text_delta") => draft.text.extend(message.text),
        // Thinking that is kept from us still shows that the server is alive.
        Some("thinking_delta" | "signature_delta") => {
            draft.thinking_bytes += message
                .thinking
                .as_ref()
                .and_then(Value::as_str)
                .map_or(0, str::len)
                .max(1);
        }
        Some("message_stop") => draft.closed = true,
        _ => {}
    }
    if let Some(usage) = message.usage {
        update(&mut draft.usage, usage);
    }
    if let Some(reason) = message.stop_reason {
        draft.finish(&reason, reason == "max_tokens");
    }
    for inner in [message.message, message.content_block, message.delta]
        .into_iter()
        .flatten()
    {
        take(draft, *inner);
    }
    for block in message.content.into_iter().flatten() {
        take(draft, block);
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
