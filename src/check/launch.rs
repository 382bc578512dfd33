//! Every command of the user's starts here.

use std::io;

use tokio::process::Command;

use super::CheckResult;
use super::sandbox::{Ground, Sandbox, Watch};
use super::temporary::Temporary;
use crate::config::Seconds;
use crate::process::{self, Ending, Finished, Keep, Started};
use crate::sync::blocking;
use crate::{Error, Result, files, queue_time, secrets, text};

/// Of each stream, to count the tests and to find a score in.
const READ: Keep = Keep::Ends(1 << 20, 1 << 20);
/// Of each stream, half from each end. A compiler's first error is at the start, and a test run's summary at the end.
const SHOWN_CHARS: usize = 6000;

/// A check or a score, which runs a model's code.
pub(super) struct Confined {
    pub(super) command: Command,
    pub(super) sandbox: Sandbox,
    pub(super) ground: Ground,
    /// Each variable names a file with this content.
    pub(super) files: Vec<(&'static str, String)>,
}

impl Confined {
    pub(super) async fn run(self, input: &str, limit: Seconds) -> Result<(CheckResult, Finished)> {
        let (started, watch, temporary) = blocking(move || self.start()).await?;
        let (mut result, done) = finish(started, input, limit).await?;
        if let Some(watch) = &watch {
            result.refusals = watch.refusals(&done, result.passed);
        }
        blocking(move || {
            drop((temporary, watch));
            Ok((result, done))
        })
        .await
    }

    fn start(mut self) -> Result<(Started, Option<Watch>, Temporary)> {
        self.sandbox.ensure_usable()?;
        let unwritable = |error| files::unwritable(&std::env::temp_dir(), error);
        let temporary = Temporary::new().map_err(unwritable)?;
        for (variable, content) in &self.files {
            let path = temporary.provide(variable, content).map_err(unwritable)?;
            self.command.env(variable, path);
        }
        let started = (self.sandbox).start(self.command, &self.ground, &temporary.folder);
        let (started, watch) = started.map_err(no_shell)?;
        Ok((started, watch, temporary))
    }
}

/// For a worker, which is the user's own program.
pub(super) async fn unconfined(
    command: Command,
    input: &str,
    limit: Seconds,
) -> Result<(CheckResult, Finished)> {
    finish(process::start(command).map_err(no_shell)?, input, limit).await
}

async fn finish(started: Started, input: &str, limit: Seconds) -> Result<(CheckResult, Finished)> {
    let running = started.finish(input.as_bytes(), limit.duration(), READ);
    let done = queue_time::served(running).await.map_err(no_shell)?;
    tracing::debug!(ending = ?done.ending, "check");
    let shown = |plain: String| {
        text::clip_middle(&secrets::scrub_files_from(&plain), SHOWN_CHARS).into_owned()
    };
    let (output, done) = blocking(move || Ok((done.printed_as(shown), done))).await?;
    let result = CheckResult {
        passed: done.ending == Ending::Exited(0),
        was_silent: output.is_empty(),
        is_cut: done.stdout.is_cut() || done.stderr.is_cut(),
        timed_out_after: (done.ending == Ending::TimedOut).then_some(limit),
        output,
        ..CheckResult::default()
    };
    Ok((result, done))
}

fn no_shell(error: io::Error) -> Error {
    Error::setup(
        format!("the command cannot be started: {error}"),
        "see that its folder is still there, and that this machine has a shell",
    )
}
