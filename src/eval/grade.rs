//! Grading: the answer in what a strategy gave, against what the task expects.

use crate::answer::Gist;

pub(super) fn is_correct(answer: &str, expected: &str, problem: &str) -> bool {
    Gist::of(answer, problem).is_same(&Gist::of(expected, problem))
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
