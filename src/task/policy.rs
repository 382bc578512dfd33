//! What a caller may do, and in which words it is told things. A front end hands this to the engine.

use crate::repo::WorkspaceConfig;
use crate::{Error, Result};

/// The default denies everything.
#[derive(Clone, Copy, Default)]
pub(crate) struct Policy {
    /// A check may be any command, and not only one that the config names.
    pub(crate) may_name_commands: bool,
    /// An SOP may be given by its path, and the embedded model chosen, whose name can be one.
    pub(crate) may_name_paths: bool,
    /// Whoever resumes a run means to spend more: its whole budget counts afresh, and a failed run is tried again.
    /// Where resuming is also how a caller polls, that takes a limit or a model that is given anew.
    pub(crate) resumes_on_purpose: bool,
    /// How many runs may go on in the background at once.
    pub(crate) background_runs: usize,
    pub(crate) last_resort: LastResort,
    pub(crate) wording: Wording,
}

impl Policy {
    /// For someone who acts with the user's own rights anyway.
    pub(crate) fn for_user(wording: Wording) -> Self {
        Self {
            may_name_commands: true,
            may_name_paths: true,
            resumes_on_purpose: true,
            background_runs: 0,
            last_resort: LastResort::EmbeddedModel,
            wording,
        }
    }

    /// A worker runs with the user's rights, and the others write into the user's files.
    pub(crate) fn ensure_may_work_on(&self, tree: &WorkspaceConfig) -> Result<()> {
        let is_in_copies_alone = tree.worker.is_none() && !tree.applies && !tree.in_place;
        if self.may_name_commands || is_in_copies_alone {
            return Ok(());
        }
        Err(Self::only_in_shell("has a worker or changes files"))
    }

    pub(crate) fn only_in_shell(which: &str) -> Error {
        Error::usage(
            format!("a run that {which} cannot be driven from here"),
            "the user can run it in a shell",
        )
    }
}

/// Who thinks when no provider is set up.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum LastResort {
    #[default]
    Caller,
    EmbeddedModel,
}

#[derive(Clone, Copy)]
pub(crate) struct Wording {
    /// How the caller writes the argument of this name.
    pub(crate) argument: fn(&str) -> String,
    /// How it submits a step, given the session's id, the step's index and what to send.
    pub(crate) submit: fn(&str, u64, &str) -> String,
    /// What follows that when the plan is open-ended: how it ends the session with this id.
    pub(crate) conclude: fn(&str) -> String,
}

impl Default for Wording {
    fn default() -> Self {
        Self {
            argument: |name| format!("`{name}`"),
            submit: |id, index, output| format!("submit {output} as step {index} of {id}"),
            conclude: |id| format!(". Stop {id} when you have a conclusion."),
        }
    }
}
