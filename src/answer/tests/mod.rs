mod comparing;
mod finding;
mod refusals;

use proptest::prelude::*;

use super::*;

const SUM: &str =
    "Ann has 16 eggs, eats 7 and sells the rest for $2 each. How much does she earn in 1 day?";
const CAPITAL: &str = "Which is the capital of Norway?\nA) Bergen\nB) Oslo\nC) Bodø";

fn found(form: Form, is_for_program: bool, problem: &str, reply: &str) -> Option<String> {
    let finder = Finder {
        form,
        problem,
        is_for_program,
        keeps_tags: speaks_of_markup(problem),
    };
    finder.find(reply).map(|parts| parts.answer)
}

fn are_same(a: &str, b: &str) -> bool {
    Gist::of(a, "").is_same(&Gist::of(b, ""))
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn any_text_can_be_read_and_is_itself(
        reply in r"(Answer:|答案|The answer is|\\boxed\{|\\frac|\\\[|\\\]|```|markdown|def f\(|[{}()$*`=:./,%-]|1|0|e9|A|思| |\n|\r\n){0,20}",
    ) {
        for form in [Form::Number, Form::Short, Form::Code, Form::Json, Form::Document, Form::Open, Form::of(&reply, [])] {
            let answer = found(form, reply.len().is_multiple_of(2), &reply, &reply);
            prop_assert!(reply.trim().is_empty() || answer.is_none_or(|answer| !answer.is_empty()));
        }
        prop_assert!(!is_refusal(&reply, ""));
        prop_assert!(Gist::of(&reply, &reply).is_same(&Gist::of(&reply, &reply)));
    }
}
