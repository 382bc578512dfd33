//! Every command of the user's starts here.

use std::io;

use tokio::process::Command;

use super::runners::Listener;
use super::sandbox::{Ground, Sandbox, Watch};
use super::temporary::Temporary;
use super::{CheckResult, TestResults, excerpt};
use crate::config::Seconds;
use crate::process::{self, Ending, Finished, Keep, Started};
use crate::sync::blocking;
use crate::{Error, Result, files, queue_time, secrets};

/// Of each stream.
const READ: Keep = Keep::Ends(1 << 20, 1 << 20);

/// A check or a score, which runs a model's code.
pub(super) struct Confined {
    pub(super) command: Command,
    pub(super) sandbox: Sandbox,
    pub(super) ground: Ground,
    /// Each variable names a file with this content.
    pub(super) files: Vec<(&'static str, String)>,
    /// For a tree's check.
    pub(super) tests: Option<Listener>,
}

impl Confined {
    pub(super) async fn run(self, input: &str, limit: Seconds) -> Result<(CheckResult, Finished)> {
        let (started, watch, temporary, tests) = blocking(move || self.start()).await?;
        let mut stalled_for = None;
        let stall = async {
            stalled_for = Some(match &tests {
                Some(tests) => tests.stall(&temporary).await,
                None => std::future::pending().await,
            });
        };
        let running = started.finish_unless(stall, input.as_bytes(), limit.duration(), READ);
        let done = queue_time::served(running).await.map_err(no_shell)?;
        blocking(move || {
            let tests = tests.map_or(Ok(None), |tests| tests.results(&temporary, done.ending));
            let mut result = result_of(&done, stalled_for.unwrap_or(limit), tests);
            if let Some(watch) = &watch {
                result.refusals = watch.refusals(&done, result.passed);
            }
            drop((temporary, watch));
            Ok((result, done))
        })
        .await
    }

    fn start(mut self) -> Result<(Started, Option<Watch>, Temporary, Option<Listener>)> {
        self.sandbox.ensure_usable()?;
        let unwritable = |error| files::unwritable(&std::env::temp_dir(), error);
        let temporary = Temporary::new().map_err(unwritable)?;
        for (variable, content) in &self.files {
            let path = temporary.provide(variable, content).map_err(unwritable)?;
            self.command.env(variable, path);
        }
        if let Some(tests) = &mut self.tests {
            (tests.prepare(&mut self.command, &temporary)).map_err(unwritable)?;
        }
        let started = (self.sandbox).start(self.command, &self.ground, &temporary.folder);
        let (started, watch) = started.map_err(no_shell)?;
        Ok((started, watch, temporary, self.tests))
    }
}

/// For a worker, which is the user's own program.
pub(super) async fn unconfined(
    command: Command,
    input: &str,
    limit: Seconds,
) -> Result<(CheckResult, Finished)> {
    let running = process::run(command, input.as_bytes(), limit.duration(), READ);
    let done = queue_time::served(running).await.map_err(no_shell)?;
    blocking(move || Ok((result_of(&done, limit, Ok(None)), done))).await
}

/// This blocks.
fn result_of(
    done: &Finished,
    limit: Seconds,
    tests: Result<Option<TestResults>, String>,
) -> CheckResult {
    tracing::debug!(ending = ?done.ending, "check");
    let streams = done
        .streams()
        .map(|plain| secrets::scrub_files_from(&plain));
    let passed = done.ending == Ending::Exited(0);
    let (fault, test_results) = (tests.as_ref().err().cloned(), tests.ok().flatten());
    let output = excerpt::of(&streams, passed, test_results.as_ref());
    CheckResult {
        passed,
        was_silent: output.is_empty(),
        is_cut: done.stdout.is_cut() || done.stderr.is_cut(),
        timed_out_after: (done.ending == Ending::TimedOut).then_some(limit),
        long_output: Some(process::joined(streams)).filter(|whole| *whole != output),
        output,
        test_results,
        unread_results: fault,
        ..CheckResult::default()
    }
}

fn no_shell(error: io::Error) -> Error {
    Error::setup(
        format!("the command cannot be started: {error}"),
        "see that its folder is still there, and that this machine has a shell",
    )
}
