//! The user's own command, which says whether an answer is right.

use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::config::Seconds;
use crate::process::{self, Ending, Finished, Keep};
use crate::stored::is_default;
use crate::sync::blocking;
use crate::{Error, Result, files, queue_time, secrets, text};

/// Of each stream. A compiler's first error is at the start, and a test run's summary at the end.
const KEPT: Keep = Keep::Ends(3000, 3000);

/// Checks often build and write files in one folder, so no two run together, even for different runs.
static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check {
    pub(crate) command: String,
    #[serde(with = "crate::stored::path")]
    pub(crate) folder: PathBuf,
    pub(crate) timeout: Seconds,
    /// The run began with another command.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_replacement: bool,
    /// The table's row that the problem is from, as a JSON object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) row: Option<String>,
    /// The user has said that it may run beside itself.
    #[serde(skip)]
    pub(crate) is_parallel: bool,
}

pub(crate) struct CheckResult {
    pub(crate) passed: bool,
    /// What the command printed, and how it ended if that does not say.
    pub(crate) output: String,
    pub(super) stdout: String,
    pub(super) was_silent: bool,
    pub(super) has_timed_out: bool,
}

impl Check {
    /// An error means that the check cannot judge any answer.
    pub(crate) async fn run(&self, problem: &str, answer: &str) -> Result<CheckResult> {
        let _turn = match self.is_parallel {
            true => None,
            false => Some(queue_time::waiting(TURN.lock()).await),
        };
        let mut files = vec![(
            "REASONING_PROBLEM_FILE",
            temporary_file(problem.to_owned()).await?,
        )];
        if let Some(row) = self.row.clone() {
            files.push(("REASONING_ROW_FILE", temporary_file(row).await?));
        }
        let done = self
            .execute(&files, &format!("{}\n", answer.trim_end_matches('\n')))
            .await?;
        // A check that runs the answer ends in the same way when it is the answer that names a missing program.
        if done.ending.is_missing_program() {
            let without_answer = self.execute(&files, "").await?;
            if without_answer.ending == done.ending {
                return Err(self.cannot_start(&without_answer.printed()));
            }
        }
        let printed = done.printed();
        Ok(CheckResult {
            passed: done.ending == Ending::Exited(0),
            output: self.account(&printed, done.ending),
            stdout: done.stdout.text(),
            was_silent: printed.is_empty(),
            has_timed_out: done.ending == Ending::TimedOut,
        })
    }

    /// What it printed, and how it ended if that does not say.
    pub(super) fn account(&self, printed: &str, ending: Ending) -> String {
        let ending = match ending {
            Ending::Exited(code) if code == 0 || !printed.is_empty() => String::new(),
            Ending::Exited(code) => format!("The check exited with status {code}."),
            Ending::Killed => "The check was killed.".into(),
            Ending::TimedOut => format!("The check timed out after {}.", self.timeout),
        };
        format!("{printed}\n{ending}").trim().into()
    }

    pub(super) fn notice_for_tree(&self) -> String {
        format!(
            "The check is this command, which must exit 0: {}\n\n",
            secrets::scrub(&self.command)
        )
    }

    /// What a model is told about it. Told of stdin and exit codes, a model writes code that reads the one and sets
    /// the other.
    pub(crate) fn notice(&self) -> String {
        let command = secrets::scrub(&self.command);
        format!("Your answer will be handed to this command, which tests it: {command}\n\n")
    }

    /// Each of `files` comes with the variable that names it.
    async fn execute(&self, files: &[(&str, NamedTempFile)], input: &str) -> Result<Finished> {
        let mut command = process::shell(&self.command);
        command
            .current_dir(&self.folder)
            .envs(files.iter().map(|(variable, file)| (variable, file.path())));
        let done = queue_time::served(process::run(
            command,
            input.as_bytes(),
            self.timeout.duration(),
            KEPT,
        ))
        .await;
        let done = done.map_err(|error| self.cannot_start(&error.to_string()))?;
        tracing::debug!(command = self.command, ending = ?done.ending, "check");
        Ok(done)
    }

    pub(super) fn cannot_start(&self, cause: &str) -> Error {
        Error::setup(
            format!(
                "the check `{}` cannot be started: {}",
                self.command,
                text::one_line(cause, 300)
            ),
            format!(
                "see that it runs in {}, and that a script is executable",
                self.folder.display()
            ),
        )
    }
}

async fn temporary_file(content: String) -> Result<NamedTempFile> {
    blocking(move || {
        let unwritable = |error| files::unwritable(&std::env::temp_dir(), error);
        let mut file = NamedTempFile::new().map_err(unwritable)?;
        file.write_all(content.as_bytes()).map_err(unwritable)?;
        Ok(file)
    })
    .await
}
