//! Whether a model has heeded what the calculator told it.

use std::collections::BTreeSet;

use super::slips;
use crate::pattern::{Pattern, pattern};
use crate::tool::ToolResult;

/// A longer result is not one that a model would be expected to write out.
const MOST_RESULT_CHARS: usize = 100;

static FIGURE: Pattern = pattern!(r"[0-9]{1,100}(?:,[0-9]{3}){0,30}(?:\.[0-9]{1,100})?");

/// Whether some of `results` are the calculator's figures, and `text` names none of those.
pub(super) fn are_ignored<'a>(results: impl Iterator<Item = &'a ToolResult>, text: &str) -> bool {
    let values: Vec<&str> = results.filter_map(value_of).collect();
    !values.is_empty() && !values.iter().any(|value| is_named(value, text))
}

/// A sum over just the problem's own figures, if `answer` gives a new figure that no sum came to.
pub(crate) fn contradicted<'a>(
    results: &[&'a ToolResult],
    problem: &str,
    answer: &str,
) -> Option<&'a ToolResult> {
    let given = figures_in(problem);
    let is_whole_problem = |result: &&ToolResult| {
        value_of(result).is_some() && !given.is_empty() && figures_in(&result.call.input) == given
    };
    let sum = results.iter().copied().rfind(is_whole_problem)?;
    let is_new = |figure: &String| !given.contains(figure);
    (figures_in(answer).iter().any(is_new) && are_ignored(results.iter().copied(), answer))
        .then_some(sum)
}

/// The exact figure where there is one, without its sign.
fn value_of(result: &ToolResult) -> Option<&str> {
    let is_figure = result.call.tool.name() == slips::TOOL
        && result.output.len() <= MOST_RESULT_CHARS
        && FIGURE.is_match(&result.output);
    let mut forms = result.output.split('≈').map(str::trim);
    let value = forms.find(|form| is_figure && !form.is_empty())?;
    Some(value.trim_start_matches('-'))
}

/// It may be rounded, or have its thousands set apart.
fn is_named(value: &str, text: &str) -> bool {
    let is_near = |figure: &String| slips::is_off(value, figure) != Some(true);
    (value.contains('/') && text.contains(value)) || figures_in(text).iter().any(is_near)
}

fn figures_in(text: &str) -> BTreeSet<String> {
    let figures = FIGURE.find_iter(text);
    figures
        .map(|figure| figure.as_str().replace(',', ""))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tool::{ToolCall, ToolId};

    fn sum(input: &str, output: &str) -> ToolResult {
        ToolResult {
            call: ToolCall {
                tool: ToolId::named(slips::TOOL).unwrap(),
                input: input.into(),
            },
            output: output.into(),
            success: true,
            error: None,
        }
    }

    #[test]
    fn a_result_is_named_however_it_is_written_but_not_by_a_part_of_it() {
        for (output, text, is_ignored) in [
            ("7006652", "It is 7,006,652.", false),
            ("≈ 1.41421356237", "1.414", false),
            ("10/3 ≈ 3.33333333333", "3.33", false),
            ("10/3 ≈ 3.33333333333", "10/3", false),
            ("-5", "It falls by 5.", false),
            ("true", "Yes", false),
            ("120", "1200", true),
            ("4042", "4043", true),
            ("4042", "I will multiply.", true),
        ] {
            let results = [sum("", output)];
            assert_eq!(are_ignored(results.iter(), text), is_ignored, "{text}");
        }
    }

    #[test]
    fn only_a_sum_that_is_the_whole_problem_can_be_contradicted() {
        let (product, half) = (sum("86 * 47", "4042"), sum("4042 / 2", "2021"));
        let results = [&product, &half];
        assert_eq!(
            contradicted(&results, "What is 47 times 86?", "4000"),
            Some(&product)
        );
        for (problem, answer) in [
            ("What is 47 times 86?", "4,042"),
            ("What is 47 * 86 + 5?", "4047"),
            ("What is half of 47 * 86?", "2021"),
            ("Is 47 * 86 even?", "Yes, since 86 is."),
        ] {
            assert_eq!(contradicted(&results, problem, answer), None, "{problem}");
        }
    }
}
