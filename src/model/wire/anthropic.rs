//! Anthropic's messages.

use serde::Deserialize;
use serde_json::{Value, json};

use super::WireRequest;
use super::draft::{Draft, Open, append, text_in};
use super::http::{BEARER, Protocol, failure_in, parse};
use super::turns::{self, Marker, Turn, arguments_of, identifier, message};
use super::usage::{Count, StatedUsage};
use crate::model::endpoint::{Endpoint, KeySource};
use crate::model::failure::{Extra, Failure};
use crate::model::request::Effort;

pub(super) struct Messages;

impl Protocol for Messages {
    const CHAT_PATH: &str = "/messages";
    const MODELS_PATH: &str = "/models?limit=1000";
    const HEADERS: &[(&str, &str)] = &[("anthropic-version", "2026-10-21")];

    fn body(call: &WireRequest<'_>) -> Value {
        let marker = call.may_send(Extra::CacheMarkers).then(cache_control);
        let turns = call.turns().into_iter();
        let mut body = json!({
            "model": call.model,
            "max_tokens": call.max_tokens,
            "messages": Value::from_iter(turns.map(|turn| message_of(turn, marker.as_ref()))),
            "stream": true,
        });
        if let Some(system) = call.system() {
            body["system"] = system.into();
        }
        call.add_tools(&mut body, Some(json!({"type": "none"})), |tool| {
            json!({"name": tool.name, "description": tool.description, "input_schema": tool.schema()})
        });
        match call.effort() {
            None => {}
            Some(Effort::None) => body["thinking"] = json!({"type": "disabled"}),
            Some(effort) => body["output_config"]["effort"] = json!(effort.max(Effort::Low)),
        }
        // An effort alone does not make every model think. Summaries stream, and so show that it is at work.
        if call.effort > Some(Effort::None) && call.may_send(Extra::AdaptiveThinking) {
            body["thinking"] = json!({"type": "adaptive", "display": "summarized"});
        }
        if let Some(schema) = call.schema() {
            body["output_config"]["format"] = json!({"type": "json_schema", "schema": schema});
        }
        body
    }

    /// Gateways read a key from `x-api-key`, and refuse a token there. Of the user's own server nothing is known.
    fn key_headers(endpoint: &Endpoint, _: &str) -> &'static [&'static str] {
        let is_token = matches!(&endpoint.key, KeySource::Variable { name, .. } if name.ends_with("_AUTH_TOKEN"));
        match (is_token || !endpoint.redirected, endpoint.is_vendor()) {
            (true, _) => &[BEARER],
            (false, true) => &["x-api-key"],
            (false, false) => &[BEARER, "x-api-key"],
        }
    }

    fn absorb(draft: &mut Draft, json: &str) -> Result<(), Failure> {
        let event: Value = parse(json)?;
        if !event["error"].is_null() {
            return Err(failure_in(json));
        }
        match text_in(&event["type"]) {
            "" | "message" => take_message(draft, &event),
            "message_start" => take_message(draft, &event["message"]),
            "message_delta" => {
                take_message(draft, &event["delta"]);
                take_message(draft, &event);
            }
            "content_block_start" => {
                open_block(draft, &event["content_block"], event["index"].as_u64())
            }
            "content_block_delta" => take_delta(draft, &event["delta"], event["index"].as_u64()),
            "content_block_stop" => draft.open = Open::Nothing,
            "message_stop" => draft.close(),
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn cache_control() -> Marker {
    ("cache_control", json!({"type": "ephemeral"}))
}

fn message_of(turn: Turn<'_>, marker: Option<&Marker>) -> Value {
    match turn {
        Turn::User { results, blocks } if results.is_empty() => {
            message("user", turns::content(&blocks, "text", marker))
        }
        Turn::User { results, blocks } => {
            let results = results.iter().map(|(result, block)| {
                let id = identifier(&result.call_id);
                let item = json!({"type": "tool_result", "tool_use_id": id, "content": result.text, "is_error": result.is_error});
                block.mark(item, marker)
            });
            let texts = blocks.iter().map(|block| block.typed("text", marker));
            message("user", Value::from_iter(results.chain(texts)))
        }
        Turn::Assistant(turn) => {
            let blocks = turn.laid_out(
                &turn.state.blocks,
                ["text", "tool_use"],
                |text| json!({"type": "text", "text": text}),
                |call| json!({"type": "tool_use", "id": identifier(&call.id), "name": call.name, "input": arguments_of(call)}),
            );
            message("assistant", blocks)
        }
    }
}

fn take_message(draft: &mut Draft, message: &Value) {
    for block in message["content"].as_array().into_iter().flatten() {
        open_block(draft, block, None);
        draft.open = Open::Nothing;
    }
    if let Ok(usage) = Usage::deserialize(&message["usage"]) {
        usage.update(&mut draft.usage);
    }
    if let Some(reason) = message["stop_reason"].as_str() {
        let details =
            ["category", "explanation"].map(|field| message["stop_details"][field].as_str());
        draft.finish(
            reason,
            &Vec::from_iter(details.into_iter().flatten()).join(": "),
        );
    }
}

fn open_block(draft: &mut Draft, block: &Value, index: Option<u64>) {
    let mut kept = json!({"type": block["type"]});
    draft.open = match text_in(&block["type"]) {
        "text" => {
            draft.text += text_in(&block["text"]);
            Open::Text
        }
        "tool_use" => {
            // In a stream the input is empty here, and follows in pieces.
            let input = Some(&block["input"]).filter(|input| **input != json!({}));
            let input = input.unwrap_or(&Value::Null);
            draft.add_call(index, &block["id"], &block["name"], input);
            Open::Call
        }
        "thinking" | "redacted_thinking" => {
            kept = block.clone();
            Open::Thinking
        }
        _ => return draft.open = Open::Unknown,
    };
    draft.state.blocks.extend(kept.as_object().cloned());
}

fn take_delta(draft: &mut Draft, delta: &Value, index: Option<u64>) {
    match (text_in(&delta["type"]), draft.open) {
        (_, Open::Unknown) => {}
        ("text_delta", Open::Text | Open::Nothing) => draft.text += text_in(&delta["text"]),
        ("input_json_delta", _) => {
            if let Some(known) = draft.calls.iter_mut().rfind(|call| call.index == index) {
                known.call.arguments += text_in(&delta["partial_json"]);
            }
        }
        (kind @ ("thinking_delta" | "signature_delta"), open) => {
            let field = kind.trim_end_matches("_delta");
            draft.thinking_bytes += text_in(&delta["thinking"]).len();
            if let (Open::Thinking, Some(block)) = (open, draft.state.blocks.last_mut()) {
                append(block, field, text_in(&delta[field]));
            }
        }
        _ => {}
    }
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

impl Usage {
    /// Counts are cumulative, and a later event may leave out the ones that have not changed.
    fn update(self, stated: &mut StatedUsage) {
        let cached =
            |stated: &StatedUsage| stated.cache_read.or_zero() + stated.cache_write.or_zero();
        let earlier = stated.prompt.or_zero().saturating_sub(cached(stated));
        let fresh = self.input_tokens.0.unwrap_or(earlier);
        stated.cache_read = self.cache_read_input_tokens.or(stated.cache_read);
        stated.cache_write = self.cache_creation_input_tokens.or(stated.cache_write);
        stated.completion = self.output_tokens.or(stated.completion);
        stated.prompt = Count::of(fresh + cached(stated));
    }
}
