//! Runs that go on in the background, so that they outlive a caller's patience.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{Engine, Outcome, PreparedRun, Resumed, Watch};
use crate::run::{Event, Listener, Update};
use crate::store::Status;
use crate::store::runs::Among;
use crate::strategy::Values;
use crate::sync::lock;
use crate::{Error, Result};

/// How often to look whether another process has let go of a run.
const POLL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Registry {
    runs: Mutex<HashMap<String, RunHandle>>,
    /// Held while a run is taken up, so that two callers who want the same one share it.
    attaching: tokio::sync::Mutex<()>,
    stop: CancellationToken,
}

#[derive(Clone)]
pub(crate) struct RunHandle {
    pub(crate) id: String,
    pub(crate) cancel: CancellationToken,
    pub(crate) progress: watch::Receiver<RunProgress>,
}

#[derive(Default)]
pub(crate) struct RunProgress {
    pub(crate) latest: Option<Event>,
    pub(crate) ending: Option<Result<Outcome>>,
}

pub(crate) enum Attached {
    Here(RunHandle),
    /// Another process is driving the run with this id.
    Elsewhere(String),
    Finished(Box<Outcome>),
}

impl Engine {
    /// Refuses early, before a run is stored, what [`Self::launch`] would refuse.
    pub(crate) fn ensure_room(&self) -> Result<()> {
        let most = self.policy.background_runs;
        if lock(&self.running.runs).len() < most {
            return Ok(());
        }
        Err(Error::usage(
            format!("the server is busy: it allows {most} runs at once"),
            "call again when one has ended",
        ))
    }

    pub(crate) fn launch(
        self: &Arc<Self>,
        prepared: PreparedRun,
        listener: Listener,
    ) -> Result<RunHandle> {
        self.ensure_room()?;
        let (sender, progress) = watch::channel(RunProgress::default());
        let handle = RunHandle {
            id: prepared.id.clone(),
            cancel: self.running.stop.child_token(),
            progress,
        };
        lock(&self.running.runs).insert(handle.id.clone(), handle.clone());

        let events = sender.clone();
        let listener = Listener::new(move |update| {
            listener.tell(update);
            if let Update::Event(event) = update {
                events.send_modify(|progress| progress.latest = Some(event.clone()));
            }
        });
        let watch = Watch {
            listener,
            cancel: handle.cancel.clone(),
            ..Watch::default()
        };
        let engine = self.clone();
        let id = handle.id.clone();
        tokio::spawn(async move {
            let ending = engine
                .drive(prepared, watch)
                .await
                .map(|ended| ended.outcome);
            lock(&engine.running.runs).remove(&id);
            sender.send_modify(|progress| progress.ending = Some(ending));
        });
        Ok(handle)
    }

    /// Finds a run wherever it is, and resumes it in the background if it has stopped.
    pub(crate) async fn attach(self: &Arc<Self>, id: &str, changes: &Values) -> Result<Attached> {
        let _one_at_a_time = self.running.attaching.lock().await;
        let head = self.find(id, Among::StrategyRuns).await?;
        if let Some(handle) = lock(&self.running.runs).get(&head.id) {
            return Ok(Attached::Here(handle.clone()));
        }
        if head.status == Status::Running && !head.is_session() {
            return Ok(Attached::Elsewhere(head.id));
        }
        self.ensure_room()?;
        Ok(match self.resume(&head.id, changes).await? {
            Resumed::Finished(ended) => Attached::Finished(Box::new(ended.outcome)),
            Resumed::Open(prepared) => Attached::Here(self.launch(*prepared, Listener::default())?),
        })
    }

    /// Ends when no process drives the run any more.
    pub(crate) async fn released(&self, id: &str) -> Result<()> {
        loop {
            let id = id.to_owned();
            if !self.with_database(move |db| Ok(db.is_claimed(&id))).await? {
                return Ok(());
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// Stops every background run, now and in future, and ends when they have stored their state.
    pub(crate) async fn stop_runs(&self) {
        self.running.stop.cancel();
        let handles: Vec<_> = lock(&self.running.runs).values().cloned().collect();
        for mut handle in handles {
            let _ = handle
                .progress
                .wait_for(|progress| progress.ending.is_some())
                .await;
        }
    }
}
