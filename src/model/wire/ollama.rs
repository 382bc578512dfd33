//! Ollama's own protocol, the only one in which its context size can be set and truncation forbidden.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use super::http::{Draft, failure_in, parse};
use crate::model::catalog::Format;
use crate::model::failure::Failure;
use crate::model::request::Tokens;

pub(super) fn body(call: &Call<'_>) -> Value {
    // Ollama reloads the model whenever this changes, so it grows in large steps.
    let fitting = (call.request.estimated_tokens() + u64::from(call.max_tokens))
        .next_power_of_two()
        .max(8192);
    let mut body = json!({
        "model": call.model,
        "messages": call.messages(call.request.user_text().into()),
        "stream": true,
        "truncate": false,
        "shift": false,
        "options": {
            "num_ctx": call.endpoint.context_tokens.unwrap_or(fitting.min(131_072)),
            "num_predict": call.max_tokens,
            "temperature": call.request.temperature,
            "seed": call.request.seed >> 33,
        },
    });
    match call.effort() {
        None => {}
        Some("none") => body["think"] = false.into(),
        Some("minimal") => body["think"] = "low".into(),
        Some("xhigh" | "max") => body["think"] = "high".into(),
        Some(level) => body["think"] = level.into(),
    }
    if let Some(format) = call
        .schema()
        .or_else(|| (call.format() == Format::JsonMode).then(|| "json".into()))
    {
        body["format"] = format;
    }
    body
}

#[derive(Deserialize)]
struct Line {
    message: Option<Part>,
    error: Option<Value>,
    #[serde(default)]
    done: bool,
    done_reason: Option<String>,
    prompt_eval_count: Option<u32>,
    eval_count: Option<u32>,
}

#[derive(Deserialize)]
struct Part {
    content: Option<String>,
    thinking: Option<String>,
}

pub(super) fn absorb(draft: &mut Draft, json: &str) -> Result<(), Failure> {
    let line: Line = parse(json)?;
    if line.error.is_some() {
        return Err(failure_in(json));
    }
    if let Some(part) = line.message {
        draft.completion.text.extend(part.content);
        draft.thinking_bytes += part.thinking.map_or(0, |thinking| thinking.len());
    }
    if line.done {
        (draft.finished, draft.closed) = (true, true);
        draft.completion.cut_off = line.done_reason.as_deref() == Some("length");
        draft.completion.tokens = line.eval_count.map(|completion| Tokens {
            prompt: line.prompt_eval_count.unwrap_or(0).into(),
            completion: completion.into(),
            ..Tokens::default()
        });
    }
    Ok(())
}
