//! The arguments and the plan of a task whose answer is a patch.

use super::patching::TreePlan;
use super::{Extension, OwnPlan, Setup};
use crate::config::{Kind, Seconds};
use crate::repo::{Protection, WorkspaceConfig};
use crate::run::Check;
use crate::strategy::{Parameters, parameters};
use crate::{Error, Result};

parameters! {
    struct TreeOptions {
        /// Your own agent: it runs in the copy with the task on stdin, in place of a model
        worker: Option<String> = None, Kind::Text, value_name: Some("COMMAND");
        /// Time limit of the worker in one attempt
        worker_timeout: Seconds = Seconds(1200.0), Kind::Duration;
        /// More files that a patch may not touch
        protect: Vec<String> = Vec::new(), Kind::Names, value_name: Some("GLOB");
        /// Files that a patch may touch though they are protected
        allow: Vec<String> = Vec::new(), Kind::Names, value_name: Some("GLOB");
        /// Write the patch into your files
        apply: bool = false, Kind::Switch;
        /// Work in the tree itself, and leave it patched on success and as it was otherwise
        in_place: bool = false, Kind::Switch;
    }
}

/// `measure` is the command that gives a tree its score.
pub(super) fn plan(
    command: &str,
    measure: Option<String>,
    recorded: Option<TreePlan>,
    setup: &mut Setup<'_>,
) -> Result<TreePlan> {
    ensure_checked(command, setup)?;
    let options = TreeOptions::read(setup.values)?;
    // A replay without a check runs nothing in the tree, but its patch may still be applied there.
    let config = setup.resources.workspace.insert(WorkspaceConfig {
        in_place: options.in_place,
        applies: options.apply || options.in_place,
        worker: options.worker,
        worker_timeout: options.worker_timeout,
        measure,
        ..setup.project.tree(setup.places)?
    });
    setup.policy.ensure_may_work_on(config)?;
    let protection = protection(options.protect, options.allow, config, setup.check)?;
    Ok(match recorded {
        Some(recorded) => recorded,
        None => TreePlan {
            protection,
            has_worker: config.worker.is_some(),
            ..TreePlan::default()
        },
    })
}

/// Fails if a command would reach past the copy into the project itself.
pub(super) fn protection(
    protect: Vec<String>,
    allow: Vec<String>,
    config: &WorkspaceConfig,
    check: Option<&Check>,
) -> Result<Protection> {
    let check = check.map(|check| &check.command);
    let commands = Vec::from_iter(check.into_iter().chain(&config.measure).map(String::as_str));
    config.ensure_relative(&commands)?;
    Protection::new(protect, allow, config, &commands)
}

pub(super) fn ensure_checked(command: &str, setup: &Setup<'_>) -> Result<()> {
    if setup.brief.checked {
        return Ok(());
    }
    let check = (setup.policy.wording.argument)("check");
    Err(Error::usage(
        format!("{command} needs a check"),
        format!("give the command that runs your tests with {check}"),
    ))
}

impl OwnPlan for TreePlan {
    fn has_worker(&self) -> bool {
        self.has_worker
    }

    fn extensions_mut(&mut self) -> Option<&mut Vec<Extension>> {
        Some(&mut self.extensions)
    }
}
