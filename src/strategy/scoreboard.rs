//! Keeping the text answer with the best score, for the strategies that give several.

use serde::{Deserialize, Serialize};

use crate::run::{Best, Candidate, Evaluation, Flow, Run};
use crate::store::Status;
use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    #[default]
    Minimize,
    Maximize,
    Faster,
}

impl Goal {
    /// Turns a score into a cost, of which less is better, and back.
    pub(crate) fn flip(self, value: f64) -> f64 {
        if self == Self::Maximize {
            -value
        } else {
            value
        }
    }

    /// A score with its unit.
    pub(crate) fn figure(self, score: f64) -> String {
        let unit = if self == Self::Faster { " s" } else { "" };
        text::figure(score) + unit
    }

    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Minimize => "The score is to be as low as can be.",
            Self::Maximize => "The score is to be as high as can be.",
            Self::Faster => {
                "The score is the running time in seconds, and is to be as low as can be."
            }
        }
    }
}

pub(crate) struct Scoreboard {
    pub(crate) goal: Goal,
    /// The earliest of those with the best score.
    leader: Option<(f64, Candidate)>,
}

impl Scoreboard {
    pub(crate) fn new(goal: Goal) -> Self {
        Self { goal, leader: None }
    }

    /// Scores an answer, unless it has failed the check. The inner error says what spoke against it.
    pub(crate) async fn enter(
        &mut self,
        run: &Run,
        node: &str,
        answer: &str,
        evaluation: &Evaluation,
    ) -> Flow<Result<f64, String>> {
        if let Some(failure) = evaluation.failure() {
            return Ok(Err(failure.into()));
        }
        let score = run.score(answer).await?;
        let comment = &score.clone().map_or_else(
            |fault| fault,
            |score| format!("scores {}", text::figure(score)),
        );
        run.comment_on(&format!("score/{node}"), node, comment);
        if let Ok(score) = score
            && self
                .best_score()
                .is_none_or(|best| self.goal.flip(score) < self.goal.flip(best))
        {
            self.leader = Some((score, Candidate::answer(answer, evaluation.clone())));
        }
        Ok(score)
    }

    pub(crate) fn best_score(&self) -> Option<f64> {
        self.leader.as_ref().map(|(score, _)| *score)
    }

    pub(crate) fn best_answer(&self) -> Option<&str> {
        self.leader.as_ref().map(|(_, leader)| leader.text.as_str())
    }

    /// Puts the leader in the place of `best`. Without one, nothing is settled.
    pub(crate) fn settle(self, best: &mut Best) -> Status {
        let Some((_, leader)) = self.leader else {
            return Status::Unsettled;
        };
        let status = Status::of(&leader.evaluation, true);
        *best = Best(Some(leader));
        status.unwrap_or(Status::Unsettled)
    }
}
