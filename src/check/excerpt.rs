//! What is shown of a command's output: all of a short one, and of a long one the failures and both ends.

use itertools::Itertools;
use regex::Regex;

use super::TestResults;
use crate::pattern::{Pattern, pattern};
use crate::{process, text};

/// Of each stream, half from each end. A compiler's first error is at the start, and a test run's summary at the end.
const ENDS_CHARS: usize = 6000;
/// The same, where the runner has told the failures.
const ENDS_AFTER_FAILURES_CHARS: usize = 3000;
const FAILURES_CHARS: usize = 6000;
const LEAST_MESSAGE_CHARS: usize = 600;
const LINE_CHARS: usize = 300;
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 10;

/// How programs mark a failure, and then words that may as well be part of a passing test's title. They only choose
/// what is shown first.
static FAILURE_LINES: [Pattern; 2] = [
    pattern!(
        r"^\s*(not ok\b|[✕✖✗✘×●]|\d+\) |E  |Traceback |panic:|(?i:error|fatal|failure|failed)[:\[!])|\b(FAIL|FAILED|FAILURE|ERROR)\b|\w(Error|Exception):|: (fatal )?error\b|panicked at"
    ),
    pattern!(r"(?i)\b(fail(s|ed|ures?)?|errors?|assert\w*|expected|mismatch)\b"),
];

pub(super) fn of(streams: &[String; 2], has_passed: bool, tests: Option<&TestResults>) -> String {
    let ends = |limit| process::joined(streams.each_ref().map(|all| text::clip_middle(all, limit)));
    if streams.iter().all(|all| all.chars().count() <= ENDS_CHARS) {
        return ends(ENDS_CHARS);
    }
    let (failures, limit) = match tests.filter(|tests| tests.failures().next().is_some()) {
        Some(tests) => (told_by(tests), ENDS_AFTER_FAILURES_CHARS),
        None if has_passed => (Vec::new(), ENDS_CHARS),
        None => (stretches_in(streams), ENDS_CHARS),
    };
    if failures.is_empty() {
        return ends(limit);
    }
    let mut room = FAILURES_CHARS;
    let shown = Vec::from_iter(failures.iter().take_while_inclusive(|failure| {
        room = room.saturating_sub(failure.chars().count());
        room > 0
    }));
    let mut first = shown.iter().join("\n\n");
    if shown.len() < failures.len() {
        first += text::cut_mark(failures.len() - shown.len(), "more failure").trim_end();
    }
    format!(
        "[The output is long. The failures come first.]\n{first}\n\n[The output's start and end:]\n{}",
        ends(limit)
    )
}

fn told_by(tests: &TestResults) -> Vec<String> {
    let share = (FAILURES_CHARS / tests.failures().count()).max(LEAST_MESSAGE_CHARS);
    let told = tests.failures().map(|(name, failure)| {
        let message = text::clip_middle(&failure.message, share);
        format!("FAILED {}\n{message}", text::clip(name, LINE_CHARS))
    });
    told.collect()
}

/// The lines around each failure that the ends of its stream do not show.
fn stretches_in(streams: &[String; 2]) -> Vec<String> {
    let around = |all: &str, pattern: &Regex| {
        let lines = Vec::from_iter(all.lines());
        let reached = all.split_inclusive('\n').scan(0, |count, line| {
            *count += line.chars().count();
            Some(*count)
        });
        let reached = Vec::from_iter(reached);
        let total = reached.last().copied().unwrap_or_default();
        let (mut stretches, mut next) = (Vec::new(), 0);
        for (at, line) in lines.iter().enumerate() {
            let (start, end) = (at.saturating_sub(LINES_BEFORE), at + 1 + LINES_AFTER);
            let (start, end) = (start.max(next), end.min(lines.len()));
            let is_hidden = total > ENDS_CHARS
                && reached[end - 1] > ENDS_CHARS / 2
                && reached[at] - line.chars().count() < total.saturating_sub(ENDS_CHARS / 2);
            if at >= next && is_hidden && pattern.is_match(line) {
                let shown = |line: &&str| clipped_around(line, pattern);
                stretches.push(lines[start..end].iter().map(shown).join("\n"));
                next = end;
            }
        }
        stretches
    };
    let is_used = |pattern: &&Pattern| {
        (streams.iter().flat_map(|all| all.lines())).any(|line| pattern.is_match(line))
    };
    let pattern = FAILURE_LINES.iter().find(is_used);
    let found = pattern.map(|pattern| streams.iter().flat_map(|all| around(all, pattern)));
    found.into_iter().flatten().collect()
}

/// A whole report may be one line.
fn clipped_around(line: &str, pattern: &Regex) -> String {
    let at = pattern.find(line).map_or(0, |found| found.start());
    match line.floor_char_boundary(at.saturating_sub(LINE_CHARS / 2)) {
        0 => text::clip(line, LINE_CHARS).into(),
        start => format!("…{}", text::clip(&line[start..], LINE_CHARS)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_found_among_titles_that_speak_of_failing() {
        let passes = "ok 1 - fails with an error on bad input\n".repeat(400);
        for failure in ["not ok 2 - rounds", "a.c:3:1: error: no", "  ✕ rounds"] {
            let all = format!("{passes}{failure}\n  actual: 2.667\n{passes}done");
            let shown = of(&[all, String::new()], false, None);
            assert!(shown[..400].contains("2.667"), "{shown}");
            assert!(shown.ends_with("done") && shown.len() < 7000);
        }
    }
}
