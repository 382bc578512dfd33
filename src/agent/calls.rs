//! The tool calls in a reply: those that the provider has parsed, or else those that it holds as text.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::model::message::{Part, ToolCall, ToolSpec};
use crate::model::reply;
use crate::run::journal::StoredReply;
use crate::{answer, text};

const OPENING: &str = "<tool name=";
const CLOSING: &str = "</tool>";
const TRAINED: (&str, &str) = ("<tool_call>", "</tool_call>");
/// How other models' calls begin, when their server has not parsed them.
const FOREIGN: [&str; 3] = ["<function=", "<|python_tag|>", "[TOOL_CALLS]"];

/// A reply, apart from its calls.
#[derive(Debug, PartialEq)]
pub(super) struct Split<'a> {
    /// Of a reply that calls in text, only what comes first: the rest can only guess at the results.
    pub(super) text: &'a str,
    pub(super) calls: Vec<ToolCall>,
}

/// The error says what is wrong with a call, in words for the model.
pub(super) fn split<'a>(reply: &'a StoredReply, tools: &[ToolSpec]) -> Result<Split<'a>, String> {
    let mut calls = Vec::new();
    for part in &reply.parts {
        match part {
            Part::ToolCall(call) => calls.push(with_object(call)?),
            Part::MalformedCall(words) => {
                return Err(format!("its tool call is malformed: {words}"));
            }
            Part::Text(_) | Part::ToolResult(_) | Part::State(_) => {}
        }
    }
    let text = reply.text.as_str();
    match (calls.first(), tools) {
        (Some(call), []) => Err(format!("it calls `{}`, and there are no tools", call.name)),
        (None, [_, ..]) => in_text(text, tools),
        _ => Ok(Split { text, calls }),
    }
}

fn with_object(call: &ToolCall) -> Result<ToolCall, String> {
    let written = Some(call.arguments.trim()).filter(|written| !written.is_empty());
    let arguments = written.unwrap_or("{}");
    serde_json::from_str::<Map<String, Value>>(arguments).map_err(|error| {
        format!(
            "the arguments of `{}` are not a JSON object: {error}",
            call.name
        )
    })?;
    Ok(ToolCall {
        arguments: arguments.into(),
        ..call.clone()
    })
}

/// A call begins a line outside any code block, or is the whole reply.
fn in_text<'a>(reply: &'a str, tools: &[ToolSpec]) -> Result<Split<'a>, String> {
    let Ok(said) = reply::after_thinking(reply, "") else {
        return Ok(Split {
            text: reply,
            calls: Vec::new(),
        });
    };
    let whole = text::unfenced(said.trim()).trim();
    if FOREIGN.iter().any(|opening| whole.starts_with(opening)) {
        return Err("its tool call is not in a form that can be read".into());
    }
    let is_offered = |call: &ToolCall| tools.iter().any(|tool| tool.name == call.name);
    if let Some(call) = from_json(whole).ok().filter(is_offered) {
        return Ok(Split {
            text: "",
            calls: vec![call],
        });
    }
    let opens_call = |text: &str| text.starts_with(OPENING) || text.starts_with(TRAINED.0);
    let said = if opens_call(whole) { whole } else { said };
    let code = answer::code_spans(said);
    let (mut text, mut calls, mut at) = (reply, Vec::new(), 0);
    while let Some(line) = said[at..].split_inclusive('\n').next() {
        let rest = said[at..].trim_start_matches(' ');
        if !opens_call(rest) || code.hold(at) {
            at += line.len();
            continue;
        }
        if calls.is_empty() {
            text = said[..at].trim_end();
        }
        let (call, after) = first_call(rest, tools)?;
        calls.push(call);
        at = said.len() - after.len();
    }
    Ok(Split { text, calls })
}

/// The call that `text` starts with, and what follows it.
fn first_call<'a>(text: &'a str, tools: &[ToolSpec]) -> Result<(ToolCall, &'a str), String> {
    if let Some(rest) = text.strip_prefix(TRAINED.0) {
        let (json, after) = rest.split_once(TRAINED.1).unwrap_or((rest, ""));
        return Ok((from_json(json)?, after));
    }
    let parts = text.strip_prefix(OPENING).and_then(|rest| {
        let (name, rest) = rest.strip_prefix('"')?.split_once("\">")?;
        Some((name, rest.split_once(CLOSING)?))
    });
    let (name, (input, after)) = parts.ok_or(format!(
        "its tool call is not written as {OPENING}\"NAME\">INPUT{CLOSING}"
    ))?;
    let tool = tools.iter().find(|tool| tool.name == name);
    let parameter = tool.and_then(|tool| tool.parameters.first());
    let arguments =
        json!({parameter.map_or("input", |input| input.name): text::unfenced(input.trim()).trim()});
    Ok((new_call(name, &arguments), after))
}

fn from_json(json: &str) -> Result<ToolCall, String> {
    #[derive(Deserialize)]
    struct Call {
        name: String,
        #[serde(alias = "parameters")]
        arguments: Map<String, Value>,
    }
    let call: Call = serde_json::from_str(json)
        .map_err(|error| format!("its tool call is malformed: {error}"))?;
    Ok(new_call(&call.name, &call.arguments.into()))
}

fn new_call(name: &str, arguments: &Value) -> ToolCall {
    ToolCall {
        id: String::new(),
        name: name.into(),
        arguments: arguments.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tool::ToolId;

    const CALL: &str = "<tool name=\"calculator\">47 * 86</tool>";
    const JSON: &str = r#"{"name": "calculator", "arguments": {"expression": "47 * 86"}}"#;

    fn read(reply: &str) -> Result<Split<'_>, String> {
        in_text(reply, &[ToolId::named("calculator").unwrap().spec()])
    }

    #[test]
    fn a_call_in_text_begins_a_line_or_is_the_whole_reply() {
        let call = new_call("calculator", &json!({"expression": "47 * 86"}));
        for (reply, text, count) in [
            (CALL.to_owned(), "", 1),
            (format!("```xml\n{CALL}\n```"), "", 1),
            (
                format!("Let me see.\n{CALL}{CALL}\nIt gave 4192.\n  {CALL}"),
                "Let me see.",
                3,
            ),
            (
                format!("Let me see.\n<tool_call>\n{JSON}\n</tool_call>"),
                "Let me see.",
                1,
            ),
            (format!("<think>\n{CALL}\n</think>{JSON}"), "", 1),
        ] {
            let calls = vec![call.clone(); count];
            assert_eq!(read(&reply), Ok(Split { text, calls }));
        }
    }

    #[test]
    fn a_call_that_is_only_shown_is_text() {
        for reply in [
            format!("Write {CALL} to call it."),
            format!("Like this:\n```\n{CALL}\n```"),
            JSON.replace("calculator", "drill"),
        ] {
            let calls = Vec::new();
            assert_eq!(
                read(&reply),
                Ok(Split {
                    text: &reply,
                    calls
                })
            );
        }
    }

    #[test]
    fn a_broken_call_is_an_error() {
        for reply in [
            "<tool name=\"calculator\">47 * 86",
            "So:\n<tool name=calculator input=\"47 * 86\"/>",
            "<tool_call>{\"name\": \"calculator\"",
            "<function=calculator>47 * 86",
        ] {
            assert!(read(reply).is_err(), "{reply}");
        }
    }
}
