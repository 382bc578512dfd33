//! The one journalled way to run a command of the user's.

use super::journal::Found;
use super::tree_entry::TreeEntry;
use super::{Activity, Divergence, Flow, Halt, Run};
pub(crate) use crate::check::Check;
use crate::check::{CheckResult, Job};
use crate::sync::blocking;
use crate::tool::ToolId;
use crate::{ErrorKind, text};

impl Run {
    /// The journal's result under `key` if that still holds, and otherwise the job's. In a replay the recorded result
    /// stands, but a job that is at hand must agree with it.
    pub(super) async fn result_of(
        &self,
        key: String,
        hash: String,
        job: Option<Job<'_>>,
    ) -> Flow<CheckResult> {
        let recorded = self.recorded(&key, &hash).and_then(Found::into_result);
        match (recorded, job) {
            (Some(recorded), None) => Ok(recorded),
            (Some(recorded), Some(job)) if self.is_replay() => {
                Box::pin(self.recheck(key, &job, recorded.passed)).await?;
                Ok(recorded)
            }
            (Some(recorded), Some(job))
                if job.is_settled_by(&recorded, &self.services().sandbox) =>
            {
                Ok(recorded)
            }
            (_, Some(job)) if !self.is_replay() => {
                let result = Box::pin(self.run_job(&key, &job)).await?;
                self.write_down(&key, hash, Found::of(&job, result.clone()))
                    .await;
                Ok(result)
            }
            _ => Err(Halt::not_recorded(key, "this command's result")),
        }
    }

    pub(super) async fn recheck(&self, key: String, job: &Job<'_>, has_passed: bool) -> Flow<()> {
        if !self.progress().rechecked.insert(key.clone()) {
            return Ok(());
        }
        let diverged = |what| {
            Err(Halt::Diverged(Divergence {
                key: key.clone(),
                what,
                is_check_result: true,
            }))
        };
        let subject = match job {
            Job::CheckAnswer(_, answer) => {
                format!("the answer {:?}", text::one_line(answer.text, 80))
            }
            Job::CheckPatch(tree, patch, ..) => {
                let (sources, patch) = (tree.sources.clone(), (*patch).clone());
                let changed = blocking(move || Ok(sources.changed_since(&patch))).await?;
                if !changed.is_empty() {
                    let changed = changed.join(", ");
                    return diverged(format!("{changed} changed since it was recorded"));
                }
                "the check".into()
            }
            Job::ScoreAnswer(..)
            | Job::ScorePatch(..)
            | Job::Work { .. }
            | Job::ModelsCommand(..) => return Ok(()),
        };
        let now = self.run_job(&key, job).await?;
        let change = match (has_passed, now.passed) {
            (true, false) => "passed when it was recorded, and now fails",
            (false, true) => "failed when it was recorded, and now passes",
            _ => return Ok(()),
        };
        diverged(format!("{subject} {change}. {}", now.output))
    }

    async fn run_job(&self, key: &str, job: &Job<'_>) -> Flow<CheckResult> {
        let activity = match job {
            Job::CheckAnswer(..) | Job::CheckPatch(..) => Activity::Checking,
            Job::ScoreAnswer(..) | Job::ScorePatch(..) => Activity::Measuring,
            Job::Work { .. } => Activity::Working,
            Job::ModelsCommand(..) => Activity::UsingTool(ToolId::command()),
        };
        let result = self
            .perform(key, activity, job.run(&self.services().sandbox))
            .await?;
        self.pass_on_warnings();
        result.map_err(|error| match (activity, error.kind) {
            (Activity::Checking, ErrorKind::Setup) => Halt::BrokenCheck(error),
            _ => Halt::Failed(error),
        })
    }
}

impl Found {
    fn of(job: &Job<'_>, result: CheckResult) -> Self {
        match job {
            Job::CheckAnswer(..) | Job::ScoreAnswer(..) => Self::Check(result),
            _ => Self::Tree(TreeEntry::Command(result)),
        }
    }

    pub(super) fn into_result(self) -> Option<CheckResult> {
        match self {
            Self::Check(result) => Some(result),
            Self::Tree(entry) => entry.into_result(),
            _ => None,
        }
    }
}
