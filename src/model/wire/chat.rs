//! OpenAI's chat completions, which most providers speak.

use serde_json::{Value, json};

use super::draft::{Draft, Object, append, json_text, text_in};
use super::http::{Protocol, failure_in, parse};
use super::turns::{AssistantTurn, Marker, Turn, content, content_after, message};
use super::usage::StatedUsage;
use super::{WireRequest, anthropic, openai};
use crate::input::Attachment;
use crate::model::catalog::{Dialect, Format};
use crate::model::endpoint::Endpoint;
use crate::model::failure::{Extra, Failure, filter_categories};
use crate::model::message::ToolSpec;
use crate::model::request::Effort;

/// What Gemini takes in place of a signature, for a call that it did not write.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub(super) struct ChatCompletions;

impl Protocol for ChatCompletions {
    const CHAT_PATH: &str = "/chat/completions";

    fn body(call: &WireRequest<'_>) -> Value {
        let row = &call.endpoint.row;
        let mut body = json!({"model": call.model});
        add_messages(&mut body, call);
        let no_call = (row.dialect != Dialect::Zai).then(|| "none".into());
        call.add_tools(&mut body, no_call, function);
        let limit_field = if call.may_send(Extra::OldLimitField) {
            row.limit_field
        } else {
            "max_completion_tokens"
        };
        body[limit_field] = call.max_tokens.into();
        if let Some(temperature) = call.temperature() {
            body["temperature"] = temperature.into();
        }
        if let Some(effort) = call.effort() {
            add_effort(&mut body, row.dialect, effort);
        }
        if let Some(schema) = call.schema() {
            body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": schema}});
        } else if call.format() == Format::JsonMode {
            body["response_format"] = json!({"type": "json_object"});
        }
        if row.streams_json || call.format() == Format::PromptOnly {
            body["stream"] = true.into();
            if call.may_send(Extra::StreamOptions) {
                body["stream_options"] = json!({"include_usage": true});
            }
        }
        suit_dialect(&mut body, call);
        body
    }

    fn key_headers(endpoint: &Endpoint, key: &str) -> &'static [&'static str] {
        openai::key_headers(endpoint, key)
    }

    fn absorb(draft: &mut Draft, message: &str) -> Result<(), Failure> {
        let chunk = parse(message)?;
        let (choice, groq) = (&chunk["choices"][0], &chunk["x_groq"]);
        // Before any error, since a request that failed midway is billed too.
        if let Some(usage) = [&chunk["usage"], &groq["usage"]]
            .into_iter()
            .find(|usage| usage.is_object())
        {
            draft.usage = StatedUsage::of_openai(usage, ["prompt", "completion"]);
        }
        // Gemini wraps its errors in a list, and z.ai may give only a code.
        let code = &chunk["code"];
        let has_error_code = !code.is_null() && code != 0 && code != 200;
        if chunk.is_array()
            || !chunk["error"].is_null()
            || (has_error_code && chunk["choices"].is_null())
        {
            return Err(failure_in(message));
        }
        if let Some(error) = [&groq["error"], &choice["error"]]
            .into_iter()
            .find(|error| !error.is_null())
        {
            return Err(failure_in(&json!({"error": error}).to_string()));
        }
        let is_whole = choice["message"].is_object() && choice["delta"].is_null();
        take_delta(
            draft,
            &choice[if is_whole { "message" } else { "delta" }],
            is_whole,
        );
        let reason = text_in(&choice["finish_reason"]);
        if is_whole || !reason.is_empty() {
            draft.finish(
                reason,
                &filter_categories(&choice["content_filter_results"]),
            );
        }
        Ok(())
    }
}

/// A tool in the form that Ollama and chat templates take too.
pub(super) fn function(tool: &ToolSpec) -> Value {
    json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema()}})
}

fn add_messages(body: &mut Value, call: &WireRequest<'_>) {
    let is_anthropic =
        call.endpoint.row.dialect == Dialect::OpenRouter && call.model.starts_with("anthropic/");
    let marker: Option<Marker> = match is_anthropic {
        true => call
            .may_send(Extra::CacheMarkers)
            .then(anthropic::cache_control),
        false => openai::add_cache_options(body, call),
    };
    let marker = marker.as_ref();
    let system = call.system().map(|system| message("system", system));
    let turns = call.turns().into_iter().map(|turn| match turn {
        Turn::Result(result, block) => {
            json!({"role": "tool", "tool_call_id": result.call_id, "content": content(&[block], "text", marker)})
        }
        Turn::User(blocks, files) => {
            message("user", content_after(files.into_iter().map(attached).collect(), &blocks, "text", marker))
        }
        Turn::Assistant(turn) => assistant(turn, call),
    });
    body["messages"] = system.into_iter().chain(turns).collect();
}

fn attached(file: &Attachment) -> Value {
    match file.is_pdf() {
        true => {
            json!({"type": "file", "file": {"filename": file.name, "file_data": file.data_url()}})
        }
        false => json!({"type": "image_url", "image_url": {"url": file.data_url()}}),
    }
}

fn assistant(turn: AssistantTurn, call: &WireRequest<'_>) -> Value {
    let AssistantTurn { text, calls, state } = turn;
    let dialect = call.endpoint.row.dialect;
    let mut message = message("assistant", Some(text).filter(|text| !text.is_empty()));
    let calls = calls.iter().enumerate().map(|(index, call)| {
        let function = json!({"name": call.name, "arguments": call.arguments});
        let mut item = json!({"id": call.id, "type": "function", "function": function});
        match state.extra_content.get(index) {
            Some(Value::Null) => {}
            Some(own) => item["extra_content"] = own.clone(),
            None if dialect == Dialect::Gemini => {
                item["extra_content"] = json!({"google": {"thought_signature": NO_SIGNATURE}})
            }
            None => {}
        }
        item
    });
    if calls.len() > 0 {
        message["tool_calls"] = calls.collect();
    }
    if !state.reasoning_details.is_empty() {
        message["reasoning_details"] = json!(state.reasoning_details);
    } else if !state.thinking.is_empty() {
        message["reasoning_content"] = state.thinking.into();
    } else if dialect == Dialect::DeepSeek && !call.request.tools.is_empty() {
        // It refuses a conversation with tools in which this is missing.
        message["reasoning_content"] = " ".into();
    }
    message
}

fn add_effort(body: &mut Value, dialect: Dialect, effort: Effort) {
    let (field, value) = match (dialect, effort) {
        (Dialect::OpenRouter, _) => ("reasoning", json!({"effort": effort})),
        (Dialect::DeepSeek, Effort::None) => ("thinking", json!({"type": "disabled"})),
        (Dialect::DeepSeek | Dialect::Zai, _) => {
            let level = match effort {
                Effort::None | Effort::Minimal | Effort::Low => Effort::Low,
                Effort::Xhigh if dialect == Dialect::DeepSeek => Effort::High,
                Effort::Medium | Effort::High => Effort::High,
                Effort::Xhigh | Effort::Max => Effort::Max,
            };
            ("reasoning_effort", json!(level))
        }
        _ => ("reasoning_effort", json!(effort)),
    };
    body[field] = value;
}

fn suit_dialect(body: &mut Value, call: &WireRequest<'_>) {
    let has_tools = body.get("tools").is_some();
    match call.endpoint.row.dialect {
        // It would otherwise pick a host that ignores them.
        Dialect::OpenRouter if has_tools || call.schema().is_some() => {
            body["provider"] = json!({"require_parameters": true})
        }
        Dialect::Zai => {
            if let Some(temperature) = call.temperature() {
                set_zai_temperature(body, temperature);
            }
            if has_tools {
                body["tool_stream"] = true.into();
                if call.effort().is_some() {
                    body["thinking"] = json!({"type": "enabled", "clear_thinking": false});
                }
            }
        }
        _ => {}
    }
}

/// It takes neither 0 nor 1.
fn set_zai_temperature(body: &mut Value, temperature: f64) {
    body["temperature"] = temperature.clamp(0.01, 0.99).into();
    if temperature == 0.0 {
        body["do_sample"] = false.into();
    }
}

fn take_delta(draft: &mut Draft, delta: &Value, is_whole: bool) {
    let list = |field: &str| delta[field].as_array().into_iter().flatten();
    // Text, or on some servers a list of typed parts.
    draft.text += text_in(&delta["content"]);
    draft
        .text
        .extend(list("content").map(|part| text_in(&part["text"])));
    draft.refusal += text_in(&delta["refusal"]);
    let thinking = text_in(&delta["reasoning_content"]);
    draft.state.thinking += thinking;
    draft.thinking_bytes += thinking.len().max(text_in(&delta["reasoning"]).len());
    for piece in list("reasoning_details").filter_map(Value::as_object) {
        join_detail(&mut draft.state.reasoning_details, piece);
    }
    for piece in list("tool_calls") {
        join_call(draft, piece, is_whole);
    }
}

/// A piece goes on with the latest call of its index. Gemini gives no index, or the same one for every call.
fn join_call(draft: &mut Draft, piece: &Value, is_whole: bool) {
    let (index, id, function) = (
        piece["index"].as_u64(),
        text_in(&piece["id"]),
        &piece["function"],
    );
    let name = text_in(&function["name"]);
    let mut calls = draft.calls.iter_mut();
    let latest =
        calls.rfind(|known| index.is_none() || known.index.is_none() || known.index == index);
    let same = latest.filter(|known| {
        let has_same_id = if id.is_empty() {
            index.is_some()
        } else {
            id == known.call.id
        };
        !is_whole && (name.is_empty() || known.call.name.is_empty() || has_same_id)
    });
    let known = match same {
        Some(known) => known,
        None => draft.add_call(index, &Value::Null, &Value::Null, &Value::Null),
    };
    known.index = known.index.or(index);
    for (field, given) in [(&mut known.call.id, id), (&mut known.call.name, name)] {
        if field.is_empty() {
            *field = given.into();
        }
    }
    known.call.arguments += &json_text(&function["arguments"]);
    if !piece["extra_content"].is_null() {
        known.extra_content = piece["extra_content"].clone();
    }
}

/// A text or a summary comes in pieces, the last of which may bring its signature. An encrypted one comes whole.
fn join_detail(details: &mut Vec<Object>, piece: &Object) {
    let is_same = |last: &&mut Object| {
        !piece.contains_key("data")
            && ["type", "index"]
                .iter()
                .all(|field| last.get(*field) == piece.get(*field))
    };
    let Some(last) = details.last_mut().filter(is_same) else {
        return details.push(piece.clone());
    };
    for (field, value) in piece {
        if field == "text" || field == "summary" {
            append(last, field, text_in(value));
        } else if !text_in(value).is_empty() {
            last.insert(field.clone(), value.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zai_is_told_not_to_sample_in_its_own_way() {
        let bodies = [0.0, 0.2, 1.0].map(|temperature| {
            let mut body = json!({});
            set_zai_temperature(&mut body, temperature);
            body
        });
        let expected = json!([{"temperature": 0.01, "do_sample": false}, {"temperature": 0.2}, {"temperature": 0.99}]);
        assert_eq!(json!(bodies), expected);
    }
}
