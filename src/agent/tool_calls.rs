//! How a model calls a tool in plain text, where code needs no escaping.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::pattern::{Pattern, pattern};
use crate::run::Fault;
use crate::text;
use crate::tool::ToolId;

/// It stands before the example in the rule, which a model may echo.
const BEFORE_EXAMPLE: &str = "write a call such as ";

/// The second form is the one that many open models are trained to.
static CALL: Pattern = pattern!(
    r#"(?s)(?:```[a-z]*\n)?<tool name=["']?([a-z_]+)["']?>(.*?)</tool>(?:\n```)?"#,
    r"|<tool_call>(.*?)</tool_call>",
);

/// It may name a tool that is not on offer.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub(crate) struct WrittenCall {
    pub(crate) tool: String,
    pub(crate) input: String,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Taken {
    /// The reply without its calls.
    pub(crate) rest: String,
    /// The part of `rest` that stands before the last call, if there is one.
    pub(crate) lead_up: Option<String>,
    pub(crate) calls: Vec<WrittenCall>,
}

impl Taken {
    pub(crate) fn without_calls(reply: &str) -> Self {
        Self {
            rest: reply.into(),
            lead_up: None,
            calls: Vec::new(),
        }
    }
}

impl WrittenCall {
    fn is_an_example(&self) -> bool {
        known(&self.tool).is_some_and(|tool| tool.example_input() == self.input)
    }
}

pub(crate) fn known(name: &str) -> Option<ToolId> {
    let mut tools = ToolId::all().chain(ToolId::for_tree());
    tools.find(|tool| tool.name().eq_ignore_ascii_case(name))
}

pub(crate) fn example(tool: ToolId) -> String {
    format!("<tool name=\"{tool}\">{}</tool>", tool.example_input())
}

pub(crate) fn not_on_offer(name: &str) -> Fault {
    format!("it calls the tool `{name}`, which is not on offer").into()
}

pub(crate) fn in_place_of_answer() -> Fault {
    "it calls a tool where the answer is due".into()
}

/// It shows a real call of `tool`, because a small model fills a placeholder with a tool of its own invention.
pub(crate) fn rule(tool: ToolId, has_results: bool) -> String {
    let call = example(tool);
    if has_results {
        format!(
            "If you need a further result, {BEFORE_EXAMPLE}{call} and stop. Otherwise go on from the results above."
        )
    } else {
        format!("To use a tool, {BEFORE_EXAMPLE}{call} and stop; you will be shown its result.")
    }
}

/// A call that stands in `shared`, the user's own text, or in an echo of the rule, is only being quoted. If the user
/// `may_want_markup`, an element that names none of our tools is theirs.
pub(crate) fn take_from(reply: &str, shared: &str, may_want_markup: bool) -> Taken {
    let mut taken = Taken::without_calls("");
    let mut read_to = 0;
    for found in CALL.captures_iter(reply) {
        let call = match (found.get(1), found.get(2), found.get(3)) {
            (Some(tool), Some(input), _) => Some(WrittenCall {
                tool: tool.as_str().into(),
                input: text::unfenced(input.as_str()).trim().into(),
            }),
            (_, _, json) => json.and_then(|json| in_json(json.as_str())),
        };
        let whole = found.get_match();
        let before = &reply[read_to..whole.start()];
        let is_quoted = |call: &WrittenCall| {
            (before.ends_with(BEFORE_EXAMPLE) && call.is_an_example())
                || shared.contains(whole.as_str().trim_matches(['`', '\n']))
        };
        let is_markup = |call: &WrittenCall| may_want_markup && known(&call.tool).is_none();
        if let Some(call) = call.filter(|call| !is_quoted(call) && !is_markup(call)) {
            taken.rest += before;
            taken.calls.push(call);
            read_to = whole.end();
        }
    }
    taken.lead_up = (!taken.calls.is_empty()).then(|| taken.rest.clone());
    taken.rest += &reply[read_to..];
    taken.rest.truncate(taken.rest.trim_end().len());
    taken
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
    fn the_rule_shows_a_real_call_but_an_echo_of_it_calls_nothing() {
        for tool in ToolId::all().chain(ToolId::for_tree()) {
            let shown = WrittenCall {
                tool: tool.name().into(),
                input: tool.example_input().into(),
            };
            for rule in [rule(tool, false), rule(tool, true)] {
                let (_, copied) = rule.split_once(BEFORE_EXAMPLE).unwrap();
                assert_eq!(take_from(copied, "", false).calls.first(), Some(&shown));
                assert_eq!(take_from(&rule, "", false), Taken::without_calls(&rule));
            }
        }
    }

    #[test]
    fn a_call_of_the_models_own_counts_even_after_the_rules_words() {
        let reply = format!("I will {BEFORE_EXAMPLE}<tool name=\"calculator\">47 * 86</tool>");
        assert_eq!(take_from(&reply, "", false).calls[0].input, "47 * 86");
    }

    #[test]
    fn an_element_of_the_users_markup_is_no_call() {
        let element = "<tool name=\"drill\">3 kg</tool>";
        assert_eq!(take_from(element, "", true), Taken::without_calls(element));
        assert_eq!(take_from(element, "", false).calls.len(), 1);
        let call = "<tool name=\"calculator\">47 * 86</tool>";
        assert_eq!(take_from(call, "", true).calls.len(), 1);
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
            let taken = take_from(&reply, "", false);
            assert_eq!(taken.rest, "I will run it.\n\nIt gave 2.");
            assert_eq!(taken.lead_up.as_deref(), Some("I will run it.\n"));
            assert_eq!(taken.calls.first(), Some(&call));
            assert_eq!(
                take_from(&reply, &written, false),
                Taken::without_calls(&reply)
            );
        }
    }
}
