//! Tools for whoever takes nothing but text: a command, the caller, or a server that refuses `tools`.

use std::fmt::Write;

use serde_json::{Map, Value};

use super::message::{Message, Part, Role, ToolCall, ToolSpec};
use super::request::Request;

const HOW_TO_CALL: &str = "To call a tool, write the call on a line of its own, as shown below, and end your reply there. \
                           Its result comes in the next turn. The tools:";

impl Request {
    /// The same request with no `tools`, and no part but text and attachments.
    pub(crate) fn in_text_form(&self) -> Self {
        let messages = self.messages.iter().map(in_text);
        Self {
            system: join(&self.system, &describe(&self.tools)).into(),
            messages: messages.collect(),
            tools: Vec::new(),
            ..self.clone()
        }
    }

    /// The whole request as one text.
    pub(crate) fn flat_text(&self) -> String {
        let request = self.in_text_form();
        join(&request.system, &transcript(&request.messages))
    }
}

/// The user's turns stand as they are, and the model's own are marked.
pub(crate) fn transcript(messages: &[Message]) -> String {
    let turns = messages.iter().map(in_text).map(|turn| match turn.role {
        Role::User => turn.text(),
        Role::Assistant => format!("<your_reply>\n{}\n</your_reply>", turn.text()),
    });
    Vec::from_iter(turns).join("\n\n")
}

/// Only a tool of one parameter can be called in text, where its input needs no escaping.
pub(crate) fn describe(tools: &[ToolSpec]) -> String {
    let mut list = String::new();
    for tool in tools {
        if let [input] = tool.parameters {
            let call = call_text(tool.name, &input.name.to_uppercase());
            let _ = write!(list, "\n{call}\n{} {}", tool.description, input.description);
        }
    }
    if list.is_empty() {
        return list;
    }
    format!("{HOW_TO_CALL}{list}")
}

fn in_text(message: &Message) -> Message {
    let mut parts = Vec::new();
    for part in &message.parts {
        let gap = if parts.is_empty() { "" } else { "\n" };
        match part {
            Part::Text(text) if text.is_empty() => {}
            Part::Text(_) | Part::Attachment(_) => parts.push(part.clone()),
            Part::ToolCall(call) => {
                let call = call_text(&call.name, &input_of(call));
                parts.push(Part::text(format!("{gap}{call}")));
            }
            Part::ToolResult(result) => {
                let tag = if result.is_error { "error" } else { "result" };
                // The text must not be able to end its own frame.
                let text = result.text.replace("</tool_", "<\\/tool_");
                let name = &result.name;
                parts.push(Part::text(format!(
                    "<tool_{tag} name={name:?}>\n{text}\n</tool_{tag}>\n"
                )));
            }
            Part::MalformedCall(_) | Part::State(_) => {}
        }
    }
    Message { parts, ..*message }
}

fn call_text(name: &str, input: &str) -> String {
    format!("<tool name=\"{name}\">{input}</tool>")
}

fn input_of(call: &ToolCall) -> String {
    let arguments: Map<String, Value> = serde_json::from_str(&call.arguments).unwrap_or_default();
    match Vec::from_iter(arguments.values())[..] {
        [Value::String(input)] => input.clone(),
        _ => call.arguments.clone(),
    }
}

fn join(first: &str, second: &str) -> String {
    let gap = if first.is_empty() || second.is_empty() {
        ""
    } else {
        "\n\n"
    };
    format!("{first}{gap}{second}")
}
