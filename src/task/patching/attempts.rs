//! The attempts at a patch: as they are reported, shown to the next attempt, and kept in an outcome.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Objection;
use crate::check::{CheckResult, telling_line};
use crate::repo::{Patch, PatchText, Purpose};
use crate::run::{Event, Flow, Run};
use crate::stored::is_default;
use crate::strategy::cards::{Card, Cards, Layout};
use crate::strategy::{SHOWN_ANSWER_CHARS, quoted};
use crate::task::proof::TestLists;
use crate::text;
use crate::tool::ToolResult;

const LINE_CHARS: usize = 300;
const NAMED: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Attempts {
    /// None until the check has run.
    pub(crate) check_passed_before: Option<bool>,
    pub(crate) attempts: Vec<Attempt>,
    total_attempts: usize,
    /// Why the model or the worker would not go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) objection: Option<Objection>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Attempt {
    pub(crate) number: usize,
    /// What the model said of it, or what the worker printed.
    pub(super) explanation: String,
    files: Vec<String>,
    /// Against the original.
    pub(crate) diff: PatchText,
    /// Why it never came before the check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) refusal: Option<String>,
    pub(crate) passed: bool,
    /// What spoke against it.
    pub(crate) feedback: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) score: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_chosen: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) tool_results: Vec<ToolResult>,
    /// It was asked for a test that shows the problem.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_reproduction: bool,
    /// As in `fixed 2, broke 0`, where the check tells of single tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<String>,
    /// The protected files for which it was refused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) needs_allowed: Vec<String>,
    /// The files in which its worker has undone uncommitted work.
    #[serde(skip)]
    pub(super) reverted: Vec<String>,
    /// What it has started from, and what it has done to that.
    #[serde(skip)]
    footing: Patch,
    #[serde(skip)]
    step: Patch,
    #[serde(skip)]
    pub(crate) trial: CheckResult,
}

impl Attempt {
    pub(super) fn on(footing: &Patch, number: usize) -> Self {
        Self {
            number,
            footing: footing.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn label(&self) -> String {
        format!("a{}", self.number)
    }

    pub(crate) fn was_checked(&self) -> bool {
        self.refusal.is_none()
    }

    /// The number of the first of `earlier` that made the same diff.
    pub(crate) fn first_made_in(&self, earlier: &[Attempt]) -> Option<usize> {
        let first = earlier.iter().find(|other| other.diff == self.diff)?;
        self.was_checked().then_some(first.number)
    }

    /// Reports what was said for it, and any refusal.
    pub(crate) fn announce(&self, run: &Run) {
        let node = &self.label();
        if !self.explanation.is_empty() {
            let event = Event::thought(node, &self.explanation);
            run.report(&format!("thought/{node}"), event);
        }
        if let Some(refusal) = &self.refusal {
            let event = Event::check(node, Some(&format!("refused: {refusal}")));
            run.report(&format!("check/{node}"), event);
        }
    }

    /// A worker may have tidied up with `git stash` or `git checkout .`, which is no part of its change.
    pub(crate) fn without_reverts(&self, patch: &Patch) -> Patch {
        patch.clone().without(&self.reverted)
    }

    /// All that its check has printed, if that has failed and is shown only in part.
    pub(crate) fn long_failure(&self) -> Option<String> {
        (self.trial.long_output.clone()).filter(|_| !self.trial.passed)
    }

    pub(super) fn take(&mut self, patch: &Patch) {
        self.files = patch.paths();
        self.diff = PatchText::Of(patch.clone());
        self.step = self.footing.reversed().followed_by(patch);
    }

    /// Puts `patch` to the check, and takes it for this attempt's. Gives how the tests have fared since `start`.
    pub(crate) async fn try_patch(
        &mut self,
        run: &Run,
        patch: &Patch,
        start: &CheckResult,
    ) -> Flow<TestLists> {
        let tests = self.try_test(run, patch, start).await?;
        let tells_of_tests = [start, &self.trial]
            .iter()
            .any(|run| run.test_results.is_some());
        self.progress = tells_of_tests.then(|| tests.tally());
        let failure = (!self.passed).then(|| telling_line(&self.feedback));
        let mut event = Event::check(&self.label(), failure.as_deref());
        // A check may exit with 0 since its tests no longer run.
        event.passed = Some(self.passed && tests.broken.is_empty());
        if let Some(progress) = &self.progress {
            event.content = itertools::join([progress.clone()].into_iter().chain(failure), ": ");
            if !self.passed && !tests.broken.is_empty() {
                let broken = text::some_of(&Vec::from_iter(tests.broken.iter().cloned()), NAMED);
                self.feedback = format!("These did not fail before: {broken}\n{}", self.feedback);
            }
        }
        run.report(&format!("check/{}/{}", self.label(), patch.digest()), event);
        Ok(tests)
    }

    /// The same for a patch that is meant to fail.
    pub(crate) async fn try_test(
        &mut self,
        run: &Run,
        patch: &Patch,
        start: &CheckResult,
    ) -> Flow<TestLists> {
        let node = &self.label();
        let to_compare = patch.clone();
        let key = format!("{node}/{}", run.aside(move || to_compare.digest()).await?);
        self.take(&self.without_reverts(patch));
        let summary = format!("changes {}", self.step.paths().join(", "));
        run.report(&format!("answer/{key}"), Event::answer(node, &summary));
        self.trial = run.try_patch("attempt", patch, Purpose::Attempt).await?;
        self.passed = self.trial.passed;
        self.feedback = self.trial.as_test().message;
        Ok(TestLists::between(start, &self.trial))
    }

    pub(super) fn report_once_more(&self, run: &Run, patch: &Patch, fault: Option<&String>) {
        let (node, fault) = (self.label(), fault.map(|fault| first_line(fault)));
        let mut event = Event::check(&format!("{node} once more, alone"), fault.as_deref());
        if fault.is_none() && !self.trial.passed {
            event.content = "the same tests pass".into();
        }
        run.report(&format!("check/{node}/clean/{}", patch.digest()), event);
    }

    /// For one that the check alone has not spoken against.
    pub(crate) fn refute(&mut self, run: &Run, why: String) {
        let node = &self.label();
        run.report(
            &format!("refuted/{node}/{}", self.step.digest()),
            Event::check(node, Some(&first_line(&why))),
        );
        (self.passed, self.feedback) = (false, why);
    }

    /// For a later attempt. `result` says what came of it.
    pub(crate) fn note(&self, result: &str) -> String {
        match &self.refusal {
            Some(refusal) => format!(
                "Attempt {} was refused, and nothing of it was applied: {refusal}\n",
                self.number
            ),
            None => format!(
                "Attempt {} made this diff:\n{}\n{result}\n",
                self.number,
                quoted(self.step.text().trim_end_matches('\n'), SHOWN_ANSWER_CHARS)
            ),
        }
    }

    /// The same in a line or two, without the diff.
    pub(crate) fn short_note(&self, result: &str) -> String {
        if self.refusal.is_some() {
            return text::one_line(&self.note(result), LINE_CHARS) + "\n";
        }
        let idea = text::one_line(&self.explanation, LINE_CHARS);
        format!(
            "Attempt {} changed {}. {idea}\n{result}\n",
            self.number,
            self.step.paths().join(", ")
        )
    }
}

impl Attempts {
    /// Gives its index.
    pub(crate) fn add(&mut self, attempt: Attempt, objection: Option<Objection>) -> usize {
        self.objection = self.objection.take().or(objection);
        self.total_attempts += 1;
        self.attempts.push(attempt);
        self.attempts.len() - 1
    }

    /// For a run that has not succeeded.
    pub(crate) fn remarks(&self) -> Vec<String> {
        if self.attempts.iter().any(|attempt| attempt.is_chosen) {
            return Vec::new();
        }
        let objection = self.objection.as_ref();
        let mut remarks = Vec::from_iter(
            objection.map(|objection| format!("it has stopped, and says:\n{}", objection.text)),
        );
        let refused = self
            .attempts
            .iter()
            .flat_map(|attempt| &attempt.needs_allowed);
        let needed = refused.chain(objection.into_iter().flat_map(|objection| &objection.files));
        let flags = needed
            .unique()
            .map(|path| format!("--allow {}", text::shell_word(path)))
            .join(" ");
        remarks
            .extend((!flags.is_empty()).then(|| {
                format!("if it may change what is protected, run it again with: {flags}")
            }));
        remarks
    }

    pub(crate) fn to_cards(&self) -> Cards {
        let mut cards = Vec::new();
        for attempt in &self.attempts {
            let verdict = match (&attempt.refusal, attempt.passed) {
                (Some(_), _) => "",
                (None, true) if attempt.feedback.is_empty() => "passed",
                (None, _) => &attempt.feedback,
            };
            let card = Card::numbered("a", "attempt", attempt.number, attempt.diff.to_string())
                .note("idea", [&attempt.explanation])
                .after_tools(&attempt.tool_results)
                .note("refused", &attempt.refusal)
                .note("tests", &attempt.progress)
                .note("check", [verdict])
                .note("score", attempt.score.map(text::figure));
            cards.push(Card {
                is_best: attempt.is_chosen,
                ..card
            });
        }
        Cards::in_line(Layout::Diffs, cards)
    }
}

fn first_line(text: &str) -> String {
    text::one_line(text.lines().next().unwrap_or_default(), LINE_CHARS)
}
