//! What a strategy may do with the user's tree. Each step is written down, so a replay needs no tree at all.

mod commands;
mod reading;

use super::{Activity, Flow, Run};
pub(crate) use crate::check::Quantity;
use crate::check::Tree;

impl Run {
    async fn tree_unless_replay(&self) -> Flow<Option<Tree<'_>>> {
        match self.is_replay() {
            true => Ok(None),
            false => self.tree().await,
        }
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
