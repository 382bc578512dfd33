//! The tool calls in a reply: those that the provider has parsed, or else those that it holds as text.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::model::message::{Part, ToolCall, ToolSpec};
use crate::model::reply;
use crate::pattern::{Pattern, pattern};
use crate::run::journal::StoredReply;
use crate::{answer, text};

const OPENING: &str = "<tool name=";
const CLOSING: &str = "</tool>";
const EDIT_OPENING: &str = "<<<<<<<";
const TRAINED: (&str, &str) = ("<tool_call>", "</tool_call>");
/// How other models' calls begin, when their server has not parsed them.
const FOREIGN: [&str; 3] = ["<function=", "<|python_tag|>", "[TOOL_CALLS]"];

static JSON_CALL: Pattern =
    pattern!(r#"\{\s*"name"\s*:\s*"(?:functions\.)?(\w+)"\s*,\s*"(?:arguments|parameters)""#);

/// A reply, apart from its calls.
#[derive(Debug, PartialEq)]
pub(super) struct Split<'a> {
    /// Of a reply that calls in text, only what comes first: the rest can only guess at the results.
    pub(super) text: &'a str,
    pub(super) calls: Vec<ToolCall>,
}

impl<'a> Split<'a> {
    pub(super) fn without_calls(text: &'a str) -> Self {
        let calls = Vec::new();
        Self { text, calls }
    }

    pub(super) fn holds_edit(&self) -> bool {
        self.text.lines().any(|line| line.starts_with(EDIT_OPENING))
    }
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
            Part::Text(_) | Part::Attachment(_) | Part::ToolResult(_) | Part::State(_) => {}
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

/// A call stands outside code and edits, unless it is the whole reply. One in bare JSON ends the reply.
fn in_text<'a>(reply: &'a str, tools: &[ToolSpec]) -> Result<Split<'a>, String> {
    let said = reply::after_thinking(reply, "").unwrap_or_default();
    let whole = text::unfenced(said.trim()).trim();
    let said = if whole.starts_with('<') { whole } else { said };
    let code = answer::code_spans(said);
    let (mut text, mut calls, mut at, mut is_in_edit) = (reply, Vec::new(), 0, false);
    while let Some(line) = said[at..].split_inclusive('\n').next() {
        is_in_edit = line.starts_with(EDIT_OPENING) || (is_in_edit && !line.starts_with(">>>>>>>"));
        let Some(start) = call_start(line).filter(|_| !is_in_edit && !code.hold(at)) else {
            at += line.len();
            continue;
        };
        if calls.is_empty() {
            text = said[..at + start].trim_end();
        }
        let (call, after) = first_call(&said[at + start..], tools)?;
        calls.push(call);
        at = said.len() - after.len();
    }
    if calls.is_empty()
        && let Some((before, json)) = closing_json(said, tools)
    {
        (text, calls) = (before, vec![from_json(json)?]);
    }
    Ok(Split { text, calls })
}

/// A call may follow words, but not an open backtick.
fn call_start(line: &str) -> Option<usize> {
    let openings = [OPENING, TRAINED.0].into_iter().chain(FOREIGN);
    let start = openings.filter_map(|opening| line.find(opening)).min()?;
    line[..start]
        .matches('`')
        .count()
        .is_multiple_of(2)
        .then_some(start)
}

/// What stands before the JSON that calls one of `tools` at the reply's end, and that JSON, whole or not.
fn closing_json<'a>(said: &'a str, tools: &[ToolSpec]) -> Option<(&'a str, &'a str)> {
    let found = JSON_CALL.captures_iter(said).last()?;
    let (before, rest) = said.split_at(found.get_match().start());
    let (json, after) = rest.split_at(reply::object_length(rest).unwrap_or(rest.len()));
    let is_offered = tools.iter().any(|tool| tool.name == &found[1]);
    let before = before
        .trim_end_matches(['[', ' ', '\n'])
        .trim_end_matches("```json")
        .trim_end_matches(['`', '\n']);
    (is_offered && !after.contains(char::is_alphanumeric)).then_some((before, json))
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
    fn a_call_that_is_left_in_the_text_is_read() {
        let call = new_call("calculator", &json!({"expression": "47 * 86"}));
        for (reply, text, count) in [
            (CALL.to_owned(), "", 1),
            (format!("So: <tool_call>{JSON}</tool_call>"), "So:", 1),
            (format!("So:\n```json\n[{JSON}]\n```"), "So:", 1),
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
            format!("Write `{CALL}` to call it."),
            format!("a.xml\n<<<<<<< SEARCH\n{CALL}\n=======\n>>>>>>> REPLACE"),
            format!("{JSON} is how a call looks."),
            format!("Like this:\n```\n{CALL}\n```"),
            JSON.replace("calculator", "drill"),
        ] {
            assert_eq!(read(&reply), Ok(Split::without_calls(&reply)));
        }
    }

    #[test]
    fn a_broken_call_is_an_error() {
        for reply in [
            "<tool name=\"calculator\">47 * 86",
            "So:\n<tool name=calculator input=\"47 * 86\"/>",
            "<tool_call>{\"name\": \"calculator\"",
            "So:\n<function=calculator>47 * 86",
            JSON.trim_end_matches('}'),
        ] {
            assert!(read(reply).is_err(), "{reply}");
        }
    }
}
