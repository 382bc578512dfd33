//! Whether a model has heeded what the calculator told it.

use super::slips;
use crate::answer;
use crate::pattern::{Pattern, pattern};
use crate::tool::{self, ToolResult};

/// A longer result is not one that a model would be expected to write out.
const MOST_RESULT_CHARS: usize = 100;
#[rustfmt::skip]
const SIGNS: [(&str, &str); 8] = [
    ("plus", "+"), ("minus", "-"), ("times", "*"), ("multiplied by", "*"), ("×", "*"), ("x", "*"),
    ("divided by", "/"), ("÷", "/"),
];

static FIGURE: Pattern = pattern!(r"[0-9]{1,100}(?:,[0-9]{3}){0,30}(?:\.[0-9]{1,100})?");
static QUESTION_WORDS: Pattern = pattern!(
    r"(?i)^\s*(?:please )?(?:what is|what's|how much is|calculate|compute|evaluate|work out|计算):?|[\s?=.]*$"
);

/// Whether some of `results` are the calculator's figures, and `text` names none of those.
pub(crate) fn are_ignored<'a>(results: impl Iterator<Item = &'a ToolResult>, text: &str) -> bool {
    let values: Vec<&str> = results.filter_map(value_of).collect();
    !values.is_empty() && !values.iter().any(|value| is_named(value, text))
}

/// Whether `result` is of a sum that is the whole problem, and `answer` gives another number.
pub(crate) fn is_contradicted(result: &ToolResult, problem: &str, answer: &str) -> bool {
    let Some(value) = value_of(result) else {
        return false;
    };
    let is_inexact = result.output.contains('≈');
    is_whole_problem(&result.call.input, problem)
        && answer::contradicts(answer, problem, value, is_inexact)
}

/// The texts are compared as well, since the calculator will not say that two inexact values are equal.
fn is_whole_problem(sum: &str, problem: &str) -> bool {
    let asked = in_signs(&QUESTION_WORDS.replace_all(problem, ""));
    asked == in_signs(sum) || tool::holds(&format!("({asked}) == ({sum})")) == Some(true)
}

fn in_signs(sum: &str) -> String {
    let mut sum = sum.to_owned();
    for (written, sign) in SIGNS {
        sum = sum.replace(written, sign);
    }
    sum.replace([' ', ','], "")
}

/// The exact figure where there is one.
fn value_of(result: &ToolResult) -> Option<&str> {
    let is_figure = result.call.tool.name() == slips::TOOL
        && result.output.len() <= MOST_RESULT_CHARS
        && FIGURE.is_match(&result.output);
    let mut forms = result.output.split('≈').map(str::trim);
    forms.find(|form| is_figure && !form.is_empty())
}

/// It may be rounded, lack its sign, or have its thousands set apart.
fn is_named(value: &str, text: &str) -> bool {
    let value = value.trim_start_matches('-');
    let mut figures = FIGURE.find_iter(text);
    (value.contains('/') && text.contains(value))
        || figures
            .any(|figure| slips::is_off(value, &figure.as_str().replace(',', "")) != Some(true))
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
    fn an_answer_is_compared_with_the_sum_by_its_value() {
        let is_wrong = |input: &str, output: &str, answer: &str| {
            is_contradicted(&sum(input, output), &format!("What is {input}?"), answer)
        };
        for (input, output, answer) in [
            ("47 * 86", "4042", "40420"),
            ("47 * 86", "4042", "404.2"),
            ("47 * 86", "4042", "4042.5"),
            ("47 * 86", "4042", "-4042"),
            ("47 * 86", "4042", "The product of 47 and 86 is 4000."),
            ("47 * 86", "4042", "47 * 86 = 4000"),
            ("47 * 86", "4042", "47 * 86 is 4043."),
            ("47 * 86", "4042", "47 × 86 equals 4000"),
            ("47 * 86", "4042", "$47 \\times 86 = 4000$"),
            ("47 * 86", "4042", "47 * 86 is about 5,000"),
            ("47 * 86", "4042", "It gave 4042.\nAnswer: 4000"),
            ("10 / 3", "10/3 ≈ 3.33333333333", "10 / 3 = 4"),
            ("1 / 100", "0.01", "1"),
            ("1 / 3", "1/3 ≈ 0.333333333333", "0.4"),
            ("sqrt(2)", "≈ 1.41421356237", "2"),
            ("ln(e)", "≈ 1", "1.4"),
            ("2^64", "18446744073709551616", "9.99 × 10^19"),
            ("2^64", "18446744073709551616", "about 9.99 × 10^19"),
            ("47 * 86", "4042", "about 5000"),
            ("47 * 86", "4042", "Answer: approximately 40420"),
            ("47 * 86", "4042", "The answer is approximately 5,000."),
            ("47 * 86", "4042", "47 * 86 is approximately 4,142."),
            ("47 * 86", "4042", "47 * 86 = 4000. Let me know about this!"),
            ("47 * 86", "4042", "Answer: <result>4052</result>"),
            ("47 * 86", "4042", "<answer>4052</answer>"),
            ("sqrt(3)", "≈ 1.73205080757", "It is approximately 1.75."),
            ("3 - 8", "-5", "5"),
            ("1/2 + 1/3", "5/6 ≈ 0.833333333333", "1/5"),
            ("sqrt(3)", "≈ 1.73205080757", "1.75"),
        ] {
            assert!(is_wrong(input, output, answer), "{input} {answer}");
        }
        for (input, output, answer) in [
            ("47 * 86", "4042", "The product of 47 and 86 is 4,042."),
            ("3 - 8", "-5", "−5"),
            ("sqrt(3)", "≈ 1.73205080757", "1.7320508075688772"),
            ("sqrt(50)", "≈ 7.07106781187", "5√2"),
            ("2^64", "18446744073709551616", "1.84 × 10^19"),
            ("47 * 86", "4042", "47 * 86 is about 4,000"),
            (
                "10 / 3",
                "10/3 ≈ 3.33333333333",
                "10 / 3 = 3.3333333333333335",
            ),
            ("3 - 8", "-5", "3 - 8 is negative 5."),
            ("3 - 8", "-5", "3 - 8 = –5"),
            ("1 / 3", "1/3 ≈ 0.333333333333", "1/3 is about 33 percent"),
            ("0.1 + 0.2", "0.3", "0.1 + 0.2 = .3"),
            ("1 / 3", "1/3 ≈ 0.333333333333", "33.3%"),
            ("17 / 5", "3.4", "3 remainder 2"),
            ("11 / 3", "11/3 ≈ 3.66666666667", "3 with a remainder of 2"),
            ("2 / 3", "2/3 ≈ 0.666666666667", "0.67"),
            ("2 / 3", "2/3 ≈ 0.666666666667", "0.66"),
            ("47 * 86", "4042", "47 * 86 = 47 * 80 + 47 * 6 = 4042"),
            (
                "10 / 3",
                "10/3 ≈ 3.33333333333",
                "10 / 3 = 3.33.\nThis is rounded to 2 decimal places.",
            ),
            ("3 * 4", "12", "twelve"),
            ("47 * 86", "4042", "about 4000"),
            ("47 * 86", "4042", "It is approximately equal to 4,000."),
            ("47 * 86", "4042", "It is approximately \\(4000\\)."),
            ("47 * 86", "4042", "47 * 86 ≈ 4,000"),
            ("47 * 86", "4042", "Answer: <result>4042</result>"),
            ("2 / 3", "2/3 ≈ 0.666666666667", "2/3 is about 70%"),
            ("1/4 - 1", "-0.75", "1/4 - 1 = -.75"),
        ] {
            assert!(!is_wrong(input, output, answer), "{input} {answer}");
        }
    }

    #[test]
    fn only_a_sum_that_is_the_whole_problem_can_be_contradicted() {
        let product = sum("1500*3000", "4500000");
        for (problem, answer, expected) in [
            ("What is 1500 times 3000?", "450000", true),
            ("1,500 × 3,000 =", "450000", true),
            ("Please calculate 1500*3000", "450000", true),
            ("What is 3000 multiplied by 1500?", "450000", true),
            ("What is 1500 * 3000?", "4,500,000", false),
            ("What is 1500 * 3000?", "4 500 000, exactly", false),
            ("What is 1500 * 3000?", "4.5 million", false),
            ("What is half of 1500 * 3000?", "2250000", false),
            ("What is 1500 * 3000 in hex?", "0x44AA20", false),
        ] {
            let found = is_contradicted(&product, problem, answer);
            assert_eq!(found, expected, "{problem} {answer}");
        }
    }
}
