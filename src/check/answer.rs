//! Running a command on an answer, which it reads from stdin.

use super::launch::Confined;
use super::sandbox::{Ground, Refusal};
use super::{Check, CheckResult, Quantity, Sandbox};
use crate::{Result, files, process, queue_time};

/// Checks often build and write files in one folder, so no two run together, even for different runs.
static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

pub(crate) struct Answer<'a> {
    pub(crate) problem: &'a str,
    pub(crate) text: &'a str,
}

impl Answer<'_> {
    pub(super) async fn put_to(
        &self,
        check: &Check,
        is_scored: bool,
        sandbox: &Sandbox,
    ) -> Result<CheckResult> {
        let _turn = match check.is_parallel {
            true => None,
            false => Some(queue_time::waiting(TURN.lock()).await),
        };
        let input = format!("{}\n", self.text.trim_end_matches('\n'));
        let confined = || self.confined(check, sandbox);
        let (mut result, done) = confined().run(&input, check.timeout).await?;
        // Only what reads a tree can page through it.
        result.long_output = None;
        let suspect = match result.passed {
            true => Refusal::harmful(&result.refusals, &[]),
            false => result.refusal_behind_failure(),
        };
        // A check that runs the answer fails in the same ways when the answer is at fault. A run without it tells.
        if suspect.is_some() || done.ending.is_missing_program() {
            let (alone, again) = confined().run("", check.timeout).await?;
            let own = suspect.filter(|refusal| refusal.is_among(&alone.refusals));
            if let Some(refusal) = own.filter(|_| !result.passed) {
                return Err(refusal.to_error(&check.command));
            }
            if done.ending.is_missing_program() && again.ending == done.ending {
                return Err(check.cannot_start(&alone.output));
            }
            result.passed &= Refusal::harmful(&result.refusals, &alone.refusals).is_none();
        }
        let mut result = result.with_ending(done.ending);
        if is_scored {
            result.take_score(Quantity::LastPrinted, &done);
        }
        Ok(result)
    }

    fn confined(&self, check: &Check, sandbox: &Sandbox) -> Confined {
        let mut command = process::shell(&check.command);
        command
            .current_dir(&check.folder)
            .envs(check.variables.clone());
        let folder = files::resolved(&check.folder);
        let project = files::project_around(&folder, sandbox.home());
        let problem = ("REASONING_PROBLEM_FILE", self.problem.to_owned());
        let row = check.row.clone().map(|row| ("REASONING_ROW_FILE", row));
        Confined {
            command,
            sandbox: sandbox.clone(),
            ground: Ground::Project(project.unwrap_or(&folder).into()),
            files: [problem].into_iter().chain(row).collect(),
            tests: None,
        }
    }
}
