//! What a strategy may do with the user's tree. Each step is written down, so a replay needs no tree at all.

mod checking;
mod commands;
mod reading;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::commands::Quantity;
use super::journal::Found;
use super::{Activity, Check, Flow, Halt, Run};
use crate::config::Seconds;
use crate::stored::is_default;
use crate::text;
use crate::workspace::{Excerpts, Lookup, Patch, Sources, TestCount, Workspace};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(super) enum TreeEntry {
    Excerpts(Excerpts),
    Lookups { lookups: BTreeMap<String, Lookup> },
    Trial(Trial),
    Work(Work),
    Reading(Reading),
}

/// What a command's result holds for. Under other conditions, the command is run again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Conditions {
    /// Of the command and the tree's sources.
    digest: String,
    /// The time limit that it ran into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timed_out_after: Option<Seconds>,
}

/// A run of the check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Trial {
    pub(crate) passed: bool,
    pub(crate) output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tests: Option<TestCount>,
    /// Before any change: the files that it made or changed. After a worker: those of the patch that it wrote again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) wrote: Vec<String>,
    /// In a confirmation: what was confirmed.
    #[serde(skip_serializing_if = "Patch::is_empty")]
    patch: Patch,
    #[serde(skip_serializing_if = "is_default")]
    conditions: Conditions,
}

/// What a worker has done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Work {
    pub(crate) output: String,
    /// Or why it is not taken.
    pub(crate) patch: Result<Patch, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    conditions: Conditions,
}

/// One run of the command that gives a score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reading {
    /// Or why there is none.
    pub(crate) value: Result<f64, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    conditions: Conditions,
}

/// All that is needed to really run something.
struct Live<'a> {
    workspace: &'a Arc<Workspace>,
    sources: Arc<Sources>,
    check: &'a Check,
}

impl TreeEntry {
    pub(super) fn forget_conditions(&mut self) {
        match self {
            Self::Trial(Trial { conditions, .. })
            | Self::Work(Work { conditions, .. })
            | Self::Reading(Reading { conditions, .. }) => *conditions = Conditions::default(),
            Self::Excerpts(_) | Self::Lookups { .. } => {}
        }
    }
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
