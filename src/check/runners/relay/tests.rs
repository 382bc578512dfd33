//! Made-up runs, whose tests print what looks like their runner's own lines.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::json;

use super::libtest::{Suite, Target};
use super::*;
use crate::check::runners::events;
use crate::process::Ending;

const LIKE_LIBTEST: &str = r"(test t[0-4] \.\.\. (ok|FAILED|ignored|)|ok|FAILED|failures:|successes:|    t[0-4]|---- t[0-4] stdout ----|running [0-9] tests|test result: ok\. [0-3] passed; [01] failed; 0 ignored;|error: test failed, to rerun|思|)";
const LIKE_GO: &str = r#"(--- (PASS|FAIL): T[0-4] \(0\.00s\)|=== RUN   T[0-4]|PASS|FAIL|FAIL p \[build failed\]|\{"Action":"pass","Package":"p"\}|思|)"#;

/// Each test's status, and the lines that it prints.
type Truth = Vec<(TestStatus, Vec<String>)>;

fn truth(line: &'static str) -> impl Strategy<Value = Truth> {
    let status =
        prop::sample::select(&[TestStatus::Passed, TestStatus::Failed, TestStatus::Skipped]);
    prop::collection::vec((status, prop::collection::vec(line, 0..4)), 1..5)
}

/// The status of each test, by the end of its name.
fn heard(relay: impl FnOnce(&Events)) -> BTreeMap<String, TestStatus> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("events");
    let request = json!({"root": "/project", "only": [], "events": file});
    relay(
        &Events::new(
            serde_json::from_value(request).unwrap(),
            io::sink(),
            io::sink(),
        )
        .unwrap(),
    );
    let results = events::read(&file, Ending::Exited(1))
        .unwrap()
        .unwrap_or_default();
    let short = |name: &str| name.rsplit("::").next().unwrap().to_owned();
    results
        .tests
        .iter()
        .map(|(name, result)| (short(name), result.status))
        .collect()
}

fn statuses(truth: &Truth, letter: char) -> BTreeMap<String, TestStatus> {
    let named = truth.iter().zip(0..);
    named
        .map(|((status, _), n)| (format!("{letter}{n}"), *status))
        .collect()
}

/// What a test binary prints after its count, with the tests' printing captured.
fn libtest_lines(truth: &Truth) -> Vec<String> {
    let with = |wanted| (truth.iter().zip(0..)).filter(move |((status, _), _)| *status == wanted);
    let mut lines = Vec::new();
    for ((status, _), n) in truth.iter().zip(0..) {
        let word = match status {
            TestStatus::Passed => "ok",
            TestStatus::Failed => "FAILED",
            TestStatus::Skipped => "ignored",
        };
        lines.push(format!("test t{n} ... {word}"));
    }
    let [passed, failed, ignored] = [TestStatus::Passed, TestStatus::Failed, TestStatus::Skipped]
        .map(|status| with(status).count());
    if failed > 0 {
        lines.extend(["", "failures:", ""].map(String::from));
        for ((_, printed), n) in with(TestStatus::Failed) {
            lines.push(format!("---- t{n} stdout ----"));
            lines.extend(printed.iter().cloned());
        }
        lines.extend(["", "failures:"].map(String::from));
        lines.extend(with(TestStatus::Failed).map(|(_, n)| format!("    t{n}")));
    }
    let verdict = if failed > 0 { "FAILED" } else { "ok" };
    let summary = format!(
        "test result: {verdict}. {passed} passed; {failed} failed; {ignored} ignored; 0 measured"
    );
    lines.extend([String::new(), summary]);
    lines
}

fn through_suite(count: usize, lines: &[String]) -> BTreeMap<String, TestStatus> {
    let target = Target {
        executable: None,
        source: "/project/src/lib.rs".into(),
    };
    let list = (0..count).map(|n| format!("t{n}")).collect();
    heard(|events| {
        let mut suite = Suite::begin(events, target, count, Some(list), 1);
        for line in lines {
            if !suite.is_over() {
                suite.hear(line);
            }
        }
        suite.close();
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn what_a_rust_test_prints_changes_no_result(truth in truth(LIKE_LIBTEST)) {
        let lines = libtest_lines(&truth);
        prop_assert_eq!(through_suite(truth.len(), &lines), statuses(&truth, 't'));
        let opening = [
            json!({
                "reason": "compiler-artifact", "executable": "/nowhere/a-1",
                "target": {"name": "a", "src_path": "/project/src/lib.rs", "doctest": false},
            }).to_string(),
            json!({"reason": "build-finished", "success": true}).to_string(),
            "     Running unittests src/lib.rs (/nowhere/a-1)".into(),
            format!("running {} tests", truth.len()),
        ];
        let through_cargo = heard(|events| {
            let mut reader = cargo::Reader::new(events, Vec::new(), 1);
            opening.iter().chain(&lines).for_each(|line| reader.hear(line.as_bytes()));
            reader.close_suite();
        });
        prop_assert_eq!(through_cargo, statuses(&truth, 't'));
    }

    #[test]
    fn a_rust_failure_stays_whatever_is_printed_between_the_results(
        truth in truth(LIKE_LIBTEST),
        uncaptured in prop::collection::vec((0..4_usize, LIKE_LIBTEST), 0..4),
    ) {
        let mut lines = libtest_lines(&truth);
        for (at, line) in uncaptured {
            lines.insert(at % truth.len(), line);
        }
        // A test that forges both its result and its binary's summary is found out only by the exit code.
        lines.retain(|line| !line.starts_with("test result") || line.ends_with("measured"));
        let heard = through_suite(truth.len(), &lines);
        for (test, status) in statuses(&truth, 't') {
            prop_assert!(status != TestStatus::Failed || heard[&test] == status, "{lines:#?}");
        }
    }

    #[test]
    fn a_rust_test_that_never_ends_has_failed(truth in truth(""), ended in 0..4_usize) {
        let ended = ended % truth.len();
        let mut expected = statuses(&truth[..ended].to_vec(), 't');
        expected.insert(format!("t{ended}"), TestStatus::Failed);
        prop_assert_eq!(through_suite(truth.len(), &libtest_lines(&truth)[..ended]), expected);
    }

    #[test]
    fn what_a_go_test_prints_changes_no_result(truth in truth(LIKE_GO), crashes: bool) {
        let message = |action: &str, test: &str, output: &str| {
            json!({"Action": action, "Package": "p", "Test": test, "Output": output}).to_string()
        };
        let (mut lines, mut expected) = (Vec::new(), statuses(&truth, 'T'));
        for ((status, printed), n) in truth.iter().zip(0..) {
            let test = format!("T{n}");
            lines.push(message("run", &test, ""));
            lines.extend(printed.iter().map(|line| message("output", &test, &format!("{line}\n"))));
            let action = match status {
                TestStatus::Passed => "pass",
                TestStatus::Failed => "fail",
                TestStatus::Skipped => "skip",
            };
            lines.push(message(action, &test, ""));
        }
        if crashes {
            lines.pop();
            expected.insert(format!("T{}", truth.len() - 1), TestStatus::Failed);
        }
        let has_failed = expected.values().any(|status| *status == TestStatus::Failed);
        lines.push(message(if has_failed { "fail" } else { "pass" }, "", ""));
        let through_go = heard(|events| {
            let mut reader = go::Reader::new(events, go::Form::Plain, BTreeMap::new());
            lines.iter().for_each(|line| reader.hear(line.as_bytes()));
        });
        prop_assert_eq!(through_go, expected);
    }
}

#[test]
fn only_the_ends_of_endless_printing_are_held() {
    for more in ["é\n".repeat(999), "é".repeat(999)] {
        let mut held = String::from("first\n");
        (0..5000).for_each(|_| hold(&mut held, &more));
        hold(&mut held, "last\n");
        assert!(held.len() <= 3 * HELD_BYTES);
        assert!(held.starts_with("first\n") && held.ends_with("last\n"));
    }
}
