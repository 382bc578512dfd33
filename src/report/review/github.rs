//! Workflow commands, from which GitHub Actions makes annotations.

use super::{Review, flat, not_reviewed, without_mentions};
use crate::task::verdict::Severity;
use crate::text;

/// GitHub shows ten errors of a step, and findings should be among them. The log names every file.
const ANNOTATED_FAILURES: usize = 3;

pub(super) fn render(review: &Review<'_>) -> String {
    let mut lines = Vec::new();
    for finding in review.findings.iter() {
        let level = match finding.severity {
            Severity::Critical | Severity::High => "error",
            Severity::Medium => "warning",
            Severity::Low | Severity::Info => "notice",
        };
        let mut place = String::new();
        if let Some(file) = &finding.file {
            place += &format!("file={},", property(file));
        }
        if let Some(line) = finding.line {
            place += &format!("line={line},");
        }
        let title = format!("rtk {} ({})", review.rule.command, finding.severity);
        // Past ten of a level there is no annotation, and the log has only the message.
        let named = finding.place().map_or(String::new(), |place| {
            without_mentions(&flat(&place)) + ": "
        });
        let message = data(&(named + &review.message(finding)));
        lines.push(format!("::{level} {place}title={title}::{message}"));
    }
    for file in review.failed_files().take(ANNOTATED_FAILURES) {
        lines.push(format!(
            "::error file={},title=rtk review::{}",
            property(&file.file),
            data(&not_reviewed(file))
        ));
    }
    let coverage = &review.coverage;
    let cleared = [
        ("not reproduced", &coverage.not_reproduced),
        ("refuted", &coverage.refuted),
    ];
    for (label, findings) in cleared {
        for finding in findings {
            let line = without_mentions(&flat(&finding.line_of_text()));
            lines.push(format!("{label}: {line}"));
        }
    }
    review.closed(lines.into_iter().map(|line| line + "\n").collect())
}

fn data(written: &str) -> String {
    text::printable(written)
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn property(written: &str) -> String {
    data(written).replace(':', "%3A").replace(',', "%2C")
}
