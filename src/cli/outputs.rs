//! The files that flags name for a command's results.

use std::path::{Path, PathBuf};

use crate::config::Places;
use crate::engine::recording;
use crate::files::{self, Output};
use crate::strategy::Values;
use crate::{Error, Result, repo};

/// The flags that hold a command of the user's.
const COMMANDS: [&str; 6] = ["check", "score", "worker", "minimize", "maximize", "faster"];

/// Makes inputs of the files that the command will only come to later: its stores, and the scripts that it runs.
pub(super) fn note_later_inputs(places: &Places, arguments: &Values) {
    let commands = COMMANDS
        .iter()
        .filter_map(|name| arguments.get(*name)?.as_str());
    let scripts = commands.flat_map(|command| repo::scripts_run_by(command, &places.working));
    for path in scripts.chain([places.database(), places.evaluations()]) {
        files::note_input(&path);
    }
}

/// Whether `output` would replace nothing but an empty file or an earlier recording.
pub(super) fn replaces_only_recording(output: &Output) -> bool {
    let is_empty = |path: &Path| path.metadata().is_ok_and(|found| found.len() == 0);
    (output.older()).is_none_or(|path| is_empty(path) || is_recording(path))
}

/// Keeps the recording that `--record` will replace out of the folders that the command reads.
pub(super) fn note_recording(matches: &clap::ArgMatches) {
    if let Ok(Some(path)) = matches.try_get_one::<PathBuf>("record") {
        files::note_output(path, is_recording);
    }
}

fn is_recording(path: &Path) -> bool {
    recording::status_in(path).is_some()
}

/// For a command that may come to read any file of the project.
pub(super) fn ensure_is_no_source(output: &Output, places: &Places) -> Result<()> {
    // A review reads any repository, the home folder's too.
    let project = files::resolved(
        crate::files::repository_around(&places.working).unwrap_or(places.project()),
    );
    if output
        .older()
        .is_some_and(|path| path.starts_with(&project))
    {
        return Err(Error::usage(
            format!(
                "{} is a file of the project, and would be lost",
                output.name().display()
            ),
            "name another file for the output",
        ));
    }
    Ok(())
}
