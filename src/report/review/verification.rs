//! A verification as findings, so that it has all of a review's formats.

use super::{Review, Rule};
use crate::check::telling_line;
use crate::store::Status;
use crate::task::proof::{CHECK, Proof};
use crate::task::verdict::{Finding, Grounds, Severity};
use crate::task::verify::Verification;
use crate::text;

/// Of each list. The JSON has all.
const SHOWN_TESTS: usize = 20;

const RULE: Rule = Rule {
    command: "verify",
    short: "A test that speaks against the change",
    full: "The old and the new tests were run on the old and the new source.",
    help: "Run the test with and without the change. If it is meant to be loosened or removed, give its file to --allow.",
};

impl<'a> Review<'a> {
    pub(super) fn of_verification(verification: &Verification, status: Status) -> Self {
        let (proof, tests) = (&verification.proof, &verification.proof.tests);
        let lists = [
            ("fixed", &tests.fixed),
            ("proving", &tests.proving),
            ("idle", &tests.idle),
            ("still failing", &tests.still_failing),
        ];
        let mut notes = Vec::new();
        for (name, tests) in lists {
            notes.extend(
                tests
                    .iter()
                    .take(SHOWN_TESTS)
                    .map(|test| format!("{name}: {test}")),
            );
            let more = tests.len().saturating_sub(SHOWN_TESTS);
            notes.extend((more > 0).then(|| format!("{name}: {more} more, which --json lists")));
        }
        if status.is_final() && !verification.files.is_empty() {
            notes.extend(proof.caveat().map(|caveat| format!("note: {caveat}")));
        }
        let findings = findings_of(proof, status);
        if status == Status::Unsettled && findings.is_empty() {
            notes.push(
                "note: the check fails with and without the change, and no test passes".into(),
            );
        }
        if verification.reused {
            notes.push("note: nothing has changed since an earlier run, whose result this is; --no-reuse runs it again".into());
        }
        Self {
            rule: &RULE,
            findings: findings.into(),
            coverage: Default::default(),
            verdict: status.name(),
            is_whole: status.is_final(),
            summary: verification.summary(),
            notes,
            first_file: verification.files.first().cloned(),
        }
    }
}

fn findings_of(proof: &Proof, status: Status) -> Vec<Finding> {
    let tests = &proof.tests;
    let grave = if status == Status::Unsettled {
        Severity::High
    } else {
        Severity::Medium
    };
    let (silenced, removed) = (
        &tests.weakened & &tests.removed,
        &tests.removed - &tests.weakened,
    );
    let kinds = [
        (
            &tests.broken,
            Severity::High,
            "broken",
            "does not pass with the change",
        ),
        (
            &(&tests.weakened - &tests.removed),
            grave,
            "weakened",
            "fails in its old form, and its new form passes with and without the change",
        ),
        (
            &silenced,
            grave,
            "weakened",
            "is removed or skipped, and its old form fails",
        ),
        (
            &tests.changed,
            Severity::Medium,
            "changed",
            "has changed, and its old form fails on the new source",
        ),
        (
            &tests.flaky,
            Severity::Medium,
            "flaky",
            "has both passed and failed on one tree",
        ),
        (&removed, Severity::Low, "removed", "no longer runs"),
    ];
    let mut findings = Vec::new();
    for (tests, severity, name, meaning) in kinds {
        findings.extend(tests.iter().take(SHOWN_TESTS).map(|test| {
            let failure = proof.failures.get(test).cloned().unwrap_or_default();
            let mut text = match (test == CHECK, name) {
                (true, "weakened") => {
                    "weakened: the check passes only with its new tests or settings".into()
                }
                _ => format!("{name}: {test} {meaning}"),
            };
            if !failure.message.is_empty() {
                text += &format!(": {}", telling_line(&failure.message));
            }
            finding(text, failure.file, failure.line, severity)
        }));
        let more = tests.len().saturating_sub(SHOWN_TESTS);
        let rest = format!(
            "{name}: {} more, which --json lists",
            text::counted(more, "test")
        );
        findings.extend((more > 0).then(|| finding(rest, None, None, severity)));
    }
    let doubts = proof.doubts.iter().cloned();
    findings
        .extend(doubts.map(|doubt| finding(doubt.text, doubt.file, doubt.line, Severity::Medium)));
    findings
}

fn finding(text: String, file: Option<String>, line: Option<u64>, severity: Severity) -> Finding {
    Finding {
        text,
        file,
        line,
        quote: None,
        severity,
        grounds: Grounds::default(),
    }
}
