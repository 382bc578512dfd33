//! Where a run works on a tree, and with which of the user's commands. It is stored with the run, and never recorded.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Patch, protection};
use crate::config::Seconds;
use crate::{Error, Result, files, secrets};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WorkspaceConfig {
    #[serde(with = "crate::stored::path")]
    pub(crate) root: PathBuf,
    /// Where commands run, from the root.
    #[serde(with = "crate::stored::path")]
    pub(crate) working: PathBuf,
    pub(crate) in_place: bool,
    /// A patch that succeeds is written into the tree.
    pub(crate) applies: bool,
    pub(crate) worker: Option<String>,
    pub(crate) worker_timeout: Seconds,
    /// The command that gives a score.
    pub(crate) measure: Option<String>,
}

impl WorkspaceConfig {
    /// The root is that of the project around `working`, or else `working` itself.
    pub(crate) fn around(working: &Path, home: &Path) -> Result<Self> {
        let working = files::resolved(working);
        let root = files::project_around(&working, home);
        if root.is_none() && working.parent().is_none() {
            return Err(Error::usage(
                "this is the root of the file system, and no project",
                "go to the project's folder",
            ));
        }
        let root = root.unwrap_or(&working);
        Ok(Self {
            root: root.into(),
            working: working.strip_prefix(root).unwrap_or(Path::new("")).into(),
            ..Self::default()
        })
    }

    /// Refuses a command that is pointed at the user's own tree. A program or a script may lie there.
    pub(crate) fn ensure_relative(&self, commands: &[&str]) -> Result<()> {
        for command in commands.iter().filter(|_| !self.in_place) {
            let scripts = protection::scripts::named_by(command);
            let is_in_sources = |word: &&str| {
                let path = Path::new(word);
                path.starts_with(&self.root)
                    && path.exists()
                    && !scripts.iter().any(|script| script == path)
                    && !path.ancestors().any(files::is_python_environment)
            };
            // On Windows a colon follows a drive's letter, and parts nothing.
            let is_list_separator = |c| c == ':' && !cfg!(windows);
            if let Some(path) = command
                .split(|c: char| {
                    c.is_whitespace() || is_list_separator(c) || "=;&|<()'\"".contains(c)
                })
                .find(is_in_sources)
            {
                return Err(Error::usage(
                    format!(
                        "the command reads your own {path}, not the private copy, so no change could reach it"
                    ),
                    "give the path from the working folder, or use --in-place in a checkout that you can spare",
                ));
            }
        }
        Ok(())
    }

    /// In a repository's subfolder, `git apply` takes only what lies in it. Elsewhere it needs the root.
    pub(crate) fn advice_on_applying(&self, patch: &Patch) -> Option<String> {
        let lies_within = |path: &String| Path::new(path).starts_with(&self.working);
        let applies_here = !self.is_in_subfolder()
            || (files::is_repository(&self.root) && patch.paths().iter().all(lies_within));
        (!applies_here).then(|| {
            format!(
                "this patch must be applied in {}, and not in this folder",
                self.root.display()
            )
        })
    }

    /// What a model or a worker is told about the score.
    pub(crate) fn measure_notice(&self) -> String {
        let notice = |command| {
            format!(
                "The score comes from this command: {}\n\n",
                secrets::scrub(command)
            )
        };
        self.measure.as_deref().map(notice).unwrap_or_default()
    }
}
