//! What `rtk review --check` proves, on a real model. Each program gets its bug put in, and taken out.

use std::sync::Mutex;

use serde::Deserialize;
use serde_json::Value;

use crate::quality::{Trials, outcome};
use crate::support::Home;
use crate::{heading, json_lines};

const CHECK: &str = "python3 -m unittest";
/// Cases that the bug shows in are left out, so the project's tests pass on both sides.
const MOST_OWN_CASES: usize = 2;
const ROWS: [&str; 5] = [
    "the reviewer has a grave finding",
    "a finding is proven",
    "the change passes",
    "the verdict is undecided",
    "model calls",
];

/// A row of `quixbugs.jsonl`.
#[derive(Deserialize)]
struct Program {
    name: String,
    buggy: String,
    correct: String,
    /// Each is a list of arguments, and the result.
    cases: Vec<Value>,
}

/// `PROOF_ROWS=0..4` takes only the changes of the first two programs.
pub(crate) fn run() {
    let Some(trials) = Trials::from_environment() else {
        return;
    };
    let programs: Vec<Program> = json_lines(&trials.tasks, "quixbugs.jsonl");
    let rows = std::env::var("PROOF_ROWS").map_or(0..2 * programs.len(), |rows| {
        let (start, end) = rows.split_once("..").unwrap();
        start.parse().unwrap()..end.parse().unwrap()
    });
    let counts = Mutex::new([[0; 2]; ROWS.len()]);
    trials.for_each(rows.clone(), |home, row| {
        let (program, takes_bug_out) = (&programs[row / 2], row % 2 == 1);
        lay_out(home, program, takes_bug_out);
        let review = outcome(home, &["review", "main", "--check", CHECK]);
        let findings = review["findings"].as_array().unwrap();
        let is_proven = findings.iter().any(|found| found["evidence"] == "proven");
        let is_reviewers = |found: &Value| {
            found["found_by"].is_array()
                && ["high", "critical"]
                    .iter()
                    .any(|grave| found["severity"] == *grave)
        };
        let is_undecided = review["verdict"].is_null();
        let figures = [
            u64::from(findings.iter().any(is_reviewers) || review["not_reproduced"][0].is_object()),
            is_proven.into(),
            (review["verdict"] == "pass").into(),
            is_undecided.into(),
            review["usage"]["calls"].as_u64().unwrap()
                + review["reused_replies"].as_u64().unwrap_or(0),
        ];
        let way = if takes_bug_out { "out" } else { "in" };
        println!("{}, bug {way}: {}", program.name, review["verdict"]);
        for (count, figure) in counts.lock().unwrap().iter_mut().zip(figures) {
            count[usize::from(takes_bug_out)] += figure;
        }
    });
    let taken_out = rows.clone().filter(|row| row % 2 == 1).count();
    println!();
    heading(&[
        "Changes in which",
        &format!("Of {} that put a bug in", rows.len() - taken_out),
        &format!("Of {taken_out} that take one out"),
    ]);
    for (row, [put_in, taken_out]) in ROWS.iter().zip(counts.into_inner().unwrap()) {
        println!("| {row} | {put_in} | {taken_out} |");
    }
}

/// Both sides have the data set's description of the program, and every commit has the same message.
fn lay_out(home: &Home, program: &Program, takes_bug_out: bool) {
    let (name, description) = (&program.name, program.buggy.split("\"\"\"").nth(1).unwrap());
    let mut versions = [&program.correct, &program.buggy]
        .map(|version| format!("\"\"\"{description}\"\"\"\n\n{}", code_of(version)));
    let write_tests = |cases: &[&Value]| {
        let test = |(case, number): (&&Value, usize)| {
            let arguments = case[0].as_array().unwrap().iter().map(python);
            let (arguments, expected) = (Vec::from_iter(arguments).join(", "), python(&case[1]));
            let mut call = format!("{name}({arguments})");
            if program.correct.contains("yield") {
                call = format!("list({call})");
            }
            format!(
                "\n    def test_{number}(self):\n        self.assertEqual({call}, {expected})\n"
            )
        };
        let body = String::from_iter(cases.iter().zip(1..).map(test));
        home.write(
            "work/test_program.py",
            format!(
                "import unittest\n\nfrom program import {name}\n\n\nclass ProgramTest(unittest.TestCase):\n    \
                def test_exists(self):\n        self.assertTrue(callable({name}))\n{body}"
            ),
        );
    };
    let hides_bug = |case: &&Value| {
        write_tests(&[case]);
        versions.iter().all(|version| {
            home.write("work/program.py", version);
            home.shell("ulimit -t 3; python3 -B -m unittest").code == Some(0)
        })
    };
    let cases = program.cases.iter().filter(hides_bug);
    write_tests(&Vec::from_iter(cases.take(MOST_OWN_CASES)));
    if takes_bug_out {
        versions.reverse();
    }
    home.write("work/program.py", &versions[0]).branch_off();
    home.write("work/program.py", &versions[1]);
    (home.shell(&format!("git commit -qam 'Rework {name}'"))).exits(0);
}

/// Without the description that follows it.
fn code_of(program: &str) -> String {
    let code = program.split("\n\"\"\"").next().unwrap_or_default();
    format!("{}\n", code.trim())
}

fn python(value: &Value) -> String {
    match value {
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(python)).join(", ")),
        other => other.to_string(),
    }
}
