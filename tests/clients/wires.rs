//! The three ways in which the clients talk to their model: OpenAI's responses and chat, and Gemini's.

use serde_json::{Value, json};

use crate::support::{Act, Seen};

pub(crate) enum Turn {
    Call { tool: String, arguments: Value },
    Say(String),
}

enum Wire {
    Responses,
    Chat,
    Gemini,
}

fn wire_of(seen: &Seen) -> Wire {
    match &seen.path {
        path if path.ends_with("/responses") => Wire::Responses,
        path if path.ends_with("/chat/completions") => Wire::Chat,
        _ => Wire::Gemini,
    }
}

/// None unless the request ends with one.
pub(crate) fn tool_result(seen: &Seen) -> Option<String> {
    let last = |list: &str| seen.body[list].as_array()?.last();
    let content = match wire_of(seen) {
        Wire::Responses => last("input")?.get("output")?,
        Wire::Chat => &last("messages").filter(|message| message["role"] == "tool")?["content"],
        Wire::Gemini => {
            let response = &last("contents")?["parts"]
                .as_array()?
                .iter()
                .find_map(|part| part.get("functionResponse"))?["response"];
            response.get("output").or(response.get("error"))?
        }
    };
    Some(match content {
        Value::Array(parts) => parts
            .iter()
            .filter_map(|part| part["text"].as_str())
            .collect(),
        other => other.as_str()?.into(),
    })
}

pub(crate) fn reply(seen: &Seen, turn: Turn) -> Act {
    let id = format!("call_{}", seen.number);
    match wire_of(seen) {
        Wire::Responses => on_responses(&id, turn),
        Wire::Chat => on_chat(&id, turn),
        Wire::Gemini => on_gemini(turn, seen.path.contains("stream")),
    }
}

fn on_responses(id: &str, turn: Turn) -> Act {
    let item = match turn {
        Turn::Call { tool, arguments } => {
            json!({"type": "function_call", "call_id": id, "namespace": "mcp__rtk", "name": tool, "arguments": arguments.to_string()})
        }
        Turn::Say(text) => {
            json!({"type": "message", "role": "assistant", "id": id, "content": [{"type": "output_text", "text": text}]})
        }
    };
    Act::events(&[
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id}}),
    ])
}

fn on_chat(id: &str, turn: Turn) -> Act {
    let (delta, reason) = match turn {
        Turn::Call { tool, arguments } => {
            let function =
                json!({"name": format!("rtk_{tool}"), "arguments": arguments.to_string()});
            (
                json!({"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}),
                "tool_calls",
            )
        }
        Turn::Say(text) => (json!({"content": text}), "stop"),
    };
    Act::events(&[
        json!({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}),
        "[DONE]".into(),
    ])
}

fn on_gemini(turn: Turn, is_streamed: bool) -> Act {
    let part = match turn {
        Turn::Call { tool, arguments } => {
            json!({"functionCall": {"name": format!("mcp_rtk_{tool}"), "args": arguments}})
        }
        Turn::Say(text) => json!({"text": text}),
    };
    let reply = json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]});
    if is_streamed {
        Act::events(&[reply])
    } else {
        Act::status(200, reply).with_header("content-type", "application/json")
    }
}
