//! Keeping the text answer with the best score, for the strategies that give several.

use super::Goal;
use crate::run::{Best, Candidate, Evaluation, Flow, Milestone, Run};
use crate::strategy::Standing;
use crate::text;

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
        run.report(
            &format!("score/{node}"),
            Milestone::Rated {
                node,
                comment,
                score: None,
            },
        );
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
    pub(crate) fn settle(self, best: &mut Best) -> Standing {
        let Some((_, leader)) = self.leader else {
            return Standing::Unsettled;
        };
        let standing = Standing::of(&leader.evaluation, true);
        *best = Best(Some(leader));
        standing.unwrap_or(Standing::Unsettled)
    }
}
