//! How a model calls a tool in plain text, where code needs no escaping.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::pattern::{Pattern, pattern};
use crate::text;
use crate::tool::ToolId;

/// The second form is the one that many open models are trained to.
static CALL: Pattern = pattern!(
    r#"(?s)(?:```[a-z]*\n)?<tool name=["']?([a-z_]+)["']?>(.*?)</tool>(?:\n```)?"#,
    r"|<tool_call>(.*?)</tool_call>",
);

/// It may name a tool that is not on offer.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub(super) struct WrittenCall {
    pub(super) tool: String,
    pub(super) input: String,
}

#[derive(Debug, PartialEq)]
pub(super) struct Taken<'a> {
    /// The reply without its calls.
    pub(super) rest: String,
    /// What it says before the first of them, if it has any.
    pub(super) lead_up: Option<&'a str>,
    pub(super) calls: Vec<WrittenCall>,
}

impl Taken<'_> {
    pub(super) fn without_calls(reply: &str) -> Self {
        Self {
            rest: reply.into(),
            lead_up: None,
            calls: Vec::new(),
        }
    }
}

/// It shows a real call of `tool`, because a small model fills a placeholder with a tool of its own invention.
pub(super) fn rule(tool: ToolId, has_results: bool) -> String {
    let call = format!("<tool name=\"{tool}\">{}</tool>", tool.example_input());
    if has_results {
        format!(
            "If you need a further result, write a call such as {call} and stop. Otherwise go on from the results above."
        )
    } else {
        format!(
            "To use a tool, write a call such as {call} and stop; you will be shown its result."
        )
    }
}

/// A call that stands in `shared`, the user's own text, is only being quoted.
pub(super) fn take_from<'a>(reply: &'a str, shared: &str) -> Taken<'a> {
    let mut calls = Vec::new();
    let mut lead_up = None;
    let rest = CALL.replace_all(reply, |found: &regex::Captures<'_>| {
        let call = match (found.get(1), found.get(2), found.get(3)) {
            (Some(tool), Some(input), _) => Some(WrittenCall {
                tool: tool.as_str().into(),
                input: text::unfenced(input.as_str()).trim().into(),
            }),
            (_, _, json) => json.and_then(|json| in_json(json.as_str())),
        };
        match call.filter(|_| !shared.contains(found[0].trim_matches(['`', '\n']))) {
            Some(call) => {
                lead_up.get_or_insert(&reply[..found.get_match().start()]);
                calls.push(call);
                String::new()
            }
            None => found[0].to_owned(),
        }
    });
    Taken {
        rest: rest.trim_end().into(),
        lead_up,
        calls,
    }
}

/// Every tool takes one text, whatever the model calls it.
fn in_json(json: &str) -> Option<WrittenCall> {
    #[derive(Deserialize)]
    struct Call {
        name: String,
        arguments: Map<String, Value>,
    }
    let call: Call = serde_json::from_str(json).ok()?;
    Some(WrittenCall {
        tool: call.name,
        input: call.arguments.values().find_map(Value::as_str)?.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rule_shows_a_call_that_can_be_read_for_each_tool() {
        for tool in ToolId::all().chain(ToolId::for_tree()) {
            let shown = WrittenCall {
                tool: tool.name().into(),
                input: tool.example_input().into(),
            };
            for has_results in [false, true] {
                let calls = take_from(&rule(tool, has_results), "").calls;
                assert_eq!(calls.first(), Some(&shown));
            }
        }
    }

    #[test]
    fn a_call_is_read_in_either_form_unless_it_is_quoted() {
        let call = WrittenCall {
            tool: "code_exec".into(),
            input: "print(\"a\\n\")\nprint(2)".into(),
        };
        for written in [
            format!(
                "<tool name=\"code_exec\">\n```python\n{}\n```\n</tool>",
                call.input
            ),
            format!(
                "<tool_call>{}</tool_call>",
                serde_json::json!({"name": "code_exec", "arguments": {"code": call.input}})
            ),
        ] {
            let reply = format!("I will run it.\n{written}\nIt gave 2.");
            let taken = take_from(&reply, "");
            assert_eq!(taken.rest, "I will run it.\n\nIt gave 2.");
            assert_eq!(taken.lead_up, Some("I will run it.\n"));
            assert_eq!(taken.calls.first(), Some(&call));
            assert_eq!(take_from(&reply, &written), Taken::without_calls(&reply));
        }
    }
}
