//! A session's next step follows from its frozen plan and its outputs so far. Submitting one is a single transaction.

use serde::{Deserialize, Serialize};

use super::{Done, Plan, Step};
use crate::run::Source;
use crate::store::Store;
use crate::store::runs::{self, ItemKind, RunRows, SESSION};
use crate::{Error, Result, text};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Running,
    Done,
    Stopped,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Stopped => "stopped",
        }
    }
}

/// What is frozen when a session starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SessionSpec {
    pub(crate) task: String,
    #[serde(default)]
    pub(crate) context: Vec<Source>,
    #[serde(flatten)]
    pub(crate) plan: Plan,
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

    fn load(rows: &RunRows<'_>) -> Result<Self> {
        let (head, index) = (rows.head()?, rows.count(ItemKind::Steps)?);
        if head.kind != SESSION {
            return Err(Error::usage(
                format!("{} is a {} run, not a forge session", head.id, head.kind),
                format!("`rtk runs show {}` shows it", head.id),
            ));
        }
        let status = [Status::Running, Status::Done]
            .into_iter()
            .find(|status| status.name() == head.status)
            .unwrap_or(Status::Stopped);
        let last = index
            .checked_sub(1)
            .map(|last| rows.item::<Done>(ItemKind::Steps, &last.to_string()))
            .transpose()?
            .flatten();
        Ok(Self {
            id: head.id,
            spec: rows.spec()?,
            status,
            index,
            current_text: last.map(|done| done.output),
        })
    }
}

pub(crate) fn start(store: &Store, spec: SessionSpec) -> Result<Session> {
    if spec.task.trim().is_empty() {
        return Err(Error::usage(
            "the task is empty",
            "say what is to be worked on",
        ));
    }
    text::check_size(
        "the task with its context",
        spec.task.len()
            + spec
                .context
                .iter()
                .map(|source| source.text.len())
                .sum::<usize>(),
    )?;
    loop {
        let id = runs::new_id();
        if restore(store, &id, &spec, Status::Running, &[])? {
            return Ok(Session {
                id,
                spec,
                status: Status::Running,
                index: 0,
                current_text: None,
            });
        }
    }
}

/// Stores a session as it stands. False when its id is taken.
pub(super) fn restore(
    store: &Store,
    id: &str,
    spec: &SessionSpec,
    status: Status,
    trace: &[Done],
) -> Result<bool> {
    store.write_run_durably(id, |rows| {
        let is_new = rows.create(SESSION, status.name(), &spec.task, spec)?;
        for (index, done) in trace.iter().enumerate().filter(|_| is_new) {
            rows.put(ItemKind::Steps, &index.to_string(), done)?;
        }
        Ok(is_new)
    })
}

pub(crate) fn get(store: &Store, id: &str) -> Result<Session> {
    store.read_run(id, Session::load)
}

pub(crate) fn review(store: &Store, id: &str) -> Result<(Session, Vec<Done>)> {
    store.read_run(id, |rows| {
        Ok((
            Session::load(rows)?,
            rows.items(ItemKind::Steps)?
                .into_iter()
                .map(|(_, done)| done)
                .collect(),
        ))
    })
}

/// With `index`, the number of steps that the caller believes done, sending the same output twice is harmless.
pub(crate) fn submit(
    store: &Store,
    id: &str,
    output: &str,
    index: Option<usize>,
) -> Result<Session> {
    if output.trim().is_empty() {
        return Err(Error::usage(
            "the step's output is empty",
            "give the text that this step produced",
        ));
    }
    text::check_size("the step's output", output.len())?;
    store.write_run_durably(id, |rows| {
        let session = Session::load(rows)?;
        if let Some(index) = index.filter(|index| *index != session.index) {
            return match rows.item::<Done>(ItemKind::Steps, &index.to_string())? {
                Some(done) if done.output == output => Ok(session),
                _ => Err(stale(index as u64, session.index as u64)),
            };
        }
        let Some(Step {
            role, instruction, ..
        }) = session.next_step().cloned()
        else {
            return Err(Error::usage(
                format!(
                    "session {id} is {} and takes no more steps",
                    session.status.name()
                ),
                "review it, or start a new one",
            ));
        };
        rows.put(
            ItemKind::Steps,
            &session.index.to_string(),
            &Done {
                role,
                instruction,
                output: output.into(),
            },
        )?;
        let index = session.index + 1;
        let status = if session.spec.plan.step(index).is_some() {
            Status::Running
        } else {
            Status::Done
        };
        rows.set_status(status.name())?;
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

/// Ends a running session for good. A finished one stays as it is.
pub(crate) fn stop(store: &Store, id: &str) -> Result<Session> {
    store.write_run_durably(id, |rows| match Session::load(rows)? {
        session if session.status == Status::Running => {
            rows.set_status(Status::Stopped.name()).map(|()| Session {
                status: Status::Stopped,
                ..session
            })
        }
        finished => Ok(finished),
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
            let store = Store::open(&folder.path().join("db")).unwrap();
            let plan = Outline { steps: vec!["do".into(); length], ..Outline::default() }.into_plan().unwrap();
            let id = start(&store, SessionSpec { task: "task".into(), context: Vec::new(), plan }).unwrap().id;
            let (mut outputs, mut status) = (Vec::<String>::new(), Status::Running);
            for action in moves {
                if let Some((output, index)) = action {
                    let is_new = status == Status::Running && index.is_none_or(|index| index == outputs.len());
                    let is_repeat = index.and_then(|index| outputs.get(index)) == Some(&output);
                    prop_assert_eq!(submit(&store, &id, &output, index).is_ok(), is_new || is_repeat);
                    if is_new {
                        outputs.push(output);
                        status = if outputs.len() == length { Status::Done } else { status };
                    }
                } else {
                    stop(&store, &id).unwrap();
                    status = if status == Status::Running { Status::Stopped } else { status };
                }
                let (session, trace) = review(&store, &id).unwrap();
                prop_assert_eq!((session.status, session.current_text.as_ref()), (status, outputs.last()));
                prop_assert_eq!(&trace.into_iter().map(|done| done.output).collect::<Vec<_>>(), &outputs);
            }
        }
    }
}
