//! How a debate ends.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::support::{Act, Endpoint, Home};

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
