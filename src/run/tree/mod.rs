//! What a strategy may do with the user's tree. Each step is written down, so a replay needs no tree at all.

mod commands;
mod kept;
mod neighbours;
mod reading;
mod shell;
mod unrecorded;

use super::{Activity, Flow, Halt, Run};
pub(crate) use crate::check::Quantity;
use crate::check::Tree;

impl Run {
    async fn tree_unless_replay(&self) -> Flow<Option<Tree<'_>>> {
        match self.is_replay() {
            true => Ok(None),
            false => self.tree().await,
        }
    }

    async fn tree_at_hand(&self) -> Flow<Tree<'_>> {
        let tree = self.tree().await?;
        tree.ok_or_else(|| Halt::not_recorded(self.key("tree"), "the tree"))
    }

    /// Its check then runs there, and reads no answer.
    pub(crate) fn has_workspace(&self) -> bool {
        self.services().workspace.is_some()
    }

    async fn tree(&self) -> Flow<Option<Tree<'_>>> {
        let (Some(workspace), Some(check)) = (&self.services().workspace, &self.services().check)
        else {
            return Ok(None);
        };
        let sources = self
            .perform("tree", Activity::Copying, workspace.open(&check.command))
            .await?;
        self.pass_on_warnings();
        Ok(Some(Tree {
            workspace,
            sources: sources?,
            check,
        }))
    }

    pub(crate) fn pass_on_warnings(&self) {
        let workspace = self.services().workspace.iter();
        for warning in workspace.flat_map(|workspace| workspace.take_warnings()) {
            self.warn(&warning);
        }
    }
}
