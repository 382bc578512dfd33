//! What each strategy does with a model's replies, and what it reports.

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};
use crate::{STRATEGIES, count};

#[test]
fn stdout_is_the_answer_and_the_outcome_has_its_fields() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    let own = [
        ("steps", "sequential_thinking"),
        ("graph", "graph_of_thoughts"),
        ("attempts", "reflexion"),
        ("steps", "dialectic_reason"),
        ("tally", "vote"),
    ];
    for (strategy, (field, name)) in STRATEGIES.into_iter().zip(own) {
        assert_eq!(
            home.run(&[strategy, "Why?"])
                .exits(0)
                .says(if strategy == "vote" {
                    "samples agree"
                } else {
                    "self-assessed"
                })
                .stdout,
            "42\n"
        );
        let before = endpoint.calls().len();
        let outcome = home.json(&[strategy, "Why?"]);
        let calls = endpoint.calls().len() - before;
        assert_eq!(
            outcome["usage"],
            json!({"calls": calls, "prompt_tokens": 100 * calls, "completion_tokens": 20 * calls, "cost_usd": null})
        );
        let expected = json!({"final_answer": "42", "status": "answered", "success": true, "algorithm": name, "problem": "Why?", "provider": "openai", "model": "test-model"});
        for (name, value) in expected.as_object().unwrap() {
            assert_eq!(&outcome[name], value, "{strategy}");
        }
        assert!(!outcome[field].is_null() && outcome["run_id"].as_str().unwrap().len() == 12);
    }
}

#[test]
fn a_useless_provider_never_yields_success_or_a_score() {
    for reply in [" ", "<think>It could be", "}{ \u{1b}[2J ]]"] {
        for strategy in STRATEGIES.into_iter().chain(["auto"]) {
            let endpoint = Endpoint::new(move |_| Act::Say(reply.into()));
            let ran = Home::with(&endpoint)
                .run(&[strategy, "Why?", "--json", "--no-tools"])
                .exits(3);
            let outcome = ran.json();
            assert_eq!(
                json!([
                    outcome["status"],
                    outcome["success"],
                    outcome["confidence"],
                    outcome["final_answer"]
                ]),
                json!(["failed", false, null, null])
            );
            assert!(
                endpoint.calls().len() <= 8 && !ran.stderr.contains('\u{1b}'),
                "{strategy}"
            );
        }
    }
}

#[test]
fn a_model_that_never_concludes_is_unsettled_within_few_round_trips() {
    for (arguments, round_trips, calls) in [
        (&["got"][..], 9, 21),
        (&["dialectic", "--max-rounds", "3"], 13, 14),
        (&["reflexion"], 6, 6),
    ] {
        let endpoint = Endpoint::scripted(Script::never_concluding().slow(100));
        let outcome = Home::with(&endpoint).json(&[arguments, &["Why?"]].concat());
        assert_eq!(
            json!([
                outcome["status"],
                outcome["success"],
                outcome["final_answer"]
            ]),
            json!(["unsettled", false, "a guess"])
        );
        assert!(
            endpoint.round_trips() <= round_trips && endpoint.calls().len() <= calls,
            "{arguments:?}: {}",
            endpoint.round_trips()
        );
    }
    Home::with(&Endpoint::scripted(Script::never_concluding()))
        .run(&["reflexion", "Why?", "--strict"])
        .exits(1)
        .prints("a guess");
}

#[test]
fn a_cut_off_reply_is_asked_for_again_with_more_room() {
    let endpoint = Endpoint::new(|seen| {
        if seen.number == 0 {
            Act::CutOff(Script::sure("cut").text(seen))
        } else {
            Script::sure("whole").reply(seen)
        }
    });
    assert_eq!(
        Home::with(&endpoint).json(&["seq", "Why?"])["final_answer"],
        "whole"
    );
    let limits: Vec<_> = endpoint
        .calls()
        .iter()
        .map(|call| call.body["max_tokens"].as_u64())
        .collect();
    assert!(limits[1] > limits[0]);
}

#[test]
fn thoughts_are_numbered_and_may_revise() {
    let reply = "1. a\n2. (revises 1) b\nAnswer: c";
    let outcome =
        Home::with(&Endpoint::new(move |_| Act::Say(reply.to_string()))).json(&["seq", "Why?"]);
    assert_eq!(
        outcome["steps"][1],
        json!({"thought_number": 2, "total_thoughts": 2, "thought": "b", "is_revision": true, "revises_thought": 1})
    );
}

#[test]
fn reflexion_keeps_its_best_attempt_and_passes_lessons_on() {
    let endpoint = Endpoint::new(|seen| {
        match seen.number {
        0 | 2 | 4 => Script::sure(&format!("answer {}", seen.number / 2)).reply(seen),
        number => Act::Say(json!({"evaluation": "e", "score": ([0.2, 0.7, 0.3][number / 2]), "lesson": format!("lesson {}", number / 2)}).to_string()),
    }
    });
    let outcome = Home::with(&endpoint).json(&["reflexion", "Why?"]);
    assert_eq!(
        json!([
            outcome["final_answer"],
            outcome["confidence"],
            outcome["status"]
        ]),
        json!(["answer 1", 0.7, "unsettled"])
    );
    assert!(
        ["lesson 0", "lesson 1"]
            .iter()
            .all(|lesson| endpoint.calls()[4].prompt().contains(lesson))
    );
}

#[test]
fn dialectic_verifies_in_a_fresh_context_and_builds_on_the_synthesis() {
    let endpoint = Endpoint::scripted(Script::never_concluding());
    let home = Home::with(&endpoint).env("DIALECTIC_REASON_ANTITHESIS_MODEL", "critic");
    let rounds = home.json(&[
        "dialectic",
        "Why?",
        "--max-rounds",
        "2",
        "--synthesis-model",
        "judge",
    ])["steps"]
        .clone();
    assert_eq!(rounds[1]["thesis"], rounds[0]["synthesis"]);
    let (verifying, arguing): (Vec<_>, Vec<_>) = endpoint
        .calls()
        .into_iter()
        .partition(|call| call.asks_for("issues"));
    for call in verifying {
        let prompt = call.prompt();
        let is_antithesis = prompt.contains("Claim against that thesis: here is a thought");
        assert_eq!(
            prompt.contains("Thesis: a guess"),
            is_antithesis,
            "{prompt}"
        );
        assert!(is_antithesis || !prompt.contains("here is a thought"));
    }
    assert_eq!(
        Value::from_iter(arguing.iter().map(|call| call.body["model"].clone())),
        json!(["test-model", "critic", "judge", "critic", "judge"])
    );

    let fast = home.json(&["dialectic", "Why?", "--fast-mode"]);
    assert_eq!(
        json!([
            fast["usage"]["calls"],
            fast["confidence"],
            fast["steps"][0]["synthesis"]["verification"]["status"]
        ]),
        json!([1, null, "skipped"])
    );
}

#[test]
fn a_vote_stops_as_soon_as_the_lead_is_real() {
    for (dissenters, samples) in [(0, 2), (1, 4), (2, 5)] {
        let endpoint = Endpoint::new(move |seen| {
            Script::sure(if seen.number < dissenters {
                ["7", "8"][seen.number]
            } else {
                ["1,000", "**1000.0**"][seen.number % 2]
            })
            .reply(seen)
        });
        let outcome = Home::with(&endpoint).json(&["vote", "How many?"]);
        assert_eq!(
            (endpoint.calls().len(), &outcome["status"]),
            (samples, &json!("answered"))
        );
        assert_eq!(
            outcome["confidence"],
            (samples - dissenters) as f64 / samples as f64
        );
    }
    let endpoint =
        Endpoint::new(|seen| Script::sure(seen.body["model"].as_str().unwrap()).reply(seen));
    let split = Home::with(&endpoint).json(&["vote", "Which?", "--models", "a,openai:b"]);
    assert_eq!(
        json!([split["status"], split["tally"]]),
        json!(["unsettled", [{"answer": "a", "votes": 8}, {"answer": "b", "votes": 7}]])
    );
}

#[test]
fn jsonl_gives_events_then_the_outcome() {
    let ran = Home::with(&Endpoint::scripted(Script::sure("42")))
        .run(&["reflexion", "Why?", "--jsonl", "-q"])
        .exits(0);
    let kinds: Value = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["type"].clone())
        .collect();
    assert_eq!(
        (kinds, ran.stderr.as_str()),
        (
            json!(["progress", "thought", "solution", "evaluation", "outcome"]),
            ""
        )
    );
}

#[test]
fn a_follow_up_sees_the_earlier_runs_and_an_unsaved_run_leaves_nothing() {
    let endpoint =
        Endpoint::new(|seen| Script::sure(&format!("reply {}", seen.number)).reply(seen));
    let home = Home::with(&endpoint);
    home.run(&["seq", "First"]).exits(0);
    home.run(&["seq", "-c", "Second"]).exits(0);
    home.run(&[
        "reflexion",
        "Third",
        "--continue",
        "--system",
        "Be brief.",
        "--no-save",
    ])
    .exits(0);
    assert!(
        ["First", "reply 0", "Second", "reply 1", "Be brief."]
            .iter()
            .all(|text| endpoint.calls()[2].prompt().contains(text))
    );
    assert_eq!(
        (
            count(&home.json(&["runs", "list"])),
            &home.json(&["memory", "stats"])["total_episodes"]
        ),
        (2, &json!(0))
    );
}
