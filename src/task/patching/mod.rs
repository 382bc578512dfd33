//! What `fix` and `improve` share: getting a patch from a model or a worker, and putting it to the check.

mod attempts;
mod briefing;
mod confirmation;
mod editing;
mod extensions;
mod functions;
mod objection;
mod question;
mod secrecy;

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub(crate) use self::attempts::{Attempt, Attempts};
use self::briefing::Briefing;
pub(super) use self::extensions::Extensions;
pub(super) use self::objection::Objection;
pub(super) use self::question::Remit;
use crate::check::{CheckResult, telling_line};
use crate::repo::{Patch, Protection, Purpose, Roles};
use crate::run::{Brief, Event, Flow, Run};
use crate::stored::is_default;
use crate::text;
use crate::tool::ToolId;

const EXPLANATION_CHARS: usize = 2000;

/// How a run goes about a tree. It is recorded, so it holds no command and no place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TreePlan {
    #[serde(flatten)]
    pub(crate) protection: Protection,
    pub(crate) has_worker: bool,
    /// An attempt that lowers the count of failures is not counted.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) rewards_progress: bool,
    /// The tests by which a review has shown the problem.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tests: Patch,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) extensions: Vec<super::Extension>,
}

/// What attempts start from, and what the check has made of it.
#[derive(Clone, Default)]
pub(super) struct Footing {
    pub(super) patch: Patch,
    pub(super) trial: CheckResult,
}

/// What one attempt is asked for.
#[derive(Clone, Copy)]
pub(super) struct Assignment<'a> {
    pub(super) number: usize,
    pub(super) goal: &'a str,
    /// What has been tried, and what came of it.
    pub(super) notes: &'a str,
    /// The whole of the check's output that the notes show in part.
    pub(super) long_output: Option<&'a str>,
    /// The patch that it may build on, besides the footing's. If it is empty, there is none.
    pub(super) parent: &'a Patch,
    /// The parent is the last diff in the notes.
    pub(super) shows_parent: bool,
    /// A worker starts from the parent, and not from the footing.
    pub(super) refines: bool,
}

pub(super) struct Proposal {
    pub(super) attempt: Attempt,
    /// The ways in which it can be meant: on the footing, on the parent, or both, in that order. None if it is refused.
    pub(super) patches: Vec<Patch>,
    /// Why its author will not go on.
    pub(super) objection: Option<Objection>,
}

/// What a model or a worker has come back with.
enum Made {
    /// Each way in which it can be meant, or why that makes no patch.
    Patches(Vec<Result<Patch, String>>),
    Objection(String),
}

/// What is the same for all attempts of a run.
pub(super) struct Ground<'a> {
    pub(super) run: &'a Run,
    pub(super) plan: &'a TreePlan,
    pub(super) roles: Roles,
    pub(super) baseline: CheckResult,
    pub(super) remit: Remit,
    pub(super) max_tool_calls: usize,
}

pub(super) struct Proposer<'a> {
    ground: &'a Ground<'a>,
    footing: Footing,
    brief: Arc<Brief>,
    editable: Vec<String>,
    /// The shown source files that define something, if the model is to give whole functions.
    with_functions: Vec<String>,
}

impl<'a> Ground<'a> {
    /// Runs the check before any change.
    pub(super) async fn new(
        run: &'a Run,
        plan: &'a TreePlan,
        remit: Remit,
        max_tool_calls: usize,
    ) -> Flow<Self> {
        let baseline = run
            .try_patch("before", &Patch::default(), Purpose::Baseline)
            .await?;
        let failure = (!baseline.passed).then(|| telling_line(&baseline.output));
        run.report("check/before", Event::check("before", failure.as_deref()));
        Ok(Self {
            run,
            plan,
            roles: plan.protection.roles(),
            baseline,
            remit,
            max_tool_calls,
        })
    }

    pub(super) fn original(&self) -> Footing {
        Footing {
            patch: Patch::default(),
            trial: self.baseline.clone(),
        }
    }

    /// A model that a run is escalated to takes a worker's place.
    pub(super) fn uses_worker(&self) -> bool {
        self.plan.has_worker && !self.run.is_handed_over()
    }

    /// Edits can be shorter than a reply that was cut off, so the model is asked for that, but only once.
    pub(super) fn lacks_room(&self) -> bool {
        self.run.times_out_of_room() > 1
    }

    pub(super) async fn proposer(&'a self, footing: Footing) -> Flow<Proposer<'a>> {
        self.proposer_of(footing, false).await
    }

    /// It asks for `whole_functions` only where the model is shown some.
    pub(super) async fn proposer_of(
        &'a self,
        footing: Footing,
        whole_functions: bool,
    ) -> Flow<Proposer<'a>> {
        let Briefing {
            brief,
            editable,
            with_functions,
        } = match self.uses_worker() {
            true => Briefing::for_worker(self.run, &footing),
            false => Briefing::for_model(self.run, &self.roles, &footing).await?,
        };
        Ok(Proposer {
            ground: self,
            footing,
            brief: Arc::new(brief),
            editable,
            with_functions: if whole_functions {
                with_functions
            } else {
                Vec::new()
            },
        })
    }

    /// The protected files that `patch` may not touch as it does.
    fn violated_by(&self, patch: &Patch) -> Vec<String> {
        self.roles
            .violated_by(patch, self.remit == Remit::SourceAndNewTests)
    }
}

impl Proposer<'_> {
    /// Side by side. They come in the order of their assignments, so no choice depends on which ended first.
    pub(super) async fn propose_all<'t>(
        &self,
        assignments: impl Iterator<Item = Assignment<'t>>,
        last_number: usize,
    ) -> Vec<Flow<Proposal>> {
        let run = self.ground.run;
        let must_be_brief = run.has_run_out_of_room();
        let mut batch = Vec::new();
        for assignment in assignments {
            let stage = Event::stage("attempt", assignment.number, last_number);
            run.report(&format!("attempt/{}/start", assignment.number), stage);
            batch.push(self.propose(assignment, must_be_brief));
        }
        let proposals = run.all(batch).await;
        proposals
            .into_iter()
            .filter_map(Result::transpose)
            .collect()
    }

    /// None if the model gave no reply that could be used.
    async fn propose(
        &self,
        assignment: Assignment<'_>,
        must_be_brief: bool,
    ) -> Flow<Option<Proposal>> {
        let name = format!("attempt/{}", assignment.number);
        let mut brief = self.brief.clone();
        if assignment.long_output.is_some() && !brief.tools.contains(&ToolId::check_output()) {
            Arc::make_mut(&mut brief).tools.push(ToolId::check_output());
        }
        let scope = &self.ground.run.scope(&name, &brief);
        let mut attempt = Attempt::on(&self.footing.patch, assignment.number);
        let made = match self.ground.uses_worker() {
            true => self.ask_worker(scope, &assignment, &mut attempt).await?,
            false if !self.with_functions.is_empty() => {
                self.ask_for_functions(scope, &assignment, &mut attempt)
                    .await?
            }
            false => (self.ask_model(scope, &assignment, must_be_brief, &mut attempt)).await?,
        };
        let made = match made {
            Made::Patches(made) => made,
            Made::Objection(words) => {
                attempt.refusal = Some("its author has stopped".into());
                let objection = Some(Objection::in_words(words, scope, &self.ground.roles).await?);
                return Ok(Some(Proposal {
                    attempt,
                    patches: Vec::new(),
                    objection,
                }));
            }
        };
        let admit = |patch: Result<_, _>| self.admit(patch?, &assignment, &mut attempt);
        let (mut patches, refusals): (Vec<_>, Vec<_>) =
            made.into_iter().map(admit).partition_result();
        patches.dedup();
        if patches.is_empty() {
            let Some(refusal) = refusals.into_iter().next() else {
                return Ok(None);
            };
            attempt.refusal = Some(refusal);
        }
        Ok(Some(Proposal {
            attempt,
            patches,
            objection: None,
        }))
    }

    async fn ask_worker(
        &self,
        scope: &Run,
        assignment: &Assignment<'_>,
        attempt: &mut Attempt,
    ) -> Flow<Made> {
        let (parent, state) = match assignment.refines {
            true => (
                assignment.parent,
                "The files already hold the best change so far.",
            ),
            false if self.footing.patch.is_empty() => (
                &self.footing.patch,
                "The files are as they were before any attempt.",
            ),
            false => (
                &self.footing.patch,
                "The files hold what has been kept so far.",
            ),
        };
        let text = format!(
            "{}{}\n{} Edit the files in this folder. {state} {}",
            self.brief.shared_text(),
            assignment.notes,
            assignment.goal,
            self.ground.remit.rules(),
        );
        let work = scope.work(assignment.number, &text, parent).await?;
        attempt.explanation = text::clip_middle(&work.output, EXPLANATION_CHARS).into();
        attempt.reverted = work.reverted;
        // It may well have run the check itself.
        let mut patch = work.patch.without_new(&self.ground.baseline.wrote);
        // Only a failure can call for undoing the user's work.
        if self.footing.trial.passed {
            patch = attempt.without_reverts(&patch);
        }
        let has_changed_nothing = patch == *parent || work.fault.is_some();
        Ok(match objection::marked_in(&work.output) {
            Some(words) if has_changed_nothing => Made::Objection(words.into()),
            _ => Made::Patches(vec![work.fault.map_or_else(|| secrecy::vetted(patch), Err)]),
        })
    }

    fn admit(
        &self,
        patch: Patch,
        assignment: &Assignment<'_>,
        attempt: &mut Attempt,
    ) -> Result<Patch, String> {
        if patch.is_empty()
            || patch == self.footing.patch
            || (assignment.refines && patch == *assignment.parent)
        {
            return Err("it changes nothing".into());
        }
        if let Some(path) = patch.outward_link() {
            return Err(format!("it makes {path} a link that leaves the project"));
        }
        let violated = self.ground.violated_by(&patch);
        if violated.is_empty() {
            return Ok(patch);
        }
        let refusal = format!(
            "it touches {}. {}",
            violated.join(", "),
            self.ground.remit.protection()
        );
        attempt.needs_allowed = violated;
        Err(refusal)
    }
}
