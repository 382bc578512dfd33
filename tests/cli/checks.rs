//! Checks and schemas.

use serde_json::json;

use crate::STRATEGIES;
use crate::support::{Endpoint, Home, Script, wait_until};

#[test]
fn a_failed_check_overrules_a_perfect_score_and_no_answer_is_checked_twice() {
    for strategy in STRATEGIES {
        let endpoint = Endpoint::scripted(Script::sure("wrong"));
        let home = Home::with(&endpoint);
        let outcome = home
            .run(&[
                strategy,
                "Why?",
                "--json",
                "--check",
                "echo x >> runs; echo 'want 42' >&2; exit 1",
            ])
            .exits(1)
            .json();
        assert_eq!(
            json!([
                outcome["status"],
                outcome["success"],
                outcome["confidence"],
                outcome["final_answer"]
            ]),
            json!(["unsettled", false, null, "wrong"])
        );
        assert_eq!(home.read("work/runs"), "x\n");
        assert_eq!(
            endpoint
                .calls()
                .last()
                .unwrap()
                .prompt()
                .contains("said:\nwant 42"),
            strategy != "vote",
            "{strategy}"
        );
    }
}

#[test]
fn the_checks_output_leads_to_a_verified_answer() {
    let endpoint = Endpoint::new(|seen| {
        Script::sure(if seen.prompt().contains("want 42") {
            "```\n42\n```"
        } else {
            "41"
        })
        .reply(seen)
    });
    let home =
        Home::with(&endpoint).config("checks.exact = 'grep -qx 42 || { echo want 42; false; }'");
    for strategy in [
        &["sequential"][..],
        &["got"],
        &["reflexion"],
        &["dialectic"],
        &["dialectic", "--fast-mode"],
        &["forge", "run", "--step", "Do it"],
    ] {
        assert_eq!(
            home.run(&[strategy, &["Why?", "--check", "exact"]].concat())
                .exits(0)
                .says("verified by your check")
                .stdout,
            "42\n"
        );
    }
}

#[test]
fn a_vote_goes_on_until_the_lowest_passing_sample() {
    let endpoint =
        Endpoint::new(|seen| Script::sure(seen.body["model"].as_str().unwrap()).reply(seen));
    let outcome = Home::with(&endpoint).json(&[
        "vote",
        "Why?",
        "--models",
        "no,no,no,no,no,yes1,yes2,no",
        "--check",
        "grep -q yes",
    ]);
    assert_eq!(
        json!([
            outcome["status"],
            outcome["final_answer"],
            outcome["total_samples"]
        ]),
        json!(["verified", "yes1", 8])
    );
}

#[test]
fn the_answer_and_the_problem_reach_the_check_as_text() {
    let home = Home::with(&Endpoint::scripted(Script::sure("$(touch x); rm y")));
    home.write("work/y", "")
        .run(&[
            "seq",
            "`touch z`?",
            "--check",
            "cat - \"$REASONING_PROBLEM_FILE\" > got",
        ])
        .exits(0);
    assert_eq!(home.read("work/got"), "$(touch x); rm y\n`touch z`?");
    assert_eq!(
        ["x", "y", "z"].map(|name| home.path(&format!("work/{name}")).exists()),
        [false, true, false]
    );
}

#[test]
fn a_check_that_cannot_start_is_a_set_up_error_and_a_slow_one_is_ended_whole() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    home.write("work/plain.sh", "true");
    for check in ["./missing.sh", "./plain.sh"] {
        assert_eq!(
            home.run(&["reflexion", "Why?", "--check", check])
                .exits(2)
                .says("cannot be started")
                .stdout,
            ""
        );
    }
    home.run(&[
        "reflexion",
        "Why?",
        "--check",
        "sleep 600 & echo $! > pid; wait",
        "--check-timeout",
        "1s",
    ])
    .exits(1)
    .says("timed out");
    let state = format!("/proc/{}/stat", home.read("work/pid").trim());
    wait_until(|| std::fs::read_to_string(&state).map_or(true, |state| state.contains(") Z ")));
}

#[test]
fn a_schema_is_fed_back_but_fitting_is_not_verified() {
    let endpoint = Endpoint::new(|seen| {
        Script::sure(if seen.prompt().contains("does not fit") {
            "```json\n{\"n\": 1}\n```"
        } else {
            "{\"n\": \"one\"}"
        })
        .reply(seen)
    });
    let home = Home::with(&endpoint);
    home.write(
        "work/schema.json",
        r#"{"type": "object", "properties": {"n": {"type": "integer"}}}"#,
    );
    assert_eq!(
        home.run(&["reflexion", "Why?", "--schema", "schema.json"])
            .exits(0)
            .says("self-assessed")
            .json(),
        json!({"n": 1})
    );
    assert_eq!(
        home.run(&["vote", "Why?", "--schema", "schema.json"])
            .exits(1)
            .says("does not fit")
            .stdout,
        ""
    );
    home.write(
        "work/remote.json",
        json!({"$ref": format!("{}/other.json", endpoint.url)}).to_string(),
    );
    home.run(&["seq", "Why?", "--schema", "remote.json"])
        .exits(2)
        .says("cannot be used");
    assert!(
        endpoint
            .requests()
            .iter()
            .all(|request| request.path != "/other.json")
    );
}

#[test]
fn a_check_inherits_no_variable_that_rtk_set_for_itself() {
    let home = Home::with(&Endpoint::scripted(Script::sure("42")));
    home.run(&["seq", "Why?", "--check", "! env | grep RAYON"])
        .exits(0);
}
