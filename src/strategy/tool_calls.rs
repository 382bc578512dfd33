//! How a model calls a tool in plain text, where code needs no escaping.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::pattern::{Pattern, pattern};
use crate::text;

pub(super) const RULE: &str =
    "To use a tool, write <tool name=\"NAME\">input</tool> and stop; you will be shown its result.";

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

/// The reply without its calls, and the calls. One that stands in `shared`, the user's own text, is only being quoted.
pub(super) fn take_from(reply: &str, shared: &str) -> (String, Vec<WrittenCall>) {
    let mut calls = Vec::new();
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
                calls.push(call);
                String::new()
            }
            None => found[0].to_owned(),
        }
    });
    (rest.trim_end().into(), calls)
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
            let reply = format!("I will run it.\n{written}");
            let (rest, calls) = take_from(&reply, "");
            assert_eq!(
                (rest.as_str(), calls.first()),
                ("I will run it.", Some(&call))
            );
            assert_eq!(take_from(&reply, &written), (reply.clone(), Vec::new()));
        }
    }
}
