//! What a strategy puts forward, what is known about it, and which of two is the better.

use crate::repo::Patch;

/// What is known about a candidate.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Evaluation {
    /// What the user's check or schema said. None when neither has; fitting a schema is not a pass.
    pub(crate) passed: Option<bool>,
    /// From 0 to 1: a model's rating, or a vote's share.
    pub(crate) score: Option<f64>,
    /// What the check or a judge said against it, for the model.
    pub(crate) feedback: String,
}

impl Evaluation {
    /// By a check or a schema.
    pub(super) fn checked(passed: bool, feedback: String) -> Self {
        Self {
            passed: Some(passed),
            score: None,
            feedback,
        }
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.passed == Some(true)
    }

    pub(crate) fn failure(&self) -> Option<&str> {
        (self.passed == Some(false)).then_some(&self.feedback)
    }

    /// A failed check overrules any score.
    pub(crate) fn scored(mut self, score: Option<f64>) -> Self {
        if self.failure().is_none() {
            self.score = score;
        }
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Candidate {
    pub(crate) text: String,
    /// For a change to a tree, of which the text is the diff.
    pub(crate) patch: Option<Patch>,
    /// It is only the most promising thought: no answer was given.
    pub(crate) is_partial: bool,
    pub(crate) evaluation: Evaluation,
}

impl Candidate {
    pub(crate) fn answer(text: &str, evaluation: Evaluation) -> Self {
        Self {
            text: text.into(),
            patch: None,
            is_partial: false,
            evaluation,
        }
    }

    /// One that has come before the check, with what that said if it failed.
    pub(crate) fn patch(patch: &Patch, failure: Option<&str>) -> Self {
        let evaluation = Evaluation::checked(failure.is_none(), failure.unwrap_or_default().into());
        Self {
            text: patch.text(),
            patch: Some(patch.clone()),
            ..Self::answer("", evaluation)
        }
    }

    pub(crate) fn partial(text: &str) -> Self {
        Self {
            is_partial: true,
            ..Self::answer(text, Evaluation::default())
        }
    }

    /// An empty patch only stands for having nothing. Then a pass is best, then any answer over none, then one that has
    /// not failed.
    pub(crate) fn evidence(&self) -> [bool; 4] {
        [
            !self.text.is_empty(),
            self.evaluation.has_passed(),
            !self.is_partial,
            self.evaluation.failure().is_none(),
        ]
    }

    fn rank(&self) -> impl PartialOrd + use<> {
        (self.evidence(), self.evaluation.score)
    }
}

/// The best candidate so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Best(pub(crate) Option<Candidate>);

impl Best {
    /// Among equals the later wins, since it was written with more to go on.
    pub(crate) fn offer(&mut self, candidate: Candidate) {
        if Some(candidate.rank()) >= self.0.as_ref().map(Candidate::rank) {
            self.0 = Some(candidate);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_outranks_any_score() {
        let answer = |passed, score| {
            let evaluation = Evaluation {
                passed,
                ..Evaluation::default()
            };
            Candidate::answer("", evaluation.scored(score))
        };
        let worst_first = [
            Candidate::partial(""),
            answer(Some(false), Some(1.0)),
            answer(None, None),
            answer(None, Some(0.0)),
            answer(None, Some(1.0)),
            answer(Some(true), None),
        ];
        assert!(worst_first.is_sorted_by(|worse, better| worse.rank() < better.rank()));
    }
}
