//! A session's next step follows from its frozen plan and its outputs so far. Submitting one is a single transaction.

use serde::{Deserialize, Serialize};

use super::{Done, Plan, Step};
use crate::run::Source;
use crate::store::Status;
use crate::store::runs::{self, ItemKind, RunRows, SESSION};
use crate::store::{Database, encode};
use crate::{Error, Result, text};

/// What is frozen when a session starts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SessionSpec {
    pub(crate) task: String,
    #[serde(default)]
    pub(crate) context: Vec<Source>,
    #[serde(flatten)]
    pub(crate) plan: Plan,
    /// The folder of the project in which it began. Empty if the caller has not said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) project: Option<String>,
    /// A person began it at a terminal.
    #[serde(default, skip_serializing_if = "crate::stored::is_default")]
    pub(crate) is_attended: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Session {
    pub(crate) id: String,
    pub(crate) spec: SessionSpec,
    pub(crate) status: Status,
    /// How many steps are done.
    pub(crate) index: usize,
    /// The last output.
    pub(crate) current_text: Option<String>,
}

impl Session {
    pub(crate) fn next_step(&self) -> Option<&Step> {
        self.spec
            .plan
            .step(self.index)
            .filter(|_| self.status == Status::Running)
    }

    /// The next step, of a session that must have one.
    pub(crate) fn open_step(&self) -> Result<&Step> {
        self.next_step().ok_or_else(|| {
            let message = format!(
                "session {} is {} and takes no more steps",
                self.id, self.status
            );
            Error::usage(message, "review it, or start a new one")
        })
    }

    fn load(rows: &RunRows<'_>) -> Result<Self> {
        let head = rows.head()?;
        if !head.is_session() {
            return Err(Error::usage(
                format!("{} is a {} run, not a forge session", head.id, head.kind),
                "`rtk runs show ID` shows it",
            ));
        }

        let index = rows.count(ItemKind::Steps)?;
        let last: Option<Done> = match index.checked_sub(1) {
            Some(last) => rows.item(ItemKind::Steps, &last.to_string())?,
            None => None,
        };
        Ok(Self {
            id: head.id,
            spec: rows.spec()?,
            status: head.status,
            index,
            current_text: last.map(|done| done.output),
        })
    }
}

pub(crate) fn start(db: &Database, mut spec: SessionSpec) -> Result<Session> {
    if spec.task.trim().is_empty() {
        return Err(Error::usage(
            "the task is empty",
            "say what is to be worked on",
        ));
    }
    let context: usize = spec.context.iter().map(|source| source.text.len()).sum();
    text::check_size("the task with its context", spec.task.len() + context)?;
    spec.plan.hide_secrets();
    crate::secrets::find_and_hide_in(&mut spec.task);
    for source in &mut spec.context {
        source.hide_keys();
    }
    loop {
        let id = runs::new_id();
        if restore(db, &id, &spec, Status::Running, &[])? {
            return get(db, &id);
        }
    }
}

/// Stores a session as it stands. False when its id is taken.
pub(crate) fn restore(
    db: &Database,
    id: &str,
    spec: &SessionSpec,
    status: Status,
    trace: &[Done],
) -> Result<bool> {
    db.write_run_durably(id, |rows| {
        if !rows.create(SESSION, status, &spec.task, spec)? {
            return Ok(false);
        }
        for (index, done) in trace.iter().enumerate() {
            rows.put(ItemKind::Steps, &index.to_string(), &encode(done)?)?;
        }
        Ok(true)
    })
}

pub(crate) fn get(db: &Database, id: &str) -> Result<Session> {
    db.read_run(id, Session::load)
}

pub(crate) fn review(db: &Database, id: &str) -> Result<(Session, Vec<Done>)> {
    db.read_run(id, |rows| {
        Ok((Session::load(rows)?, rows.values(ItemKind::Steps)?))
    })
}

pub(crate) fn check_output(output: &str) -> Result<()> {
    if output.trim().is_empty() {
        return Err(Error::usage(
            "the step's output is empty",
            "give the text that this step produced",
        ));
    }
    text::check_size("the step's output", output.len())
}

/// The caller has run the step's check. With `index`, the number of steps that the caller believes done, sending the same output twice is harmless.
pub(crate) fn submit(
    db: &Database,
    id: &str,
    output: &str,
    index: Option<usize>,
) -> Result<Session> {
    check_output(output)?;
    db.write_run_durably(id, |rows| {
        let session = Session::load(rows)?;
        if let Some(index) = index.filter(|index| *index != session.index) {
            return match rows.item::<Done>(ItemKind::Steps, &index.to_string())? {
                Some(done) if done.output == output => Ok(session),
                _ => Err(stale(index as u64, session.index as u64)),
            };
        }
        let done = session.open_step()?.done_with(output);
        rows.put(ItemKind::Steps, &session.index.to_string(), &encode(&done)?)?;
        let index = session.index + 1;
        let status = if session.spec.plan.step(index).is_some() {
            Status::Running
        } else {
            Status::Done
        };
        rows.set_status(status)?;
        Ok(Session {
            status,
            index,
            current_text: Some(output.into()),
            ..session
        })
    })
}

pub(crate) fn stale(given: u64, current: u64) -> Error {
    Error::usage(
        format!("index {given} is not the open step, so nothing was changed"),
        format!("the open step has index {current}"),
    )
}

/// Takes the last step back, and gives what it held.
pub(crate) fn undo(db: &Database, id: &str) -> Result<(Session, Done)> {
    // That run's journal would bring the step back, and its check's old result.
    db.remove_notes(&note_of_run(id))?;
    db.write_run_durably(id, |rows| {
        let session = Session::load(rows)?;
        if session.status == Status::Stopped {
            return Err(Error::usage(
                format!("session {id} was stopped for good"),
                "start a new one",
            ));
        }
        let key = session.index.saturating_sub(1).to_string();
        let Some(undone) = rows.item(ItemKind::Steps, &key)? else {
            return Err(Error::usage(
                format!("session {id} has no step to take back"),
                "submit one first",
            ));
        };
        rows.remove(ItemKind::Steps, &key)?;
        rows.set_status(Status::Running)?;
        Ok((Session::load(rows)?, undone))
    })
}

/// It is said once, so an agent's transcript shows by it which sessions the agent has begun.
pub(crate) fn greeting(id: &str) -> String {
    format!("Session {id} has begun.")
}

/// The note that names the last run in which a model worked on the session.
pub(crate) fn note_of_run(id: &str) -> String {
    format!("session/{id}/run")
}

/// Ends a running session for good. A finished one stays as it is.
pub(crate) fn stop(db: &Database, id: &str) -> Result<Session> {
    db.write_run_durably(id, |rows| {
        let mut session = Session::load(rows)?;
        if session.status == Status::Running {
            session.status = Status::Stopped;
            rows.set_status(session.status)?;
        }
        Ok(session)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::forge::Outline;

    proptest! {
        #![proptest_config(crate::testing::seeded(25))]

        /// A move is a submission, with or without an index, or else a stop.
        #[test]
        fn a_session_behaves_like_a_list_that_only_grows(
            length in 0..4_usize,
            moves in prop::collection::vec(prop::option::weighted(0.9, ("[ab]", prop::option::of(0..4_usize))), 0..10),
        ) {
            let folder = tempfile::tempdir().unwrap();
            let db = Database::open(&folder.path().join("db")).unwrap();
            let plan = Outline { steps: vec!["do".into(); length], ..Outline::default() }.into_plan().unwrap();
            let id = start(&db, SessionSpec { task: "task".into(), plan, ..SessionSpec::default() }).unwrap().id;
            let mut outputs = Vec::<String>::new();
            let mut status = Status::Running;
            for action in moves {
                if let Some((output, index)) = action {
                    let is_new = status == Status::Running && index.is_none_or(|index| index == outputs.len());
                    let is_repeat = index.and_then(|index| outputs.get(index)) == Some(&output);
                    prop_assert_eq!(submit(&db, &id, &output, index).is_ok(), is_new || is_repeat);
                    if is_new {
                        outputs.push(output);
                        status = if outputs.len() == length { Status::Done } else { status };
                    }
                } else {
                    stop(&db, &id).unwrap();
                    status = if status == Status::Running { Status::Stopped } else { status };
                }
                let (session, trace) = review(&db, &id).unwrap();
                prop_assert_eq!((session.status, session.current_text.as_ref()), (status, outputs.last()));
                prop_assert_eq!(&trace.into_iter().map(|done| done.output).collect::<Vec<_>>(), &outputs);
            }
        }
    }
}
