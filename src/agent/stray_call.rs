//! A reply that ends in a tool call which cannot be made.

use super::tool_calls::{example, known, not_on_offer};
use crate::answer;
use crate::pattern::{Pattern, pattern};
use crate::run::{Fault, Received};
use crate::tool::ToolId;

const BEFORE_INSTANCE: [&str; 4] = ["example,", "instance,", "e.g.", "e.g.,"];

/// Where a call starts, finished or not. With a capital, as in `Vec<Calculator>`, a bare name is a type.
static OPENING: Pattern = pattern!(
    r#"(?i)<(?:tool name=["']?(?<own>[a-z_]+)"#,
    r#"|tool_call>\s*\{\s*"name": *"(?<in_json>[a-z_]+)"|(?<as_tag>(?-i:[a-z_]+))>)"#,
    // Llama's and Mistral's marks. Without one, JSON about a calculator may well be what was asked for.
    r#"|(?:<function=|(?:\[TOOL_CALLS\] ?\[?|<\|python_tag\|>)(?:\{\s*"name": *")?)(?<native>[a-z_]+)"#,
);
/// The sentence goes on where a call would have its input.
static BARE_TAG_IN_PROSE: Pattern = pattern!(
    r"^<[^<>]*>(?:\)|\*+(?:$|[ .,])|` |,? (?:and|or|to|then|which|that|when|is|with|for|in|tags?)[ .,])"
);
static TAG_WITH_INPUT: Pattern = pattern!(r"^<tool[^<>]*>\n?[^\s.,;:!?]|^<[^<>]*> ?\(*[0-9]");

/// A call that cannot be made is not an answer either. If the user `may_want_markup`, only our own form of call, of a
/// tool on offer, is sure to be one.
pub(crate) fn refuse(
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
            let name = found.iter().skip(1).flatten().next()?;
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
        let tags = ["tool", "tool_call", "function", self.tool.name()];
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

#[cfg(test)]
mod tests {
    use super::*;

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
            ("I will use <calculator>1 + 1", false),
            ("<tool name=\"calculator\">**1 + 1**", true),
            (
                r#"<|python_tag|>{"name": "calculator", "parameters": {}}"#,
                false,
            ),
            (r#"[TOOL_CALLS]calculator[ARGS]{"x": "1"}"#, false),
            (r#"<function=calculator>{"x": "1"}</function>"#, false),
            (
                r#"[TOOL_CALLS][{"name":"calculator","arguments":{"x":"1"}}]"#,
                false,
            ),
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
            r#"{"name": "calculator", "parameters": {"type": "object"}}"#,
            "<function=calculator>{}</function>\nSo it is 2.",
            "A call opens with <tool name=\"calculator\"> (the name picks the tool).",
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
}
