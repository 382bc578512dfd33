//! Putting an answer to the ground truth: the user's schema, then the user's check.

use std::sync::Arc;
use std::time::Duration;

use super::check::{Check, CheckResult};
use super::journal::{Found, StoredCheck};
use super::schema::Schema;
use super::{Activity, Divergence, Evaluation, Flow, Halt, Milestone, Run, joined};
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
                let result = self.check(answer).await?;
                self.progress().has_seen_project |= !result.was_silent;
                (result.passed, result.output)
            }
            None => return Ok(Evaluation::default()),
        };
        let evaluation = Evaluation {
            passed: Some(passed),
            score: None,
            feedback,
        };
        self.report(
            &format!("check/{label}"),
            Milestone::Checked {
                node: label,
                evaluation: &evaluation,
            },
        );
        Ok(evaluation)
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
        let key = self.key(&format!("{name}/check"));
        let hash = text::digest(&[output]);
        let result = match (self.recorded(&key, &hash), check) {
            (Some(Found::Check(recorded)), _) => recorded,
            (_, Some(check)) if !self.is_replay() => {
                let result = StoredCheck::of(self.run_check(&key, check, output).await?, check);
                self.write_down(&key, hash, Found::Check(result.clone()))
                    .await;
                result
            }
            _ => {
                return Err(Halt::not_recorded(
                    key,
                    "the recording has no check of this step",
                ));
            }
        };
        let evaluation = Evaluation {
            passed: Some(result.passed),
            score: None,
            feedback: result.output,
        };
        self.report(
            &format!("{name}/check"),
            Milestone::Checked {
                node: label,
                evaluation: &evaluation,
            },
        );
        Ok(evaluation)
    }

    /// A result is kept by the answer's content and the command, so no answer is checked twice.
    async fn check(&self, answer: &str) -> Flow<StoredCheck> {
        let hash = text::digest(&[answer]);
        let key = joined(
            &self.subject.prefix,
            &format!("check/{}", text::short_digest(&[answer])),
        );
        let recorded = match self.recorded(&key, &hash) {
            Some(Found::Check(recorded)) => Some(recorded),
            _ => None,
        };
        let check = match &self.services().check {
            Some(check) if !self.is_replay() => check,
            _ => return self.replay_check(key, answer, recorded).await,
        };
        let command = text::short_digest(&[&check.command]);
        if let Some(recorded) = recorded {
            let is_same_command = match &recorded.command {
                Some(recorded) => *recorded == command,
                None => !check.is_replacement,
            };
            let has_same_time = recorded
                .timed_out_after
                .is_none_or(|limit| limit == check.timeout);
            if is_same_command && has_same_time {
                return Ok(recorded);
            }
        }
        let result = StoredCheck::of(self.run_check(&key, check, answer).await?, check);
        self.write_down(&key, hash, Found::Check(result.clone()))
            .await;
        Ok(result)
    }

    /// The recorded result stands, but a check that is at hand must agree with it.
    async fn replay_check(
        &self,
        key: String,
        answer: &str,
        recorded: Option<StoredCheck>,
    ) -> Flow<StoredCheck> {
        let Some(recorded) = recorded else {
            return Err(Halt::not_recorded(
                key,
                "the recording has no check of this answer",
            ));
        };
        let is_first_time = self.progress().rechecked.insert(key.clone());
        if let Some(check) = &self.services().check
            && is_first_time
        {
            let now = self.run_check(&key, check, answer).await?;
            if now.passed != recorded.passed {
                let change = if recorded.passed {
                    "passed when it was recorded, and now fails"
                } else {
                    "failed when it was recorded, and now passes"
                };
                let what = format!(
                    "the answer {:?} {change}. {}",
                    text::one_line(answer, 80),
                    now.output
                );
                return Err(Halt::Diverged(Divergence {
                    key,
                    what,
                    is_check_result: true,
                }));
            }
        }
        Ok(recorded)
    }

    async fn run_check(&self, key: &str, check: &Check, answer: &str) -> Flow<CheckResult> {
        let result = self
            .perform(
                key,
                Activity::Checking,
                check.run(&self.brief().problem, answer),
            )
            .await?;
        result.map_err(Halt::BrokenCheck)
    }
}

impl StoredCheck {
    fn of(done: CheckResult, check: &Check) -> Self {
        Self {
            passed: done.passed,
            output: done.output,
            was_silent: done.was_silent,
            timed_out_after: done.has_timed_out.then_some(check.timeout),
            command: Some(text::short_digest(&[&check.command])),
        }
    }
}
