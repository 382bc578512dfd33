//! The arguments of a run that works on a tree or towards a score, and how its patch reaches that tree.

use serde::Deserialize;

use super::{Engine, Outcome};
use crate::config::{Kind, Seconds};
use crate::repo::{self, Patch, Protection, Site, Surroundings, Workspace};
use crate::run::Check;
use crate::strategy::{Algorithm, Param, Parameters, Values, parameters};
use crate::sync::blocking;
use crate::task::improve::Goal;
use crate::task::patching::TreePlan;
use crate::{Error, Result};

parameters! {
    /// No config file can set these.
    struct TreeOptions {
        /// A command whose last printed number is to be made lower; it runs in the copy, or reads the answer
        minimize: Option<String> = None, Kind::Text;
        /// The same, for a number that is to be made higher
        maximize: Option<String> = None, Kind::Text;
        /// A command that is to take less time
        faster: Option<String> = None, Kind::Text;
        /// Your own agent: it runs in the copy with the task on stdin, in place of a model
        worker: Option<String> = None, Kind::Text;
        /// Time limit of the worker in one attempt
        worker_timeout: Seconds = Seconds(1200.0), Kind::Duration;
        /// More files that a patch may not touch
        protect: Vec<String> = Vec::new(), Kind::Names;
        /// Files that a patch may touch though they are protected
        allow: Vec<String> = Vec::new(), Kind::Names;
        /// Write the patch into your files
        apply: bool = false, Kind::Switch;
        /// Work in the tree itself, and leave it patched on success and as it was otherwise
        in_place: bool = false, Kind::Switch;
    }
}

impl TreeOptions {
    /// Those that `algorithm` takes.
    pub(crate) fn of(algorithm: Algorithm) -> impl Iterator<Item = &'static Param> {
        Self::PARAMS.iter().filter(move |param| match param.name {
            "minimize" | "maximize" => {
                algorithm == Algorithm::Improve || algorithm.descriptor().takes_score
            }
            "faster" => algorithm == Algorithm::Improve,
            _ => algorithm.descriptor().works_on_tree,
        })
    }

    pub(super) fn read(values: &Values) -> Result<Self> {
        Self::deserialize(values).map_err(Error::internal)
    }
}

/// What a run on a tree is frozen with.
pub(super) struct TreeSpec {
    pub(super) site: Site,
    pub(super) plan: TreePlan,
}

impl Engine {
    /// None for a strategy that gives a text.
    pub(super) fn tree_spec(
        &self,
        algorithm: Algorithm,
        values: &Values,
        check: Option<&Check>,
    ) -> Result<Option<TreeSpec>> {
        if !algorithm.descriptor().works_on_tree {
            return Ok(None);
        }
        let argument = self.policy.wording.argument;
        let Some(check) = check else {
            return Err(Error::usage(
                format!("{} needs a check", algorithm.command()),
                format!(
                    "give the command that runs your tests with {}",
                    argument("check")
                ),
            ));
        };
        let options = TreeOptions::read(values)?;
        let (goal, measure) = self.goal(values)?.unzip();
        if algorithm == Algorithm::Improve && goal.is_none() {
            let hint = format!(
                "give exactly one of {}",
                ["minimize", "maximize", "faster"].map(argument).join(", ")
            );
            return Err(Error::usage("improve needs a number to make better", hint));
        }
        let site = Site {
            measure,
            ..self.site(&options)?
        };
        let commands: Vec<&str> = [&check.command]
            .into_iter()
            .chain(&site.measure)
            .map(String::as_str)
            .collect();
        site.ensure_relative(&commands)?;
        let protection = Protection::new(options.protect, options.allow, &site, &commands)?;
        Ok(Some(TreeSpec {
            plan: TreePlan {
                protection,
                has_worker: site.worker.is_some(),
            },
            site,
        }))
    }

    /// What is to be made better, and the command that measures it.
    pub(super) fn goal(&self, values: &Values) -> Result<Option<(Goal, String)>> {
        let options = TreeOptions::read(values)?;
        let goals = [
            (Goal::Minimize, options.minimize),
            (Goal::Maximize, options.maximize),
            (Goal::Faster, options.faster),
        ];
        let mut given = goals
            .into_iter()
            .filter_map(|(goal, command)| Some((goal, command?)));
        match (given.next(), given.next()) {
            (Some(_), _) if !self.policy.may_name_commands => Err(Error::usage(
                "no command can be named here",
                "leave the score out",
            )),
            (Some(_), Some(_)) => Err(Error::usage(
                "only one number can be made better at a time",
                "give one command for a score",
            )),
            (only, _) => Ok(only),
        }
    }

    pub(super) fn site(&self, options: &TreeOptions) -> Result<Site> {
        self.ensure_may_work_on_tree()?;
        let places = &self.config.places;
        Ok(Site {
            in_place: options.in_place,
            applies: options.apply || options.in_place,
            worker: options.worker.clone(),
            worker_timeout: options.worker_timeout,
            ..Site::around(&places.working, &places.home)?
        })
    }

    pub(super) fn ensure_may_work_on_tree(&self) -> Result<()> {
        if self.policy.may_name_commands {
            return Ok(());
        }
        Err(Error::usage(
            "a run that changes files cannot be driven from here",
            "the user can run it in a shell",
        ))
    }

    pub(super) fn workspace(&self, site: &Site) -> std::sync::Arc<Workspace> {
        let surroundings = Surroundings {
            data: self.config.places.data.clone(),
            key_variables: self
                .settings
                .providers
                .key_variables()
                .map(String::from)
                .collect(),
        };
        Workspace::new(site.clone(), surroundings)
    }
}

/// Writes a patch that has succeeded into the tree, if that was asked for.
pub(super) async fn deliver(site: &Site, patch: Patch, outcome: &mut Outcome) {
    if !site.applies {
        outcome.warnings.extend(site.advice_on_applying(&patch));
        return;
    }
    let (root, run_id) = (site.root.clone(), outcome.run_id.clone());
    match blocking(move || repo::apply(&root, &patch, &run_id)).await {
        Ok(()) => outcome.applied = true,
        Err(error) => outcome.note_storage_error(error),
    }
}
