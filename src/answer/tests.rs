//! What is taken from a reply, and when two answers are the same.

use proptest::prelude::*;

use super::*;

const CAPITAL: &str = "What is the capital of Norway?\nA) Bergen\nB) Oslo";
const FORMS: [Form; 5] = [
    Form::Open,
    Form::Short,
    Form::Exact,
    Form::Json,
    Form::Whole,
];

fn are_same(a: &str, b: &str) -> bool {
    Gist::of(a, "").is_same(&Gist::of(b, ""))
}

fn taken(form: Form, reply: &str) -> Option<String> {
    form.take(reply).map(|parts| parts.answer)
}

#[test]
fn a_marked_result_is_taken_word_for_word() {
    for (reply, result) in [
        ("9 * 2 = 18\nAnswer: 18", "18"),
        ("That is 9 * 2. **Answer:** 18.", "18"),
        ("**Final Answer: $18**", "$18"),
        ("Answer:\n\n`git add .`", "git add ."),
        ("So she earns \\(\\boxed{\\$1{,}200}\\) a week.", "$1,200"),
        (
            "Final Answer: it is $\\boxed{\\frac{1}{2}}$",
            "\\frac{1}{2}",
        ),
        (
            "Answer: Python 3 sets no limit on it.",
            "Python 3 sets no limit on it.",
        ),
        ("Answer: 5 Millionen", "5 Millionen"),
    ] {
        for form in [Form::Open, Form::Short, Form::Exact] {
            assert_eq!(taken(form, reply).unwrap(), result, "{form:?}");
        }
        assert_eq!(taken(Form::Whole, reply).unwrap(), reply);
    }
}

#[test]
fn a_person_gets_every_other_reply_whole() {
    for reply in [
        "云计算通常分为3种服务模式。",
        "So she earns **$18**.",
        "I can't determine that from this log.",
        "```sh\nkubectl delete pods --all\n```\nSome will NOT come back.\nAnswer: kubectl delete pods --all",
        "Question: What is the capital of Norway?\nAnswer: Oslo",
        "Answer: Canberra\nIt was founded in 1913.",
        "a) \\boxed{1}\n\nb) \\boxed{2}",
        "It is \\boxed{1}.\n\nBut mind the units.",
        "The answer is 42.",
        "Answer:",
        "Write `\\boxed{x}` for it.",
        "It is \\boxed{3}.\nBut with zero it is four.",
        "Answer: x = \\boxed{2} and y = 5",
    ] {
        assert_eq!(taken(Form::Open, reply).unwrap(), reply);
    }
}

#[test]
fn a_result_that_is_needed_is_never_guessed() {
    for reply in [
        "So she earns **$18**.",
        "Answer: 17\nWait.\nAnswer: 18",
        "The answer is (A).\nThe answer is (B).",
        "The answer is 17 or 18.",
        "Answer: apples\npears",
        "#### 1. Multiply\nIt is done.",
        "Many think the answer is 10. It is not.",
        "所以一年一共存3万元，不是更多。",
    ] {
        assert_eq!(taken(Form::Short, reply), None, "{reply}");
        assert_eq!(taken(Form::Exact, reply), None, "{reply}");
        let after = |form: Form, then| form.take_after(reply, then).map(|parts| parts.answer);
        assert_eq!(after(Form::Short, "Answer: 18").unwrap(), "18");
        assert_eq!(after(Form::Exact, "I gave it above").unwrap(), reply);
    }
    assert_eq!(
        taken(Form::Short, "I see. The answer is (B).").unwrap(),
        "(B)"
    );
    assert_eq!(taken(Form::Short, "New York").unwrap(), "New York");
    assert_eq!(Form::Short.take_after("Answer: 1\nAnswer: 2", "No."), None);
}

#[test]
fn code_is_cut_out_only_for_a_program_and_only_if_there_is_one_block() {
    let reply = "Here:\n```python\ndef f():\n    return 1\nAnswer: 3\n```\nMind the cost.";
    assert_eq!(
        taken(Form::Exact, reply).unwrap(),
        "def f():\n    return 1\nAnswer: 3"
    );
    assert_eq!(taken(Form::Short, reply).unwrap(), reply);
    let summed_up =
        "```\nf()\n```\nAnswer: The loop now starts at two, so that no number is its own factor.";
    assert_eq!(taken(Form::Exact, summed_up).unwrap(), "f()");
    assert_eq!(taken(Form::Exact, "```\n6 * 7\n```\nAnswer: 42"), None);
    assert_eq!(
        taken(Form::Exact, "```md\n```sh\nmake\n```\nNot as root.\n```"),
        None
    );
    assert_eq!(taken(Form::Exact, &format!("{reply}\n```\nf()\n```")), None);
    assert_eq!(
        taken(Form::Exact, "Answer:\n```\na\nb\n```").unwrap(),
        "a\nb"
    );
}

#[test]
fn json_is_taken_as_it_was_written() {
    let json = r#"{"answer": 1.50, "b": [1]}"#;
    for reply in [
        json,
        &format!("Here:\n```json\n{json}\n```"),
        &format!("It is {json}."),
    ] {
        assert_eq!(taken(Form::Json, reply).unwrap(), json);
    }
    assert_eq!(
        taken(Form::Json, "Six times seven.\nAnswer: 42").unwrap(),
        "42"
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn no_reply_is_a_panic_or_an_empty_answer(reply in r"a(Answer:|\*\*|\\boxed|[{}\[\]$. \n]|```|思|1|answer is ){0,24}") {
        for form in FORMS {
            let answer = taken(form, &reply).unwrap_or(reply.clone());
            prop_assert!(!answer.is_empty());
            prop_assert!(are_same(&answer, &answer));
        }
    }
}

#[test]
fn the_same_answer_in_other_dress_is_the_same() {
    for group in [
        &[
            "1000",
            "1,000",
            "1000.0",
            "1 000",
            "**1,000**.",
            "So $\\boxed{1{,}000}$ it is",
            "The answer is 1000",
            "+01000",
            "1e3",
            "1 \\times 10^{3}",
            "x = 1000",
            "one thousand",
        ][..],
        &["$18", "18 dollars", "\\$18.00", "18", "USD 18"],
        &[
            "1/2",
            "0.5",
            ".50",
            "\\frac{1}{2}",
            "\\dfrac12",
            "½",
            "50%",
            "2/4",
        ],
        &["12\\frac{3}{5}", "12 3/5", "12.6", "63/5"],
        &[
            "-\\frac{1}{4}",
            "−0.25",
            "–.25",
            "negative 0.25",
            "\\frac{-1}{4}",
        ],
        &["25\\%", "25 percent", "25"],
        &["48^\\circ", "48°", "48 degrees", "48"],
        &["5 km", "5km", "5\\text{ kilometres}", "5"],
        &["\\frac{\\sqrt{3}}{2}", "sqrt(3)/2", "√3 / 2"],
        &["2\\pi", "2π", "2 pi"],
        &["391", "**391** ✅"],
        &["A and C", "A, C"],
        &["3万", "30,000"],
        &["ant bee cat", "ant, bee, and cat"],
        &["True", "yes"],
        &[
            "B",
            "(B)",
            "b)",
            "B) Oslo",
            "**B.** Oslo",
            "Option B",
            "The answer is (B).",
            "\\boxed{\\text{B}}",
            "\\textbf{(B)}",
        ],
        &["M", "(M) the thirteenth"],
        &["New  York", "new york.", "`NEW YORK`"],
        &["(1 + 2) * 3", "(1+2)×3"],
        &[r#"{"a": 1, "b": 2}"#, "```json\n{\"b\":2,\"a\":1}\n```"],
    ] {
        for other in group {
            assert!(
                are_same(group[0], other) && are_same(other, group[0]),
                "{} and {other}",
                group[0]
            );
        }
    }
}

#[test]
fn different_answers_stay_apart() {
    for (a, b) in [
        ("1,5", "15"),
        ("1 2", "12"),
        ("-3", "3"),
        ("0.333", "1/3"),
        ("1\\frac{1}{4}", "11/4"),
        ("18446744073709551617", "18446744073709551616"),
        ("5 kg", "5 g"),
        ("5 ms", "5 m"),
        ("5 mW", "5 MW"),
        ("8 Mb", "8 MB"),
        ("3万", "3"),
        ("5 quadrillion", "5"),
        ("5 below zero", "5"),
        ("5 cm", "5 cm^2"),
        ("x = 6, y = 4", "x = 5, y = 4"),
        ("60 km", "60 km/h"),
        ("two thirds", "2"),
        ("twenty five", "20"),
        ("$5", "€5"),
        ("5 million", "5"),
        ("0,125", "125"),
        ("2x", "2"),
        ("5!", "5"),
        ("$5M", "5"),
        ("at least 3", "at most 3"),
        ("2\\pi", "2"),
        ("2^2", "2"),
        ("3\\sqrt{2}", "3"),
        ("17 or 18", "18"),
        ("It is not 18", "18"),
        ("There is no way to reach 24 here", "24"),
        ("Use Postgres on 3 nodes", "Use MongoDB on 3 nodes"),
        ("\\boxed{17} or \\boxed{18}", "18"),
        ("A) B) C) D)", "A"),
        ("A, B, C", "A"),
        ("(A) or (B)", "A"),
        ("A) Bergen\nB) Oslo", "A"),
        ("She makes $18 every day.", "18"),
        ("a dog", "A"),
        ("x - 1", "x"),
        ("J. Smith", "J. Jones"),
        ("def f():\n    return X", "def f():\n    return x"),
    ] {
        assert!(!are_same(a, b), "{a} and {b}");
    }
}

#[test]
fn an_option_is_its_letter_or_its_words() {
    let is_b = |answer| Gist::of(answer, CAPITAL).is_same(&Gist::of("B", CAPITAL));
    assert!(is_b("Oslo"));
    assert!(!is_b("Bergen") && !is_b("A) Oslo"));
}

#[test]
fn a_word_after_a_number_may_be_left_out_if_the_problem_has_it() {
    let is_same = |problem| Gist::of("18 berries", problem).is_same(&Gist::of("18", problem));
    assert!(is_same("Each berry is counted. How many?") && !is_same("How many?"));
}

#[test]
fn only_what_is_surely_another_answer_is_different() {
    use Likeness::{Different, OtherWords, Same, Unclear};
    let problem = "Sort: cat bee ant";
    for (answer, expected, likeness) in [
        ("$1,000.00", "So 500*2.\n#### 1000", Same),
        ("Option b.", "b", Same),
        ("180", "18", Different),
        ("180 cats", "18", Different),
        ("01/20/2020", "01/02/2020", Different),
        ("8 Mbps", "8 MBps", Different),
        ("2 hours", "120 minutes", Unclear),
        ("C", "B", Different),
        ("5 kg", "5 g", Different),
        ("May 9, 1945", "May 8, 1945", Different),
        ("bee, ant, cat", "ant bee cat", Different),
        ("She has 17 of them left.", "18", Different),
        ("Lyon", "Paris", OtherWords),
        ("I cannot work that out.", "18", OtherWords),
        ("5 km", "5000 m", Unclear),
        ("5 Millionen", "5000000", Unclear),
        ("Antwort: 1,5", "1.5", Unclear),
        ("Ja", "true", Unclear),
        ("8 May 1945", "May 8, 1945", Same),
        ("[2, 10]", "2, 10", Same),
        ("Brasilia", "Brasília", Unclear),
        ("C#", "C++", OtherWords),
        ("17 or 18", "18", Unclear),
        ("(A) or (B)", "A", Unclear),
        (
            "It was not Jane Austen who wrote it.",
            "Jane Austen",
            Unclear,
        ),
    ] {
        assert_eq!(
            Likeness::of(answer, expected, problem),
            likeness,
            "{answer}"
        );
    }
    assert_eq!(Likeness::of("Bergen", "B", CAPITAL), Different);
    assert_eq!(Likeness::of("Oslo (Option B)", "B", CAPITAL), Same);
}
