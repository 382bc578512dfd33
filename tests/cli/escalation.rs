//! A run that would end unsettled goes on with the next model.

use serde_json::{Value, json};

use crate::STRATEGIES;
use crate::support::{Act, BLANK, Endpoint, Home, Script};

const PRICES: &str = "[providers.openai]\ninput_price = 10\noutput_price = 100";
const CHECK: &str = "grep -qx strong || { echo not good enough; exit 1; }";

/// Each model answers with its own name, up to any digit.
fn models() -> Endpoint {
    Endpoint::new(|seen| {
        match seen.body["model"]
            .as_str()
            .unwrap()
            .trim_end_matches(char::is_numeric)
        {
            "unwilling" => Act::Say(BLANK.into()),
            name => Script::sure(name).reply(seen),
        }
    })
}

fn asked(endpoint: &Endpoint, model: &str) -> Vec<String> {
    let calls = endpoint
        .calls()
        .into_iter()
        .filter(|call| call.body["model"] == model);
    calls.map(|call| call.question()).collect()
}

#[test]
fn the_next_model_sees_what_failed_and_is_credited() {
    for strategy in STRATEGIES.into_iter().chain(["ask", "auto"]) {
        let endpoint = models();
        let home = Home::with(&endpoint).config(PRICES);
        let list = "middling,openai:strong,spare";
        let outcome = home.json(&[
            strategy,
            "Why?",
            "-m",
            "weak",
            "--check",
            CHECK,
            "--escalate",
            list,
        ]);
        assert_eq!(
            json!([
                outcome["status"],
                outcome["answered_by"],
                outcome["escalated_to"]
            ]),
            json!(["verified", "openai:strong", ["middling", "openai:strong"]]),
            "{strategy}"
        );
        let told = asked(&endpoint, "strong").concat();
        assert!(
            ["check:\nweak", "check:\nmiddling", "said:\nnot good enough"]
                .iter()
                .all(|part| told.contains(part)),
            "{told}"
        );

        let shares = outcome["usage_by_model"].as_array().unwrap();
        let cost = |usage: &Value| usage["cost_usd"].as_f64().unwrap();
        assert_eq!(shares[2]["calls"], asked(&endpoint, "strong").len());
        assert!((shares.iter().map(cost).sum::<f64>() - cost(&outcome["usage"])).abs() < 1e-9);
    }
}

#[test]
fn the_dear_model_is_asked_once_and_only_when_the_cheap_ones_differ() {
    for (cheap, answer, calls) in [
        ("same1,same2", "same", 0),
        ("one,other", "dear", 1),
        ("one,unwilling", "dear", 1),
    ] {
        let endpoint = models();
        let vote = [
            "vote",
            "Which?",
            "--models",
            cheap,
            "--max-samples",
            "2",
            "--escalate",
            "dear",
        ];
        let outcome = Home::with(&endpoint).json(&vote);
        assert_eq!(
            json!([outcome["status"], outcome["final_answer"]]),
            json!(["answered", answer])
        );
        assert_eq!(asked(&endpoint, "dear").len(), calls);
        assert_eq!(outcome["confidence"].is_null(), answer == "dear");
    }
}

#[test]
fn a_successor_with_nothing_to_say_costs_no_answer() {
    let outcome = Home::with(&models()).json(&[
        "vote",
        "Which?",
        "--models",
        "one,other",
        "--max-samples",
        "2",
        "--escalate",
        "unwilling",
    ]);
    assert_eq!(
        json!([outcome["status"], outcome["final_answer"]]),
        json!(["unsettled", "one"])
    );
}

#[test]
fn it_keeps_to_the_budget_resumes_and_replays() {
    let endpoint = models();
    let home = Home::with(&endpoint);
    let ask = ["ask", "Why?", "-m", "weak", "--check", CHECK];
    home.run(&ask).exits(1);
    home.run(&[&ask[..], &["--escalate", "strong", "--max-calls", "1"]].concat())
        .exits(4)
        .prints("weak");
    home.run(&["runs", "resume", "--record", "run.json"])
        .exits(0)
        .says("answered by openai:strong");
    assert_eq!(
        home.json(&["ask", "--replay", "run.json"])["answered_by"],
        "openai:strong"
    );

    home.run(&ask).exits(1);
    home.run(&["runs", "resume", "--escalate", "strong"])
        .exits(0)
        .prints("strong");
    assert_eq!(endpoint.calls().len(), 5);
}

#[test]
fn a_resumed_run_asks_the_successor_that_it_is_given() {
    let home = Home::with(&models());
    home.run(&[
        "ask",
        "Why?",
        "-m",
        "weak",
        "--check",
        CHECK,
        "--escalate",
        "middling",
    ])
    .exits(1);
    assert_eq!(
        home.json(&["runs", "resume", "--escalate", "strong"])["answered_by"],
        "openai:strong"
    );
}
