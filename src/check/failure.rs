//! Why a check has failed, in one line.

use crate::pattern::{Pattern, pattern};
use crate::text;

const LINE_CHARS: usize = 300;

/// How pytest, Rust's panics, exceptions and compilers, and other runners begin a failure. An earlier group says more.
static FAILURE_LINE: Pattern = pattern!(
    r"(?m)^E {2,}(\S.*)$",
    r"|panicked at .*:\r?\n(.+(?:\n +left: .*\n +right: .*)?)$",
    r"|^[ \t]*((?:[\w.]*(?:Error|Exception)\b|error(?:\[\w+\])?:).*)$",
    r"|^(.*\berror: .*)$",
    r"|^[ \t]*((?:--- FAIL|FAIL|not ok|✖).*)$",
);

/// The line of a failed check's output that says most about why.
pub(crate) fn telling_line(output: &str) -> String {
    let lines = FAILURE_LINE
        .captures_iter(output)
        .filter_map(|found| (1..found.len()).find_map(|rank| Some((rank, found.get(rank)?))));
    let told = lines.min_by_key(|(rank, _)| *rank);
    let last = output.trim().lines().last().unwrap_or_default();
    text::one_line(told.map_or(last, |(_, line)| line.as_str()), LINE_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_that_matters_is_found_in_each_runners_output() {
        for (output, line) in [
            (
                "F\n>   assert f() == 2\nE   assert 1 == 2\n\nt.py:3: AssertionError\n1 failed",
                "assert 1 == 2",
            ),
            (
                "Traceback:\n  File \"t.py\"\nKeyError: 'a'\n\nFAILED (errors=1)",
                "KeyError: 'a'",
            ),
            (
                "thread 't' panicked at src/lib.rs:3:5:\nassertion failed: ok\nerror: test failed",
                "assertion failed: ok",
            ),
            (
                "   Compiling a\nerror[E0308]: mismatched types\nerror: could not compile",
                "error[E0308]: mismatched types",
            ),
            (
                "panicked at a.rs:3:5:\nassertion `left == right` failed\n  left: 1\n right: 2\nnote: run",
                "assertion `left == right` failed left: 1 right: 2",
            ),
            ("building\nwrong total\n", "wrong total"),
        ] {
            assert_eq!(telling_line(output), line);
        }
    }
}
