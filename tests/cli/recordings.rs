//! Record and replay.

use serde_json::{Value, json};

use crate::STRATEGIES;
use crate::support::{Endpoint, Home, Script};

/// A home with no provider, holding the recording of these arguments.
fn recorded(script: Script, arguments: &[&str]) -> (Home, Value) {
    let recorder = Home::with(&Endpoint::scripted(script));
    let outcome = recorder
        .run(&[arguments, &["--record", "run.json", "--json"]].concat())
        .json();
    let home = Home::new();
    home.write("work/run.json", recorder.read("work/run.json"));
    (home, outcome)
}

#[test]
fn a_replay_needs_no_provider_and_writes_nothing() {
    for strategy in STRATEGIES.into_iter().chain(["auto"]) {
        let (home, mut original) = recorded(Script::never_concluding(), &[strategy, "Why?"]);
        for problem in [&["Why?"][..], &[]] {
            let replayed = home.json(&[&[strategy, "--replay", "run.json"], problem].concat());
            original["run_id"] = replayed["run_id"].clone();
            original["elapsed_ms"] = replayed["elapsed_ms"].clone();
            assert_eq!(replayed, original);
        }
        assert!(!home.path("state").exists());
        assert_eq!(
            recorded(Script::never_concluding(), &[strategy, "Why?"])
                .0
                .read("work/run.json"),
            home.read("work/run.json")
        );
    }
}

#[test]
fn the_first_difference_is_named() {
    let (home, _) = recorded(
        Script::never_concluding(),
        &["reflexion", "Why?", "--max-attempts", "1"],
    );
    let replay = |arguments: &[&str]| {
        home.run(&[arguments, &["--replay", "run.json"]].concat())
            .exits(2)
    };
    replay(&["reflexion", "How?"])
        .says("at `attempt/1`")
        .says("had \"Problem: Why?\" and now has \"Problem: How?\"");
    replay(&["reflexion", "Why?", "--max-attempts", "2"])
        .says("at `attempt/2`")
        .says("does not hold");
    replay(&["got", "Why?"]).says("it is of `reflexion`");
    home.write(
        "work/run.json",
        home.read("work/run.json")
            .replace("\"format\": 1", "\"format\": 2"),
    );
    replay(&["reflexion"]).says("newer rtk");
}

#[test]
fn only_a_check_on_the_command_line_is_run() {
    let (home, _) = recorded(
        Script::sure("42"),
        &["seq", "Why?", "--check", "touch ran; date +%N"],
    );
    assert!(!home.read("work/run.json").contains("touch"));
    home.run(&["seq", "Why?", "--replay", "run.json"])
        .exits(0)
        .says("the recorded ones");
    assert_eq!(
        home.json(&[
            "seq",
            "Why?",
            "--replay",
            "run.json",
            "--check",
            "touch ran; echo other"
        ])["status"],
        json!("verified")
    );
    assert!(home.path("work/ran").exists());
    home.run(&["seq", "Why?", "--replay", "run.json", "--check", "false"])
        .exits(2)
        .says("passed when it was recorded, and now fails");
}

#[test]
fn when_only_rtks_wording_has_changed_the_recorded_outcome_stands_and_is_checked_again() {
    let (home, _) = recorded(
        Script::sure("42"),
        &["reflexion", "Why?", "--check", "true"],
    );
    let mut recording: Value = serde_json::from_str(&home.read("work/run.json")).unwrap();
    recording["journal"]["attempt/1"]["hash"] = "of an older prompt".into();
    home.write("work/run.json", recording.to_string());

    let replay = |problem, check| {
        home.run(&[
            "reflexion",
            problem,
            "--replay",
            "run.json",
            "--check",
            check,
        ])
    };
    replay("Why?", "grep -qx 42")
        .exits(0)
        .prints("42")
        .says("verified")
        .says("record it afresh");
    assert_eq!(
        replay("Why?", "false").exits(2).says("now fails").stdout,
        ""
    );
    replay("How?", "true").exits(2).says("the problem");
}
