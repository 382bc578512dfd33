//! What a strategy may do with the user's tree. Each step is written down, so a replay needs no tree at all.

mod checking;
mod commands;
mod reading;

use std::sync::Arc;

pub(crate) use self::commands::Quantity;
use super::journal::Found;
use super::tree_entry::{Conditions, TreeEntry};
use super::{Activity, Check, Flow, Halt, Run};
use crate::config::Seconds;
use crate::repo::{Sources, Workspace};
use crate::text;

/// All that is needed to really run something.
struct Live<'a> {
    workspace: &'a Arc<Workspace>,
    sources: Arc<Sources>,
    check: &'a Check,
}

impl Live<'_> {
    fn conditions(&self, command: &str, limit: Seconds, has_timed_out: bool) -> Conditions {
        Conditions {
            digest: text::short_digest(&[command, self.sources.fingerprint()]),
            timed_out_after: has_timed_out.then_some(limit),
        }
    }

    fn still_hold(&self, then: &Conditions, command: &str, limit: Seconds) -> bool {
        *then == self.conditions(command, limit, then.timed_out_after.is_some())
    }
}

impl Run {
    fn tree_entry(&self, key: &str, hash: &str) -> Option<TreeEntry> {
        match self.recorded(key, hash)? {
            Found::Tree(entry) => Some(entry),
            Found::Reply(_)
            | Found::Tool(_)
            | Found::Check(_)
            | Found::Recall { .. }
            | Found::TooLong(_)
            | Found::Earlier(_) => None,
        }
    }

    async fn live_unless_replay(&self) -> Flow<Option<Live<'_>>> {
        if self.is_replay() {
            Ok(None)
        } else {
            self.live().await
        }
    }

    async fn live(&self) -> Flow<Option<Live<'_>>> {
        let (Some(workspace), Some(check)) = (&self.services().workspace, &self.services().check)
        else {
            return Ok(None);
        };
        let sources = self
            .perform("tree", Activity::Copying, workspace.open(&check.command))
            .await?;
        self.pass_on_warnings(workspace);
        Ok(Some(Live {
            workspace,
            sources: sources?,
            check,
        }))
    }

    fn pass_on_warnings(&self, workspace: &Workspace) {
        for warning in workspace.take_warnings() {
            self.warn(&warning);
        }
    }
}

fn not_recorded(key: String) -> Halt {
    Halt::not_recorded(key, "the recording does not hold this step")
}
