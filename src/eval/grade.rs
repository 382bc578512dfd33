//! Exact grading, after normalising.

use crate::strategy::normalise::{normalise, number};

pub(super) fn is_correct(answer: &str, expected: &str) -> bool {
    let answer = final_form(answer);
    let expected = final_form(expected);
    answer == expected
        || choice(&expected, true).is_some_and(|letter| choice(&answer, false) == Some(letter))
}

/// GSM8K puts the result after `####`, and leaves the currency out of it.
fn final_form(text: &str) -> String {
    let normal = normalise(text.rsplit("####").next().unwrap_or(text));
    normal
        .strip_prefix(['$', '€', '£', '¥'])
        .and_then(number)
        .unwrap_or(normal)
}

/// The letter in `b`, `(b)` or `option b`; and unless it must stand `alone`, in `b) Paris`.
fn choice(normal: &str, alone: bool) -> Option<char> {
    let mut chars = normal
        .trim_start_matches("option ")
        .trim_start_matches("choice ")
        .trim_start_matches('(')
        .chars();
    let letter = chars.next().filter(|letter| ('a'..='j').contains(letter))?;
    let rest = chars.as_str();
    let names_another = rest.contains("or(") || rest.contains("and(");
    let stands_alone = matches!(rest, "" | ")");
    let labels_text = rest.starts_with([')', '.', ':']) && !names_another;
    (stands_alone || (labels_text && !alone)).then_some(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_answer_is_right() {
        for (answer, expected) in [
            ("$1,000.00", "So 500*2.\n#### 1000"),
            ("**(B)** ", "B"),
            ("B) Paris", "(B)"),
            ("Option b.", "b"),
        ] {
            assert!(is_correct(answer, expected), "{answer}");
        }
        for (answer, expected) in [
            ("17 or 18", "18"),
            ("180", "18"),
            ("a dog", "A"),
            ("(A) or (B)", "A"),
            ("C", "B"),
        ] {
            assert!(!is_correct(answer, expected), "{answer}");
        }
    }
}
