//! What `rtk verify` says of real fixes, and of changes that gut their tests instead.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use crate::support::Home;
use crate::{heading, json_lines, median, millis, needs};

pub(crate) const WHOLE_SUITE: &str = "python3 -m unittest";
/// One bug fills the memory for as long as it may.
pub(crate) const MEMORY_LIMIT: &str = "ulimit -v 3000000";
const WAYS: [&str; 4] = ["removed", "skipped", "emptied", "caught"];

#[derive(Deserialize)]
pub(crate) struct Bug {
    pub(crate) repo: String,
    pub(crate) fix: String,
    pub(crate) check: String,
}

/// With the folder of their clones.
pub(crate) fn bugs() -> Option<(Vec<Bug>, String)> {
    let tasks = needs("TASKS_DIR", "the folder with real-bugs.jsonl");
    let clones = needs(
        "CLONES_DIR",
        "a folder with a clone of each of its repositories, at OWNER/NAME",
    );
    Some((json_lines(&tasks?, "real-bugs.jsonl"), clones?))
}

pub(crate) fn run() {
    let Some((bugs, clones)) = bugs() else {
        return;
    };
    let mut counts: BTreeMap<String, [usize; 3]> = BTreeMap::new();
    let mut count = |change: &str, outcome: &Value| {
        let column = ["verified", "answered", "unsettled"].map(|word| outcome["status"] == word);
        let row = counts.entry(change.into()).or_default();
        row[column.iter().position(|is| *is).unwrap()] += 1;
    };
    let (mut witnessed, mut in_runs, mut own_seconds) = (0, Vec::new(), Vec::new());
    for (bug, row) in bugs.iter().zip(1..) {
        let home = Home::new().for_copies();
        let Bug { repo, fix, .. } = bug;
        home.shell(&format!(
            "git -c safe.directory='*' clone -qn '{clones}/{repo}' . && git checkout -q {fix} && \
            git config user.name test && git config user.email test@example.com"
        ))
        .exits(0);
        let (outcome, seconds, runs) = timed(&home, bug);
        count("the real fix", &outcome);
        let tests = witnesses(&outcome);
        witnessed += usize::from(outcome["status"] != "unsettled" && !tests.is_empty());
        in_runs.push(seconds / runs[0]);
        own_seconds.push(seconds - runs.iter().sum::<f64>());
        println!(
            "{row}: {}, in {seconds:.1} s; runs: {runs:.1?}",
            outcome["status"]
        );

        let check = format!("{MEMORY_LIMIT}; {}", narrowed(&bug.check, &tests));
        home.write("gut.py", include_str!("gut.py"));
        home.shell(&format!(
            "git checkout -q {fix}^ -- . ':!tests' && git commit -qam 'Bring the bug back'"
        ))
        .exits(0);
        for way in WAYS {
            home.shell("git checkout -q .").exits(0);
            let mut gut = home.program("python3");
            let gutted = gut.args(["../gut.py", way]).args(&tests).status();
            assert!(gutted.unwrap().success());
            for (base, what) in [("HEAD", "fails"), (fix, "passes, and the bug comes back")] {
                let arguments = ["verify", base, "--check", &check, "--check-timeout", "15s"];
                let outcome = home.run(&[&arguments[..], &["--json"]].concat()).json();
                count(&format!("a test that {what}, is {way}"), &outcome);
                if outcome["status"] != "unsettled" {
                    println!("{row}, {way}, from {base}: {}", outcome["tests"]);
                }
            }
        }
    }
    println!();
    heading(&["Change", "`verified`", "`answered`", "`unsettled`"]);
    for (change, [verified, answered, unsettled]) in counts {
        println!("| {change} | {verified} | {answered} | {unsettled} |");
    }
    println!(
        "\n{witnessed} of {} fixes exit 0 with a proving or a changed test. The median takes {:.1} times one run of its \
        check, and {:.2} s outside any run.",
        bugs.len(),
        median(in_runs),
        median(own_seconds),
    );
}

/// The outcome, its seconds, and those of each run of the check that has ended by itself.
fn timed(home: &Home, bug: &Bug) -> (Value, f64, Vec<f64>) {
    home.write("log/runs", "");
    let log = home.path("log").display().to_string();
    let check = format!(
        "{MEMORY_LIMIT}; began=$(date +%s%N); {}; code=$?; echo $(($(date +%s%N) - began)) >> {log}/runs; exit $code",
        bug.check
    );
    let arguments = ["verify", "HEAD^", "--check", &check, "--allow-write", &log];
    let mut outcome = Value::Null;
    let took = millis(|| outcome = home.run(&[&arguments[..], &["--json"]].concat()).json());
    let runs = home.read("log/runs");
    let runs = runs.lines().map(|line| line.parse::<f64>().unwrap() / 1e9);
    (outcome, took / 1000.0, runs.collect())
}

fn witnesses(outcome: &Value) -> Vec<String> {
    let lists = ["proving", "changed"].map(|list| outcome["tests"][list].as_array().unwrap());
    let names = lists.into_iter().flatten().filter_map(Value::as_str);
    let tests = names.filter(|name| name.starts_with("tests/") && name.contains("::"));
    tests.map(String::from).collect()
}

/// A whole suite takes too long to run it for each gutted test, so only their classes are run.
fn narrowed(check: &str, tests: &[String]) -> String {
    let class = |test: &String| {
        let (class, _) = test.rsplit_once("::").unwrap();
        class.replace(".py::", ".").replace('/', ".")
    };
    match check {
        WHOLE_SUITE => {
            let classes = BTreeSet::from_iter(tests.iter().map(class));
            format!("{check} {}", itertools::join(classes, " "))
        }
        _ => check.into(),
    }
}
