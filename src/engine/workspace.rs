//! The copies of a tree that a run works in, and how its patch reaches that tree.

use std::sync::Arc;

use super::{Ended, Engine, Outcome, drive};
use crate::repo::{self, Patch, Workspace, WorkspaceConfig};
use crate::sync::blocking;
use crate::{ErrorKind, Result};

impl Engine {
    pub(super) fn workspace(&self, config: &WorkspaceConfig) -> Arc<Workspace> {
        Workspace::new(config.clone(), self.config.places.data.clone())
    }

    /// Writes a patch that has succeeded into the tree. What may pass, such as a full disk, leaves it still to be done.
    pub(super) async fn apply(
        &self,
        config: &WorkspaceConfig,
        patch: Patch,
        outcome: &mut Outcome,
        is_stored: bool,
    ) {
        let (data, root) = (self.config.places.data.clone(), config.root.clone());
        let run_id = outcome.run_id.clone();
        let write = move || {
            let mut warnings = Vec::new();
            Ok((
                repo::apply(&data, &root, &patch, &run_id, &mut warnings),
                warnings,
            ))
        };
        let result = blocking(write).await.and_then(|(result, warnings)| {
            outcome.warnings.extend(warnings);
            result
        });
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
            self.policy.ensure_may_work_on_tree()?;
            self.apply(config, patch, outcome, true).await;
        }
        Ok(())
    }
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
