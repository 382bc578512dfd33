//! Forge's verbs. They serve sessions, and also runs whose questions wait for the caller.

use serde::Serialize;
use serde_json::{Value, json};

use super::history::Body;
use super::sitting::{self, Sitting};
use super::{Door, Engine, Job, Outcome, Status};
use crate::forge::session::{self, Session, SessionSpec};
use crate::forge::{Done, Step};
use crate::run::Source;
use crate::store::runs::{Among, Filter, Head, SESSION};
use crate::store::thoughts::Thought;
use crate::strategy::{Algorithm, Detail, Procedure};
use crate::{Error, Result, text};

/// Where a session stands, and what to do next.
#[derive(Debug, Serialize)]
pub(crate) struct StepView {
    pub(crate) session_id: String,
    pub(crate) status: session::Status,
    pub(crate) index: usize,
    #[serde(serialize_with = "number_or_open")]
    pub(crate) total: Option<usize>,
    pub(crate) done: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) next_step: Option<Step>,
    pub(crate) guidance: String,
    pub(crate) current_text: String,
    /// The task and its context, for a caller who may not have them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) task: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) context: Vec<Source>,
}

fn number_or_open<S: serde::Serializer>(
    total: &Option<usize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    total.map_or(json!("?"), Value::from).serialize(serializer)
}

#[derive(Debug, Serialize)]
pub(crate) struct Review {
    pub(crate) session_id: String,
    pub(crate) status: String,
    pub(crate) mode: &'static str,
    pub(crate) steps_done: usize,
    pub(crate) task: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_step: Option<Step>,
    pub(crate) trace: Vec<Done>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Stopped {
    pub(crate) session_id: String,
    pub(crate) status: &'static str,
    pub(crate) steps_done: usize,
    pub(crate) final_output: Option<String>,
    pub(crate) note: &'static str,
}

#[derive(Debug, Serialize)]
pub(crate) struct Listed {
    pub(crate) session_id: String,
    pub(crate) status: String,
    pub(crate) mode: &'static str,
    pub(crate) index: usize,
    #[serde(serialize_with = "number_or_open")]
    pub(crate) total: Option<usize>,
    pub(crate) task: String,
    pub(crate) updated: String,
}

pub(crate) enum Submitted {
    Session(Box<Session>),
    /// The run has the reply, and is ready to go on.
    Run(Box<Sitting>),
}

impl Door {
    fn next_call(self, id: &str, index: u64, output: &str) -> String {
        match self {
            Self::Mcp => {
                format!(
                    "call forge_step with {{\"session_id\": \"{id}\", \"index\": {index}, \"output\": <{output}>}}"
                )
            }
            _ => format!("run: rtk forge step {id} --index {index} '<{output}>'"),
        }
    }
}

impl Engine {
    pub(crate) fn think(&self, thought: &str, topic: Option<&str>) -> Result<Thought> {
        text::check_size("the thought", thought.len() + topic.map_or(0, str::len))?;
        self.store()?.add_thought(thought, topic)
    }

    pub(crate) fn step_view(&self, session: &Session, with_task: bool) -> StepView {
        let (id, total) = (&session.id, session.spec.plan.total());
        let call = self.door.next_call(id, session.index as u64, "your output");
        let guidance = match (session.next_step(), total, self.door) {
            (None, ..) => "The session is over, and current_text is its result.".into(),
            (_, Some(_), _) => format!("Do this step only, then {call}"),
            (_, None, Door::Mcp) => {
                format!("Take one step, then {call}. Call forge_stop when you have a conclusion.")
            }
            (_, None, _) => format!(
                "Take one step, then {call}\nWhen you have a conclusion, run: rtk forge stop {id}"
            ),
        };
        StepView {
            session_id: id.clone(),
            status: session.status,
            index: session.index,
            total,
            done: session.next_step().is_none(),
            next_step: session.next_step().cloned(),
            guidance,
            current_text: session.current_text.clone().unwrap_or_default(),
            task: with_task.then(|| session.spec.task.clone()),
            context: if with_task {
                session.spec.context.clone()
            } else {
                Vec::new()
            },
        }
    }

    /// A waiting run in the shape of a forge step. The shared text comes with the first question, or on request.
    pub(crate) fn question_view(&self, outcome: &Outcome, with_briefing: bool) -> Option<Value> {
        let question = outcome.question.as_ref()?;
        let briefing = if with_briefing || question.index == 0 {
            format!("{}\n\n", question.briefing)
        } else {
            String::new()
        };
        Some(json!({
            "session_id": outcome.run_id,
            "run_id": outcome.run_id,
            "status": outcome.status,
            "index": question.index,
            "total": "?",
            "done": false,
            "next_step": {"role": question.role, "instruction": briefing + &question.instruction, "type": "question"},
            "guidance": format!("Answer it yourself, then {}", self.door.next_call(&outcome.run_id, question.index, "the JSON")),
            "algorithm": outcome.algorithm(),
            "final_answer": null,
            "success": false,
        }))
    }

    pub(crate) fn sop(&self, name: &str) -> Result<crate::forge::sop::Found> {
        self.library()
            .get(name)
            .map_err(|error| self.with_import_advice(error))
    }

    pub(crate) fn start_session(&self, spec: SessionSpec) -> Result<Session> {
        session::start(&self.store()?, spec)
    }

    pub(crate) fn session(&self, id: &str) -> Result<(Session, Vec<Done>)> {
        session::review(&self.store()?, &self.find(id, Among::Sessions)?.id)
    }

    pub(crate) async fn submit(
        &self,
        id: &str,
        output: &str,
        index: Option<u64>,
    ) -> Result<Submitted> {
        let head = self.find(id, Among::Sessions)?;
        Ok(match head.kind.as_str() {
            SESSION => Submitted::Session(Box::new(session::submit(
                &self.store()?,
                &head.id,
                output,
                index.map(|index| index as usize),
            )?)),
            _ => Submitted::Run(Box::new(self.offer(&head.id, output, index).await?)),
        })
    }

    pub(crate) async fn review(&self, id: &str) -> Result<Review> {
        let record = self.record(self.find(id, Among::Sessions)?).await?;
        let next_step = if let Body::Session(session, _) = &record.body {
            session.next_step().cloned()
        } else {
            None
        };
        let (task, mode, trace) = match record.body {
            Body::Session(session, trace) => {
                (session.spec.task, session.spec.plan.mode.name(), trace)
            }
            Body::Run(run) => match run.outcome.detail {
                Detail::Procedure(done) => (run.outcome.problem, done.mode.name(), done.trace),
                other => {
                    let mut replies: Vec<_> = run.journal.replies().collect();
                    replies.sort_by_key(|(_, reply)| reply.started_ms);
                    let trace = replies.into_iter().map(|(key, reply)| Done {
                        role: key.into(),
                        instruction: reply.task.clone(),
                        output: reply.text.clone(),
                    });
                    (
                        run.outcome.problem,
                        other.algorithm().name(),
                        trace.collect(),
                    )
                }
            },
        };
        Ok(Review {
            session_id: record.head.id,
            status: record.head.status,
            mode,
            steps_done: trace.len(),
            task,
            next_step,
            trace,
        })
    }

    pub(crate) fn stop_session(&self, id: &str) -> Result<Stopped> {
        let (store, Head { id, kind, .. }) = (self.store()?, self.find(id, Among::Sessions)?);
        if kind == SESSION {
            let session = session::stop(&store, &id)?;
            let note = "The session is over; its record is kept.";
            return Ok(Stopped {
                session_id: id,
                status: session.status.name(),
                steps_done: session.index,
                final_output: session.current_text,
                note,
            });
        }
        let (_claimed, outcome) = self.take_over(&id)?;
        let Some(waiting) = outcome.filter(|outcome| outcome.status == Status::Waiting) else {
            return Err(Error::usage(
                format!("{id} is a {kind} run that waits for no step"),
                "there is nothing to stop",
            ));
        };
        let outcome = Outcome {
            status: Status::Stopped,
            stopped_by: Some("the caller".into()),
            question: None,
            ..waiting
        };
        sitting::save(&store, &outcome)?;
        let (status, steps_done) = (outcome.status.name(), outcome.usage.calls as usize);
        Ok(Stopped {
            session_id: id,
            status,
            steps_done,
            final_output: None,
            note: "The run is stopped, and can be resumed.",
        })
    }

    /// Newest first.
    pub(crate) fn sessions(&self, status: Option<String>, limit: usize) -> Result<Vec<Listed>> {
        let store = self.store()?;
        let listed = |head: Head| {
            let Session {
                spec: SessionSpec { plan, .. },
                index,
                ..
            } = session::get(&store, &head.id)?;
            Ok(Listed {
                session_id: head.id,
                status: head.status,
                mode: plan.mode.name(),
                index,
                total: plan.total(),
                task: head.title,
                updated: head.updated,
            })
        };
        store
            .list(&Filter {
                kind: Some(SESSION.into()),
                status,
                limit,
                ..Filter::default()
            })?
            .into_iter()
            .map(listed)
            .collect()
    }

    /// A job in which a model does a session's remaining steps, or only drafts its next one.
    pub(crate) fn job_for_session(&self, id: &str, drafting: bool) -> Result<Job> {
        let (
            Session {
                id, spec, status, ..
            },
            done,
        ) = self.session(id)?;
        if status != session::Status::Running {
            return Err(Error::usage(
                format!("session {id} is {} and takes no more steps", status.name()),
                "review it, or start a new one",
            ));
        }
        let procedure = Procedure {
            plan: spec.plan,
            done,
            session: (!drafting).then_some(id),
            drafting,
        };
        Ok(Job {
            context: spec.context,
            procedure: Some(procedure),
            ..Job::new(Algorithm::ForgeRun, spec.task)
        })
    }
}
