//! Whether a patch that does not pass has still brought the check nearer to it.

use std::collections::BTreeSet;

use crate::check::{CheckResult, TestStatus};
use crate::task::proof::{CHECK, TestLists};

/// How far the patch has come that attempts start from.
#[derive(Default)]
pub(super) struct Progress {
    /// How many tests it fixes.
    pub(super) fixed: usize,
    /// With those of the patches before it. To fix one of these again is no step forward.
    ever_fixed: BTreeSet<String>,
}

impl Progress {
    /// `tests` compares `now` with the start, and `before` is the result to beat.
    pub(super) fn is_beaten_by(
        &self,
        tests: &TestLists,
        before: &CheckResult,
        now: &CheckResult,
    ) -> bool {
        // What follows the tests in a check is first seen when they pass.
        let breaks_none =
            tests.broken.iter().all(|test| test == CHECK) && now.timed_out_after.is_none();
        let fixes_more = !tests.fixed.is_subset(&self.ever_fixed);
        breaks_none
            && tests.fixed.len() >= self.fixed
            && (fixes_more || complains_less(before, now))
    }

    pub(super) fn advance(&mut self, tests: &TestLists) {
        self.fixed = tests.fixed.len();
        self.ever_fixed.extend(tests.fixed.iter().cloned());
    }
}

/// For a linter or a compiler, which tells of no test. A syntax error also leaves few complaints, but none of the old ones.
fn complains_less(before: &CheckResult, now: &CheckResult) -> bool {
    let has_failing_test = |run: &CheckResult| {
        let mut tests = run
            .test_results
            .iter()
            .flat_map(|results| results.tests.values());
        tests.any(|test| test.status == TestStatus::Failed)
    };
    let [old, new] = [before, now].map(|run| complaints(run.whole_output()));
    let known = BTreeSet::from_iter(&old);
    let kept = new.iter().filter(|line| known.contains(line)).count();
    let is_of_complaints = !before.passed && !has_failing_test(before) && !has_failing_test(now);
    is_of_complaints && new.len() < old.len() && kept > 0 && 2 * kept >= new.len()
}

/// Its lines of words, without the numbers that move with every edit.
fn complaints(output: &str) -> Vec<String> {
    let letters = |line: &str| String::from_iter(line.chars().filter(|c| c.is_alphabetic()));
    output
        .lines()
        .map(letters)
        .filter(|line| !line.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_of_the_same_complaints_are_progress() {
        let run = |output: &str| CheckResult {
            output: output.into(),
            ..CheckResult::default()
        };
        let before = run("a.py:1: unused os\na.py:2: unused re\nFound 2 errors.");
        for (now, is_progress) in [
            ("a.py:1: unused re\nFound 1 error.", true),
            ("a.py:1: invalid syntax\nFound 1 error.", false),
            (
                "a.py:2: unused os\na.py:3: unused re\nFound 2 errors.",
                false,
            ),
            ("", false),
        ] {
            assert_eq!(complains_less(&before, &run(now)), is_progress, "{now}");
        }
    }
}
