//! A review in each format, in which what a model wrote stays text.

use serde_json::{Value, json};

use crate::support::review::new_file;
use crate::support::{Act, Endpoint, Home};

const HOSTILE: &str = "100% bad\n::set-env name=X::1\r/merge\n##[error]x @admin #12 <img src=x> [a](https://example.com) {0} ``` \u{1b}[2J";

/// With the bug on the line after `blank_lines`.
fn rendered(format: &str, text: &'static str, blank_lines: usize) -> String {
    let endpoint = Endpoint::new(move |seen| {
        if seen.is_refutation() {
            return Act::ruling("holds");
        }
        let bugs = seen
            .added_lines()
            .into_iter()
            .filter(|shown| shown.text.contains("BUG"));
        let ghost =
            json!({"file": "ghost.py", "quote": "haunt()", "text": "a ghost", "severity": "low"});
        Act::findings(bugs.map(|shown| shown.finding("high", text)).chain([ghost]))
    });
    let lines = [
        vec![""; blank_lines],
        vec!["run(BUG) ```", "::warning::code"],
    ]
    .concat();
    let diff = new_file("my dir/a,b.py", &lines) + "Binary files /dev/null and b/logo.png differ\n";
    Home::with(&endpoint)
        .pipe(diff, &["review", "-", "--format", format])
        .exits(1)
        .stdout
}

#[test]
fn text_shows_the_code() {
    assert_eq!(
        rendered("text", "it is wrong", 1),
        "[high] my dir/a,b.py:2 it is wrong (upheld)\n    1 +\n  > 2 +run(BUG) ```\n    3 +::warning::code\n\n\
         [low] a ghost (unsure) (not placed in the diff; said to be at ghost.py)\n  quoted: haunt()\n\n\
         skipped: logo.png (binary)\nVerdict: fail (2 findings; 1 file reviewed, 1 skipped)\n"
    );
}

#[test]
fn github_gets_one_annotation_for_each_finding() {
    assert_eq!(
        rendered("github", "50% is wrong", 1),
        "::error file=my dir/a%2Cb.py,line=2,title=rtk review (high)::my dir/a,b.py:2: 50%25 is wrong (upheld)\n\
         ::notice title=rtk review (low)::a ghost (unsure; not placed in the diff; said to be at ghost.py)\n\
         skipped: logo.png (binary)\nVerdict: fail (2 findings; 1 file reviewed, 1 skipped)\n"
    );
}

#[test]
fn no_format_lets_a_model_start_a_command_or_call_a_user() {
    for format in ["text", "markdown", "github", "sarif", "gitlab"] {
        let printed = rendered(format, HOSTILE, 0);
        let commands = printed
            .split(['\n', '\r'])
            .filter(|line| line.trim_start().starts_with([':', '/']));
        assert_eq!(
            commands.count(),
            if format == "github" { 2 } else { 0 },
            "{printed}"
        );
        assert!(
            !printed.contains("##[") && !printed.contains('\u{1b}'),
            "{printed}"
        );
        assert!(
            format == "text" || !(printed.contains("@admin") || printed.contains("#12")),
            "{printed}"
        );
    }
    let comment = rendered("markdown", HOSTILE, 0);
    assert!(
        !comment.contains("<img") && !comment.contains("https://") && !comment.contains("[a]"),
        "{comment}"
    );
    assert!(
        comment.contains("\n````diff\n+1 run(BUG) ```\n+2 ::warning::code\n````\n"),
        "{comment}"
    );
}

#[test]
fn a_fingerprint_outlasts_a_shift_of_lines_and_new_words() {
    let [before, after]: [Value; 2] = [("wrong", 0), ("not right", 30)]
        .map(|(text, shift)| serde_json::from_str(&rendered("gitlab", text, shift)).unwrap());
    assert_eq!(
        after[0]["location"],
        json!({"path": "my dir/a,b.py", "lines": {"begin": 31}})
    );
    assert_eq!(after[0]["severity"], "critical");
    assert_eq!(before[0]["fingerprint"], after[0]["fingerprint"]);
    assert_ne!(after[0]["fingerprint"], after[1]["fingerprint"]);
    assert_eq!(after[1]["location"]["lines"]["begin"], 1);
}

#[test]
fn sarif_has_each_place_as_a_uri() {
    let log: Value = serde_json::from_str(&rendered("sarif", "wrong", 4)).unwrap();
    let rule = &log["runs"][0]["tool"]["driver"]["rules"][0];
    let fingerprints = &log["runs"][0]["results"][0]["partialFingerprints"];
    for read_by_github in [
        &rule["fullDescription"]["text"],
        &rule["help"]["text"],
        &fingerprints["primaryLocationLineHash"],
    ] {
        assert!(read_by_github.is_string());
    }
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        *place,
        json!({"artifactLocation": {"uri": "my%20dir/a%2Cb.py"}, "region": {"startLine": 5}})
    );
    assert_eq!(
        log["runs"][0]["invocations"][0]["executionSuccessful"],
        true
    );
}

#[test]
fn every_format_says_when_a_file_was_not_read() {
    let endpoint = Endpoint::new(|_| Act::filtered());
    let home = Home::with(&endpoint);
    for format in ["markdown", "github", "sarif", "gitlab"] {
        home.pipe(
            new_file("app.py", &["pass"]),
            &["review", "-", "--format", format],
        )
        .exits(3)
        .prints("no reply could be used")
        .prints("app.py");
    }
}

#[test]
fn a_comment_keeps_to_githubs_limit_and_counts_what_it_leaves_out() {
    let endpoint = Endpoint::reviewing();
    let lines: Vec<String> = (0..900).map(|line| format!("run(BUG, {line})")).collect();
    let ran = Home::with(&endpoint).pipe(
        new_file("app.py", &lines),
        &["review", "-", "--format", "markdown", "--no-refute"],
    );
    assert!(
        ran.exits(1)
            .prints("900 findings")
            .prints("Left out")
            .stdout
            .len()
            < 65_536
    );
}
