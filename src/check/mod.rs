//! The one way to run a command of the user's: a check, a score or a worker, on an answer or on a tree.

mod answer;
mod excerpt;
mod failure;
mod launch;
mod models_command;
mod result;
mod runners;
mod sandbox;
mod score;
mod temporary;
mod test_results;
mod tree;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use self::answer::Answer;
pub(crate) use self::failure::telling_line;
pub(crate) use self::result::CheckResult;
#[cfg(unix)]
pub(crate) use self::runners::stand_in;
pub(crate) use self::sandbox::{Owner, Permissions, Refusal, Sandbox};
pub(crate) use self::score::{Quantity, Score};
pub(crate) use self::test_results::{Focus, TestResult, TestResults, TestStatus};
pub(crate) use self::tree::Tree;
use crate::config::Seconds;
use crate::repo::{Patch, Purpose};
use crate::stored::is_default;
use crate::{Error, Result, secrets, text};

/// A check, or the command that scores an answer, as the user gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check {
    pub(crate) command: String,
    #[serde(with = "crate::stored::path")]
    pub(crate) folder: PathBuf,
    pub(crate) timeout: Seconds,
    /// The JUnit file that it writes, or a folder of them, from its working folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) report: Option<String>,
    /// The run began with another command.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_replacement: bool,
    /// The table's row that the problem is from, as a JSON object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) row: Option<String>,
    /// Added to its environment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) variables: Vec<(String, String)>,
    /// The user has said that it may run beside itself.
    #[serde(skip)]
    pub(crate) is_parallel: bool,
}

impl Check {
    /// The secrets in its command are hidden from now on.
    pub(crate) fn new(command: String, folder: PathBuf, timeout: Seconds) -> Self {
        secrets::protect_command(&command);
        Self {
            command,
            folder,
            timeout,
            report: None,
            is_replacement: false,
            row: None,
            variables: Vec::new(),
            is_parallel: false,
        }
    }

    /// For an answer that belongs to no run's journal.
    pub(crate) async fn run(
        &self,
        problem: &str,
        text: &str,
        sandbox: &Sandbox,
    ) -> Result<CheckResult> {
        Job::CheckAnswer(self, Answer { problem, text })
            .run(sandbox)
            .await
    }

    /// What a model is told about it. Told of stdin and exit codes, a model writes code that reads the one and sets
    /// the other.
    pub(crate) fn notice(&self) -> String {
        let command = secrets::scrub(&self.command);
        format!("Your answer will be handed to this command, which tests it: {command}\n\n")
    }

    pub(crate) fn notice_for_tree(&self) -> String {
        let command = secrets::scrub(&self.command);
        format!("The check is this command, which must exit 0: {command}\n\n")
    }

    fn cannot_start(&self, cause: &str) -> Error {
        let (command, folder) = (&self.command, self.folder.display());
        Error::setup(
            format!(
                "the check `{command}` cannot be started: {}",
                text::one_line(cause, 300)
            ),
            format!("see that it runs in {folder}, and that a script is executable"),
        )
    }
}

/// One run of a command.
pub(crate) enum Job<'a> {
    CheckAnswer(&'a Check, Answer<'a>),
    ScoreAnswer(&'a Check, Answer<'a>),
    CheckPatch(Tree<'a>, &'a Patch, Purpose, &'a Focus),
    /// Where the check has run for that purpose.
    ScorePatch(Tree<'a>, &'a Patch, Purpose, Quantity),
    Work {
        tree: Tree<'a>,
        parent: &'a Patch,
        task: &'a str,
        attempt: usize,
    },
    /// With the sandbox of [`Tree::sandbox_for_model`].
    ModelsCommand(Tree<'a>, &'a Patch, &'a str, Sandbox),
}

impl Job<'_> {
    /// An error of set-up means that the command cannot be run, on this or on anything else.
    pub(crate) async fn run(&self, sandbox: &Sandbox) -> Result<CheckResult> {
        let mut result = self.run_once(sandbox).await?;
        let said = result.fault.as_ref().unwrap_or(&result.output);
        let is_harmless = Refusal::harmful(&result.refusals, &[]).is_none();
        let may_retry = !result.passed
            && is_harmless
            && !matches!(self, Self::Work { .. } | Self::ModelsCommand(..));
        let is_in_copy = matches!(self, Self::CheckPatch(tree, ..) | Self::ScorePatch(tree, ..) if !tree.workspace.config.in_place);
        if may_retry && let Some(again) = sandbox.to_retry_after(said, is_in_copy) {
            let seen = result.refusals;
            result = self.run_once(&again).await?;
            result.refusals.extend(seen);
        }
        result.fingerprint = Some(self.conditions().0);
        if !result.refusals.is_empty() {
            result.permissions = sandbox.permissions().clone();
        }
        Ok(result)
    }

    async fn run_once(&self, sandbox: &Sandbox) -> Result<CheckResult> {
        match self {
            Self::CheckAnswer(check, answer) | Self::ScoreAnswer(check, answer) => {
                answer
                    .put_to(check, matches!(self, Self::ScoreAnswer(..)), sandbox)
                    .await
            }
            Self::CheckPatch(tree, patch, purpose, focus) => {
                tree.check(patch, *purpose, focus, sandbox).await
            }
            Self::ScorePatch(tree, patch, purpose, quantity) => {
                tree.score(patch, *purpose, *quantity, sandbox).await
            }
            Self::Work {
                tree,
                parent,
                task,
                attempt,
            } => tree.work(parent, task, *attempt).await,
            Self::ModelsCommand(tree, patch, line, strict) => {
                tree.run_for_model(patch, line, strict).await
            }
        }
    }

    /// Whether `earlier`, a result for the same answer or patch, saves running it.
    pub(crate) fn is_settled_by(&self, earlier: &CheckResult, sandbox: &Sandbox) -> bool {
        let (fingerprint, limit) = self.conditions();
        let is_same = match (&earlier.fingerprint, self) {
            (Some(earlier), _) => *earlier == fingerprint,
            (None, Self::CheckAnswer(check, _) | Self::ScoreAnswer(check, _)) => {
                !check.is_replacement
            }
            (None, _) => false,
        };
        let may_end_otherwise =
            !earlier.refusals.is_empty() && earlier.permissions != *sandbox.permissions();
        let patience = match self {
            Self::CheckPatch(.., focus) => focus.patience,
            _ => None,
        };
        let is_still_limit = |then| then == limit || Some(then) == patience;
        is_same && !may_end_otherwise && earlier.timed_out_after.is_none_or(is_still_limit)
    }

    /// The fingerprint and the time limit.
    fn conditions(&self) -> (String, Seconds) {
        let (tree, (command, limit)) = match self {
            Self::CheckAnswer(check, _) | Self::ScoreAnswer(check, _) => {
                return (text::short_digest(&[&check.command]), check.timeout);
            }
            Self::CheckPatch(tree, ..) => (tree, (&*tree.check.command, tree.check.timeout)),
            Self::ScorePatch(tree, ..) => (tree, tree.scorer()),
            Self::Work { tree, .. } => (tree, tree.worker()),
            Self::ModelsCommand(tree, _, line, _) => (tree, (*line, tree.check.timeout)),
        };
        let sources = tree.sources.fingerprint();
        let mut parts = vec![command, &sources];
        if let Self::CheckPatch(..) = self {
            parts.extend(tree.check.report.as_deref());
        }
        (text::short_digest(&parts), limit)
    }
}

/// A program's message, cut where a path in it would end.
pub(crate) fn words(message: &str) -> impl DoubleEndedIterator<Item = &str> {
    message.split(|c: char| c.is_whitespace() || ":,`'\"‘’()".contains(c))
}
