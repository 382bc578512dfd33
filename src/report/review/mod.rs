//! A review's findings for a terminal, a pull request's comment, and the formats that CI services read. In each, what a
//! model or the change has written stays text.

mod comment;
mod github;
mod gitlab;
mod plain;
mod sarif;
mod verification;

use std::borrow::Cow;
use std::collections::HashMap;

use crate::engine::Outcome;
use crate::task::Detail;
use crate::task::review::{Coverage, CoveredFile, FileStatus};
use crate::task::verdict::{Finding, ProvingTest};
use crate::text;

const TEXT_CHARS: usize = 4000;
/// Of a proving test. The JSON has all.
const TEST_CHARS: usize = 8000;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Markdown,
    Github,
    Sarif,
    Gitlab,
}

pub(crate) struct Review<'a> {
    rule: &'static Rule,
    findings: Cow<'a, [Finding]>,
    coverage: Cow<'a, Coverage>,
    verdict: &'static str,
    /// It has come to its verdict, and has left nothing out.
    is_whole: bool,
    summary: String,
    /// What else is to be said, a line for each.
    notes: Vec<String>,
    /// Where a finding is put that has no place, if the coverage names no file.
    first_file: Option<String>,
}

/// Where findings come from, in the three texts that GitHub requires.
struct Rule {
    command: &'static str,
    short: &'static str,
    full: &'static str,
    help: &'static str,
}

const RULE: Rule = Rule {
    command: "review",
    short: "A fault that a model has found in the change",
    full: "A language model has read the change, and names a fault at this line. It is marked proven if a test by that model passes on the base and fails with the change. Any other is only the model's opinion.",
    help: "Hold the message against the code, and any test against what is wanted. Mend the fault if it is real, and otherwise dismiss the alert.",
};

impl<'a> Review<'a> {
    /// None for a run that is neither a review nor a verification.
    pub(crate) fn of(outcome: &'a Outcome) -> Option<Self> {
        match &outcome.detail {
            Detail::Review(coverage) => {
                let judgement = outcome.judgement.as_ref()?;
                Some(Self {
                    rule: &RULE,
                    findings: Cow::Borrowed(&judgement.findings),
                    coverage: Cow::Borrowed(coverage),
                    verdict: judgement.word(),
                    is_whole: coverage.is_whole() && judgement.verdict.is_some(),
                    summary: coverage.summary(judgement.findings.len()),
                    notes: Vec::new(),
                    first_file: None,
                })
            }
            Detail::Verify(own) => Some(Self::of_verification(own, outcome.status)),
            _ => None,
        }
    }

    /// It is safe to print as it is.
    pub(crate) fn render(&self, format: Format) -> String {
        match format {
            Format::Text => plain::render(self),
            Format::Markdown => comment::render(self),
            Format::Github => github::render(self),
            Format::Sarif => text::pretty_json(&sarif::log(self)),
            Format::Gitlab => text::pretty_json(&gitlab::issues(self)),
        }
    }

    /// Ends a log with what was not reviewed, and then the verdict.
    fn closed(&self, mut lines: String) -> String {
        lines.extend(
            self.notes
                .iter()
                .map(|note| without_mentions(&flat(note)) + "\n"),
        );
        for status in [FileStatus::Skipped, FileStatus::Failed] {
            let files = self.coverage.with_status(status);
            lines.extend(files.map(|file| format!("{status}: {}\n", flat(&file.with_reason()))));
        }
        lines + &format!("Verdict: {} ({})", self.verdict, self.summary)
    }

    /// For a format in which nothing else sets such a finding apart.
    fn not_reproduced(&self, finding: &Finding) -> String {
        format!("Not reproduced: {}", self.message(finding))
    }

    fn failed_files(&self) -> impl Iterator<Item = &CoveredFile> {
        self.coverage.with_status(FileStatus::Failed)
    }

    /// Its evidence, how sure its place is, and how many agree.
    fn remarks(&self, finding: &Finding) -> Vec<String> {
        let reviewers = self.coverage.reviewers.len();
        let agreement = finding.grounds.agreement.filter(|_| reviewers > 1);
        let agreement = agreement.map(|agreeing| format!("{agreeing} of {reviewers} reviewers"));
        let evidence = (finding.grounds.evidence).map(|evidence| evidence.to_string());
        let remarks = [evidence, finding.remark_on_place(), agreement];
        remarks.into_iter().flatten().collect()
    }

    /// All that is to be said of a finding, with no markup.
    fn message(&self, finding: &Finding) -> String {
        let mut message = flat(&finding.text);
        let remarks = self.remarks(finding);
        if !remarks.is_empty() {
            message += &format!(" ({})", flat(&remarks.join("; ")));
        }
        for other in &finding.grounds.also {
            message += &format!("\nAlso: {}", flat(other));
        }
        for line in account_of_tests(finding) {
            message += &format!("\n{line}");
        }
        without_mentions(&message)
    }

    /// For a format that needs a place for each finding. One that has none is put where its file, or the change, begins.
    fn anchor<'b>(&'b self, finding: &'b Finding) -> (&'b str, u64) {
        if let Some(place) = finding.file.as_deref().zip(finding.line) {
            return place;
        }
        let files = &self.coverage.files;
        let named = files
            .iter()
            .find(|file| Some(&file.file) == finding.file.as_ref());
        let file = named.or(files.iter().find(|file| file.first_line.is_some()));
        file.map_or(
            (self.first_file.as_deref().unwrap_or("."), 1),
            CoveredFile::start,
        )
    }

    /// One for each finding. It follows from the file and the line's text, and so outlasts a shift of lines and a new
    /// wording. Those that would be the same are told apart by their order in the file.
    fn fingerprints(&self) -> Vec<String> {
        let findings = &self.findings;
        let mut in_order: Vec<usize> = (0..findings.len()).collect();
        in_order.sort_by_key(|index| findings[*index].line);
        let mut seen: HashMap<String, usize> = HashMap::new();
        let mut fingerprints = vec![String::new(); findings.len()];
        for index in in_order {
            let finding = &findings[index];
            let subject = text::one_line(finding.quoted().unwrap_or(&finding.text), usize::MAX);
            let digest = text::digest(&[finding.file.as_deref().unwrap_or_default(), &subject]);
            let count = seen.entry(digest.clone()).or_default();
            *count += 1;
            fingerprints[index] = text::digest(&[&digest, &count.to_string()]);
        }
        fingerprints
    }
}

/// What the check has made of it, and then its proving test. No line begins with a model's text.
fn account_of_tests(finding: &Finding) -> Vec<String> {
    let result = finding.result_of_tests();
    let mut lines = Vec::from_iter(result.map(|result| format!("check: {}", flat(&result))));
    if let Some(test) = &finding.grounds.test {
        lines.push(format!("the model's test, as {}:", flat(&test.file)));
        let source = source_of(test);
        lines.extend(
            source
                .lines()
                .map(|line| format!("| {line}").trim_end().into()),
        );
    }
    lines
}

fn why_cleared(finding: &Finding) -> String {
    let refutation = finding.grounds.refutation.clone();
    refutation.or(finding.result_of_tests()).unwrap_or_default()
}

fn source_of(test: &ProvingTest) -> String {
    let source = text::with_line_feeds(&test.source);
    text::printable(&text::clip_middle(source.trim_end(), TEST_CHARS)).into_owned()
}

/// On one line, so that it cannot begin a line of a log.
fn flat(written: &str) -> String {
    text::printable(&text::one_line(written, TEXT_CHARS)).into_owned()
}

/// A space of no width keeps a name from calling a user, and a number from linking an issue.
fn without_mentions(written: &str) -> String {
    let mut safe = String::with_capacity(written.len());
    let mut chars = written.chars().peekable();
    while let Some(c) = chars.next() {
        safe.push(c);
        let is_reference = "#!".contains(c) && chars.peek().is_some_and(char::is_ascii_digit);
        if c == '@' || is_reference {
            safe.push('\u{200b}');
        }
    }
    safe
}

fn not_reviewed(file: &CoveredFile) -> String {
    format!(
        "This file was not reviewed whole: {}",
        file.reason.as_deref().unwrap_or_default()
    )
}
