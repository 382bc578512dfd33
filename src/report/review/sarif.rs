//! SARIF 2.1.0, which code scanning services read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Review, Rule, not_reviewed};
use crate::task::verdict::{Finding, Severity};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub(super) fn log(review: &Review<'_>) -> Value {
    let findings = review.findings.iter().zip(review.fingerprints());
    let results: Vec<Value> = findings
        .map(|(finding, fingerprint)| result(review, finding, &fingerprint))
        .collect();
    let failures = review.failed_files().map(|file| json!({"level": "error", "message": message(&not_reviewed(file)), "locations": [location(file.start())]}));
    let cleared = review.coverage.not_reproduced.iter().map(|finding| json!({"level": "note", "message": message(&review.not_reproduced(finding)), "locations": [location(review.anchor(finding))]}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "rtk",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": [rule(review.rule)],
            }},
            "invocations": [{
                "executionSuccessful": review.is_whole,
                "toolExecutionNotifications": failures.chain(cleared).collect::<Vec<_>>(),
            }],
            "results": results,
        }],
    })
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": format!("rtk-{}", rule.command),
        "shortDescription": {"text": rule.short},
        "fullDescription": {"text": rule.full},
        "help": {"text": rule.help},
    })
}

fn result(review: &Review<'_>, finding: &Finding, fingerprint: &str) -> Value {
    let level = match finding.severity {
        Severity::Critical | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    };
    json!({
        "ruleId": format!("rtk-{}", review.rule.command),
        "level": level,
        "message": message(&review.message(finding)),
        "locations": [location(review.anchor(finding))],
        // GitHub reads only the first of these.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint, "rtkLine/v1": fingerprint},
        "properties": {"severity": finding.severity, "placement": finding.grounds.placement, "evidence": finding.grounds.evidence},
    })
}

/// Even in plain text, SARIF reads brackets as a link and braces as a placeholder.
fn message(written: &str) -> Value {
    let unlinked = written.replace("](", "]\u{200b}(");
    json!({"text": unlinked.replace('{', "{{").replace('}', "}}")})
}

fn location((path, line): (&str, u64)) -> Value {
    let uri = utf8_percent_encode(path, ESCAPED_IN_PATH).to_string();
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}})
}
