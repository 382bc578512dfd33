//! `rtk review` of a change in many parts: fitting them to the window, and never paying for one twice.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::review::{bug_diff, coverage, places};
use crate::support::review::{large_diff, new_file};
use crate::support::{Act, Endpoint, Home};

#[test]
fn a_large_change_is_read_whole_in_a_small_window_and_a_small_push_costs_little() {
    for config in ["", "providers.openai.context_tokens = 16000"] {
        let endpoint = Endpoint::new(|seen| {
            Act::beyond_window(seen, 16_000).unwrap_or_else(|| Act::review(seen))
        });
        let home = Home::with(&endpoint).config(config);
        let diff = large_diff(3);
        let outcome = home.pipe(&diff, &["review", "-", "--json"]).exits(1).json();
        assert_eq!(places(&outcome["findings"]), ["src/area_0/module_3.py:102"]);
        let read = endpoint
            .calls()
            .into_iter()
            .flat_map(|call| call.added_lines());
        assert_eq!(
            read.map(|shown| (shown.file, shown.line))
                .collect::<BTreeSet<_>>()
                .len(),
            13_002
        );
        let (calls, first) = (endpoint.calls().len(), endpoint.characters_sent(0));
        assert!(first <= 2 * diff.len(), "{first} for {}", diff.len());
        assert!(endpoint.calls()[0].prompt().contains("module_129.py"));

        let pushed =
            diff.replace("item_77_5,", "item_77_5, more,") + &new_file("src/z.py", &["pass"]);
        let again = home
            .pipe(pushed, &["review", "-", "--json"])
            .exits(1)
            .json();
        assert_eq!(again["findings"], outcome["findings"]);
        assert!(endpoint.characters_sent(calls) <= first / 4);
        assert_eq!(again["usage"]["calls"], endpoint.calls().len() - calls);
        assert!(again["reused_replies"].as_u64() > Some(10));
    }
}

#[test]
fn the_window_is_learned_from_a_refusal_and_a_replay_goes_the_same_way() {
    for states_window in [true, false] {
        let endpoint = Endpoint::new(move |seen| match Act::beyond_window(seen, 6000) {
            Some(refusal) if states_window => refusal,
            Some(_) => Act::status(413, "Request Entity Too Large"),
            None => Act::review(seen),
        });
        let home = Home::with(&endpoint);
        let lines: Vec<String> = (1..=3000)
            .map(|line| {
                format!(
                    "call({}, {line})",
                    if line == 2900 { "BUG" } else { "fine" }
                )
            })
            .collect();
        let diff = new_file("one.py", &lines);
        let ran = home
            .pipe(&diff, &["review", "-", "--json", "--record", "run.json"])
            .exits(1)
            .says("takes less at once");
        assert_eq!(places(&ran.json()["findings"]), ["one.py:2900"]);
        assert!(
            ran.json()["usage"]["failed_requests"].as_u64()
                <= Some(if states_window { 1 } else { 3 })
        );
        let calls = endpoint.calls().len();
        for replayed in [
            home.run(&["review", "--replay", "run.json", "--json"]),
            home.pipe(&diff, &["review", "-", "--replay", "run.json", "--json"]),
        ] {
            let replayed = replayed.exits(1).json();
            assert_eq!(
                (&replayed["findings"], &replayed["warnings"]),
                (&ran.json()["findings"], &json!([]))
            );
        }
        home.pipe(bug_diff(), &["review", "-", "--replay", "run.json"])
            .exits(2)
            .says("the change");
        assert_eq!(endpoint.calls().len(), calls);
    }
}

#[test]
fn only_the_same_question_to_the_same_model_is_reused() {
    let endpoint = Endpoint::reviewing();
    let home = Home::with(&endpoint);
    home.write("work/rules.md", "No globals.");
    let calls = |more: &[&str]| {
        home.pipe(bug_diff(), &[&["review", "-", "--json"], more].concat())
            .exits(1)
            .json()["usage"]["calls"]
            .clone()
    };
    assert_eq!([calls(&[]), calls(&[])], [2, 0]);
    for more in [
        &["-m", "other"][..],
        &["--no-reuse"],
        &["--no-save"],
        &["--system", "Be harsh."],
        &["-f", "rules.md"],
    ] {
        assert_eq!(calls(more), 2, "{more:?}");
    }
    assert_eq!(calls(&["--lens", "tester: Look for gaps."]), 1);
}

#[test]
fn a_stopped_review_has_no_verdict_and_goes_on_without_paying_again() {
    let endpoint = Endpoint::reviewing();
    let home = Home::with(&endpoint);
    let stopped = home
        .pipe(
            large_diff(129),
            &["review", "-", "--json", "--max-calls", "5"],
        )
        .exits(4)
        .json();
    assert_eq!(stopped["verdict"], Value::Null);
    assert!(
        coverage(&stopped)
            .iter()
            .any(|file| file.ends_with("failed the run ended before it was read"))
    );
    let outcome = home
        .run(&["runs", "resume", "--max-calls", "99", "--json"])
        .exits(1)
        .json();
    assert_eq!(
        endpoint.calls().len() as u64,
        outcome["parts"].as_u64().unwrap() + 1
    );
    assert!(
        coverage(&outcome)
            .iter()
            .all(|file| file.ends_with("reviewed"))
    );
    home.run(&["runs", "show"])
        .exits(0)
        .prints("module_129.py:102");

    let down = Endpoint::new(|_| Act::status(402, "no funds"));
    Home::with(&down)
        .pipe(bug_diff(), &["review", "-"])
        .exits(3)
        .prints("failed: app.py");
}

#[test]
fn a_later_review_keeps_the_newest_result_with_all_that_went_into_it() {
    let hole =
        r#"{"findings": [{"quote": "return BUG / 2", "text": "a hole", "severity": "high"}, {"#;
    let endpoint = Endpoint::new(move |seen| match seen.number {
        _ if seen.is_refutation() => Act::ruling("holds"),
        1 => Act::CutOff(hole.into()),
        _ => Act::findings([]),
    });
    let home = Home::with(&endpoint);
    home.pipe(bug_diff(), &["review", "-"]).exits(0);
    home.pipe(bug_diff(), &["review", "-", "--no-reuse"])
        .exits(1);
    home.pipe(bug_diff(), &["review", "-", "--format", "markdown"])
        .exits(1)
        .says("0 calls");
}

#[test]
fn a_part_that_failed_is_tried_again_by_resuming() {
    let endpoint = Endpoint::new(|seen| {
        if seen.number == 1 {
            Act::filtered()
        } else {
            Act::review(seen)
        }
    });
    let home = Home::with(&endpoint);
    home.pipe(large_diff(200), &["review", "-"])
        .exits(1)
        .says("rtk runs resume");
    let calls = endpoint.calls().len();
    home.run(&["runs", "resume", "--format", "gitlab"])
        .exits(0)
        .prints("[]");
    assert_eq!(endpoint.calls().len(), calls + 1);
}

#[test]
fn one_models_small_window_costs_the_others_nothing() {
    let endpoint = Endpoint::new(|seen| {
        Act::beyond_window(
            seen,
            if seen.body["model"] == "small" {
                5000
            } else {
                99_000
            },
        )
        .unwrap_or_else(|| Act::review(seen))
    });
    let lines: Vec<String> = (0..900).map(|line| format!("call({line}, fine)")).collect();
    let arguments = [
        "review",
        "-",
        "-m",
        "large",
        "--models",
        "small,openai:large,small",
        "--json",
    ];
    let outcome = Home::with(&endpoint)
        .pipe(new_file("a.py", &lines), &arguments)
        .exits(0)
        .json();
    assert_eq!(
        outcome["reviewers"],
        json!(["reviewer on small", "reviewer on openai:large"])
    );
    assert_eq!(
        endpoint
            .calls()
            .iter()
            .filter(|call| call.body["model"] == "large")
            .count(),
        1
    );
}

#[test]
fn context_that_leaves_no_room_costs_a_few_refusals() {
    let endpoint =
        Endpoint::new(|seen| Act::beyond_window(seen, 16_000).unwrap_or_else(|| Act::review(seen)));
    let home = Home::with(&endpoint);
    home.write("work/rules.md", "rule\n".repeat(20_000));
    home.pipe(large_diff(0), &["review", "-", "-f", "rules.md"])
        .exits(2)
        .says("less context");
    assert!(endpoint.calls().len() <= 2);
}
