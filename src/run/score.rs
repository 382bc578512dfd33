//! The number that the user's own command gives for an answer.

use super::{Flow, Run};
use crate::check::Job;
use crate::text;

impl Run {
    /// The inner error says why there is none. A result is kept by the answer's content.
    pub(crate) async fn score(&self, answer: &str) -> Flow<Result<f64, String>> {
        let answer = text::unfenced(answer);
        let key = format!("score/{}", text::short_digest(&[answer]));
        let scorer = self.services().scorer.as_ref();
        let job = scorer.map(|scorer| Job::ScoreAnswer(scorer, self.as_answer(answer)));
        let result = self.result_of(key, text::digest(&[answer]), job).await?;
        let none = || {
            format!(
                "The command that gives the score gave none. {}",
                result.output
            )
        };
        Ok(result.number().ok_or_else(none))
    }
}
