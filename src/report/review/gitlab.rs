//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::{Review, not_reviewed};
use crate::task::verdict::Severity;
use crate::text;

pub(super) fn issues(review: &Review<'_>) -> Vec<Value> {
    let mut issues = Vec::new();
    for (finding, fingerprint) in review.findings.iter().zip(review.fingerprints()) {
        let severity = match finding.severity {
            Severity::Info => "info",
            Severity::Low => "minor",
            Severity::Medium => "major",
            Severity::High => "critical",
            Severity::Critical => "blocker",
        };
        issues.push(issue(
            &format!("rtk-{}", review.rule.command),
            &review.message(finding),
            severity,
            &fingerprint,
            review.anchor(finding),
        ));
    }
    for finding in &review.coverage.not_reproduced {
        issues.push(issue(
            "rtk-not-reproduced",
            &review.not_reproduced(finding),
            "info",
            &text::digest(&[&finding.line_of_text()]),
            review.anchor(finding),
        ));
    }
    // The format has no other way to say that a clean report is not a whole one.
    for file in review.failed_files() {
        issues.push(issue(
            "rtk-not-reviewed",
            &not_reviewed(file),
            "major",
            &text::digest(&[&file.file]),
            file.start(),
        ));
    }
    issues
}

fn issue(
    check: &str,
    description: &str,
    severity: &str,
    fingerprint: &str,
    (path, line): (&str, u64),
) -> Value {
    json!({
        "check_name": check,
        "description": description,
        "severity": severity,
        "fingerprint": fingerprint,
        "location": {"path": path, "lines": {"begin": line}},
    })
}
