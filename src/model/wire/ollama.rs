//! Ollama's own protocol, the only one in which its context size can be set and truncation forbidden.

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::Count;
use super::http::{Protocol, failure_in, parse};
use super::{Draft, WireRequest};
use crate::model::catalog::Format;
use crate::model::failure::Failure;
use crate::model::request::Effort;

const LEAST_CONTEXT: u64 = 8192;
const MOST_CONTEXT: u64 = 131_072;
/// Ollama takes memory for all of a context, so parts are not made for a larger one unless the user sets it.
const MOST_CONTEXT_FOR_PARTS: u64 = 32_768;

pub(super) struct Ollama;

impl Protocol for Ollama {
    const CHAT_PATH: &str = "/api/chat";
    const MODELS_PATH: &str = "/api/tags";
    const DESCRIPTION_PATH: Option<&str> = Some("/api/show");

    fn body(call: &WireRequest<'_>) -> Value {
        // Ollama reloads the model whenever this changes, so it grows in large steps.
        let needed = call.request.estimated_tokens() + u64::from(call.max_tokens);
        let fitting = needed
            .next_power_of_two()
            .clamp(LEAST_CONTEXT, MOST_CONTEXT);
        let mut body = json!({
            "model": call.model,
            "messages": call.messages(call.first_turn()),
            "stream": true,
            "truncate": false,
            "shift": false,
            "options": {
                "num_ctx": call.endpoint.context_tokens.unwrap_or(fitting),
                "num_predict": call.max_tokens,
                "temperature": call.request.temperature,
                // It takes 31 bits.
                "seed": call.request.seed >> 33,
            },
        });
        match call.effort() {
            None => {}
            Some(Effort::None) => body["think"] = false.into(),
            Some(effort) => body["think"] = json!(effort.clamp(Effort::Low, Effort::High)),
        }
        if let Some(schema) = call.schema() {
            body["format"] = schema;
        } else if call.format() == Format::JsonMode {
            body["format"] = "json".into();
        }
        body
    }

    fn absorb(draft: &mut Draft, json: &str) -> Result<(), Failure> {
        let line: Line = parse(json)?;
        if line.error.is_some() {
            return Err(failure_in(json));
        }
        if let Some(part) = line.message {
            draft.text.extend(part.content);
            draft.add_thinking(&part.thinking.unwrap_or_default());
        }
        if line.done {
            let reason = line.done_reason.unwrap_or_default();
            draft.finish(&reason, reason == "length");
            draft.closed = true;
            draft.usage.prompt = line.prompt_eval_count;
            draft.usage.completion = line.eval_count;
        }
        Ok(())
    }

    fn window_in(description: &Value, _: &str) -> Option<u64> {
        let facts = &description["model_info"];
        let family = facts["general.architecture"].as_str()?;
        Some(
            facts[format!("{family}.context_length")]
                .as_u64()?
                .min(MOST_CONTEXT_FOR_PARTS),
        )
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    message: Option<Part>,
    error: Option<Value>,
    done: bool,
    done_reason: Option<String>,
    prompt_eval_count: Count,
    eval_count: Count,
}

#[derive(Deserialize)]
struct Part {
    content: Option<String>,
    thinking: Option<String>,
}
