//! Anthropic's messages.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use super::http::{Draft, failure_in, parse};
use crate::model::failure::{Extra, Failure};

pub(super) fn body(call: &Call<'_>) -> Value {
    let last = match call.may_send(Extra::CacheMarkers) {
        true => call.marked("cache_control", json!({"type": "ephemeral"})),
        false => call.request.user_text().into(),
    };
    let mut body = json!({
        "model": call.model,
        "max_tokens": call.max_tokens,
        "system": call.opening().0,
        "messages": call.turns(last),
        "stream": true,
    });
    match call.effort() {
        None => {}
        Some("none") => body["thinking"] = json!({"type": "disabled"}),
        Some("minimal") => body["output_config"]["effort"] = "low".into(),
        Some(effort) => body["output_config"]["effort"] = effort.into(),
    }
    if let Some(schema) = call.schema() {
        body["output_config"]["format"] = json!({"type": "json_schema", "schema": schema});
    }
    body
}

/// An event, or any of the objects nested in one: they share their field names.
#[derive(Default, Deserialize)]
struct Message {
    #[serde(rename = "type")]
    kind: Option<String>,
    text: Option<String>,
    stop_reason: Option<String>,
    usage: Option<Usage>,
    error: Option<Value>,
    message: Option<Box<Message>>,
    delta: Option<Box<Message>>,
    content_block: Option<Box<Message>>,
    content: Option<Vec<Message>>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u32>,
    output_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
}

pub(super) fn absorb(draft: &mut Draft, json: &str) -> Result<(), Failure> {
    let message: Message = parse(json)?;
    if message.error.is_some() {
        return Err(failure_in(json));
    }
    take(draft, message)
}

fn take(draft: &mut Draft, message: Message) -> Result<(), Failure> {
    match message.kind.as_deref() {
        Some("text" | "text_delta") => draft.completion.text.extend(message.text),
        Some("thinking_delta" | "signature_delta") => draft.thinking_bytes += 1,
        Some("message_stop") => draft.closed = true,
        _ => {}
    }
    // Counts are cumulative, and a later event may leave out the ones that have not changed.
    if let Some(usage) = message.usage {
        let tokens = draft.completion.tokens.get_or_insert_default();
        let fresh = usage.input_tokens.map_or(
            tokens.prompt - tokens.cache_read - tokens.cache_write,
            u64::from,
        );
        tokens.cache_read = usage
            .cache_read_input_tokens
            .map_or(tokens.cache_read, u64::from);
        tokens.cache_write = usage
            .cache_creation_input_tokens
            .map_or(tokens.cache_write, u64::from);
        tokens.completion = usage.output_tokens.map_or(tokens.completion, u64::from);
        tokens.prompt = fresh + tokens.cache_read + tokens.cache_write;
    }
    if let Some(reason) = message.stop_reason {
        Failure::of_finish(&reason).map_or(Ok(()), Err)?;
        if reason == "schema_enforcement_failed" {
            return Err(Failure::transient("the model could not keep to the schema"));
        }
        (draft.finished, draft.completion.cut_off) = (true, reason == "max_tokens");
    }
    let nested = [message.message, message.content_block, message.delta]
        .into_iter()
        .flatten()
        .map(|inner| *inner);
    nested
        .chain(message.content.into_iter().flatten())
        .try_for_each(|inner| take(draft, inner))
}
