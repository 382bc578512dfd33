//! A copy that is lent to one command, and what the command has done to it.

mod uncommitted;

use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use tokio::process::Command;

use self::uncommitted::Uncommitted;
use super::copy::{Use, WorkingCopy, await_next_tick};
use super::{Opened, Patch, Workspace, disk, scratch};
use crate::files::{self, Stamp};
use crate::sync::lock;
use crate::{Error, Result, git, process, secrets};

const MOST_WRITTEN_FILES: usize = 1000;

/// Why the check is run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// To learn how it ends before any change, and what it writes.
    Baseline,
    Attempt,
    /// In a copy in which nothing has run yet.
    Confirmation,
}

/// If it is dropped, its copy is not used again.
pub(crate) struct Lease {
    workspace: Arc<Workspace>,
    opened: Arc<Opened>,
    copy: WorkingCopy,
    /// Of the patch's files, before the command.
    stamps: Vec<Option<Stamp>>,
    /// Before a worker.
    uncommitted: Option<Uncommitted>,
}

impl Workspace {
    /// A copy that is set to `patch`, for the check, or with no `purpose` for a worker.
    pub(crate) async fn lease(
        self: &Arc<Self>,
        patch: &Patch,
        purpose: Option<Purpose>,
    ) -> Result<Lease> {
        let used_for = match purpose {
            Some(Purpose::Baseline | Purpose::Attempt) => Use::Checks,
            Some(Purpose::Confirmation) => Use::Confirmation,
            None => Use::Workers,
        };
        self.lease_for(patch, used_for).await
    }

    pub(super) async fn lease_for(self: &Arc<Self>, patch: &Patch, used_for: Use) -> Result<Lease> {
        let (patch, workspace) = (patch.clone(), self.clone());
        self.on_disk(move |Self { config, .. }| {
            let opened = workspace.opened()?;
            let mut copy = workspace.take_copy(&opened, used_for)?;
            copy.set_to(&opened.sources.original, &patch)?;
            std::fs::create_dir_all(copy.roots.to.join(&config.working))?;
            copy.used_for = used_for;
            if config.worker.is_some() && !patch.is_empty() {
                await_next_tick();
            }
            Ok(Lease {
                stamps: copy.stamps_of(&patch),
                uncommitted: (used_for == Use::Workers)
                    .then(|| Uncommitted::in_tree(&config.root, &copy.roots.to))
                    .flatten(),
                workspace,
                opened,
                copy,
            })
        })
        .await
    }

    /// The copy in which the check has just run with `patch`, if there is one.
    pub(crate) fn lease_checked(self: &Arc<Self>, patch: &Patch) -> Result<Option<Lease>> {
        let opened = self.opened().map_err(Error::internal)?;
        let digest = Some(patch.digest());
        let copy = lock(&opened.idle)
            .extract_if(.., |copy| copy.checked == digest)
            .next();
        Ok(copy.map(|copy| Lease {
            workspace: self.clone(),
            opened,
            copy,
            stamps: Vec::new(),
            uncommitted: None,
        }))
    }

    /// In place, workers take turns.
    pub(crate) async fn workers_turn(&self) -> Option<tokio::sync::MutexGuard<'_, ()>> {
        match self.config.in_place {
            true => Some(self.only_tree.lock().await),
            false => None,
        }
    }
}

impl Lease {
    pub(crate) fn root(&self) -> &Path {
        &self.copy.roots.to
    }

    /// The shell, set to run `line` in the copy.
    pub(crate) fn shell(&self, line: &str) -> Command {
        let mut command = process::shell(line);
        let (config, roots) = (&self.workspace.config, &self.copy.roots);
        let folder = roots.to.join(&config.working);
        // Python would take a cached module for current after an edit of the same size within the same second.
        command
            .current_dir(&folder)
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env(scratch::MARK, self.mark());
        if !config.in_place {
            command.envs(roots.variables()).env("PWD", &folder);
            for name in git::REPOSITORY_VARIABLES {
                command.env_remove(name);
            }
            let given = std::env::var_os("PYTHONPATH");
            let imported = given.iter().flat_map(std::env::split_paths);
            let imported = imported
                .chain(self.opened.editable.clone())
                .map(|path| roots.path(&path));
            let paths = std::env::join_paths(imported)
                .ok()
                .filter(|paths| !paths.is_empty());
            command.envs(paths.map(|paths| ("PYTHONPATH", paths)));
        }
        if self.copy.used_for != Use::Workers
            && let Some(environment) = &self.opened.poetry_environment
        {
            // Poetry passes over an active environment while Conda's base is active too.
            command
                .env("VIRTUAL_ENV", environment)
                .env_remove("CONDA_DEFAULT_ENV");
        }
        command
    }

    /// `output` with the paths in the copy given from its root.
    pub(crate) fn with_relative_paths(&self, output: &str) -> String {
        let root = self.copy.roots.to.to_string_lossy();
        super::with_root_replaced(
            &output.replace(&format!("{root}{MAIN_SEPARATOR}"), ""),
            &root,
            ".",
        )
    }

    pub(crate) fn end(self) {
        lock(&self.opened.idle).push(self.copy);
    }

    /// For a baseline, gives the files that the check made or changed. After a worker, those of `patch` that it wrote again.
    pub(crate) async fn end_check(
        mut self,
        patch: &Patch,
        purpose: Purpose,
    ) -> Result<Vec<String>> {
        let (patch, workspace) = (patch.clone(), self.workspace.clone());
        let collect = workspace.on_disk(move |Workspace { config, .. }| {
            let mut wrote = Vec::new();
            if purpose == Purpose::Baseline {
                let files = self.copy.differences(&self.opened.sources.original)?.files;
                let named = files.iter().filter_map(|path| disk::tree_path(path).ok());
                wrote.extend(named.take(MOST_WRITTEN_FILES));
            } else if config.worker.is_some() {
                let stamps = self.stamps.iter().zip(self.copy.stamps_of(&patch));
                let files = patch.paths().into_iter().zip(stamps);
                wrote
                    .extend(files.filter_map(|(path, (then, now))| (*then != now).then_some(path)));
            }
            self.copy.checked = Some(patch.digest());
            self.end();
            Ok(wrote)
        });
        collect.await
    }

    /// After a worker: all that differs from the original, with the files in which that undoes uncommitted work; or why it
    /// can be no patch.
    pub(crate) async fn into_patch(mut self) -> Result<Result<(Patch, Vec<String>), String>> {
        let workspace = self.workspace.clone();
        let collect = workspace.on_disk(move |workspace| {
            let config = &workspace.config;
            let head = self.uncommitted.as_ref().map(|work| &work.head);
            if config.in_place && git::head(&config.root).as_ref() != head {
                workspace.warn(
                    "the worker has moved your repository's HEAD, and rtk does not undo that",
                );
            }
            scratch::end_programs(self.mark());
            // A worker may have removed its whole folder.
            let original = &self.opened.sources.original;
            let found = self.copy.differences(original);
            let Ok((patch, found)) =
                found.and_then(|found| Ok((self.copy.patch(original, &found)?, found)))
            else {
                return Ok(Err("the worker left files that cannot be read".into()));
            };
            // In the user's own tree, others may write too.
            self.copy.known_differences = (!config.in_place).then_some(found);
            let made = patch
                .and_then(|patch| without_secrets(patch, &config.root, &self.opened.sources))
                .and_then(|patch| match &self.uncommitted {
                    Some(work) => work.after(patch, self.root()),
                    None => Ok((patch, Vec::new())),
                });
            self.end();
            Ok(made)
        });
        collect.await
    }

    fn mark(&self) -> &Path {
        match self.workspace.config.in_place {
            true => &self.opened.scratch.folder,
            false => &self.copy.roots.to,
        }
    }
}

fn without_secrets(patch: Patch, root: &Path, sources: &super::Sources) -> Result<Patch, String> {
    let root = files::resolved(root);
    // The worker may have made such a file.
    let encrypted = secrets::encrypted_among(patch.paths().iter().map(|path| root.join(path)));
    for (path, change) in patch.changes() {
        if sources.encrypted.contains(Path::new(path)) || encrypted.contains(&root.join(path)) {
            return Err(format!(
                "{path} is a secret file, and no patch may hold one"
            ));
        }
        let mut files = change.before.iter().chain(&change.after);
        if files.any(|file| secrets::is_in(file.content.bytes())) {
            return Err(format!("{path} holds a provider's key"));
        }
    }
    Ok(patch)
}
