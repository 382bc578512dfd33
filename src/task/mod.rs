//! The work that a command asks for. Each task owns its arguments, its plan and its result.
//!
//! A new one is a module that implements [`Task`], and a line in the list below.

pub(crate) mod auto;
pub(crate) mod escalation;
pub(crate) mod fix;
pub(crate) mod improve;
mod options;
pub(crate) mod patching;
mod plan;
mod policy;
pub(crate) mod procedure;
mod project;
pub(crate) mod proof;
mod reason;
mod registry;
pub(crate) mod review;
mod setup;
pub(crate) mod split;
#[cfg(test)]
mod tests;
mod tree;
pub(crate) mod verdict;
pub(crate) mod verify;

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use self::auto::Selection;
use self::escalation::Escalation;
pub(crate) use self::options::{Continuation, Options};
pub(crate) use self::plan::{Ending, Extension, OwnPlan, Plan};
pub(crate) use self::policy::{LastResort, Policy, Wording};
pub(crate) use self::project::ProjectScope;
pub(crate) use self::setup::{ReadableRoot, Resources, Setup};
use self::split::SplitAccount;
use crate::Result;
use crate::model::{ModelChoice, ProviderName};
use crate::run::{Best, Candidate, Flow, Run};
use crate::store::Status;
use crate::strategy::cards::{Cards, ToCards};
use crate::strategy::{Descriptor, Param, Parameters, Values};
use crate::strategy::{dialectic, direct, got, program, reflexion, sequential, vote};
use crate::task::verdict::Judgement;

registry::tasks! {
    /// One call, and more only for a reason.
    #[default]
    Auto: auto::Auto = "auto_reason",
    /// Numbered thoughts that may revise earlier ones.
    Sequential: sequential::Sequential = "sequential_thinking",
    /// A search through branching and merging thoughts.
    GraphOfThoughts: got::GraphOfThoughts = "graph_of_thoughts",
    /// Attempts that learn from the ones before.
    Reflexion: reflexion::Reflexion = "reflexion",
    /// Thesis, antithesis and synthesis.
    Dialectic: dialectic::Dialectic = "dialectic_reason",
    /// Independent samples, until they agree or one passes the check.
    Vote: vote::Vote = "vote",
    /// One plain call, which is `rtk ask`: the baseline for the others.
    Direct: direct::Direct = "direct",
    /// A program that the model writes, and a tool runs: the other baseline for [`Self::Auto`].
    Program: program::Program = "program",
    /// A model playing every role of a forge plan.
    ForgeRun: procedure::ForgeRun = "forge_run" in "procedure",
    /// Patches to the project around the working folder, until the check passes.
    Fix: fix::Fix = "fix" in "tree",
    /// Patches to it, until a number is better.
    Improve: improve::Improve = "improve" in "tree",
    /// Findings on what has changed in the repository around the working folder.
    Review: review::Review = "review" in "review",
    /// What a check proves about that change.
    Verify: verify::Verify = "verify" in "verify",
}

impl Detail {
    /// Those at a patch.
    pub(crate) fn attempts_mut(&mut self) -> &mut [patching::Attempt] {
        match self {
            Self::Fix(repair) => &mut repair.record.attempts,
            Self::Improve(improvement) => &mut improvement.record.attempts,
            _ => &mut [],
        }
    }
}

/// A task, as the struct of its parameters. Its flags, config keys and MCP arguments follow from those.
pub(crate) trait Task: Parameters + Clone + Default + Serialize {
    const DESCRIPTOR: Descriptor;
    const WORKS_ON: WorksOn = WorksOn::Problem;
    /// More tables of arguments. No config file can set them, and only the task's own plan keeps them.
    const OPTIONS: &[&[Param]] = &[];
    /// The strategies that it may hand over to.
    const DELEGATES: &[Algorithm] = &[];
    /// False if it never asks one, and so needs no provider.
    const HAS_MODEL: bool = true;
    /// The problem, where none has to be stated.
    const USUAL_PROBLEM: &str = "";

    /// What a front end gives it besides a problem and arguments.
    type Request: Default;
    /// What it is frozen with. It goes into recordings, so paths and commands belong in [`Setup::resources`].
    type Plan: OwnPlan + Default;
    /// Its own fields in an outcome.
    type Detail: ToCards + Default;

    /// Settles all that depends on the machine. In a replay, `recorded` has settled that already.
    fn plan(
        &self,
        _request: Self::Request,
        recorded: Option<Self::Plan>,
        _setup: &mut Setup<'_>,
    ) -> impl Future<Output = Result<Self::Plan>> + Send {
        std::future::ready(Ok(recorded.unwrap_or_default()))
    }

    /// It keeps to a strategy's rules, and returns however the run ends.
    fn run(&self, own: &Self::Plan, plan: &Plan, run: &Run) -> impl Future<Output = Report> + Send
    where
        Detail: From<Self::Detail>;

    fn defaults_for(_provider: &ProviderName) -> Self {
        Self::default()
    }

    /// Changes what this provider cannot do, or refuses it.
    fn suit(&mut self, _provider: &ProviderName) -> Result<()> {
        Ok(())
    }

    /// The models that its questions may ask for by name.
    fn models(&self) -> Vec<ModelChoice> {
        Vec::new()
    }

    /// What the user has given otherwise than when it was recorded.
    fn changed_input(_recorded: &Self::Plan, _now: &Self::Plan) -> Option<&'static str> {
        None
    }

    /// What its answer rests on, where the usual words for this status would mislead.
    fn evidence(_status: Status, _answer: Option<&str>) -> Option<&'static str> {
        None
    }

    /// What a person should read beside the status.
    fn remarks(_detail: &Self::Detail) -> Vec<String> {
        Vec::new()
    }

    /// False if some of its material is unread.
    fn has_read_all(_detail: &Self::Detail) -> bool {
        true
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WorksOn {
    /// A problem alone can start it.
    Problem,
    /// It needs its request too.
    Request,
    /// Its answer is a patch to the tree around the working folder.
    Tree,
}

/// What a task has to show, however it ended.
#[derive(Debug)]
pub(crate) struct Report {
    pub(crate) ending: Flow<Status>,
    pub(crate) best: Option<Candidate>,
    pub(crate) detail: Detail,
    pub(crate) selection: Option<Selection>,
    pub(crate) judgement: Option<Judgement>,
    /// None unless a stronger model was on call.
    pub(crate) escalation: Option<Escalation>,
    /// None unless the context was read in parts.
    pub(crate) split: Option<SplitAccount>,
}

impl Report {
    pub(crate) fn new(ending: Flow<Status>, best: Best, detail: Detail) -> Self {
        Self {
            ending,
            best: best.0,
            detail,
            selection: None,
            judgement: None,
            escalation: None,
            split: None,
        }
    }
}
