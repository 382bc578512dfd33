//! Anthropic's messages.

use itertools::Itertools;
use serde_json::{Value, json};

use super::WireRequest;
use super::draft::{Draft, Open, append, text_in};
use super::http::{BEARER, Protocol, failure_in, parse};
use super::turns::{self, Marker, Turn, arguments_of, identifier, message};
use super::usage::{StatedUsage, count};
use crate::input::Attachment;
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
        let turns = call.turns();
        let messages = turns.chunk_by(share_a_message);
        let mut body = json!({
            "model": call.model,
            "max_tokens": call.max_tokens,
            "messages": Value::from_iter(messages.map(|turns| message_of(turns, marker.as_ref()))),
            "stream": true,
        });
        if let Some(system) = call.system() {
            body["system"] = system.into();
        }
        if call.has_own_temperature {
            body["temperature"] = call.request.temperature.into();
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
        let event = parse(json)?;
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

fn share_a_message(turn: &Turn<'_>, next: &Turn<'_>) -> bool {
    matches!(turn, Turn::Result(..)) && !matches!(next, Turn::Assistant(_))
}

fn message_of(turns: &[Turn<'_>], marker: Option<&Marker>) -> Value {
    let role = match turns {
        [Turn::User(blocks, files)] => {
            let files = files.iter().map(|file| attached(file)).collect();
            return message("user", turns::content_after(files, blocks, "text", marker));
        }
        [Turn::Assistant(_)] => "assistant",
        _ => "user",
    };
    let blocks = turns.iter().flat_map(|turn| match turn {
        Turn::Result(result, block) => {
            let id = identifier(&result.call_id);
            let item = json!({"type": "tool_result", "tool_use_id": id, "content": result.text, "is_error": result.is_error});
            vec![block.mark(item, marker)]
        }
        Turn::User(blocks, _) => blocks.iter().map(|block| block.typed("text", marker)).collect(),
        Turn::Assistant(turn) => turn.laid_out(
            &turn.state.blocks,
            ["text", "tool_use"],
            |text| json!({"type": "text", "text": text}),
            |call| json!({"type": "tool_use", "id": identifier(&call.id), "name": call.name, "input": arguments_of(call)}),
        ),
    });
    message(role, Value::from_iter(blocks))
}

fn attached(file: &Attachment) -> Value {
    let kind = if file.is_pdf() { "document" } else { "image" };
    json!({"type": kind, "source": {"type": "base64", "media_type": file.media_type, "data": file.base64}})
}

fn take_message(draft: &mut Draft, message: &Value) {
    for block in message["content"].as_array().into_iter().flatten() {
        open_block(draft, block, None);
        draft.open = Open::Nothing;
    }
    take_usage(&mut draft.usage, &message["usage"]);
    if let Some(reason) = message["stop_reason"].as_str() {
        let details =
            ["category", "explanation"].map(|field| message["stop_details"][field].as_str());
        draft.finish(reason, &details.iter().flatten().join(": "));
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

/// Counts are cumulative, and a later event may leave out the ones that have not changed.
fn take_usage(stated: &mut StatedUsage, usage: &Value) {
    let cached =
        |stated: &StatedUsage| stated.cache_read.unwrap_or(0) + stated.cache_write.unwrap_or(0);
    let earlier = stated.prompt.unwrap_or(0).saturating_sub(cached(stated));
    // Without the cached ones.
    let fresh = count(&usage["input_tokens"]).unwrap_or(earlier);
    stated.cache_read = count(&usage["cache_read_input_tokens"]).or(stated.cache_read);
    stated.cache_write = count(&usage["cache_creation_input_tokens"]).or(stated.cache_write);
    stated.completion = count(&usage["output_tokens"]).or(stated.completion);
    stated.prompt = Some(fresh + cached(stated)).filter(|tokens| *tokens > 0);
}
