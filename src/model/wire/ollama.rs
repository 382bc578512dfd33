//! Ollama's own protocol, the only one in which its context size can be set and truncation forbidden.

use serde_json::{Value, json};

use super::draft::{Draft, text_in};
use super::http::{Protocol, failure_in, parse};
use super::turns::{Turn, arguments_of, joined, message};
use super::usage::count;
use super::{WireRequest, chat};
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
            "messages": messages(call),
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
        call.add_tools(&mut body, None, chat::function);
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
        let line = parse(json)?;
        if !line["error"].is_null() {
            return Err(failure_in(json));
        }
        let part = &line["message"];
        draft.text += text_in(&part["content"]);
        draft.state.thinking += text_in(&part["thinking"]);
        draft.thinking_bytes = draft.state.thinking.len();
        for call in part["tool_calls"].as_array().into_iter().flatten() {
            let function = &call["function"];
            draft.add_call(None, &call["id"], &function["name"], &function["arguments"]);
        }
        if line["done"] == true {
            draft.finish(text_in(&line["done_reason"]), "");
            draft.closed = true;
            draft.usage.prompt = count(&line["prompt_eval_count"]);
            draft.usage.completion = count(&line["eval_count"]);
        }
        Ok(())
    }

    fn sight_in(description: &Value) -> Option<bool> {
        Some(
            description["capabilities"]
                .as_array()?
                .contains(&"vision".into()),
        )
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

fn messages(call: &WireRequest<'_>) -> Vec<Value> {
    let system = call.system().map(|system| message("system", system));
    let turns = call.turns().into_iter().map(|turn| match turn {
        Turn::Result(result, block) => {
            json!({"role": "tool", "tool_name": result.name, "tool_call_id": result.call_id, "content": block.text})
        }
        Turn::User(blocks, pictures) => {
            let mut message = message("user", joined(&blocks));
            if !pictures.is_empty() {
                message["images"] = pictures.iter().map(|picture| &*picture.base64).collect();
            }
            message
        }
        Turn::Assistant(turn) => {
            let calls = turn.calls.iter().map(|call| {
                json!({"id": call.id, "function": {"name": call.name, "arguments": arguments_of(call)}})
            });
            let calls = Value::from_iter(calls);
            json!({"role": "assistant", "content": turn.text, "thinking": turn.state.thinking, "tool_calls": calls})
        }
    });
    system.into_iter().chain(turns).collect()
}
