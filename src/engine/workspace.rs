//! The copies of a tree that a run works in, and how its patch reaches that tree.

use std::sync::Arc;

use super::{Engine, Outcome};
use crate::repo::{self, Patch, Workspace, WorkspaceConfig};
use crate::sync::blocking;

impl Engine {
    pub(super) fn workspace(&self, config: &WorkspaceConfig) -> Arc<Workspace> {
        Workspace::new(config.clone(), self.config.places.data.clone())
    }
}

/// Writes a patch that has succeeded into the tree, if that was asked for.
pub(super) async fn deliver(config: &WorkspaceConfig, patch: Patch, outcome: &mut Outcome) {
    if !config.applies {
        outcome.warnings.extend(config.advice_on_applying(&patch));
        return;
    }
    let (root, run_id) = (config.root.clone(), outcome.run_id.clone());
    match blocking(move || repo::apply(&root, &patch, &run_id)).await {
        Ok(()) => outcome.applied = true,
        Err(error) => outcome.note_storage_error(error),
    }
}
