//! How a model calls a tool in plain text, where code needs no escaping.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::answer;
use crate::pattern::{Pattern, pattern};
use crate::run::{Fault, Received};
use crate::text;
use crate::tool::ToolId;

/// It stands before the example in the rule, which a model may echo.
const BEFORE_EXAMPLE: &str = "write a call such as ";
const BEFORE_INSTANCE: [&str; 4] = ["example,", "instance,", "e.g.", "e.g.,"];

/// The second form is the one that many open models are trained to.
static CALL: Pattern = pattern!(
    r#"(?s)(?:```[a-z]*\n)?<tool name=["']?([a-z_]+)["']?>(.*?)</tool>(?:\n```)?"#,
    r"|<tool_call>(.*?)</tool_call>",
);

/// Where a call starts, finished or not. With a capital, as in `Vec<Calculator>`, a bare name is a type.
static OPENING: Pattern = pattern!(
    r#"(?i)<(?:tool name=["']?(?<own>[a-z_]+)"#,
    r#"|tool_call>\s*\{\s*"name": *"(?<in_json>[a-z_]+)"|(?<as_tag>(?-i:[a-z_]+))>)"#,
);
/// The sentence goes on where a call would have its input.
static BARE_TAG_IN_PROSE: Pattern = pattern!(
    r"^<[^<>]*>(?:[)*]|` |,? (?:and|or|to|then|which|that|when|is|with|for|in|tags?)[ .,])"
);
static TAG_WITH_INPUT: Pattern = pattern!(r"^<tool[^<>]*>(?:\n?[^\s.,;:!?]| [0-9(])");

/// It may name a tool that is not on offer.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub(super) struct WrittenCall {
    pub(super) tool: String,
    pub(super) input: String,
}

#[derive(Debug, PartialEq)]
pub(super) struct Taken {
    /// The reply without its calls.
    pub(super) rest: String,
    /// The part of `rest` that stands before the last call, if there is one.
    pub(super) lead_up: Option<String>,
    pub(super) calls: Vec<WrittenCall>,
}

impl Taken {
    pub(super) fn without_calls(reply: &str) -> Self {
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

pub(super) fn known(name: &str) -> Option<ToolId> {
    let mut tools = ToolId::all().chain(ToolId::for_tree());
    tools.find(|tool| tool.name().eq_ignore_ascii_case(name))
}

fn example(tool: ToolId) -> String {
    format!("<tool name=\"{tool}\">{}</tool>", tool.example_input())
}

pub(super) fn not_on_offer(name: &str) -> Fault {
    format!("it calls the tool `{name}`, which is not on offer").into()
}

pub(super) fn in_place_of_answer() -> Fault {
    "it calls a tool where the answer is due".into()
}

/// A call that cannot be made is not an answer either. If the user `may_want_markup`, only our own form of call, of a
/// tool on offer, is sure to be one.
pub(super) fn refuse_stray(
    text: &str,
    received: &Received<'_>,
    may_want_markup: bool,
) -> Result<(), Fault> {
    let Some(Stray { tool, is_our_form }) = Stray::at_end(text, received.shared) else {
        return Ok(());
    };
    let is_on_offer = received.brief.tools.contains(&tool);
    if is_on_offer && (is_our_form || !may_want_markup) {
        Err(format!("its call is not written as {}", example(tool)).into())
    } else if is_our_form && !may_want_markup {
        Err(not_on_offer(tool.name()))
    } else {
        Ok(())
    }
}

/// An attempt to call one of our tools.
#[derive(Debug, PartialEq)]
struct Stray {
    tool: ToolId,
    /// Any other may as well be another program's, which the user has asked for.
    is_our_form: bool,
}

impl Stray {
    /// The one that `text` ends in, unless `text` also states an answer, or only shows the call or quotes it from
    /// `shared`.
    fn at_end(text: &str, shared: &str) -> Option<Self> {
        let openings = OPENING.captures_iter(text).filter_map(|found| {
            let own = found.name("own");
            let name = own.or(found.name("in_json")).or(found.name("as_tag"))?;
            let stray = Self {
                tool: known(name.as_str())?,
                is_our_form: own.is_some(),
            };
            Some((stray, found.get_match().start()))
        });
        let (stray, start) = openings.last()?;
        let (before, call) = text.split_at(start);
        let is_shown = is_spoken_of(before, call)
            || answer::is_in_code_block(text, start)
            || shared.contains(call);
        let has_answer = answer::states_answer(before) || answer::states_answer(call);
        (!is_shown && !has_answer && !stray.is_followed_in(call)).then_some(stray)
    }

    /// Whether the reply goes on after the call that `rest` starts with: past its closing tag, or to a block of code
    /// that is not its input.
    fn is_followed_in(&self, rest: &str) -> bool {
        let rest = rest.to_lowercase();
        let after_tag = |tag: &&str| Some(rest.rsplit_once(&format!("</{tag}>"))?.1);
        let tags = ["tool", "tool_call", self.tool.name()];
        match tags.iter().find_map(after_tag) {
            Some(after) => after.contains(char::is_alphanumeric),
            None => rest
                .split_once("```")
                .is_some_and(|(lead_up, _)| !lead_up.trim_end().ends_with('>')),
        }
    }
}

/// Whether `call` is a part of the sentence that `before` ends in. A sentence does not break off in an input.
fn is_spoken_of(before: &str, call: &str) -> bool {
    let lead_up = before.trim_end_matches(' ');
    let follows_word = lead_up.ends_with(char::is_alphabetic)
        || BEFORE_INSTANCE.iter().any(|words| lead_up.ends_with(words));
    let breaks_off = TAG_WITH_INPUT.is_match(call) && !call.contains("</");
    before.ends_with(['`', '"', '\'', '“'])
        || BARE_TAG_IN_PROSE.is_match(call)
        || (follows_word && !breaks_off)
}

/// It shows a real call of `tool`, because a small model fills a placeholder with a tool of its own invention.
pub(super) fn rule(tool: ToolId, has_results: bool) -> String {
    let call = example(tool);
    if has_results {
        format!(
            "If you need a further result, {BEFORE_EXAMPLE}{call} and stop. Otherwise go on from the results above."
        )
    } else {
        format!("To use a tool, {BEFORE_EXAMPLE}{call} and stop; you will be shown its result.")
    }
}

/// A call that stands in `shared`, the user's own text, or in an echo of the rule, is only being quoted.
pub(super) fn take_from(reply: &str, shared: &str) -> Taken {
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
        if let Some(call) = call.filter(|call| !is_quoted(call)) {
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
                assert_eq!(take_from(copied, "").calls.first(), Some(&shown));
                assert_eq!(take_from(&rule, ""), Taken::without_calls(&rule));
            }
        }
    }

    #[test]
    fn a_call_of_the_models_own_counts_even_after_the_rules_words() {
        let reply = format!("I will {BEFORE_EXAMPLE}<tool name=\"calculator\">47 * 86</tool>");
        assert_eq!(take_from(&reply, "").calls[0].input, "47 * 86");
    }

    #[test]
    fn only_an_unquoted_call_of_a_real_tool_that_ends_a_reply_is_stray() {
        for (call, is_our_form) in [
            ("I will use it: <tool name=\"Calculator\">1 + 1", true),
            ("<tool name=\"calculator\">1 + 1.", true),
            (
                "Let me see.\n<tool name=\"code_exec\">\nimport sys\nprint(2)",
                true,
            ),
            (
                "<tool name=\"code_exec\">\n```python\nprint(2)\n```\n</tool>",
                true,
            ),
            ("<calculator>1 + 1</calculator>", false),
            ("<tool name=\"code_exec\">\n```python\nprint(2)\n```", true),
            ("<calculator>1 + 1", false),
            ("Sure! <tool name=\"calculator\">1 + 1</tool>", true),
            ("**Step 1:** <tool name=\"calculator\">1 + 1", true),
            ("我来计算：<tool name=\"calculator\">1 + 1", true),
            ("I will use <tool name=\"calculator\">1 + 1", true),
            ("I will use <tool name=\"calculator\"> 1 + 1", true),
            ("Answer: <tool name=\"calculator\">1 + 1", true),
            (
                "<tool_call>{\"name\": \"calculator\", \"arguments\": {\"input\": \"1\"",
                false,
            ),
        ] {
            let found = Stray::at_end(call, "").map(|stray| stray.is_our_form);
            assert_eq!(found, Some(is_our_form), "{call}");
            assert_eq!(Stray::at_end(call, call), None, "{call}");
        }
        for text in [
            "<tool name=\"hammer\"/>",
            "```\n<tool name=\"calculator\">1</tool>\n```",
            "~~~\n<tool name=\"calculator\">1</tool>\n~~~",
            "<calculator>1 + 1</calculator>\nIt is 2.",
            "<Tool name=\"calculator\">1 + 1</Tool>\nIt is 2.",
            "<tool name=\"calculator\">1 + 1\nAnswer: 2",
            "Answer: 2\n<tool name=\"calculator\">1 + 1",
            "Use a tag, e.g. <tool name=\"calculator\"> and then stop.",
            "For example, <tool name=\"calculator\">1 + 1</tool>.",
            "Wrap it in `Arc<Mutex<Calculator>>` and clone that.",
            "Call std::make_unique<calculator>()",
            "In the parent:\n- <Calculator> holds the state",
            "I write **<tool name=\"calculator\">** followed by the sum.",
            "Run `app --tool=<calculator>` to start.",
            "A call opens with <tool name=\"calculator\">.",
            "<tool name=\"read_file\">a.py\nHere is the fix:\n```python\nx = 2\n```",
            "I used <tool name=\"calculator\"> and got **2**",
            "It writes a line such as <tool name=\"calculator\">1 + 1</tool>",
            "Write this: `<tool name=\"calculator\">`",
        ] {
            assert_eq!(Stray::at_end(text, ""), None, "{text}");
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
            assert_eq!(taken.lead_up.as_deref(), Some("I will run it.\n"));
            assert_eq!(taken.calls.first(), Some(&call));
            assert_eq!(take_from(&reply, &written), Taken::without_calls(&reply));
        }
    }
}
