//! The attempts at a patch: as they are reported, shown to the next attempt, and kept in an outcome.

use serde::{Deserialize, Serialize};

use super::report_trial;
use crate::pattern::{Pattern, pattern};
use crate::repo::{Patch, PatchText, Purpose};
use crate::run::{Event, Flow, Run};
use crate::stored::is_default;
use crate::strategy::cards::{Card, Cards, Layout};
use crate::strategy::{SHOWN_ANSWER_CHARS, quoted};
use crate::text;
use crate::tool::ToolResult;

const LINE_CHARS: usize = 300;

/// How pytest, Rust's panics, exceptions and compilers, and other runners begin a failure. An earlier group says more.
static FAILURE_LINE: Pattern = pattern!(
    r"(?m)^E {2,}(\S.*)$",
    r"|panicked at .*:\r?\n(.+(?:\n +left: .*\n +right: .*)?)$",
    r"|^[ \t]*((?:[\w.]*(?:Error|Exception)\b|error(?:\[\w+\])?:).*)$",
    r"|^(.*\berror: .*)$",
    r"|^[ \t]*((?:--- FAIL|FAIL|not ok|✖).*)$",
);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Attempts {
    /// None until the check has run.
    pub(crate) check_passed_before: Option<bool>,
    pub(crate) attempts: Vec<Attempt>,
    total_attempts: usize,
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
    /// The files in which its worker has undone uncommitted work.
    #[serde(skip)]
    pub(super) reverted: Vec<String>,
    /// The files of its patch that the check wrote again.
    #[serde(skip)]
    pub(super) rewritten_by_check: Vec<String>,
    #[serde(skip)]
    pub(super) has_met_protection: bool,
    #[serde(skip)]
    pub(crate) changes_nothing: bool,
    /// The check counted its tests before the patch, and not with it.
    #[serde(skip)]
    pub(crate) is_uncounted: bool,
}

impl Attempt {
    pub(super) fn numbered(number: usize) -> Self {
        Self {
            number,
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

    pub(super) fn take(&mut self, patch: &Patch) {
        self.files = patch.paths();
        self.diff = PatchText::Of(patch.clone());
    }

    /// Puts `patch` to the check, and takes it for this attempt's.
    pub(crate) async fn try_patch(&mut self, run: &Run, patch: &Patch) -> Flow<()> {
        let node = &self.label();
        let to_compare = patch.clone();
        let key = format!("{node}/{}", run.aside(move || to_compare.digest()).await?);
        self.take(patch);
        let summary = format!("changes {}", self.files.join(", "));
        run.report(&format!("answer/{key}"), Event::answer(node, &summary));
        let trial = run.try_patch("attempt", patch, Purpose::Attempt).await?;
        report_trial(run, &key, node, &trial);
        self.passed = trial.passed;
        self.rewritten_by_check = trial.wrote;
        self.feedback = if trial.passed {
            String::new()
        } else {
            trial.output
        };
        Ok(())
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
                quoted(
                    self.diff.to_string().trim_end_matches('\n'),
                    SHOWN_ANSWER_CHARS
                )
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
            self.files.join(", ")
        )
    }
}

impl Attempts {
    pub(crate) fn add(&mut self, attempt: Attempt) -> &mut Attempt {
        self.total_attempts += 1;
        self.attempts.push_mut(attempt)
    }

    /// For a run that has not succeeded.
    pub(crate) fn advise(&self, run: &Run) {
        if self
            .attempts
            .iter()
            .any(|attempt| attempt.has_met_protection)
        {
            run.warn("an attempt was refused for what it touched; if that file is yours to change, name it with --allow");
        }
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

/// The line of a failed check's output that says most about why.
pub(crate) fn telling_line(output: &str) -> String {
    let lines = FAILURE_LINE
        .captures_iter(output)
        .filter_map(|found| (1..found.len()).find_map(|rank| Some((rank, found.get(rank)?))));
    let told = lines.min_by_key(|(rank, _)| *rank);
    let last = output.trim().lines().last().unwrap_or_default();
    text::one_line(told.map_or(last, |(_, line)| line.as_str()), LINE_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_that_matters_is_found_in_each_runners_output() {
        for (output, line) in [
            (
                "F\n>   assert f() == 2\nE   assert 1 == 2\n\nt.py:3: AssertionError\n1 failed",
                "assert 1 == 2",
            ),
            (
                "Traceback:\n  File \"t.py\"\nKeyError: 'a'\n\nFAILED (errors=1)",
                "KeyError: 'a'",
            ),
            (
                "thread 't' panicked at src/lib.rs:3:5:\nassertion failed: ok\nerror: test failed",
                "assertion failed: ok",
            ),
            (
                "   Compiling a\nerror[E0308]: mismatched types\nerror: could not compile",
                "error[E0308]: mismatched types",
            ),
            (
                "panicked at a.rs:3:5:\nassertion `left == right` failed\n  left: 1\n right: 2\nnote: run",
                "assertion `left == right` failed left: 1 right: 2",
            ),
            ("building\nwrong total\n", "wrong total"),
        ] {
            assert_eq!(telling_line(output), line);
        }
    }
}
