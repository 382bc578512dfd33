//! How many tests a runner says that it ran. A patch that passes with fewer has switched some off.

use serde::{Deserialize, Serialize};

use crate::pattern::{Pattern, pattern};

/// The closing lines of Cargo, pytest, Jest and Vitest, of Node and others that write TAP, and of unittest.
static SUMMARY: Pattern = pattern!(
    r"(?m)^(?:test result: .*|=* ?(?:[0-9]+ [a-z ]+, )*[0-9]+ [a-z ]+ in [0-9.]+s\b.*|[ \t]*Tests:? +[0-9].*",
    r"|(?:#|ℹ) (?:pass|fail) +[0-9]+\r?|Ran [0-9]+ tests? in .*\s+(?:OK|FAILED|NO TESTS).*)$",
);
/// Commands that end with such lines whenever they reach their end.
static RUNNER: Pattern = pattern!(
    r"^(?:.*&&)?\s*(?:\w+=\S* +|(?:uv|poetry|pdm) run |npx )*(?:\S*/)?",
    r"(?:pytest|jest|vitest|python[0-9.]* (?:-\w )*-m (?:pytest|unittest)|cargo test|node --test",
    r"|make|just|tox|nox|npm|pnpm|yarn)(?: [^|>;&]*)?(?:2?>&1)? *(?:\| *(?:tail|tee|cat)\b[^|>;&]*)?$",
);

/// Those that passed or failed, and not those that were skipped or expected to fail.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(crate) struct TestCount(pub(crate) u64);

impl TestCount {
    /// None if there is no summary and `command` may hide one, as pre-commit does on success.
    pub(super) fn of(command: &str, output: &str) -> Option<Self> {
        // pytest counts each failure within a test, and does not count each success.
        let counts_failures = !output.contains("SUBFAIL");
        let count = |summary: &str| {
            let words: Vec<&str> = summary
                .split([' ', ',', ';', '(', ')', '\r', '\n'])
                .filter(|word| !word.is_empty())
                .collect();
            let number = |digits: &str| digits.parse::<u32>().map_or(0, u64::from);
            let run = words.windows(2).map(|pair| match *pair {
                [digits, "passed"] | ["pass" | "fail" | "Ran", digits] => number(digits),
                [digits, "failed"] if counts_failures => number(digits),
                _ => 0,
            });
            let not_run = words.windows(2).filter_map(|pair| match pair[0] {
                "expected" => pair[1].strip_prefix("failures="),
                _ => pair[1].strip_prefix("skipped="),
            });
            run.sum::<u64>().saturating_sub(not_run.map(number).sum())
        };
        let counts = SUMMARY
            .find_iter(output)
            .map(|summary| count(summary.as_str()));
        let total = counts.reduce(u64::saturating_add);
        total.or(RUNNER.is_match(command).then_some(0)).map(Self)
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
        ] {
            assert_eq!(
                TestCount::of("check", output),
                Some(TestCount(count)),
                "{output}"
            );
        }
    }

    #[test]
    fn no_summary_means_no_test_only_where_nothing_can_hide_it() {
        for (command, count) in [
            (
                "cd app && CI=1 uv run .venv/bin/python -B -m pytest -x",
                Some(0),
            ),
            ("cargo test", Some(0)),
            ("pre-commit run pytest", None),
            ("pytest > log || cat log", None),
        ] {
            assert_eq!(
                TestCount::of(command, "12 passed the gate"),
                count.map(TestCount),
                "{command}"
            );
        }
    }
}
