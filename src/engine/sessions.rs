//! Forge's verbs. They serve sessions, and also runs whose questions wait for the caller.

use std::cmp::Ordering;

use super::history::{Body, PastRun};
use super::views::{
    Listed, OpenStep, QuestionStep, QuestionView, Review, StepView, Stopped, Undone,
};
use super::{Engine, Job, Outcome, PreparedRun, StopReason, drive};
use crate::forge::session::{self, Session, SessionSpec};
use crate::forge::sop::FoundSop;
use crate::forge::{Done, Outline, Step};
use crate::store::runs::{Among, Filter, Head, SESSION};
use crate::store::thoughts::{Numbering, Thought};
use crate::store::{Database, Status};
use crate::task::procedure::Procedure;
use crate::task::{Detail, ProjectScope, Request};
use crate::{Error, Result, text};

pub(crate) enum Submitted {
    Session(Box<Session>),
    /// The run has the reply, and is ready to go on.
    Run(Box<PreparedRun>),
}

impl Engine {
    pub(crate) async fn think(
        &self,
        thought: String,
        topic: Option<String>,
        numbering: Option<Numbering>,
    ) -> Result<Thought> {
        let size = thought.len() + topic.as_ref().map_or(0, String::len);
        text::check_size("the thought", size)?;
        let topic = topic.filter(|topic| !topic.trim().is_empty());
        self.with_database(move |db| db.add_thought(&thought, topic.as_deref(), numbering))
            .await
    }

    pub(crate) fn step_view(&self, session: &Session, with_task: bool) -> StepView {
        let wording = &self.policy.wording;
        let total = session.spec.plan.total();
        let submit = (wording.submit)(&session.id, session.index as u64, "your output");
        let guidance = match (session.next_step(), total) {
            (None, _) => "The session is over, and current_text is its result.".into(),
            (Some(step), _) if step.check.is_some() => {
                format!("Do this step only. It is refused until its check passes. Then {submit}")
            }
            (Some(_), Some(_)) => format!("Do this step only, then {submit}"),
            (Some(_), None) => format!(
                "Take one step, then {submit}{}",
                (wording.conclude)(&session.id)
            ),
        };
        let mut context =
            Vec::from_iter(session.spec.context.iter().filter(|_| with_task).cloned());
        for source in &mut context {
            source.hide_keys();
            source.attachment = None;
        }
        StepView {
            session_id: session.id.clone(),
            status: session.status,
            index: session.index,
            total,
            done: session.next_step().is_none(),
            next_step: session.next_step().map(Step::shown),
            notes: (session.next_step().map(|_| session.spec.plan.notes.clone()))
                .unwrap_or_default(),
            guidance,
            current_text: session.current_text.clone().unwrap_or_default(),
            task: with_task.then(|| session.spec.task.clone()),
            context,
        }
    }

    /// None unless the run is waiting. The shared text comes with the first question, or on request.
    pub(crate) fn question_view(
        &self,
        outcome: &Outcome,
        with_briefing: bool,
    ) -> Option<QuestionView> {
        let question = outcome.question.as_ref()?;
        let with_briefing = with_briefing || question.index == 0;
        let instruction = if with_briefing {
            format!("{}\n\n{}", question.briefing, question.instruction)
        } else {
            question.instruction.clone()
        };
        let reply = if question.is_plain {
            "your reply"
        } else {
            "the JSON, written as one string"
        };
        let submit = (self.policy.wording.submit)(&outcome.run_id, question.index, reply);
        Some(QuestionView {
            session_id: outcome.run_id.clone(),
            run_id: outcome.run_id.clone(),
            status: outcome.status,
            index: question.index,
            total: None,
            done: false,
            next_step: QuestionStep {
                role: question.role.clone(),
                instruction,
            },
            guidance: format!("Answer it yourself, then {submit}"),
            algorithm: outcome.algorithm(),
            final_answer: None,
            success: false,
            warnings: if with_briefing {
                outcome.warnings.clone()
            } else {
                Vec::new()
            },
        })
    }

    pub(crate) async fn sop(&self, name: &str) -> Result<FoundSop> {
        self.sop_in(&ProjectScope::default(), name).await
    }

    pub(crate) async fn sop_in(&self, scope: &ProjectScope, name: &str) -> Result<FoundSop> {
        let name = name.to_owned();
        let found = self
            .with_library_in(scope, move |library| library.get(&name))
            .await;
        self.with_import_advice(found).await
    }

    /// For an agent or a skill: the secrets of its project are known from now on.
    pub(crate) async fn sop_to_share(&self, scope: &ProjectScope, name: &str) -> Result<FoundSop> {
        self.protect_input(scope, &[]).await?;
        self.sop_in(scope, name).await
    }

    pub(crate) async fn start_session(
        &self,
        mut spec: SessionSpec,
        scope: &ProjectScope,
    ) -> Result<Session> {
        spec.project = Some(self.project(scope));
        self.protect_input(scope, &spec.context).await?;
        self.with_database(|db| session::start(db, spec)).await
    }

    /// What only the one who has begun it is shown.
    pub(crate) fn first_view(&self, session: &Session, with_task: bool) -> StepView {
        let mut view = self.step_view(session, with_task);
        view.guidance = format!("{} {}", session::greeting(&session.id), view.guidance);
        view
    }

    pub(crate) async fn session(&self, id: &str) -> Result<(Session, Vec<Done>)> {
        let head = self.find(id, Among::Sessions).await?;
        self.with_database(move |db| session::review(db, &head.id))
            .await
    }

    pub(crate) async fn submit(
        &self,
        id: &str,
        output: &str,
        index: Option<u64>,
    ) -> Result<Submitted> {
        let head = self.find(id, Among::Sessions).await?;
        if !head.is_session() {
            let run = self.offer(&head.id, output, index).await?;
            return Ok(Submitted::Run(Box::new(run)));
        }
        session::check_output(output)?;
        let id = head.id.clone();
        let before = self.with_database(move |db| session::get(db, &id)).await?;
        let mut index = index.map(|index| index as usize);
        if before.spec.plan.has_checks() {
            // Another process may move the session on while the check runs, and the next step's has not been run.
            let meant = index.unwrap_or(before.index);
            match meant.cmp(&before.index) {
                Ordering::Less => return self.repeat(before.id, output, meant).await,
                Ordering::Equal => self.check_step(&before, output).await?,
                Ordering::Greater => return Err(session::stale(meant as u64, before.index as u64)),
            }
            index = Some(meant);
        }
        let output = output.to_owned();
        let session = self
            .with_database(move |db| session::submit(db, &head.id, &output, index))
            .await?;
        Ok(Submitted::Session(Box::new(session)))
    }

    /// A step that was taken before, which changes nothing.
    async fn repeat(&self, id: String, output: &str, index: usize) -> Result<Submitted> {
        let (session, trace) = self.session(&id).await?;
        if trace.get(index).is_none_or(|done| done.output != output) {
            return Err(session::stale(index as u64, session.index as u64));
        }
        Ok(Submitted::Session(Box::new(session)))
    }

    pub(crate) async fn undo(&self, id: &str) -> Result<Undone> {
        let head = self.find(id, Among::Sessions).await?;
        let (session, undone) = self
            .with_database(move |db| session::undo(db, &head.id))
            .await?;
        Ok(Undone {
            open: self.step_view(&session, false),
            undone,
        })
    }

    pub(crate) async fn review(&self, id: &str) -> Result<Review> {
        let record = self.record(id, Among::Sessions).await?;
        let notes = match &record.body {
            Body::Session(session, _) => session.spec.plan.notes.clone(),
            Body::Run(_) => String::new(),
        };
        let (task, mode, next_step, trace) = match record.body {
            Body::Session(session, trace) => (
                session.spec.task.clone(),
                session.spec.plan.mode.name(),
                session
                    .next_step()
                    .map(Step::shown)
                    .map(OpenStep::OfSession),
                trace,
            ),
            Body::Run(run) => {
                let (mode, trace) = steps_of(&run);
                let question = self.question_view(&run.outcome, true);
                (
                    run.outcome.problem,
                    mode,
                    question.map(|view| OpenStep::OfRun(view.next_step)),
                    trace,
                )
            }
        };
        Ok(Review {
            session_id: record.head.id,
            status: record.head.status,
            mode,
            steps_done: trace.len(),
            index: next_step.as_ref().map(|_| trace.len()),
            task,
            next_step,
            notes,
            trace,
        })
    }

    pub(crate) async fn stop_session(&self, id: &str) -> Result<Stopped> {
        let head = self.find(id, Among::Sessions).await?;
        if !head.is_session() {
            return self.stop_waiting_run(head.id, &head.kind).await;
        }
        let session = self
            .with_database(move |db| session::stop(db, &head.id))
            .await?;
        Ok(Stopped {
            session_id: session.id,
            status: session.status,
            steps_done: session.index,
            final_output: session.current_text,
            note: "The session is over; its record is kept.",
        })
    }

    async fn stop_waiting_run(&self, id: String, kind: &str) -> Result<Stopped> {
        let claimed = self.claim(id.clone()).await?;
        let Some(waiting) = claimed
            .outcome
            .filter(|outcome| outcome.status == Status::Waiting)
        else {
            return Err(Error::usage(
                format!("{id} is a {kind} run that waits for no step"),
                "there is nothing to stop",
            ));
        };
        let outcome = Outcome {
            status: Status::Stopped,
            stop_reason: Some(StopReason::Interrupted),
            stopped_by: Some("the caller".into()),
            question: None,
            ..waiting
        };
        let stopped = Stopped {
            session_id: id,
            status: outcome.status,
            steps_done: outcome.usage.calls as usize,
            final_output: None,
            note: "The run is stopped, and can be resumed.",
        };
        self.with_database(move |db| drive::save(db, &outcome))
            .await?;
        Ok(stopped)
    }

    /// Sessions, and runs that wait for a step. Newest first.
    pub(crate) async fn sessions(
        &self,
        status: Option<Status>,
        limit: usize,
    ) -> Result<Vec<Listed>> {
        let of_sessions = Filter {
            kind: Some(SESSION.into()),
            status,
            since: None,
            limit,
        };
        let of_runs = Filter {
            status: Some(Status::Waiting),
            limit,
            ..Filter::default()
        };
        self.with_database(move |db| {
            let mut heads = db.list(&of_sessions, |_| Ok(true))?;
            if status.is_none_or(|status| status == Status::Waiting) {
                heads.extend(db.list(&of_runs, |_| Ok(true))?);
            }
            heads.sort_by(|a, b| b.created.cmp(&a.created));
            heads.truncate(limit);
            heads.into_iter().map(|head| listed(db, head)).collect()
        })
        .await
    }

    /// A job in which a model does every step.
    pub(crate) fn job_for_outline(
        &self,
        outline: Outline,
        task: String,
        project: &ProjectScope,
    ) -> Result<Job> {
        let procedure = self.plan(outline, project)?.into();
        Ok(Job::of(Request::ForgeRun(Some(procedure)), task))
    }

    /// A job in which a model does a session's remaining steps, or only drafts its next one.
    pub(crate) async fn job_for_session(&self, id: &str, drafting: bool) -> Result<Job> {
        let (session, done) = self.session(id).await?;
        let procedure = Procedure::of_session(&session, done, drafting)?;
        Ok(Job {
            context: session.spec.context,
            ..Job::of(Request::ForgeRun(Some(procedure)), session.spec.task)
        })
    }
}

fn listed(db: &Database, head: Head) -> Result<Listed> {
    let (mode, index, total) = if head.is_session() {
        let Session { spec, index, .. } = session::get(db, &head.id)?;
        (spec.plan.mode.name(), index, spec.plan.total())
    } else {
        let outcome: Option<Outcome> = db.read_run(&head.id, |rows| rows.outcome())?;
        let Outcome { detail, usage, .. } = outcome.unwrap_or_default();
        (detail.algorithm().name(), usage.calls as usize, None)
    };
    Ok(Listed {
        session_id: head.id,
        status: head.status,
        mode,
        index,
        total,
        task: head.title,
        updated: head.updated,
    })
}

/// A run's mode and steps. For a strategy, those are its name and its questions.
fn steps_of(run: &PastRun) -> (&'static str, Vec<Done>) {
    // A waiting run's index counts its questions, of which a step may take several.
    if let (Detail::ForgeRun(done), None) = (&run.outcome.detail, &run.outcome.question) {
        return (done.mode.name(), done.trace.clone());
    }
    let mut replies: Vec<_> = run.journal.replies().collect();
    replies.sort_by_key(|(_, reply)| reply.started_ms);
    let mut trace = Vec::new();
    for (key, reply) in replies {
        trace.push(Done {
            role: key.into(),
            instruction: run.journal.task(reply),
            output: reply.shown(),
            checked: false,
        });
    }
    (run.outcome.algorithm().name(), trace)
}
