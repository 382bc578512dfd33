//! How `rtk eval` grades: what it cannot tell, a judge, a rubric, and several templates.

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home};

const TASKS: &str =
    "question,answer\nCapital of France?,Paris\nCapital of Norway?,Oslo\nTwo and two?,4\n";

/// As the judge, it likes whatever names a number of people.
fn with_tasks() -> (Endpoint, Home) {
    let endpoint = Endpoint::new(|seen| {
        let question = seen.question();
        Act::Say(match question.split_once("the answer to grade") {
            Some((_, answer)) => {
                let grade = if answer.contains("million") {
                    "correct"
                } else {
                    "wrong"
                };
                json!({"reason": "So it reads.", "grade": grade}).to_string()
            }
            None if question.contains("France") => {
                "The capital of France is **Paris**. It has 2 million people.".into()
            }
            None if question.contains("Norway") && question.contains("Think") => {
                "Answer: Oslo".into()
            }
            None if question.contains("Norway") => "Answer: Bergen".into(),
            None => "Answer: 4".into(),
        })
    });
    let home = Home::with(&endpoint);
    home.write("work/tasks.csv", TASKS);
    (endpoint, home)
}

fn grades(arm: &Value) -> Value {
    let trials = arm["trials"].as_array().unwrap();
    trials.iter().map(|trial| trial["grade"].clone()).collect()
}

#[test]
fn the_baseline_is_told_what_auto_is_and_neither_gains_by_what_cannot_be_graded() {
    let (endpoint, home) = with_tasks();
    let flags = ["eval", "tasks.csv", "-s", "direct,auto", "--no-tools"];
    let arms = home.json(&flags)["arms"].take();
    for arm in arms.as_array().unwrap() {
        assert_eq!(
            (grades(arm), &arm["accuracy"]),
            (json!(["unsure", "wrong", "correct"]), &json!(0.5))
        );
    }
    assert_eq!(arms[1]["difference_from_direct"], 0.0);
    assert!(
        endpoint
            .calls()
            .iter()
            .all(|call| call.question().contains("`Answer:`"))
    );

    let shown = home.run(&flags).exits(0).says("--judge").stdout;
    assert!(
        shown.contains("WRONG in auto\n  row 3: expected Oslo, got Bergen"),
        "{shown}"
    );
    home.run(&[&flags[..], &["--min-accuracy=0.5"]].concat())
        .exits(1)
        .says("only if unsure");
}

#[test]
fn a_judge_reads_only_what_comparing_cannot_settle_and_is_paid_once() {
    let (endpoint, home) = with_tasks();
    let flags = ["eval", "tasks.csv", "-s", "direct", "--judge", "wise"];
    let evaluation = home.json(&flags);
    assert_eq!(
        grades(&evaluation["arms"][0]),
        json!(["correct", "wrong", "correct"])
    );
    assert_eq!(evaluation["judge_usage"]["calls"], 2);
    home.json(&flags);
    let calls = endpoint.calls();
    assert_eq!(
        calls
            .iter()
            .filter(|call| call.body["model"] == "wise")
            .count(),
        2
    );
    home.json(&[&flags[..], &["--fresh"]].concat());
    assert_eq!(endpoint.calls().len(), 2 * calls.len());
}

#[test]
fn a_judges_outage_is_no_grade() {
    let endpoint = Endpoint::new(|seen| match seen.body["model"] == "wise" {
        true => Act::status(402, "empty"),
        false => Act::Say("Fine.".into()),
    });
    let home = Home::with(&endpoint);
    home.write("work/tasks.csv", TASKS);
    let ran = home.run(&[
        "eval",
        "tasks.csv",
        "-s",
        "direct",
        "--judge=wise",
        "--rubric=It is kind",
    ]);
    ran.exits(3).says("failed at the provider");
}

#[test]
fn a_rubric_grades_whole_replies_and_needs_no_right_answer() {
    let (endpoint, home) = with_tasks();
    home.write(
        "work/open.csv",
        "question\nTell me of France\nTell me of Norway\n",
    );
    let evaluation = home.json(&[
        "eval",
        "open.csv",
        "-s",
        "direct",
        "--rubric",
        "It gives a population",
    ]);
    let arm = &evaluation["arms"][0];
    assert_eq!(grades(arm), json!(["correct", "wrong"]));
    assert_eq!(arm["trials"][1]["judge_said"], "So it reads.");
    let calls = endpoint.calls();
    assert_eq!(
        calls
            .iter()
            .filter(|call| call.question().contains("It gives a population"))
            .count(),
        2
    );
}

#[test]
fn templates_are_compared_as_arms() {
    let (_endpoint, home) = with_tasks();
    let flags = [
        "eval",
        "tasks.csv",
        "-s",
        "direct",
        "--template={{question}}",
        "--template=Think: {{question}}",
    ];
    let evaluation = home.json(&flags);
    let pair = &evaluation["template_pairs"][0];
    assert_eq!(
        json!([pair["template"], pair["other"], pair["difference"]]),
        json!([2, "1", 0.5])
    );
    assert_eq!(evaluation["model_pairs"], json!([]));
    assert!(
        home.run(&flags)
            .stdout
            .contains("TEMPLATE 2  Think: {{question}}")
    );
}

#[test]
fn options_by_number_are_not_guessed_to_count_from_zero() {
    let (_endpoint, home) = with_tasks();
    let row = json!({"question": "Capital of Norway?", "choices": ["Bergen", "Oslo", "Alta"], "answer": 1});
    home.write("work/options.jsonl", row.to_string());
    let flags = ["eval", "options.jsonl", "-s", "direct"];
    home.run(&flags).exits(2).says("--first-option");
    for (first, grade) in [
        ("--first-option=0", "wrong"),
        ("--first-option=1", "correct"),
    ] {
        assert_eq!(
            grades(&home.json(&[&flags[..], &[first]].concat())["arms"][0]),
            json!([grade])
        );
    }
}
