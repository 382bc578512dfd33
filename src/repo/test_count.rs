//! How many tests a runner says that it ran. A patch that passes with fewer has switched some off.

use serde::{Deserialize, Serialize};

use crate::pattern::{Pattern, pattern};

/// The closing lines of Cargo, pytest, Jest and Vitest.
static SUMMARY: Pattern = pattern!(
    r"(?m)^(?:test result: .*|=* ?(?:[0-9]+ [a-z ]+, )*[0-9]+ [a-z ]+ in [0-9.]+s\b.*|\s*Tests:? +[0-9].*)$"
);
static PART: Pattern = pattern!(r"([0-9]+) (passed|failed)\b");
/// Those of Node's own runner, and of others that write TAP.
static NODE: Pattern = pattern!(r"(?m)^(?:#|ℹ) (pass|fail) +([0-9]+)\s*$");
static UNITTEST: Pattern =
    pattern!(r"(?m)^Ran ([0-9]+) tests? in .*\s+(?:OK|FAILED|NO TESTS)(.*)$");
static NOT_RUN: Pattern = pattern!(r"(?:skipped|expected failures)=([0-9]+)");

/// Those that passed or failed, and not those that were skipped or expected to fail.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(crate) struct TestCount(pub(crate) u64);

impl TestCount {
    /// Zero for output of no known runner.
    pub(super) fn in_output(output: &str) -> Self {
        let number = |digits: &str| digits.parse::<u32>().map_or(0, u64::from);
        // pytest counts each failure within a test, and does not count each success.
        let counts_failures = !output.contains("SUBFAIL");
        let mut count = 0;
        for summary in SUMMARY.find_iter(output) {
            let parts = PART.captures_iter(summary.as_str());
            let counted = parts.filter(|part| counts_failures || &part[2] == "passed");
            count += counted.map(|part| number(&part[1])).sum::<u64>();
        }
        count += NODE
            .captures_iter(output)
            .map(|line| number(&line[2]))
            .sum::<u64>();
        for summary in UNITTEST.captures_iter(output) {
            let not_run = NOT_RUN
                .captures_iter(&summary[2])
                .map(|part| number(&part[1]));
            count += number(&summary[1]).saturating_sub(not_run.sum());
        }
        Self(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_summary_is_read() {
        for (output, count) in [
            (
                "===== 1 failed, 3 passed, 2 xfailed, 1 warning in 0.12s =====",
                4,
            ),
            ("..\n2 passed, 1 skipped in 61.20s (0:01:01)", 2),
            ("SUBFAILED(n=1) t.py::a\n3 failed, 1 passed in 0.1s", 1),
            ("1 error in 0.10s", 0),
            (
                "test result: ok. 2 passed; 0 failed; 5 ignored;\ntest result: FAILED. 1 passed; 1 failed; 0 ignored;",
                4,
            ),
            (
                "Ran 5 tests in 0.001s\n\nFAILED (failures=9, skipped=1, expected failures=1)",
                3,
            ),
            ("# tests 4\n# pass 2\n# fail 1\n# skipped 1", 3),
            (
                "Test Suites: 1 failed, 1 total\nTests:       1 failed, 2 passed, 3 total",
                3,
            ),
            (
                " Test Files  1 passed (1)\n      Tests  1 failed | 6 passed (7)",
                7,
            ),
            ("12 passed the gate", 0),
        ] {
            assert_eq!(TestCount::in_output(output), TestCount(count), "{output}");
        }
    }
}
