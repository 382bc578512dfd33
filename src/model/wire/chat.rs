//! OpenAI's chat completions, which most providers speak.

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Count, StatedUsage, amount, or_absent};
use super::http::{Protocol, failure_in, parse};
use super::{Draft, WireRequest};
use crate::model::catalog::{Cache, EffortField, Format};
use crate::model::endpoint::Endpoint;
use crate::model::failure::{Extra, Failure, filter_categories};
use crate::model::request::Effort;
use crate::text;

pub(super) struct ChatCompletions;

impl Protocol for ChatCompletions {
    const CHAT_PATH: &str = "/chat/completions";

    fn body(call: &WireRequest<'_>) -> Value {
        let row = &call.endpoint.row;
        let mut body = json!({"model": call.model});
        add_messages(&mut body, call);
        let limit_field = if call.may_send(Extra::OldLimitField) {
            row.limit_field
        } else {
            "max_completion_tokens"
        };
        body[limit_field] = call.max_tokens.into();
        if row.takes_temperature && call.may_send(Extra::Temperature) {
            body["temperature"] = call.request.temperature.into();
        }
        if let Some(effort) = call.effort() {
            add_effort(&mut body, row.effort_field, effort);
        }
        add_format(&mut body, call);
        if row.streams_json || call.format() == Format::PromptOnly {
            body["stream"] = true.into();
            if call.may_send(Extra::StreamOptions) {
                body["stream_options"] = json!({"include_usage": true});
            }
        }
        body
    }

    /// Azure takes an Entra token as a bearer's, and refuses one in its header for keys.
    fn key_header(endpoint: &Endpoint, key: &str) -> Option<&'static str> {
        (endpoint.is_azure() && !key.starts_with("eyJ")).then_some("api-key")
    }

    fn absorb(draft: &mut Draft, message: &str) -> Result<(), Failure> {
        if message == "[DONE]" {
            draft.close();
            return Ok(());
        }
        // Gemini wraps its errors in a list.
        if message.starts_with('[') {
            return Err(failure_in(message));
        }
        let chunk: Chunk = parse(message)?;
        let groq = chunk.x_groq.unwrap_or_default();
        // Before any error, since a request that failed midway is billed too.
        if let Some(usage) = chunk.usage.or(groq.usage) {
            draft.usage = usage.stated();
        }
        let has_error_code = chunk.code.is_some_and(|code| code != 0 && code != 200);
        if chunk.error.is_some() || (has_error_code && chunk.choices.is_none()) {
            return Err(failure_in(message));
        }
        let mut choice = chunk
            .choices
            .into_iter()
            .flatten()
            .next()
            .unwrap_or_default();
        if let Some(error) = groq.error.or(choice.error.take()) {
            return Err(failure_in(&json!({"error": error}).to_string()));
        }
        take_choice(draft, choice);
        Ok(())
    }
}

fn add_messages(body: &mut Value, call: &WireRequest<'_>) {
    let may_mark = call.may_send(Extra::CacheMarkers);
    let last = match call.endpoint.row.cache {
        Cache::Breakpoint if may_mark => {
            body["prompt_cache_options"] = json!({"mode": "explicit"});
            body["prompt_cache_key"] =
                text::digest(&[&call.request.system, &call.opening().0])[..32].into();
            call.marked("prompt_cache_breakpoint", json!({"mode": "explicit"}))
        }
        Cache::ByUpstream if may_mark && call.model.starts_with("anthropic/") => {
            call.marked("cache_control", json!({"type": "ephemeral"}))
        }
        _ => call.first_turn(),
    };
    body["messages"] = call.messages(last).into();
}

fn add_effort(body: &mut Value, field: EffortField, effort: Effort) {
    match field {
        EffortField::Plain => body["reasoning_effort"] = json!(effort),
        EffortField::Nested => body["reasoning"] = json!({"effort": effort}),
        EffortField::ThreeLevelsOrOff if effort == Effort::None => {
            body["thinking"] = json!({"type": "disabled"})
        }
        EffortField::ThreeLevels | EffortField::ThreeLevelsOrOff => {
            let level = match effort {
                Effort::None | Effort::Minimal | Effort::Low => Effort::Low,
                Effort::Medium | Effort::High => Effort::High,
                Effort::Xhigh | Effort::Max => Effort::Max,
            };
            body["reasoning_effort"] = json!(level);
        }
    }
}

fn add_format(body: &mut Value, call: &WireRequest<'_>) {
    if let Some(schema) = call.schema() {
        body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": schema}});
        // OpenRouter would otherwise pick a host that ignores the schema.
        if call.endpoint.row.effort_field == EffortField::Nested {
            body["provider"] = json!({"require_parameters": true});
        }
    } else if call.format() == Format::JsonMode {
        body["response_format"] = json!({"type": "json_object"});
    }
}

fn take_choice(draft: &mut Draft, choice: Choice) {
    // A whole message is a whole reply, with or without a reason.
    draft.finished |= choice.message.is_some() && choice.delta.is_none();
    if let Some(part) = choice.delta.or(choice.message) {
        match &part.content {
            Value::String(text) => draft.text += text,
            Value::Array(parts) => draft
                .text
                .extend(parts.iter().filter_map(|part| part["text"].as_str())),
            _ => {}
        }
        draft.refusal.extend(part.refusal);
        let thinking = [&part.reasoning, &part.reasoning_content]
            .into_iter()
            .filter_map(Value::as_str);
        draft.add_thinking(thinking.max_by_key(|text| text.len()).unwrap_or_default());
    }
    if let Some(reason) = choice.finish_reason.filter(|reason| !reason.is_empty()) {
        draft.finish(&reason, reason == "length");
        draft.explain_failure(&filter_categories(&choice.content_filter_results));
    }
}

/// A stream's chunk, or a whole reply.
#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    #[serde(default, deserialize_with = "or_absent")]
    usage: Option<Usage>,
    error: Option<Value>,
    /// z.ai puts an error's code here.
    code: Option<Value>,
    #[serde(default, deserialize_with = "or_absent")]
    x_groq: Option<GroqExtra>,
}

#[derive(Default, Deserialize)]
struct GroqExtra {
    #[serde(default, deserialize_with = "or_absent")]
    usage: Option<Usage>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Choice {
    delta: Option<Part>,
    message: Option<Part>,
    finish_reason: Option<String>,
    #[serde(default)]
    content_filter_results: Value,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Part {
    /// Text, or on some servers a list of typed parts.
    #[serde(default)]
    content: Value,
    refusal: Option<String>,
    #[serde(default)]
    reasoning: Value,
    #[serde(default)]
    reasoning_content: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    prompt_tokens: Count,
    completion_tokens: Count,
    total_tokens: Count,
    #[serde(deserialize_with = "or_absent")]
    prompt_tokens_details: Option<CacheUsage>,
    prompt_cache_hit_tokens: Count,
    cost: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CacheUsage {
    cached_tokens: Count,
    cache_write_tokens: Count,
}

impl Usage {
    fn stated(self) -> StatedUsage {
        let cache = self.prompt_tokens_details.unwrap_or_default();
        StatedUsage {
            prompt: self.prompt_tokens,
            completion: self.completion_tokens,
            total: self.total_tokens,
            cache_read: cache.cached_tokens.or(self.prompt_cache_hit_tokens),
            cache_write: cache.cache_write_tokens,
            cost_usd: amount(&self.cost),
        }
    }
}
