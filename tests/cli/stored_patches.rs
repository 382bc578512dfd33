//! What can be done with a stored fix or improve: giving it more attempts, applying it, and deleting it.

use serde_json::{Value, json};

use crate::support::project::{BUGGY, UNITTEST, edit, right_edit};
use crate::support::{Endpoint, Home};

/// Each leaves a line behind whenever it runs.
const COUNTED_CHECK: &str = "echo >> ~/.cache/checks; python3 -m unittest -q";
const COUNTED_SCORE: &str = "echo >> ~/.cache/checks; cat cost.txt";

fn wrong_edit(number: usize) -> String {
    edit(
        "shapes.py",
        "    return w + h",
        &format!("    return w + h + 1{number}"),
    )
}

fn shapes(replies: &[String]) -> (Home, Endpoint) {
    let endpoint = Endpoint::saying(replies);
    (Home::with(&endpoint).with_shapes(), endpoint)
}

fn outcome_of(home: &Home, arguments: &[&str]) -> Value {
    home.run(&[arguments, &["--json"]].concat()).json()
}

fn more(home: &Home, attempts: &str) -> Value {
    outcome_of(home, &["runs", "resume", "--max-attempts", attempts])
}

fn standing(outcome: &Value) -> Value {
    json!([
        outcome["status"],
        outcome["total_attempts"],
        outcome["usage"]["calls"]
    ])
}

#[test]
fn an_unsettled_fix_goes_on_and_pays_for_nothing_twice() {
    let replies = [wrong_edit(1), wrong_edit(2), wrong_edit(3), right_edit()];
    let (home, endpoint) = shapes(&replies);
    home.run(&[
        "fix",
        "--check",
        COUNTED_CHECK,
        "--max-attempts=2",
        "--jobs=1",
    ])
    .exits(1)
    .says("--max-attempts N")
    .says("rtk runs apply ");
    let checks = home.read(".cache/checks").len();
    assert_eq!(standing(&more(&home, "1")), json!(["unsettled", 3, 3]));
    assert_eq!(home.read(".cache/checks").len(), checks + 1);
    assert!(endpoint.calls()[1].prompt().contains("Attempt 1"));
    assert_eq!(standing(&more(&home, "5")), json!(["verified", 4, 4]));
    assert_eq!(standing(&more(&home, "5")), json!(["verified", 4, 4]));
    assert_eq!(endpoint.calls().len(), 4);
}

#[test]
fn a_stopped_fix_makes_just_as_many_more_as_it_is_given() {
    let (home, _endpoint) = shapes(&Vec::from_iter((1..9).map(wrong_edit)));
    home.run(&["fix", "--check", UNITTEST, "--max-calls", "2"])
        .says("stopped")
        .says("rtk runs apply ");
    assert_eq!(standing(&more(&home, "1")), json!(["unsettled", 3, 3]));
}

#[test]
fn a_fix_goes_on_after_an_objection() {
    let (home, _endpoint) = shapes(&["STOP: the test is wrong.".into(), right_edit()]);
    assert!(outcome_of(&home, &["fix", "--check", UNITTEST])["objection"].is_object());
    let outcome = more(&home, "1");
    assert_eq!(standing(&outcome), json!(["verified", 2, 2]));
    assert!(outcome["objection"].is_null());
}

#[test]
fn a_fix_that_found_no_test_goes_on_looking_for_one() {
    let test = "import unittest\nfrom shapes import area\n\n\nclass Area(unittest.TestCase):\n    \
        def test_area(self):\n        self.assertEqual(area(2, 3), 6)";
    let (home, _endpoint) = shapes(&[wrong_edit(1), edit("test_area.py", "", test), right_edit()]);
    let green = home.read("work/test_shapes.py").replace("area(2, 3)", "6");
    home.write("work/test_shapes.py", green);
    let fix = [
        "fix",
        "The area is wrong",
        "--check",
        UNITTEST,
        "--max-attempts",
        "1",
    ];
    assert_eq!(
        standing(&outcome_of(&home, &fix)),
        json!(["unsettled", 1, 1])
    );
    let outcome = more(&home, "1");
    assert_eq!(standing(&outcome), json!(["verified", 3, 3]));
    assert_eq!(outcome["test_written_by"], "model");
}

#[test]
fn more_attempts_go_to_the_model_that_was_last_at_work() {
    let (home, endpoint) = shapes(&[wrong_edit(1), wrong_edit(2), right_edit()]);
    let fix = [
        "fix",
        "--check",
        UNITTEST,
        "--max-attempts",
        "1",
        "--escalate",
        "openai:strong",
    ];
    assert_eq!(outcome_of(&home, &fix)["status"], "unsettled");
    assert_eq!(standing(&more(&home, "1")), json!(["verified", 2, 3]));
    assert_eq!(endpoint.calls()[2].body["model"], "strong");
}

#[test]
fn an_improve_goes_on_without_measuring_the_start_again() {
    let (home, _endpoint) = shapes(&[
        edit("cost.txt", "100", "120"),
        edit("cost.txt", "100", "80"),
    ]);
    home.write("work/cost.txt", "100\n");
    let improve = [
        "improve",
        "--check",
        "true",
        "--minimize",
        COUNTED_SCORE,
        "--allow",
        "cost.txt",
        "--max-attempts",
        "1",
    ];
    assert_eq!(outcome_of(&home, &improve)["status"], "unsettled");
    home.run(&["runs", "apply", "last"])
        .exits(2)
        .says("has no patch");
    let readings = home.read(".cache/checks").len();
    assert_eq!(standing(&more(&home, "1")), json!(["verified", 2, 2]));
    assert_eq!(home.read(".cache/checks").len(), readings + 1 + 2 * 4);
}

#[test]
fn the_leader_of_a_stopped_improve_can_be_applied() {
    let (home, _endpoint) = shapes(&[edit("cost.txt", "100", "80")]);
    home.write("work/cost.txt", "100\n");
    let improve = [
        "improve",
        "--check",
        "true",
        "--minimize",
        "cat cost.txt",
        "--allow",
        "cost.txt",
        "--max-calls",
        "1",
    ];
    assert_eq!(outcome_of(&home, &improve)["status"], "stopped");
    assert_eq!(home.json(&["runs", "apply", "last"])["verified"], false);
    assert_eq!(home.read("work/cost.txt"), "80\n");
    home.run(&["runs", "resume"])
        .exits(2)
        .says("start a new run");
}

#[test]
fn a_patch_is_applied_from_any_folder_unless_its_file_has_changed() {
    let (home, _endpoint) = shapes(&[right_edit()]);
    let id = &home.json(&["fix", "--check", UNITTEST])["run_id"];
    home.write("other/go.mod", "")
        .shell("cd ../other && rtk runs apply last")
        .exits(2)
        .says("this project has no patch");
    let edited = format!("{BUGGY}# mine\n");
    home.write("work/shapes.py", &edited);
    home.run(&["runs", "apply", "last"])
        .exits(2)
        .says("changed meanwhile");
    assert_eq!(home.read("work/shapes.py"), edited);
    home.write("work/shapes.py", BUGGY);
    for _ in 0..2 {
        let applied = home
            .shell(&format!("cd .. && rtk runs apply {id} --json"))
            .exits(0)
            .json();
        assert_eq!(applied["verified"], true);
        assert_eq!(home.read("work/shapes.py"), BUGGY.replace("w + h", "w * h"));
    }
}

#[test]
fn a_best_attempt_is_applied_and_called_unverified() {
    let (home, _endpoint) = shapes(&[wrong_edit(1)]);
    home.run(&["fix", "--check", UNITTEST, "--max-attempts", "1"])
        .exits(1);
    home.run(&["runs", "apply", "last"])
        .exits(0)
        .says("this best attempt is unverified");
    assert!(home.read("work/shapes.py").contains("w + h + 11"));
    home.run(&["runs", "resume", "--max-attempts", "1"])
        .exits(2)
        .says("start a new run");
}

#[test]
fn a_deleted_run_leaves_no_text_behind() {
    let home = Home::with(&Endpoint::saying(&["Answer: 1".into()]));
    let kept = home.json(&["ask", "Which is kept?"])["run_id"].clone();
    let id = home.json(&["ask", "Which is quite forgotten?"])["run_id"].clone();
    home.run(&["runs", "apply", "last"])
        .exits(2)
        .says("has no patch");
    home.run(&["runs", "resume", "--max-attempts", "1"])
        .exits(2)
        .says("cannot be given more");
    assert_eq!(home.json(&["runs", "delete", "last"])["deleted"], id);
    assert_eq!(home.json(&["runs", "list"])[0]["run_id"], kept);
    assert!(!String::from_utf8_lossy(&home.database_bytes()).contains("quite forgotten"));
    home.run(&["runs", "delete", id.as_str().unwrap()]).exits(2);
}
