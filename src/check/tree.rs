//! Running a command in a copy of the user's tree.

use std::sync::Arc;

use tokio::process::Command;

use super::launch::{self, Confined};
use super::runners::{Hooks, Listener, Report};
use super::sandbox::Ground;
use super::{Check, CheckResult, Focus, Quantity, Sandbox, words};
use crate::config::Seconds;
use crate::process::Finished;
use crate::repo::{Lease, Patch, Purpose, Sources, Workspace};
use crate::{Error, Result, text};

/// A workspace that is open, and its check.
pub(crate) struct Tree<'a> {
    pub(crate) workspace: &'a Arc<Workspace>,
    pub(crate) sources: Arc<Sources>,
    pub(crate) check: &'a Check,
}

impl Tree<'_> {
    /// Its command and its time limit.
    pub(super) fn scorer(&self) -> (&str, Seconds) {
        let command = self.workspace.config.measure.as_deref();
        (command.unwrap_or_default(), self.check.timeout)
    }

    pub(super) fn worker(&self) -> (&str, Seconds) {
        let config = &self.workspace.config;
        (
            config.worker.as_deref().unwrap_or_default(),
            config.worker_timeout,
        )
    }

    pub(super) async fn check(
        &self,
        patch: &Patch,
        purpose: Purpose,
        focus: &Focus,
        sandbox: &Sandbox,
    ) -> Result<CheckResult> {
        let lease = self.workspace.lease(patch, Some(purpose)).await?;
        let line = &self.check.command;
        let (command, tests) = match self.report_in(&lease, focus.patience) {
            Some(report) => (lease.shell(line), Listener::Report(report)),
            None => (
                lease.shell(&Hooks::kept_in(line)),
                Listener::Hooks(Hooks::new(self, &lease, focus)),
            ),
        };
        let running = self.confined(&lease, command, Some(tests), self.check.timeout, sandbox);
        let (mut result, done) = running.await?;
        result.wrote = lease.end_check(patch, purpose).await?;
        result.took_ms = done.took.as_millis() as u64;
        match purpose {
            Purpose::Baseline => self.vet_baseline(&result, &done)?,
            Purpose::Attempt => {}
            Purpose::Confirmation => result.patch = patch.clone(),
        }
        Ok(with_hidden_failure(result.with_ending(done.ending)))
    }

    fn report_in(&self, lease: &Lease, patience: Option<Seconds>) -> Option<Report> {
        let given = self.check.report.as_ref()?;
        Some(Report::new(given, self, lease.root(), patience))
    }

    fn vet_baseline(&self, result: &CheckResult, done: &Finished) -> Result<()> {
        self.vet_refusals(&self.check.command, result)?;
        if done.ending.is_missing_program() {
            return Err(self.check.cannot_start(&result.output));
        }
        let root = &self.workspace.config.root;
        let within = format!("{}{}", root.display(), std::path::MAIN_SEPARATOR);
        let mut named =
            (result.output.split(&within).skip(1)).filter_map(|rest| words(rest).next());
        // A shell script names itself in its errors, wherever it looks.
        if let Some(path) = named.find(|path| self.sources.holds(path) && !path.ends_with(".sh")) {
            return Err(Error::setup(
                format!(
                    "the check reads your own {within}{path}, not the private copy, so no change could reach it"
                ),
                "have it use paths from its working folder, or use --in-place in a checkout that you can spare",
            ));
        }
        if let Some(path) = self
            .neighbour_named_in(&result.output)
            .filter(|_| !result.passed)
        {
            self.workspace.warn(&format!(
                "the check names {path}, which lies beside your project and is not in its copy; if it needs that, use --in-place"
            ));
        }
        if let Some(cause) = &result.unread_results {
            (self.workspace).warn(&format!("there are no results for single tests: {cause}"));
        }
        if result.timed_out_after.is_some() {
            self.workspace.warn("the check ran out of time before any change; if it is only slow, raise its time limit");
        }
        Ok(())
    }

    /// A path that leads from the user's working folder to something outside the project.
    fn neighbour_named_in<'o>(&self, output: &'o str) -> Option<&'o str> {
        let config = &self.workspace.config;
        let is_neighbour = |word: &&str| {
            let reached = || dunce::canonicalize(config.root.join(&config.working).join(word));
            !config.in_place
                && word.starts_with("../")
                && reached().is_ok_and(|path| !path.starts_with(&config.root))
        };
        words(output).find(is_neighbour)
    }

    /// For a command that has run before any change, so that no call is paid for where the sandbox is in the way.
    fn vet_refusals(&self, command: &str, result: &CheckResult) -> Result<()> {
        if let Some(refusal) = result.refusal_behind_failure() {
            return Err(refusal.to_error(command));
        }
        if let Some(refusal) = result.refusals.last() {
            let (command, advice) = (text::one_line(command, 200), refusal.advice());
            (self.workspace).warn(&format!(
                "the sandbox kept `{command}` from {refusal}; {advice}"
            ));
        }
        Ok(())
    }

    async fn confined(
        &self,
        lease: &Lease,
        command: Command,
        tests: Option<Listener>,
        limit: Seconds,
        sandbox: &Sandbox,
    ) -> Result<(CheckResult, Finished)> {
        let confined = Confined {
            command,
            sandbox: sandbox.clone(),
            ground: Ground::Copy {
                root: lease.root().into(),
                original: self.workspace.config.root.clone(),
            },
            files: Vec::new(),
            tests,
        };
        let (mut result, done) = confined.run("", limit).await?;
        result.edit_output(|output| lease.with_relative_paths(output));
        if let Some(results) = &mut result.test_results {
            results.edit_texts(|text| lease.with_relative_paths(text));
        }
        Ok((result, done))
    }

    /// It runs where the check has just run, since it may use what the check has built.
    pub(super) async fn score(
        &self,
        patch: &Patch,
        purpose: Purpose,
        quantity: Quantity,
        sandbox: &Sandbox,
    ) -> Result<CheckResult> {
        let lease = loop {
            match self.workspace.lease_checked(patch)? {
                Some(lease) => break lease,
                // That copy is gone, as it is after a kill.
                None => drop(
                    self.check(patch, purpose, &Focus::default(), sandbox)
                        .await?,
                ),
            }
        };
        let (command, limit) = self.scorer();
        let (mut result, done) =
            (self.confined(&lease, lease.shell(command), None, limit, sandbox)).await?;
        lease.end();
        if patch.is_empty() {
            self.vet_refusals(command, &result)?;
        }
        result.take_score(quantity, &done);
        Ok(result)
    }

    /// The worker's changes count whatever its exit status, unless it runs out of time.
    pub(super) async fn work(
        &self,
        parent: &Patch,
        task: &str,
        attempt: usize,
    ) -> Result<CheckResult> {
        let _turn = self.workspace.workers_turn().await;
        let lease = self.workspace.lease(parent, None).await?;
        let (command, limit) = self.worker();
        let mut command = lease.shell(command);
        command.env("REASONING_ATTEMPT", attempt.to_string());
        let notices = self.check.notice_for_tree() + &self.workspace.config.measure_notice();
        let (mut result, done) =
            launch::unconfined(command, &format!("{task}\n\n{notices}"), limit).await?;
        result.output = lease.with_relative_paths(&result.output);
        result.long_output = None;
        let report = self.report_in(&lease, None);
        let patch = (lease.into_patch().await?).map(|(patch, reverted)| match &report {
            Some(report) => (report.left_out_of(patch), reverted),
            None => (patch, reverted),
        });
        let has_failed = !result.passed && patch.as_ref().is_ok_and(|(patch, _)| patch == parent);
        if has_failed && done.ending.is_missing_program() {
            return Err(Error::setup(
                format!(
                    "the worker cannot be started: {}",
                    text::one_line(&result.output, 300)
                ),
                "see that its program is installed, and on the PATH",
            ));
        }
        let last_line = text::one_line(result.output.lines().last().unwrap_or_default(), 300);
        let made = match result.timed_out_after {
            Some(limit) => Err(format!("the worker had not ended after {limit}")),
            None if has_failed => Err(format!(
                "the worker failed, and changed nothing. {last_line}"
            )),
            None => patch,
        };
        match made {
            Ok(made) => (result.patch, result.reverted) = made,
            Err(fault) => result.fault = Some(fault),
        }
        Ok(result)
    }
}

/// A pipe or a script may lose the runner's exit code.
fn with_hidden_failure(mut result: CheckResult) -> CheckResult {
    let failure = (result.test_results.as_ref()).and_then(|all| all.failures().next());
    if let Some((name, failure)) = failure.filter(|_| result.passed) {
        let note = format!(
            "The check exited with 0, but {name} failed.\n{}",
            failure.message
        );
        result.edit_output(|output| format!("{output}\n{note}").trim().into());
        result.passed = false;
    }
    result
}
