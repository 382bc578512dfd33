//! What `fix` and `improve` share: getting a patch from a model or a worker, and putting it to the check.

mod attempts;
mod confirmation;
mod question;
mod secrecy;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub(super) use self::attempts::{Attempt, Attempts, telling_line};
use self::question::{PROTECTED, ProposeEdits};
use crate::agent::{Conversation, Tools};
use crate::check::CheckResult;
use crate::repo::{Basis, Edits, Excerpts, Patch, Protection, Purpose};
use crate::run::{Brief, Event, Flow, Run, Source};
use crate::text;
use crate::tool::ToolId;

const EXPLANATION_CHARS: usize = 2000;
/// How often a model may hear back about its edits in one attempt.
const MOST_TURNS: usize = 30;
const NAMED_SECRET_FILES: usize = 10;

/// How a run goes about a tree. It is recorded, so it holds no command and no place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TreePlan {
    #[serde(flatten)]
    pub(crate) protection: Protection,
    pub(crate) has_worker: bool,
}

/// What one attempt is asked for.
pub(super) struct Assignment<'a> {
    pub(super) number: usize,
    pub(super) goal: &'a str,
    /// What has been tried, and what came of it.
    pub(super) notes: &'a str,
    /// The patch that it may build on.
    pub(super) parent: &'a Patch,
    /// The parent is the last diff in the notes.
    pub(super) shows_parent: bool,
    /// A worker starts from the parent, and not from the original.
    pub(super) refines: bool,
}

pub(super) struct Proposal {
    pub(super) attempt: Attempt,
    /// The ways in which it can be meant: on the original, on the parent, or both, in that order. None if it is refused.
    pub(super) patches: Vec<Patch>,
}

pub(super) struct Proposer<'a> {
    run: &'a Run,
    plan: &'a TreePlan,
    /// The run's own, with the files and the check's output.
    brief: Arc<Brief>,
    /// The files that the model is shown whole, and may edit.
    editable: Vec<String>,
    baseline: &'a CheckResult,
    max_tool_calls: usize,
}

impl<'a> Proposer<'a> {
    pub(super) async fn new(
        run: &'a Run,
        plan: &'a TreePlan,
        baseline: &'a CheckResult,
        max_tool_calls: usize,
    ) -> Flow<Self> {
        let mut brief = Brief::clone(run.brief());
        let mut editable = Vec::new();
        if !uses_worker(run, plan) {
            let excerpts = run
                .excerpts(format!("{}\n{}", brief.problem, baseline.output))
                .await?;
            let covers = plan.protection.coverage();
            let whole = excerpts.files.iter().filter(|file| file.lines.is_none());
            editable.extend(
                whole
                    .map(|file| file.path.clone())
                    .filter(|path| !covers(path)),
            );
            if !excerpts.withheld.is_empty() {
                let names = text::some_of(
                    &Vec::from_iter(excerpts.withheld.iter().cloned()),
                    NAMED_SECRET_FILES,
                );
                run.warn(&format!("kept from the model as secret: {names}"));
                brief
                    .context
                    .push(Source::new("the secret files, which are not shown", names));
            }
            // Where the model is shown every file, there is nothing to look for.
            brief.tools = ToolId::for_tree()
                .filter(|_| excerpts.other_count > 0)
                .collect();
            brief.context.extend(as_context(excerpts, covers));
        }
        if !baseline.passed {
            brief
                .context
                .push(Source::new("the check's output", &baseline.output));
        }
        Ok(Self {
            run,
            plan,
            brief: Arc::new(brief),
            editable,
            baseline,
            max_tool_calls,
        })
    }

    pub(super) fn uses_worker(&self) -> bool {
        uses_worker(self.run, self.plan)
    }

    /// Side by side. They come in the order of their assignments, so no choice depends on which ended first.
    pub(super) async fn propose_all<'t>(
        &self,
        assignments: impl Iterator<Item = Assignment<'t>>,
        max_attempts: usize,
    ) -> Vec<Flow<Proposal>> {
        let must_be_brief = self.run.has_run_out_of_room();
        let mut batch = Vec::new();
        for assignment in assignments {
            let stage = Event::stage("attempt", assignment.number, max_attempts);
            self.run
                .report(&format!("attempt/{}/start", assignment.number), stage);
            batch.push(self.propose(assignment, must_be_brief));
        }
        let proposals = self.run.all(batch).await;
        proposals
            .into_iter()
            .filter_map(Result::transpose)
            .collect()
    }

    /// Edits can be shorter than a reply that was cut off, so the model is asked for that, but only once.
    pub(super) fn lacks_room(&self) -> bool {
        self.run.times_out_of_room() > 1
    }

    /// None if the model gave no reply that could be used.
    async fn propose(
        &self,
        assignment: Assignment<'_>,
        must_be_brief: bool,
    ) -> Flow<Option<Proposal>> {
        let scope = &self
            .run
            .scope(&format!("attempt/{}", assignment.number), &self.brief);
        let mut attempt = Attempt::numbered(assignment.number);
        let made = if self.uses_worker() {
            vec![self.ask_worker(scope, &assignment, &mut attempt).await?]
        } else {
            let question = ProposeEdits {
                assignment: &assignment,
                must_be_brief,
                has_edits: false.into(),
            };
            self.ask_model(scope, &question, &mut attempt).await?
        };
        let admit = |patch: Result<_, _>| self.admit(patch?, &assignment, &mut attempt);
        let (mut patches, refusals): (Vec<_>, Vec<_>) =
            made.into_iter().map(admit).partition_result();
        patches.dedup();
        attempt.changes_nothing &= patches.is_empty();
        if patches.is_empty() {
            let Some(refusal) = refusals.into_iter().next() else {
                return Ok(None);
            };
            attempt.refusal = Some(refusal);
        }
        Ok(Some(Proposal { attempt, patches }))
    }

    async fn ask_worker(
        &self,
        scope: &Run,
        assignment: &Assignment<'_>,
        attempt: &mut Attempt,
    ) -> Flow<Result<Patch, String>> {
        let original = Patch::default();
        let (parent, state) = match assignment.refines {
            true => (
                assignment.parent,
                "The files already hold the best change so far.",
            ),
            false => (&original, "The files are as they were before any attempt."),
        };
        let text = format!(
            "{}{}\n{} Edit the files in this folder. {state} {PROTECTED}",
            self.brief.shared_text(),
            assignment.notes,
            assignment.goal
        );
        let work = scope.work(assignment.number, &text, parent).await?;
        attempt.explanation = text::clip_middle(&work.output, EXPLANATION_CHARS).into();
        attempt.reverted = work.reverted;
        // It may well have run the check itself.
        let patch = work.patch.without_new(&self.baseline.wrote);
        Ok(work.fault.map_or_else(|| secrecy::vetted(patch), Err))
    }

    /// Edits that are refused are sent back once, in the same conversation, so the model keeps what it has read.
    async fn ask_model(
        &self,
        scope: &Run,
        question: &ProposeEdits<'_>,
        attempt: &mut Attempt,
    ) -> Flow<Vec<Result<Patch, String>>> {
        let mut tools = Tools::new(scope, self.max_tool_calls);
        let mut conversation = Conversation::new(scope, "", question, &tools);
        let mut parent = Some(question.assignment.parent).filter(|parent| !parent.is_empty());
        let (mut taken, mut made, mut may_mend) = (Edits::default(), Vec::new(), true);
        for turn in 1..=MOST_TURNS {
            let Some(reply) = conversation.reply(&mut tools).await? else {
                break;
            };
            parent.take_if(|_| reply.starts_afresh());
            if attempt.explanation.is_empty() {
                attempt.explanation = text::clip(&reply.explanation, EXPLANATION_CHARS).into();
            }
            let edits = reply.edits.map(|edits| taken.clone().followed_by(edits));
            made = match &edits {
                Ok(edits) => self.patches(scope, turn, edits, parent).await?,
                Err(fault) => vec![Err(fault.clone())],
            };
            let mut patches = made.iter().flatten();
            let is_allowed = patches.any(|patch| self.plan.protection.objection(patch).is_none());
            match (edits, made.last()) {
                (Ok(edits), _) if is_allowed && reply.awaits_result => {
                    (taken, may_mend) = (edits, true);
                    question.has_edits.store(true, Ordering::Relaxed);
                    let next = "Edited. Make any further edits, or say that you are done.";
                    conversation.say(next, false);
                }
                (_, Some(Err(fault))) if made.iter().all(Result::is_err) && may_mend => {
                    may_mend = false;
                    conversation.say(
                        &format!("No edit of your last reply was made: {fault}\nGive them again."),
                        true,
                    );
                }
                _ => break,
            }
        }
        attempt.tool_results = tools.results;
        Ok(made)
    }

    /// What `edits` make of the original, and of `parent`.
    async fn patches(
        &self,
        scope: &Run,
        turn: usize,
        edits: &Edits,
        parent: Option<&Patch>,
    ) -> Flow<Vec<Result<Patch, String>>> {
        let mut names = edits.names();
        names.extend(self.editable.iter().cloned());
        let lookups = scope.look_up(&format!("files/{turn}"), names).await?;
        let (edits, shown, parent) = (edits.clone(), self.editable.clone(), parent.cloned());
        let on = move |parent: Patch| {
            secrecy::vetted(edits.apply(&Basis {
                lookups: &lookups,
                shown: &shown,
                parent: &parent,
            })?)
        };
        let parents = [Patch::default()].into_iter().chain(parent);
        scope.aside(move || parents.map(on).collect()).await
    }

    fn admit(
        &self,
        patch: Patch,
        assignment: &Assignment<'_>,
        attempt: &mut Attempt,
    ) -> Result<Patch, String> {
        if patch.is_empty() || (assignment.refines && patch == *assignment.parent) {
            attempt.changes_nothing = true;
            return Err("it changes nothing".into());
        }
        let objection = self.plan.protection.objection(&patch);
        attempt.has_met_protection |= objection.is_some();
        objection.map_or(Ok(patch), Err)
    }
}

/// A model that a run is escalated to takes a worker's place.
fn uses_worker(run: &Run, plan: &TreePlan) -> bool {
    plan.has_worker && !run.is_handed_over()
}

/// What is to be changed comes after the tests, and so nearest to the question.
fn as_context(mut excerpts: Excerpts, is_protected: impl Fn(&str) -> bool) -> Vec<Source> {
    let mut sources = Vec::new();
    excerpts.files.sort_by_key(|file| !is_protected(&file.path));
    for file in excerpts.files {
        let lines = file.lines.map_or(String::new(), |(first, last)| {
            format!(", lines {first} to {last} only")
        });
        let standing = if is_protected(&file.path) {
            ", protected"
        } else {
            ""
        };
        sources.push(Source::new(
            format!("{}{lines}{standing}", file.path),
            file.text,
        ));
    }
    let mut layout = excerpts.others.join("\n");
    if excerpts.other_count > excerpts.others.len() {
        layout += &text::cut_mark(excerpts.other_count - excerpts.others.len(), "file");
    }
    if !layout.is_empty() {
        sources.push(Source::new("the other files", layout));
    }
    if !excerpts.working.is_empty() {
        sources.push(Source::new(
            "the folder in which the check runs",
            excerpts.working,
        ));
    }
    sources
}

/// Runs the check before any change.
pub(super) async fn baseline(run: &Run) -> Flow<CheckResult> {
    let trial = run
        .try_patch("before", &Patch::default(), Purpose::Baseline)
        .await?;
    report_trial(run, "before", "before", &trial);
    Ok(trial)
}

pub(super) fn report_trial(run: &Run, key: &str, node: &str, trial: &CheckResult) {
    let failure = (!trial.passed).then(|| telling_line(&trial.output));
    let event = Event::check(node, failure.as_deref());
    run.report(&format!("check/{key}"), event);
}
