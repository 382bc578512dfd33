//! It owes nothing to rtk's own grading, and reads every arm's answer in the same way: by how it ends.

use regex::Regex;

use super::Question;

/// So many more of the words may follow a sorted list, in a closing remark.
const TRAILING_WORDS: usize = 3;

pub(super) fn is_right(answer: &str, question: &Question) -> bool {
    let expected = question.answer.as_str();
    if let Some((_, option)) = question.problem.split_once(&format!("\n{expected} ")) {
        let last = found(r"\([A-F]\)|\d\d/\d\d/\d{4}", answer).pop();
        return last == Some(expected) || last == option.lines().next();
    }
    if let Some(number) = final_number(expected) {
        return final_number(answer) == Some(number);
    }
    let (sorted, answer) = (Vec::from_iter(expected.split(' ')), answer.to_lowercase());
    let mut given = found(r"[a-z](?:[a-z&'.]*[a-z])?", &answer);
    given.retain(|word| sorted.contains(word));
    (given.windows(sorted.len()).rev().take(1 + TRAILING_WORDS)).any(|words| words == sorted)
}

/// The one in the last box, or else the last.
fn final_number(text: &str) -> Option<f64> {
    let text = text.replace("{,}", "").replace(',', "");
    let boxed = found(r"\\boxed\{[^}]*", &text).pop().unwrap_or(&text);
    found(r"-?\d+(?:\.\d+)?", boxed).pop()?.parse().ok()
}

fn found<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    let pattern = Regex::new(pattern).unwrap();
    pattern
        .find_iter(text)
        .map(|found| found.as_str())
        .collect()
}
