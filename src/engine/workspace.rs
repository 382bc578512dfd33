//! The copies of a tree that a run works in, and how its patch reaches that tree.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::prepare::Claimed;
use super::spec::Spec;
use super::{Ended, Engine, Outcome, drive};
use crate::check::Permissions;
use crate::repo::{self, Patch, Workspace, WorkspaceConfig};
use crate::store::runs::{Among, Filter, Head, RunRows};
use crate::sync::blocking;
use crate::task::{Algorithm, Policy};
use crate::{Error, ErrorKind, Result, files};

impl Engine {
    pub(super) fn workspace(&self, config: &WorkspaceConfig) -> Arc<Workspace> {
        Workspace::new(config.clone(), self.config.places.data.clone())
    }

    /// A caller who is not the user gets no more through a run that the user has begun than through one of its own.
    pub(super) fn ensure_may_drive(&self, spec: &Spec) -> Result<()> {
        let Some(tree) = &spec.workspace else {
            return Ok(());
        };
        self.policy.ensure_may_work_on(tree)?;
        let widened = |more: &Permissions| self.sandbox.widened(more).permissions().clone();
        if !self.policy.may_name_commands && widened(&spec.permissions) != widened(&self.permitted)
        {
            return Err(Policy::only_in_shell(
                "has a wider sandbox than this server",
            ));
        }
        Ok(())
    }

    /// The root of the tree that a run works on, if it has one.
    pub(crate) async fn tree_of(&self, head: Head) -> Result<Option<PathBuf>> {
        if head.is_session() {
            return Ok(None);
        }
        self.with_database(move |db| db.read_run(&head.id, root_in))
            .await
    }

    /// The latest fix or improve in the project of the working folder.
    async fn last_to_patch_here(&self) -> Result<Head> {
        let project = files::resolved(self.config.places.project());
        let is_wanted = move |rows: &RunRows<'_>| {
            let gives_patch =
                Algorithm::named(&rows.head()?.kind).is_some_and(|it| it.gives_patch());
            Ok(gives_patch && root_in(rows)?.is_some_and(|root| files::resolved(&root) == project))
        };
        let filter = Filter {
            limit: 1,
            ..Filter::default()
        };
        let found = self.with_database(move |db| db.list(&filter, is_wanted));
        found.await?.pop().ok_or_else(|| {
            Error::usage(
                "this project has no patch to apply, since no fix or improve of it is stored",
                "for a run of another project, give its id from `rtk runs list`",
            )
        })
    }

    /// Writes a stored run's patch into its tree, or else its best attempt. Gives the outcome, and that tree's root.
    pub(crate) async fn apply_stored(&self, id: &str) -> Result<(Outcome, PathBuf)> {
        let head = match id.trim().eq_ignore_ascii_case("last") {
            true => self.last_to_patch_here().await?,
            false => self.find(id, Among::StrategyRuns).await?,
        };
        let id = &head.id;
        let no_patch = || {
            Error::usage(
                format!("run {id} has no patch to apply"),
                format!("`rtk runs show {id}` shows what it came to"),
            )
        };
        if head.is_session() {
            return Err(no_patch());
        }
        let Claimed { run, outcome, .. } = self.claim(id.clone()).await?;
        let tree =
            (run.spec.workspace.as_ref()).filter(|_| run.spec.plan.algorithm().gives_patch());
        let root = tree.ok_or_else(no_patch)?.root.clone();
        let kept = |outcome: &Outcome| {
            run.journal
                .patch_with_text(outcome.final_answer.as_deref()?)
        };
        let (mut outcome, patch) = match (outcome.as_ref().and_then(kept), outcome) {
            (Some(patch), Some(outcome)) => (outcome, Some(patch)),
            // A run that was killed has not written its best patch down.
            (_, stored) => {
                let (so_far, best) = self.run_so_far(id, &run.spec, run.journal.clone()).await;
                let outcome = stored.unwrap_or(so_far);
                let text = outcome.final_answer.as_deref().unwrap_or_default();
                let best = best.filter(|patch| patch.has_text(text));
                (outcome, best)
            }
        };
        let patch = patch
            .filter(|patch| !patch.is_empty())
            .ok_or_else(no_patch)?;
        if !root.is_dir() {
            return Err(Error::usage(
                format!("the run's project is no longer in {}", root.display()),
                format!("`rtk runs show {id}` shows the diff"),
            ));
        }
        let told = outcome.warnings.len();
        let written = self.write(root.clone(), patch, &mut outcome).await;
        written.map_err(|error| Error {
            hint: match error.kind {
                ErrorKind::Storage => "mend that, and try again".into(),
                _ => format!("`rtk runs show {id}` shows the diff"),
            },
            ..error
        })?;
        (outcome.applied, outcome.applying) = (true, false);
        let stored = outcome.clone();
        self.with_database(move |db| drive::save(db, &stored))
            .await?;
        outcome.warnings.drain(..told);
        Ok((outcome, root))
    }

    /// All of the patch or none of it, and none where a file has changed since the run read it.
    async fn write(&self, root: PathBuf, patch: Patch, outcome: &mut Outcome) -> Result<()> {
        let (data, run_id) = (self.config.places.data.clone(), outcome.run_id.clone());
        let write = move || {
            let mut warnings = Vec::new();
            Ok((
                repo::apply(&data, &root, &patch, &run_id, &mut warnings),
                warnings,
            ))
        };
        let (result, warnings) = blocking(write).await?;
        outcome.warnings.extend(warnings);
        result
    }

    /// Writes a patch that has succeeded into the tree. What may pass, such as a full disk, leaves it still to be done.
    pub(super) async fn apply(
        &self,
        config: &WorkspaceConfig,
        patch: Patch,
        outcome: &mut Outcome,
        is_stored: bool,
    ) {
        let result = self.write(config.root.clone(), patch, outcome).await;
        outcome.applied = result.is_ok();
        outcome.applying = matches!(&result, Err(error) if error.kind == ErrorKind::Storage);
        let mut saved = Ok(());
        if is_stored && !outcome.applying {
            let lent = Arc::new(std::mem::take(outcome));
            let stored = lent.clone();
            saved = self.with_database(move |db| drive::save(db, &stored)).await;
            *outcome = Arc::unwrap_or_clone(lent);
        }
        if let Err(error) = result.and(saved) {
            outcome.note_storage_error(error);
        }
    }

    /// For a run that had ended, but did not get to write its whole patch.
    pub(crate) async fn finish_applying(&self, ended: &mut Ended) -> Result<()> {
        let Ended {
            outcome,
            spec,
            journal,
        } = ended;
        let text = outcome.final_answer.as_deref().filter(|_| outcome.applying);
        let patch = text.and_then(|text| journal.patch_with_text(text));
        if let Some((config, patch)) = spec.workspace.as_ref().zip(patch) {
            self.policy.ensure_may_work_on(config)?;
            self.apply(config, patch, outcome, true).await;
        }
        Ok(())
    }
}

fn root_in(rows: &RunRows<'_>) -> Result<Option<PathBuf>> {
    #[derive(Deserialize)]
    struct Place {
        site: Option<WorkspaceConfig>,
    }
    Ok(rows.spec::<Place>()?.site.map(|tree| tree.root))
}

/// Fits the outcome of a patch that has succeeded to the tree that it is for.
pub(super) async fn fit_to_tree(config: &WorkspaceConfig, patch: &Patch, outcome: &mut Outcome) {
    let (root, own) = (config.root.clone(), patch.clone());
    if let Ok(Some(text)) = blocking(move || Ok(own.own_text_for(&root))).await {
        outcome.final_answer = Some(text);
    }
    outcome.applying = config.applies;
    if !config.applies {
        outcome.warnings.extend(config.advice_on_applying(patch));
    }
}
