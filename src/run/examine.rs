//! Putting an answer to the ground truth: the user's schema, check and score.

use std::sync::Arc;
use std::time::Duration;

use super::schema::Schema;
use super::{Evaluation, Event, Flow, Halt, Run, joined};
use crate::check::{Answer, Check, Job, Score};
use crate::sync::blocking;
use crate::{Result, text};

/// How long a stopped run still waits to learn whether its answer fits the schema.
const LAST_VALIDATION_PATIENCE: Duration = Duration::from_millis(300);

impl Run {
    /// `label` names the answer in the event.
    pub(crate) async fn examine(&self, label: &str, answer: &str) -> Flow<Evaluation> {
        let answer = text::unfenced(answer);
        let (passed, feedback) = match self.misfit(answer).await? {
            Some(misfit) => (false, misfit),
            None if self.brief().checked => {
                // A result is kept by the answer's content, so no answer is checked twice.
                let name = format!("check/{}", text::short_digest(&[answer]));
                let check = self.services().check.as_ref();
                let job = check.map(|check| Job::CheckAnswer(check, self.as_answer(answer)));
                let key = joined(&self.subject.prefix, &name);
                let result = self.result_of(key, text::digest(&[answer]), job).await?;
                self.progress().has_seen_project |= !result.was_silent;
                (result.passed, result.output)
            }
            None => return Ok(Evaluation::default()),
        };
        Ok(self.evaluated(&format!("check/{label}"), label, passed, feedback))
    }

    /// How `answer` departs from the schema, if there is one. It costs no call, so a run that has stopped still gets a
    /// moment for it.
    pub(crate) async fn misfit(&self, answer: &str) -> Flow<Option<String>> {
        let out_of_patience = async {
            let halt = self.services().stop.arrives().await;
            tokio::time::sleep(LAST_VALIDATION_PATIENCE).await;
            halt
        };
        tokio::select! {
            biased;
            misfit = self.validate(answer) => Ok(misfit?),
            halt = out_of_patience => Err(halt),
        }
    }

    /// As [`Self::misfit`], for the answer that is about to be given. What cannot be shown to fit does not.
    pub(crate) async fn misfit_at_end(&self, answer: &str) -> Option<String> {
        match self.misfit(answer).await {
            Ok(misfit) => misfit,
            Err(Halt::Failed(error)) => Some(error.message),
            Err(_) => Some("There was no time to hold the answer to the schema.".into()),
        }
    }

    async fn validate(&self, answer: &str) -> Result<Option<String>> {
        let choices = &self.brief().choices;
        if !choices.is_empty() && !choices.iter().any(|choice| choice == answer) {
            return Ok(Some(format!(
                "The answer is none of {}",
                choices.join(", ")
            )));
        }
        let Some(source) = &self.brief().schema else {
            return Ok(None);
        };
        let compile = || async { Schema::compile(source.clone()).await.map(Arc::new) };
        let schema = self.subject.schema.get_or_try_init(compile).await?.clone();
        let answer = text::unfenced(answer).to_owned();
        blocking(move || Ok(schema.misfit(&answer))).await
    }

    /// Puts a step's output to the step's own check. That may look at more than the text, so each try under a new `name`
    /// is checked anew. A replay has no `check`, and takes the recorded result.
    pub(crate) async fn check_step(
        &self,
        name: &str,
        label: &str,
        check: Option<&Check>,
        output: &str,
    ) -> Flow<Evaluation> {
        let name = &format!("{name}/check");
        let check = check.filter(|_| !self.is_replay());
        let job = check.map(|check| Job::CheckAnswer(check, self.as_answer(output)));
        let result = self
            .result_of(self.key(name), text::digest(&[output]), job)
            .await?;
        Ok(self.evaluated(name, label, result.passed, result.output))
    }

    /// The inner error says why there is none. A result is kept by the answer's content.
    pub(crate) async fn score(&self, answer: &str) -> Flow<Result<Score, String>> {
        let answer = text::unfenced(answer);
        let key = format!("score/{}", text::short_digest(&[answer]));
        let scorer = self.services().scorer.as_ref();
        let job = scorer.map(|scorer| Job::ScoreAnswer(scorer, self.as_answer(answer)));
        let result = self.result_of(key, text::digest(&[answer]), job).await?;
        let none = |fault| format!("The command that gives the score gave none: {fault}");
        Ok(result.scored().map_err(none))
    }

    fn as_answer<'a>(&'a self, text: &'a str) -> Answer<'a> {
        let problem = &self.brief().problem;
        Answer { problem, text }
    }

    fn evaluated(&self, event: &str, node: &str, passed: bool, feedback: String) -> Evaluation {
        let evaluation = Evaluation::checked(passed, feedback);
        self.report(event, Event::check(node, evaluation.failure()));
        evaluation
    }
}
