//! What a task is planned from, and what it may ask the engine for.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Options, Plan, Policy, ProjectScope, TaskPlan};
use crate::config::{Kind, Places};
use crate::repo::{Sources, WorkspaceConfig};
use crate::run::{Brief, Check};
use crate::strategy::scoreboard::Goal;
use crate::strategy::{Parameters, Values, parameters};
use crate::tool::ToolId;
use crate::{Error, Result};

pub(crate) struct Setup<'a> {
    pub(crate) places: &'a Places,
    pub(crate) policy: &'a Policy,
    pub(crate) project: &'a ProjectScope,
    pub(crate) reads_project_files: bool,
    pub(crate) named_config: Option<&'a std::path::Path>,
    pub(crate) options: &'a Options,
    /// All arguments by name, checked.
    pub(crate) values: &'a Values,
    pub(crate) check: Option<&'a Check>,
    /// The command that a check's name stands for, or that is given itself where the caller may do that.
    pub(crate) command_for: &'a (dyn Fn(&str) -> Result<String> + Sync),
    /// Nothing was given but a recording, so its input stands.
    pub(crate) is_bare_replay: bool,
    pub(crate) brief: &'a mut Brief,
    pub(crate) plan: &'a mut Plan,
    pub(crate) warnings: &'a mut Vec<String>,
    pub(crate) resources: Resources,
}

/// What a run may reach on this machine. It is stored with the run, and never recorded.
#[derive(Default)]
pub(crate) struct Resources {
    /// The tree in whose copies commands run.
    pub(crate) workspace: Option<WorkspaceConfig>,
    pub(crate) readable_root: Option<ReadableRoot>,
    /// The command that gives a text its score.
    pub(crate) scorer: Option<String>,
    /// None leaves them to the arguments.
    pub(crate) tools: Option<Vec<ToolId>>,
}

/// The repository that tools may read in a run that has no workspace.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ReadableRoot(#[serde(with = "crate::stored::path")] pub(crate) PathBuf);

impl ReadableRoot {
    /// Without the files that the change of `task` shows to be secret. This blocks.
    pub(crate) fn sources(&self, task: &TaskPlan) -> Result<Sources> {
        let secret = match task {
            TaskPlan::Review { own } => own.change.secret_paths().map(PathBuf::from).collect(),
            _ => Vec::new(),
        };
        Sources::to_read(&self.0)
            .map(|all| all.withholding(secret))
            .map_err(|error| {
                Error::usage(
                    format!("{} cannot be read: {error}", self.0.display()),
                    "start it again, without tools",
                )
            })
    }
}

parameters! {
    struct Score {
        /// A command whose last printed number is to be made lower; it runs in the copy, or reads the answer
        minimize: Option<String> = None, Kind::Text, value_name: Some("COMMAND");
        /// The same, for a number that is to be made higher
        maximize: Option<String> = None, Kind::Text, value_name: Some("COMMAND");
    }
}

impl Setup<'_> {
    /// Puts into the plan what is to be made better, and gives the command that measures it.
    pub(super) fn take_goal(&mut self, faster: Option<String>) -> Result<Option<String>> {
        let Score { minimize, maximize } = Score::read(self.values)?;
        let goals = [
            (Goal::Minimize, minimize),
            (Goal::Maximize, maximize),
            (Goal::Faster, faster),
        ];
        let mut given = goals
            .into_iter()
            .filter_map(|(goal, command)| Some((goal, command?)));
        let Some((goal, command)) = given.next() else {
            return Ok(None);
        };
        if given.next().is_some() {
            return Err(Error::usage(
                "only one number can be made better at a time",
                "give one command for a score",
            ));
        }
        self.plan.goal = Some(goal);
        (self.command_for)(&command).map(Some)
    }
}
