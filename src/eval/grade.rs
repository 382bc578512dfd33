//! Grading: the answer in what a strategy gave, against what the task expects.

use crate::answer::{self, Finder, Form, Gist};
use crate::text;

pub(super) fn is_correct(answer: &str, expected: &str, problem: &str) -> bool {
    Gist::of(answer, problem).is_same(&Gist::of_expected(expected, problem))
        || answer::only_names(answer, expected, problem)
}

/// What a check is given of a whole reply: the same as when `rtk ask` has the check.
pub(super) fn for_check(reply: &str, problem: &str) -> String {
    let finder = Finder {
        form: Form::of(problem, []),
        problem,
        is_for_program: true,
        keeps_tags: answer::speaks_of_markup(problem),
    };
    let answer = finder.find(reply).map(|parts| parts.answer);
    text::unfenced(answer.as_deref().unwrap_or(reply)).into()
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
            ("Jane Austen wrote *Emma*.", "Jane Austen"),
            (
                "It was written by **James Joyce** and published in 1922.",
                "James Joyce",
            ),
        ] {
            assert!(is_correct(answer, expected, ""), "{answer}");
        }
        for (answer, expected) in [
            ("17 or 18", "18"),
            ("180", "18"),
            ("a dog", "A"),
            ("(A) or (B)", "A"),
            ("C", "B"),
            ("It was not Jane Austen who wrote it.", "Jane Austen"),
            ("Mary Shelley or Jane Austen wrote it.", "Jane Austen"),
            ("New York", "York"),
        ] {
            assert!(!is_correct(answer, expected, ""), "{answer}");
        }
    }
}
