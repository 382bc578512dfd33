//! Running a command that a model has written, to show it the output.

use super::launch::Confined;
use super::sandbox::Ground;
use super::{CheckResult, Sandbox, Tree};
use crate::process::Ending;
use crate::repo::Patch;
use crate::{Result, text};

/// Half from each end.
const SHOWN_CHARS: usize = 11_000;

impl Tree<'_> {
    /// None where a command could not be kept from the user's files.
    pub(crate) fn sandbox_for_model(&self, sandbox: &Sandbox) -> Option<Sandbox> {
        (sandbox.strict(&self.check.command)).filter(|_| !self.workspace.config.in_place)
    }

    /// It has the check's time limit.
    pub(super) async fn run_for_model(
        &self,
        patch: &Patch,
        line: &str,
        sandbox: &Sandbox,
    ) -> Result<CheckResult> {
        let _turn = self.workspace.commands_turn().await;
        let lease = self.workspace.lease_stripped(patch).await?;
        let confined = Confined {
            command: lease.shell(line),
            sandbox: sandbox.clone(),
            ground: Ground::Copy {
                root: lease.root().into(),
                original: self.workspace.config.root.clone(),
            },
            files: Vec::new(),
            tests: None,
        };
        let (result, done) = confined.run("", self.check.timeout).await?;
        let printed =
            lease.with_relative_paths(&text::clip_middle(result.whole_output(), SHOWN_CHARS));
        self.workspace.discard(lease).await?;
        let ending = match done.ending {
            Ending::Exited(code) => format!("exit status {code}"),
            Ending::Killed => "it was killed".into(),
            Ending::TimedOut => format!("it was stopped after {}", self.check.timeout),
        };
        Ok(CheckResult {
            passed: result.passed,
            output: format!("{printed}\n[{ending}]")
                .trim_start_matches('\n')
                .into(),
            ..CheckResult::default()
        })
    }
}
