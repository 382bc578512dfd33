//! What the journal keeps of each step on the user's tree.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::config::Seconds;
use crate::repo::{Excerpts, Lookup, Patch, TestCount};
use crate::stored::is_default;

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
    pub(super) digest: String,
    /// The time limit that it ran into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) timed_out_after: Option<Seconds>,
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
    pub(super) patch: Patch,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) conditions: Conditions,
}

/// What a worker has done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Work {
    pub(crate) output: String,
    /// Or why it is not taken.
    pub(crate) patch: Result<Patch, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) conditions: Conditions,
}

/// One run of the command that gives a score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reading {
    /// Or why there is none.
    pub(crate) value: Result<f64, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) conditions: Conditions,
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
