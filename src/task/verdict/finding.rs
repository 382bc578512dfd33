//! A fault that a reviewer has named, and where it lies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Severity;
use crate::diff::{ChangedFile, Claim, Line, Placement, file_named, locate};
use crate::repo::Patch;
use crate::text;

const SHOWN_LINES_EACH_WAY: usize = 2;
const LINE_CHARS: usize = 300;

/// A model gives the first five fields, and rtk adds the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Finding {
    #[schemars(length(max = 1000))]
    pub(crate) text: String,
    #[schemars(length(max = 500))]
    pub(crate) file: Option<String>,
    #[schemars(range(min = 1, max = 100_000_000))]
    pub(crate) line: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = LINE_CHARS))]
    pub(crate) quote: Option<String>,
    pub(crate) severity: Severity,
    #[serde(flatten)]
    #[schemars(skip)]
    pub(crate) grounds: Grounds,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Grounds {
    /// None where there is no diff to hold it to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) placement: Option<Placement>,
    /// Where the model said that an unplaced one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) claimed_place: Option<String>,
    /// Its line, and those around it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) code: Vec<Line>,
    /// How many reviewers have found it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) agreement: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) found_by: Vec<String>,
    /// The words of the findings that were merged into it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) also: Vec<String>,
    /// Why it does not hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) refutation: Option<String>,
    /// None outside a review.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) evidence: Option<Evidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) test: Option<ProvingTest>,
    /// How many sound tests have not reproduced it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) passed_tests: Option<usize>,
    /// Why the check could not settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) untested: Option<String>,
    /// The index of the part of the change in which it was found.
    #[serde(skip)]
    pub(crate) part: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Evidence {
    /// A test passes on the base, and fails with the change.
    Proven,
    /// A second call has ruled that it holds.
    Upheld,
    Unsure,
}

/// A model has written it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProvingTest {
    /// Where it was run.
    pub(crate) file: String,
    /// Those of the file's tests that prove the finding. None if the check gives only an exit code.
    pub(crate) names: Vec<String>,
    /// Of the first, with the change.
    pub(crate) failure: String,
    pub(crate) source: String,
    #[serde(skip)]
    pub(crate) for_fix: Option<Patch>,
}

impl ProvingTest {
    pub(crate) fn in_words(&self) -> String {
        let name = self.names.first().unwrap_or(&self.file);
        let failure = &self.failure;
        format!("{name} passes on the base, and fails with the change: {failure}")
    }
}

impl Finding {
    pub(crate) fn line_of_text(&self) -> String {
        let place = self
            .place()
            .map_or(String::new(), |place| format!(" {place}"));
        let remark = self
            .remark_on_place()
            .map_or(String::new(), |remark| format!(" ({remark})"));
        text::one_line(
            &format!("[{}]{place} {}{remark}", self.severity, self.text),
            usize::MAX,
        )
    }

    /// What its evidence consists in, where the check has had a part in that.
    pub(crate) fn result_of_tests(&self) -> Option<String> {
        let grounds = &self.grounds;
        let passed = grounds.passed_tests.map(|count| {
            let tests = text::counted(count, "test");
            format!("{tests} of it passed with the change")
        });
        let untested = (grounds.untested.as_ref()).map(|cause| format!("not tested: {cause}"));
        let proof = grounds.test.as_ref().map(ProvingTest::in_words);
        proof.or(passed).or(untested)
    }

    /// As in `src/main.rs:12`.
    pub(crate) fn place(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(
            self.line
                .map_or(file.clone(), |line| format!("{file}:{line}")),
        )
    }

    /// Its quote, unless that is empty.
    pub(crate) fn quoted(&self) -> Option<&str> {
        self.quote.as_deref().filter(|quote| !quote.is_empty())
    }

    /// Removed lines share their number with a neighbour, so the text must agree too.
    pub(crate) fn is_about(&self, line: &Line<impl AsRef<str>>) -> bool {
        self.line == Some(line.number) && self.quote.as_deref() == Some(line.text.as_ref())
    }

    pub(crate) fn remark_on_place(&self) -> Option<String> {
        match (self.grounds.placement?, &self.grounds.claimed_place) {
            (Placement::Exact, _) => None,
            (Placement::Ambiguous, _) => Some("the line is not certain".into()),
            (Placement::Unplaced, Some(claimed)) => {
                Some(format!("not placed in the diff; said to be at {claimed}"))
            }
            (Placement::Unplaced, None) => Some("not placed in the diff".into()),
        }
    }

    /// Moves it to the line that it quotes, or marks it. `shown` are the lines that its author saw, of those in `all`.
    pub(crate) fn placed(mut self, shown: &[ChangedFile], all: &[ChangedFile]) -> Self {
        let claim = Claim {
            file: self.file.as_deref(),
            line: self.line,
            quote: self.quote.as_deref().unwrap_or_default(),
        };
        let mut found = locate(shown, &claim);
        if found.placement == Placement::Unplaced
            && let Some(named) = file_named(all, &claim)
        {
            found = locate(std::slice::from_ref(named), &claim);
        }
        let (file, line) = (found.file, found.line);
        self.grounds.placement = Some(found.placement);
        match file.zip(line) {
            Some((file, line)) => {
                self.quote = Some(text::clip(line.text, LINE_CHARS).into());
                let around = file.lines_around(|other| other == line, SHOWN_LINES_EACH_WAY);
                self.grounds.code = clipped(&around.unwrap_or_default());
            }
            None => {
                let has_no_lines = file.is_some_and(|file| file.hunks.is_empty());
                self.grounds.claimed_place = self.place().filter(|_| !has_no_lines);
                self.quote.get_or_insert_default();
            }
        }
        self.file = file.map(|file| file.path.clone());
        self.line = line.map(|line| line.number);
        self
    }
}

fn clipped(lines: &[Line<&str>]) -> Vec<Line> {
    let clip = |line: &Line<&str>| line.with_text(text::clip(line.text, LINE_CHARS).into());
    lines.iter().map(clip).collect()
}
