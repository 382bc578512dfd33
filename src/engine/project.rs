//! Which project a job belongs to, and that project's secrets.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Engine;
use super::spec::Spec;
use crate::run::Source;
use crate::sync::blocking;
use crate::task::ProjectScope;
use crate::{Result, secrets};

/// Stands for the project of a caller who has not said which it works in. It is no other run's.
pub(super) const UNKNOWN: &str = "";

impl Engine {
    /// The project that the caller works in, or else its folder.
    pub(super) fn project(&self, scope: &ProjectScope) -> String {
        let folder = self.folder_of(scope);
        let project =
            folder.map(|folder| self.config.places.project_around(folder).to_string_lossy());
        project.map_or(UNKNOWN.into(), String::from)
    }

    fn folder_of<'a>(&'a self, scope: &'a ProjectScope) -> Option<&'a Path> {
        match scope {
            ProjectScope::AroundWorkingFolder => Some(&self.config.places.working),
            ProjectScope::Around(project) | ProjectScope::Within(project) => {
                Some(project.main_root())
            }
            ProjectScope::Nowhere => None,
        }
    }

    /// Learns the secrets that a caller's input may hold. A file that the user has named is asked for, and stays whole.
    pub(super) async fn protect_input(
        &self,
        scope: &ProjectScope,
        context: &[Source],
    ) -> Result<()> {
        let working = &self.config.places.working;
        let sources = context.iter().filter(|_| self.policy.may_name_paths);
        let named: Vec<PathBuf> = sources.map(|source| working.join(&source.name)).collect();
        let files = named.clone();
        // A log may hold what is in the secret file beside it.
        learn(move || {
            let folders = files.iter().filter_map(|file| file.parent());
            secrets::protect_folders(folders.unique(), &files);
        })
        .await?;
        let folder = self.folder_of(scope).unwrap_or(working);
        self.protect_around(folder, named).await
    }

    /// Learns the secrets that a run's commands and tools may bring to light.
    pub(super) async fn protect_reach(&self, spec: &Spec) -> Result<()> {
        let checks = spec.check.iter().chain(&spec.scorer);
        let in_tree =
            (spec.workspace.iter()).flat_map(|tree| tree.worker.iter().chain(&tree.measure));
        for command in checks.clone().map(|check| &check.command).chain(in_tree) {
            secrets::protect_command(command);
        }
        if let Some(root) = spec.workspace.as_ref().map(|tree| tree.root.clone()) {
            return learn(move || secrets::protect_output_in(&root)).await;
        }
        if let Some(root) = spec.readable_root.clone() {
            return learn(move || secrets::protect_tree(&root.0)).await;
        }
        let steps = spec.plan.task.own().check_folder();
        // A table's rows share what was learned before the first.
        match checks
            .map(|check| &*check.folder)
            .chain(steps)
            .next()
            .filter(|_| !spec.route.alone)
        {
            Some(folder) => self.protect_checks_in(folder).await,
            None => Ok(()),
        }
    }

    /// Those that a check in `folder` may print. Outside a project, the folders below it could be a whole disk.
    pub(super) async fn protect_checks_in(&self, folder: &Path) -> Result<()> {
        if let Some(root) = self.config.places.project_of(folder).map(Path::to_owned) {
            learn(move || secrets::protect_output_later(root)).await?;
        }
        self.protect_around(folder, Vec::new()).await
    }

    /// Those in `folder`, and in the folders above it as far as its project reaches.
    async fn protect_around(&self, folder: &Path, named: Vec<PathBuf>) -> Result<()> {
        let top = self.config.places.project_around(folder).to_owned();
        let folder = folder.to_owned();
        learn(move || {
            let folders = folder
                .ancestors()
                .take_while(|folder| folder.starts_with(&top));
            secrets::protect_folders(folders, &named);
        })
        .await
    }
}

async fn learn(reading: impl FnOnce() + Send + 'static) -> Result<()> {
    blocking(move || {
        reading();
        Ok(())
    })
    .await
}
