//! Reflexion towards a score: the user's command is the judge, and every attempt is used.

use super::{Attempt, Learner};
use crate::agent::Tools;
use crate::run::Flow;
use crate::strategy::scoreboard::Scoreboard;

use crate::strategy::{MENDED_ANSWER_CHARS, put_forward, quoted};
use crate::text;

impl Learner<'_> {
    pub(super) async fn try_for_best_score(&mut self, board: &mut Scoreboard) -> Flow<()> {
        let run = self.run;
        for number in 1..=self.params.max_attempts {
            let scope = &self.begin_attempt(number);
            let question = self.question(number, self.notes_on_scores(board));
            let mut tools = Tools::new(scope, self.params.max_tool_calls);
            let Some(solution) = tools.ask(scope, "", &question).await? else {
                if run.has_run_out_of_room() {
                    break;
                }
                continue;
            };
            let label = &format!("a{number}");
            let evaluation = put_forward(run, label, &solution.answer, &mut self.best).await?;
            let score = board
                .enter(run, label, &solution.answer, &evaluation)
                .await?;
            self.record.attempts.push(Attempt {
                number,
                thoughts: solution.thoughts(),
                answer: solution.answer,
                was_successful: score.is_ok(),
                has_failed_check: evaluation.failure().is_some(),
                measured: score.clone().ok(),
                evaluation: score.map_or_else(
                    |fault| fault,
                    |score| format!("It scores {}.", text::figure(score)),
                ),
                tool_results: tools.results,
                ..Attempt::default()
            });
        }
        Ok(())
    }

    fn notes_on_scores(&self, board: &Scoreboard) -> String {
        let mut notes = format!(
            "A program gives the answer a score. {}\n",
            board.goal.in_words()
        );
        if let Some((answer, score)) = board.best_answer().zip(board.best_score()) {
            let answer = quoted(answer, MENDED_ANSWER_CHARS);
            notes += &format!(
                "The best answer so far scores {}:\n{answer}\n",
                text::figure(score)
            );
        }
        if let Some(last) = self.record.attempts.last() {
            if board.best_answer() != Some(&last.answer) {
                notes += &last.note("The last attempt", MENDED_ANSWER_CHARS);
            }
            notes += "\nGive an answer with a better score.";
        }
        notes
    }
}
