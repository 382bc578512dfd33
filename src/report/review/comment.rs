//! Markdown that can be posted on a pull request as it is.

use super::{Review, flat, source_of, why_cleared, without_mentions};
use crate::diff::Mark;
use crate::report::markdown;
use crate::task::review::FileStatus;
use crate::task::verdict::Finding;
use crate::text;

/// GitHub takes 65,536 characters in a comment. The rest is for what closes it.
const MOST_BYTES: usize = 64_000;

/// It leaves out what does not fit, and counts that.
struct Comment {
    text: String,
    left_out: usize,
}

pub(super) fn render(review: &Review<'_>) -> String {
    let (verdict, summary) = (review.verdict, capitalised(review.summary.clone()));
    let title = capitalised(review.rule.command.into());
    let mut comment = Comment {
        text: format!("## {title}: {verdict}\n\n{summary}.\n\n"),
        left_out: 0,
    };
    for finding in review.findings.iter() {
        comment.add(&standing(review, finding));
    }
    for note in &review.notes {
        comment.add(&format!("- {}\n", inert(note)));
    }
    let listed = |status| {
        review
            .coverage
            .with_status(status)
            .map(|file| format!("- {}\n", inert(&file.with_reason())))
            .collect()
    };
    comment.add_folded("Not reviewed whole", listed(FileStatus::Failed));
    let cleared = |findings: &[Finding]| findings.iter().map(set_apart).collect();
    comment.add_folded("Not reproduced", cleared(&review.coverage.not_reproduced));
    comment.add_folded("Refuted", cleared(&review.coverage.refuted));
    comment.add_folded("Skipped", listed(FileStatus::Skipped));
    if comment.left_out > 0 {
        comment.text += &format!(
            "Left out, to fit into a comment: {}. The other formats have all.",
            text::counted(comment.left_out, "item")
        );
    }
    comment.text.trim_end().into()
}

impl Comment {
    fn add(&mut self, item: &str) {
        if self.text.len() + item.len() <= MOST_BYTES {
            self.text += item;
        } else {
            self.left_out += 1;
        }
    }

    fn add_folded(&mut self, title: &str, items: Vec<String>) {
        if items.is_empty() {
            return;
        }
        self.text += &format!("<details><summary>{title} ({})</summary>\n\n", items.len());
        for item in items {
            self.add(&item);
        }
        self.text += "\n</details>\n\n";
    }
}

fn standing(review: &Review<'_>, finding: &Finding) -> String {
    let place = finding
        .place()
        .map_or(String::new(), |place| format!(" {}", inert(&place)));
    // The text follows on the same line, where it can begin neither a block nor one of GitLab's quick actions.
    let mut item = format!("**{}**{place}: {}", finding.severity, inert(&finding.text));
    for remark in review.remarks(finding) {
        item += &format!(" *({})*", inert(&remark));
    }
    item += "\n\n";
    for other in &finding.grounds.also {
        item += &format!("Also: {}\n\n", inert(other));
    }
    let lines = finding.grounds.code.iter().map(|line| {
        let mark = match line.mark {
            Mark::Around => Mark::Kept,
            mark => mark,
        };
        format!("{mark}{} {}\n", line.number, text::printable(&line.text))
    });
    let code: String = lines.collect();
    if !code.is_empty() {
        let fence = text::fence_for(&code);
        item += &format!("{fence}diff\n{code}{fence}\n\n");
    }
    if let Some(result) = finding.result_of_tests() {
        item += &format!("Check: {}\n\n", inert(&result));
    }
    if let Some(test) = &finding.grounds.test {
        let (file, source) = (inert(&test.file), source_of(test));
        let fence = text::fence_for(&source);
        // The comment may be printed into a log too, where a line can begin a command.
        let source = textwrap::indent(&source, "| ");
        item += &format!("The model's test, as {file}:\n\n{fence}\n{source}\n{fence}\n\n");
    }
    item
}

fn set_apart(finding: &Finding) -> String {
    format!(
        "- {} *Because:* {}\n",
        inert(&finding.line_of_text()),
        inert(&why_cleared(finding))
    )
}

/// No markup, mention or link is left in it.
fn inert(written: &str) -> String {
    let unlinked = without_mentions(&flat(written))
        .replace("://", ":\u{200b}//")
        .replace("www.", "www\u{200b}.");
    markdown::inline(&unlinked)
}

fn capitalised(mut sentence: String) -> String {
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}
