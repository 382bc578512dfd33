//! OpenAI's chat completions, which most providers speak.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use super::http::{Draft, failure_in, parse};
use crate::model::catalog::{Cache, Effort, Format};
use crate::model::failure::{Extra, Failure};
use crate::model::request::Tokens;
use crate::text;

pub(super) fn body(call: &Call<'_>) -> Value {
    let (row, request) = (&call.endpoint.row, call.request);
    let mut body = json!({"model": call.model});
    let last = match row.cache {
        Cache::Breakpoint if call.may_send(Extra::CacheMarkers) => {
            body["prompt_cache_options"] = json!({"mode": "explicit"});
            body["prompt_cache_key"] =
                text::digest(&[&request.preamble.system, &request.preamble.shared])[..32].into();
            call.marked("prompt_cache_breakpoint", json!({"mode": "explicit"}))
        }
        Cache::ByUpstream
            if call.model.starts_with("anthropic/") && call.may_send(Extra::CacheMarkers) =>
        {
            call.marked("cache_control", json!({"type": "ephemeral"}))
        }
        _ => request.user_text().into(),
    };
    body["messages"] = call.messages(last).into();
    body[if call.may_send(Extra::OldLimitField) {
        row.limit_field
    } else {
        "max_completion_tokens"
    }] = call.max_tokens.into();
    if row.takes_temperature && call.may_send(Extra::Temperature) {
        body["temperature"] = request.temperature.into();
    }
    match (row.effort, call.effort()) {
        (_, None) => {}
        (Effort::Field, Some(effort)) => body["reasoning_effort"] = effort.into(),
        (Effort::Nested, Some(effort)) => body["reasoning"] = json!({"effort": effort}),
        (Effort::ThreeLevelsOrOff, Some("none")) => body["thinking"] = json!({"type": "disabled"}),
        (_, Some("none" | "minimal" | "low")) => body["reasoning_effort"] = "low".into(),
        (_, Some("medium" | "high")) => body["reasoning_effort"] = "high".into(),
        (_, Some(_)) => body["reasoning_effort"] = "max".into(),
    }
    if let Some(schema) = call.schema() {
        body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": schema}});
        if row.effort == Effort::Nested {
            body["provider"] = json!({"require_parameters": true});
        }
    } else if call.format() == Format::JsonMode {
        body["response_format"] = json!({"type": "json_object"});
    }
    if row.streams_json || call.format() == Format::PromptOnly {
        body["stream"] = true.into();
        if call.may_send(Extra::StreamOptions) {
            body["stream_options"] = json!({"include_usage": true});
        }
    }
    body
}

/// A stream's chunk, or a whole reply.
#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Usage>,
    error: Option<Value>,
    /// z.ai puts an error's code here.
    code: Option<Value>,
    x_groq: Option<Box<Chunk>>,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Part>,
    message: Option<Part>,
    finish_reason: Option<String>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Part {
    /// Text, or on some servers a list of typed parts.
    content: Option<Value>,
    refusal: Option<String>,
    reasoning: Option<Value>,
    reasoning_content: Option<Value>,
}

#[derive(Deserialize)]
struct Usage {
    prompt_tokens: Option<u32>,
    completion_tokens: Option<u32>,
    prompt_tokens_details: Option<CacheUsage>,
    prompt_cache_hit_tokens: Option<u32>,
    cost: Option<Value>,
}

#[derive(Default, Deserialize)]
struct CacheUsage {
    cached_tokens: Option<u32>,
    cache_write_tokens: Option<u32>,
}

pub(super) fn absorb(draft: &mut Draft, message: &str) -> Result<(), Failure> {
    if message == "[DONE]" {
        draft.closed = true;
        return Ok(());
    }
    if message.starts_with('[') {
        return Err(failure_in(message));
    }
    let chunk: Chunk = parse(message)?;
    if chunk.error.is_some() || (chunk.code.is_some() && chunk.choices.is_none()) {
        return Err(failure_in(message));
    }
    let (groq_usage, groq_error) = chunk
        .x_groq
        .map_or((None, None), |extra| (extra.usage, extra.error));
    let mut choice = chunk.choices.into_iter().flatten().next();
    if let Some(error) = groq_error.or_else(|| choice.as_mut()?.error.take()) {
        return Err(failure_in(&json!({"error": error}).to_string()));
    }
    if let Some(usage) = chunk.usage.or(groq_usage) {
        let cache = usage.prompt_tokens_details.unwrap_or_default();
        draft.completion.cost_usd = usage.cost.and_then(|cost| cost.as_f64());
        draft.completion.tokens = usage.prompt_tokens.map(|prompt| Tokens {
            prompt: prompt.into(),
            completion: usage.completion_tokens.unwrap_or(0).into(),
            cache_read: cache
                .cached_tokens
                .or(usage.prompt_cache_hit_tokens)
                .unwrap_or(0)
                .into(),
            cache_write: cache.cache_write_tokens.unwrap_or(0).into(),
        });
    }
    let Some(choice) = choice else { return Ok(()) };
    draft.finished |= choice.message.is_some() && choice.delta.is_none();
    if let Some(part) = choice.delta.or(choice.message) {
        let content = part.content.unwrap_or_default();
        let parts = content
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|part| part["text"].as_str());
        draft.completion.text.extend(
            content
                .as_str()
                .into_iter()
                .chain(parts)
                .chain(part.refusal.as_deref()),
        );
        draft.thinking_bytes += part
            .reasoning
            .or(part.reasoning_content)
            .and_then(|text| text.as_str().map(str::len))
            .unwrap_or(0);
    }
    if let Some(reason) = choice.finish_reason.filter(|reason| !reason.is_empty()) {
        Failure::of_finish(&reason).map_or(Ok(()), Err)?;
        (draft.finished, draft.completion.cut_off) = (true, reason == "length");
    }
    Ok(())
}
