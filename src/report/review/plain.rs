//! For a terminal or a log. Every line begins with words of rtk's own, or with a line's number.

use console::Style;

use super::{Review, account_of_tests, flat, why_cleared};
use crate::diff::Mark;
use crate::task::verdict::{Finding, Severity};
use crate::text;

pub(super) fn render(review: &Review<'_>) -> String {
    let findings = review.findings.iter();
    let mut blocks = Vec::from_iter(findings.map(|finding| standing(review, finding)));
    let cleared = review.coverage.not_reproduced.iter();
    blocks.extend(cleared.map(|finding| set_apart("not reproduced", finding)));
    let refuted = review.coverage.refuted.iter();
    blocks.extend(refuted.map(|finding| set_apart("refuted", finding)));
    review.closed(blocks.into_iter().map(|block| block + "\n\n").collect())
}

fn standing(review: &Review<'_>, finding: &Finding) -> String {
    let style = match finding.severity {
        Severity::Critical | Severity::High => Style::new().red(),
        Severity::Medium => Style::new().yellow(),
        Severity::Low | Severity::Info => Style::new().cyan(),
    };
    let severity = format!("[{}]", finding.severity);
    let mut title = style.bold().apply_to(severity).to_string();
    if let Some(place) = finding.place() {
        title += &format!(" {}", Style::new().bold().apply_to(flat(&place)));
    }
    title += &format!(" {}", flat(&finding.text));
    for remark in review.remarks(finding) {
        title += &format!(" ({})", flat(&remark));
    }
    let mut lines = vec![title];
    for other in &finding.grounds.also {
        lines.push(format!("  also: {}", flat(other)));
    }
    let code = &finding.grounds.code;
    let width = code.last().map_or(0, |line| line.number.to_string().len());
    for line in code {
        let style = match line.mark {
            Mark::Added => Style::new().green(),
            Mark::Removed => Style::new().red(),
            Mark::Kept | Mark::Around => Style::new().dim(),
        };
        let pointer = if finding.is_about(line) { ">" } else { " " };
        let indent = " ".repeat(width.saturating_sub(line.number.to_string().len()));
        lines.push(format!(
            "  {pointer} {indent}{}",
            style.apply_to(text::printable(&line.numbered()))
        ));
    }
    if let Some(quote) = finding.quoted().filter(|_| code.is_empty()) {
        lines.push(format!("  quoted: {}", flat(quote)));
    }
    lines.extend(
        account_of_tests(finding)
            .iter()
            .map(|line| format!("  {line}")),
    );
    lines.join("\n")
}

fn set_apart(label: &str, finding: &Finding) -> String {
    let block = format!(
        "{label}: {}\n  because: {}",
        flat(&finding.line_of_text()),
        flat(&why_cleared(finding))
    );
    Style::new().dim().apply_to(block).to_string()
}
