//! Running a command on an answer, which it reads from stdin.

use std::io::Write;

use tempfile::NamedTempFile;

use super::{Check, CheckResult, execute, score};
use crate::sync::blocking;
use crate::{Result, files, process, queue_time};

/// Checks often build and write files in one folder, so no two run together, even for different runs.
static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

pub(crate) struct Answer<'a> {
    pub(crate) problem: &'a str,
    pub(crate) text: &'a str,
}

impl Answer<'_> {
    pub(super) async fn put_to(&self, check: &Check, is_scored: bool) -> Result<CheckResult> {
        let _turn = match check.is_parallel {
            true => None,
            false => Some(queue_time::waiting(TURN.lock()).await),
        };
        let mut files = vec![(
            "REASONING_PROBLEM_FILE",
            temporary_file(self.problem.into()).await?,
        )];
        if let Some(row) = check.row.clone() {
            files.push(("REASONING_ROW_FILE", temporary_file(row).await?));
        }
        let run_with = async |input: &str| {
            let mut command = process::shell(&check.command);
            command
                .current_dir(&check.folder)
                .envs(files.iter().map(|(variable, file)| (variable, file.path())));
            let done = execute(command, input, check.timeout).await;
            done.map_err(|error| check.cannot_start(&error.to_string()))
        };
        let (mut result, done) =
            run_with(&format!("{}\n", self.text.trim_end_matches('\n'))).await?;
        // A check that runs the answer ends in the same way when it is the answer that names a missing program.
        if done.ending.is_missing_program() {
            let (without_answer, again) = run_with("").await?;
            if again.ending == done.ending {
                return Err(check.cannot_start(&without_answer.output));
            }
        }
        if is_scored
            && result.passed
            && let Some(score) = score::printed_by(&done)
        {
            result.output = score.to_string();
        }
        Ok(result.with_ending(done.ending))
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
