//! How a debate ends, and how `auto` suits its plan to a slow model.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};

const CONTESTED: &str = "Should we move to a monorepo?";

/// Its syntheses are numbered, and get these scores in turn. Each has one objection.
fn debater(scores: &'static [f64], ending: &'static str) -> Endpoint {
    let syntheses = AtomicUsize::new(0);
    Endpoint::new(move |seen| {
        if seen.asks_for("issues") {
            let round = syntheses.load(Ordering::SeqCst);
            let (issues, score) = ([format!("Doubt {round}.")], scores[round.saturating_sub(1)]);
            return Act::Say(
                json!({"issues": issues, "strengths": [], "suggestion": null, "score": score})
                    .to_string(),
            );
        }
        if seen.question().contains("Settle the matter") {
            let round = syntheses.fetch_add(1, Ordering::SeqCst) + 1;
            return Act::Say(format!(
                "Here is conclusion {round}, with its reasons.{ending}"
            ));
        }
        Act::Say(format!("Here is one side of it.{ending}"))
    })
}

#[test]
fn a_debate_ends_when_a_round_brings_nothing_better_and_gives_the_best_with_its_objections() {
    let home = Home::with(&debater(&[0.5, 0.7, 0.6, 0.8], ""));
    let ran = home.run(&["dialectic", CONTESTED, "--json"]).exits(0);
    let outcome = ran.says("nothing better").json();
    assert_eq!(
        json!([
            outcome["total_rounds"],
            outcome["confidence"],
            outcome["objections"],
            outcome["final_answer"]
        ]),
        json!([
            3,
            0.7,
            ["Doubt 2."],
            "Here is conclusion 2, with its reasons.\n\nObjections that still stand:\n\n- Doubt 2."
        ])
    );
}

#[test]
fn a_short_result_stays_clear_of_its_objections() {
    let home = Home::with(&debater(&[0.9], "\nAnswer: Postgres"));
    let outcome = home.json(&["dialectic", "Postgres or MongoDB?"]);
    assert_eq!(
        json!([
            outcome["status"],
            outcome["objections"],
            outcome["final_answer"]
        ]),
        json!(["answered", ["Doubt 1."], "Postgres"])
    );
}

/// The outcome of a run whose first reply takes over five seconds, what the run said, and where it is recorded.
fn on_slow_model(arguments: &[&str]) -> (Value, String, Home) {
    let endpoint = Endpoint::new(|seen| {
        if seen.number == 0 {
            std::thread::sleep(Duration::from_millis(5100));
        }
        let usage = json!({"prompt_tokens": 100, "completion_tokens": 40});
        Act::with_usage(&Script::never_concluding().text(seen), &usage)
    });
    let home = Home::with(&endpoint);
    home.write("work/own.toml", "algorithms.dialectic.max_rounds = 2");
    let ran = home.run(&[arguments, &["--json", "--record=run.json"]].concat());
    (ran.json(), ran.stderr, home)
}

#[test]
fn a_slow_search_that_the_budget_ends_keeps_its_best_thought() {
    let (outcome, ..) = on_slow_model(&[
        "auto",
        "Design a rate limiter",
        "--quick-select",
        "--max-calls=1",
    ]);
    assert_eq!(outcome["status"], "stopped");
    assert!(
        outcome["final_answer"]
            .as_str()
            .unwrap()
            .starts_with("step"),
        "{outcome}"
    );
}

#[test]
fn auto_cuts_its_plan_down_for_a_slow_model_unless_the_size_was_asked_for() {
    let runs: [(&[&str], u64, bool); 4] = [
        (&["auto", CONTESTED, "--quick-select"], 6, true),
        (
            &["auto", "Design a rate limiter", "--quick-select"],
            7,
            true,
        ),
        (
            &["auto", CONTESTED, "--quick-select", "--config=own.toml"],
            10,
            false,
        ),
        (&["dialectic", CONTESTED], 10, false),
    ];
    std::thread::scope(|threads| {
        for (arguments, calls, is_cut) in runs {
            threads.spawn(move || {
                let (outcome, said, home) = on_slow_model(arguments);
                let replayed = home.json(&[arguments[0], "--replay=run.json"]);
                assert_eq!(
                    (&replayed["usage"], &replayed["warnings"]),
                    (&outcome["usage"], &outcome["warnings"])
                );
                assert_eq!(outcome["usage"]["calls"], calls, "{said}");
                assert_eq!(said.contains("tokens a second, so"), is_cut, "{said}");
            });
        }
    });
}
