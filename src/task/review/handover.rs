//! What a review leaves to `fix`.

use std::fmt::Write;

use super::Coverage;
use crate::repo::Patch;
use crate::strategy::{SHOWN_ANSWER_CHARS, quoted};
use crate::task::verdict::{Finding, Judgement, ProvingTest};

const TASK: &str =
    "A recent change has brought in these faults. Mend them, and keep the rest of that change.";

pub(crate) struct Handover {
    pub(crate) problem: String,
    pub(crate) tests: Patch,
    /// Once these tests pass, nothing is left that keeps the change from passing.
    pub(crate) is_all: bool,
}

impl Handover {
    /// None unless the review has come to a verdict, and has proven something.
    pub(crate) fn of(judgement: &Judgement, coverage: &Coverage) -> Option<Self> {
        judgement.verdict?;
        let mut handover = Self {
            problem: TASK.into(),
            tests: Patch::default(),
            is_all: coverage.is_whole(),
        };
        for finding in &judgement.findings {
            handover.is_all &= match &finding.grounds.test {
                Some(test) => handover.add(finding, test),
                None => finding.grounds.untested.is_none(),
            };
        }
        (handover.problem != TASK).then_some(handover)
    }

    /// False if its test could only be quoted.
    fn add(&mut self, finding: &Finding, test: &ProvingTest) -> bool {
        let code = finding.grounds.code.iter().map(|line| line.numbered());
        let _ = write!(
            self.problem,
            "\n\n{}\n{}\n{}",
            finding.line_of_text(),
            quoted(&itertools::join(code, "\n"), SHOWN_ANSWER_CHARS),
            test.in_words()
        );
        match &test.for_fix {
            Some(patch) => self.tests = std::mem::take(&mut self.tests).followed_by(patch),
            None => self.problem += &format!("\n{}", quoted(&test.source, SHOWN_ANSWER_CHARS)),
        }
        test.for_fix.is_some()
    }
}
