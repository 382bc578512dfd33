//! What `auto` spends, and what its answer then rests on.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home};

const SUM: &str = "Ann has 6 bags of 7 apples. How many has she?";

/// It gives each of `prose` and of `programs` in turn, and then the last again.
fn solver(prose: &'static [&str], programs: &'static [&str]) -> Endpoint {
    let asked = [AtomicUsize::new(0), AtomicUsize::new(0)];
    Endpoint::new(move |seen| {
        let is_program = seen.question().contains("computes this");
        let replies = if is_program { programs } else { prose };
        let number = asked[usize::from(is_program)].fetch_add(1, Ordering::SeqCst);
        let reply = replies[number.min(replies.len() - 1)];
        Act::Say(match is_program {
            true => format!("```python\n{reply}\n```"),
            false => format!("Let me see.\nAnswer: {reply}"),
        })
    })
}

fn summary(outcome: &Value) -> Value {
    let fields = ["final_answer", "status", "rests_on"].map(|field| &outcome[field]);
    json!([fields[0], fields[1], fields[2], outcome["usage"]["calls"]])
}

fn asked(endpoint: &Endpoint, arguments: &[&str]) -> Value {
    summary(&Home::with(endpoint).json(&[&["auto"], arguments].concat()))
}

#[test]
fn a_request_that_nothing_can_check_takes_one_call() {
    for (problem, reply) in [
        (
            "Fix the grammar: we should design this better",
            "We should design this better.",
        ),
        (
            "Give me 3 ideas for a birthday present",
            "1. A book\n2. A kite\n3. A cake",
        ),
        ("Who won the 2018 World Cup?", "Answer: France"),
        ("Write a haiku", "Frost\non the pane\nAnswer:"),
    ] {
        let endpoint = Endpoint::saying(&[reply.into()]);
        let whole = reply.replace("Answer:", "");
        assert_eq!(
            asked(&endpoint, &[problem]),
            json!([whole.trim(), "answered", "model", 1])
        );
        let tools = endpoint.calls()[0].body["tools"].to_string();
        assert!(tools.contains("calculator") && !tools.contains("web_fetch"));
    }
}

#[test]
fn it_stops_when_prose_and_a_program_agree() {
    let home = Home::with(&solver(&["42 apples"], &["answer = 6 * 7.0"]));
    let ran = home
        .run(&["auto", SUM, "--json", "--record=run.json"])
        .says("prose and a program agree");
    let expected = json!(["42 apples", "answered", "two_methods", 2]);
    assert_eq!(summary(&ran.json()), expected);
    assert_eq!(
        summary(&home.json(&["auto", "--replay=run.json"])),
        expected
    );
    let rounded = solver(&["0.33"], &["answer = 1 / 3"]);
    assert_eq!(
        asked(&rounded, &[SUM]),
        json!(["0.33", "answered", "two_methods", 2])
    );
}

#[test]
fn a_disagreement_is_settled_by_more_of_both() {
    let mistaken_prose = solver(&["40", "42"], &["answer = 6 * 7"]);
    assert_eq!(
        asked(&mistaken_prose, &[SUM]),
        json!(["42", "answered", "two_methods", 3])
    );
    let mistaken_program = solver(&["42"], &["answer = 6 + 7"]);
    assert_eq!(
        asked(&mistaken_program, &[SUM]),
        json!(["42", "answered", "agreement", 3])
    );
    let stumbling_prose = solver(&["40", "41"], &["answer = 6 * 7"]);
    assert_eq!(
        asked(&stumbling_prose, &[SUM]),
        json!(["42", "answered", "agreement", 4])
    );
    let slipping = solver(&["4032"], &["print(47 * 86)"]);
    let ran = Home::with(&slipping)
        .run(&["auto", "What is 47 * 86?", "--json"])
        .says("the other result was 4032");
    assert_eq!(
        summary(&ran.json()),
        json!(["4042", "answered", "agreement", 3])
    );
    let apart = solver(&["40"], &["answer = 6 * 7"]);
    assert_eq!(
        asked(&apart, &[SUM, "--max-samples=2"]),
        json!(["42", "unsettled", "model", 2])
    );
}

#[test]
fn a_program_that_fails_is_mended_once_and_one_that_only_states_is_no_method() {
    let failing = solver(&["42"], &["answer = bags * 7", "answer = 6 * 7"]);
    assert_eq!(
        asked(&failing, &[SUM]),
        json!(["42", "answered", "two_methods", 3])
    );
    assert!(failing.calls()[2].question().contains("NameError"));
    let warned = solver(&["42"], &["n = 3\nanswer = 6 * 7 if n is 3 else 0"]);
    assert_eq!(asked(&warned, &[SUM])[2], "two_methods");
    let stating = solver(&["1989"], &["year = 1989\nanswer = year"]);
    assert_eq!(
        asked(&stating, &["When did the Wall fall?"]),
        json!(["1989", "answered", "model", 2])
    );
}

#[test]
fn a_programs_value_is_matched_with_an_option_or_a_list() {
    let options = "What is 6 * 7?\n(A) 40\n(B) 42";
    let endpoint = solver(&["(B)"], &["answer = 6 * 7"]);
    assert_eq!(
        asked(&endpoint, &[options]),
        json!(["(B)", "answered", "two_methods", 2])
    );
    let endpoint = solver(
        &["ant bee cat"],
        &["answer = sorted('cat bee ant'.split())"],
    );
    let sorted = asked(&endpoint, &["Sort these: cat bee ant"]);
    assert_eq!(sorted, json!(["ant bee cat", "answered", "two_methods", 2]));
}

#[test]
fn without_python_the_calculator_is_the_second_method_and_without_tools_there_is_none() {
    let endpoint = solver(&["42"], &["6 * 7"]);
    assert_eq!(
        asked(&endpoint, &[SUM, "--tools=calculator"])[2],
        "two_methods"
    );
    for flag in ["--no-tools", "--quick-select"] {
        assert_eq!(
            asked(&endpoint, &[SUM, flag]),
            json!(["42", "answered", "model", 1])
        );
    }
}

#[test]
fn a_stronger_model_is_asked_only_where_the_methods_stay_apart() {
    for (program, answer, calls) in [
        (&["answer = 5 * 8"], "40", 2),
        (&["answer = 6 + 7"], "42", 3),
    ] {
        let (weak, strong) = (solver(&["40"], program), solver(&["42"], &[]));
        let home = Home::with(&weak).config(&format!("providers.big.base_url = '{}'", strong.url));
        let outcome = home.json(&["auto", SUM, "--max-samples=2", "--escalate=big"]);
        assert_eq!(
            json!([outcome["final_answer"], outcome["usage"]["calls"]]),
            json!([answer, calls])
        );
    }
}

#[test]
fn a_failed_answer_is_mended_once_and_then_tried_afresh() {
    const CHECK: &str = "grep -qx 42 || { echo too few; false; }";
    let cases: [(&[&str], Value); 4] = [
        (&["42"], json!(["42", "verified", "check", 1])),
        (&["40", "42"], json!(["42", "verified", "check", 2])),
        (
            &["40", "41", "41", "42", "41"],
            json!(["42", "verified", "check", 5]),
        ),
        (&["40"], json!(["40", "unsettled", null, 8])),
    ];
    for (replies, expected) in cases {
        let endpoint = solver(replies, &[]);
        let ran = Home::with(&endpoint).run(&["auto", SUM, "--check", CHECK, "--json"]);
        assert_eq!(summary(&ran.json()), expected);
        for (index, call) in endpoint.calls().iter().enumerate() {
            assert_eq!(
                call.question().contains("The check said:\ntoo few"),
                index == 1
            );
        }
    }
}

#[test]
fn a_marked_summary_does_not_take_the_place_of_the_text() {
    let reply =
        "Expire each entry.\n\nSend an event on each write.\n\nAnswer: Use expiry and events.";
    let home = Home::with(&Endpoint::new(|_| Act::Say(reply.into())));
    let outcome = home.json(&["auto", "Design a cache"]);
    assert_eq!(outcome["final_answer"], reply);
}
