//! `ask --models`.

use std::sync::Barrier;

use serde_json::json;

use crate::support::{Act, Client, Endpoint, Home, Seen};

fn by_model(seen: &Seen) -> Act {
    Act::Say(format!("{} says so", seen.body["model"].as_str().unwrap()))
}

#[test]
fn each_model_gets_the_plain_call_at_once_and_its_answer_stands_under_its_name() {
    let both = Barrier::new(2);
    let endpoint = Endpoint::new(move |seen| {
        both.wait();
        by_model(seen)
    });
    let home = Home::with(&endpoint);
    let printed = home
        .run(&["ask", "Why?", "--models", "a,openai:b", "--timeout", "30s"])
        .exits(0)
        .stdout;
    assert_eq!(
        printed,
        "## openai:a\n\na says so\n\n## openai:b\n\nb says so\n"
    );
    assert!(endpoint.calls().iter().all(|call| call.prompt() == "Why?"));
    let outcome =
        Client::start(&home, &[]).call("ask", json!({"problem": "Why?", "models": ["a", "b"]}));
    assert_eq!(
        outcome["opinions"][1],
        json!({"model": "b", "answered_by": "openai:b", "answer": "b says so"})
    );
}

#[test]
fn a_model_that_fails_loses_no_others_answer_and_only_it_is_asked_again() {
    let endpoint = Endpoint::new(|seen| match seen.body["model"] == "b" && seen.number < 2 {
        true => Act::status(401, "bad key"),
        false => by_model(seen),
    });
    let home = Home::with(&endpoint);
    home.run(&["ask", "Why?", "--models", "a,b"])
        .exits(2)
        .prints("a says so")
        .prints("(no answer: openai:");
    home.run(&["runs", "resume"])
        .exits(0)
        .prints("a says so")
        .prints("b says so");
    assert_eq!(endpoint.calls().len(), 3);
}

#[test]
fn with_a_check_the_answer_is_the_first_that_passes() {
    let home = Home::with(&Endpoint::new(by_model));
    let outcome = home.json(&[
        "ask",
        "Why?",
        "--models",
        "a,b,c",
        "--check",
        "grep -qv '^a'",
    ]);
    assert_eq!(
        json!([
            outcome["status"],
            outcome["final_answer"],
            outcome["opinions"][0]["passed"]
        ]),
        json!(["verified", "b says so", false])
    );
    home.run(&["ask", "Why?", "--models", "a,b", "--check", "false"])
        .exits(1);
}
