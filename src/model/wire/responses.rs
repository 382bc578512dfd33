//! OpenAI's responses, with nothing stored at the server.

use serde_json::{Value, json};

use super::draft::{Draft, Open, text_in};
use super::http::{Protocol, failure_in, parse};
use super::turns::{Marker, Turn, content, content_after, message};
use super::usage::StatedUsage;
use super::{WireRequest, openai};
use crate::input::Attachment;
use crate::model::catalog::Format;
use crate::model::endpoint::Endpoint;
use crate::model::failure::Failure;

/// It refuses a lower output limit.
const LEAST_OUTPUT: u32 = 16;

pub(super) struct Responses;

impl Protocol for Responses {
    const CHAT_PATH: &str = crate::model::azure::RESPONSES;

    fn body(call: &WireRequest<'_>) -> Value {
        let mut body = json!({
            "model": call.model,
            "max_output_tokens": call.max_tokens.max(LEAST_OUTPUT),
            "store": false,
            "stream": true,
        });
        let marker = openai::add_cache_options(&mut body, call);
        let turns = call.turns().into_iter();
        body["input"] = turns
            .flat_map(|turn| items_of(turn, marker.as_ref()))
            .collect();
        if let Some(system) = call.system() {
            body["instructions"] = system.into();
        }
        call.add_tools(&mut body, Some("none".into()), |tool| {
            json!({"type": "function", "name": tool.name, "description": tool.description, "parameters": tool.schema(), "strict": true})
        });
        if !call.request.tools.is_empty() {
            body["include"] = json!(["reasoning.encrypted_content"]);
        }
        if let Some(temperature) = call.temperature() {
            body["temperature"] = temperature.into();
        }
        if let Some(effort) = call.effort() {
            body["reasoning"] = json!({"effort": effort});
        }
        if let Some(schema) = call.schema() {
            body["text"]["format"] =
                json!({"type": "json_schema", "name": "reply", "strict": true, "schema": schema});
        } else if call.format() == Format::JsonMode {
            body["text"]["format"] = json!({"type": "json_object"});
        }
        body
    }

    fn key_headers(endpoint: &Endpoint, key: &str) -> &'static [&'static str] {
        openai::key_headers(endpoint, key)
    }

    fn absorb(draft: &mut Draft, json: &str) -> Result<(), Failure> {
        let event = parse(json)?;
        match text_in(&event["type"]) {
            "error" => return Err(failure_in(json)),
            "response.output_item.added" => {
                draft.open = match text_in(&event["item"]["type"]) {
                    "reasoning" => Open::Thinking,
                    "function_call" => Open::Call,
                    _ => Open::Nothing,
                }
            }
            "response.output_text.delta" => add_text(draft, text_in(&event["delta"])),
            "response.output_item.done" => take_item(draft, &event["item"]),
            "response.completed" | "response.incomplete" | "response.failed" => {
                return end(draft, &event["response"]);
            }
            "" if event["output"].is_array() || !event["error"].is_null() => {
                return end(draft, &event);
            }
            _ => {}
        }
        Ok(())
    }
}

fn items_of(turn: Turn<'_>, marker: Option<&Marker>) -> Vec<Value> {
    let content = |blocks: &[_]| content(blocks, "input_text", marker);
    match turn {
        Turn::Result(result, block) => {
            vec![json!({"type": "function_call_output", "call_id": result.call_id, "output": content(&[block])})]
        }
        Turn::User(blocks, files) => {
            vec![message("user", content_after(files.into_iter().map(attached).collect(), &blocks, "input_text", marker))]
        }
        Turn::Assistant(turn) => turn.laid_out(
            &turn.state.items,
            ["message", "function_call"],
            |text| json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text, "annotations": []}]}),
            |call| json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}),
        ),
    }
}

fn attached(file: &Attachment) -> Value {
    match file.is_pdf() {
        true => json!({"type": "input_file", "filename": file.name, "file_data": file.data_url()}),
        false => json!({"type": "input_image", "image_url": file.data_url(), "detail": "auto"}),
    }
}

/// A response may hold several messages.
fn add_text(draft: &mut Draft, more: &str) {
    if draft.open != Open::Text && !draft.text.is_empty() {
        draft.text += "\n\n";
    }
    draft.open = Open::Text;
    draft.text += more;
}

/// Only a finished item is whole: the encrypted reasoning in an earlier event may be a part of it.
fn take_item(draft: &mut Draft, item: &Value) {
    let left_out = match text_in(&item["type"]) {
        "message" => {
            for part in item["content"].as_array().into_iter().flatten() {
                draft.refusal += text_in(&part["refusal"]);
                let text = text_in(&part["text"]);
                // Most servers have streamed it by now.
                if !draft.text.contains(text) {
                    add_text(draft, text);
                }
            }
            Some("content")
        }
        "function_call" => {
            draft.add_call(None, &item["call_id"], &item["name"], &item["arguments"]);
            Some("arguments")
        }
        // Without that, the server would look for it among what it has stored.
        "reasoning" if item["encrypted_content"].is_string() => Some("status"),
        _ => None,
    };
    draft.open = Open::Nothing;
    if let (Some(field), Some(item)) = (left_out, item.as_object()) {
        draft.state.items.push_mut(item.clone()).shift_remove(field);
    }
}

fn end(draft: &mut Draft, response: &Value) -> Result<(), Failure> {
    draft.usage = StatedUsage::of_openai(&response["usage"], ["input", "output"]);
    if !response["error"].is_null() || response["status"] == "failed" {
        return Err(failure_in(&json!({"error": response["error"]}).to_string()));
    }
    if draft.state.items.is_empty() {
        for item in response["output"].as_array().into_iter().flatten() {
            take_item(draft, item);
        }
    }
    draft.finish(text_in(&response["incomplete_details"]["reason"]), "");
    draft.cut_off = response["status"] == "incomplete";
    draft.closed = true;
    Ok(())
}
