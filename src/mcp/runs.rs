//! Runs go on in the background, so that they outlive a client's patience.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::ProgressNotificationParam;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{Call, FAREWELL, Server};
use crate::engine::{Outcome, Sitting, Watch};
use crate::run::Update;
use crate::sync::lock;
use crate::{Error, Result, report};

/// Clients that time a call out for silence are told this often that it is alive.
const HEARTBEAT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Registry(Mutex<HashMap<String, Handle>>);

#[derive(Clone)]
pub(super) struct Handle {
    state: watch::Receiver<State>,
    cancel: CancellationToken,
}

#[derive(Default)]
struct State {
    latest: String,
    ending: Option<Result<Outcome>>,
}

impl Server {
    pub(super) fn running(&self, id: &str) -> Option<Handle> {
        lock(&self.0.runs.0).get(id).cloned()
    }

    pub(super) fn ensure_room(&self) -> Result<()> {
        let most = self.0.options.max_runs;
        if lock(&self.0.runs.0).len() < most {
            return Ok(());
        }
        Err(Error::usage(
            format!("the server is busy: it allows {most} runs at once (--max-runs)"),
            "call again when one has ended",
        ))
    }

    pub(super) fn launch(&self, sitting: Sitting, logs_events: bool) -> Result<Handle> {
        self.ensure_room()?;
        let (server, id, (sender, state)) = (
            self.clone(),
            sitting.id.clone(),
            watch::channel(State::default()),
        );
        let handle = Handle {
            state,
            cancel: self.0.options.stop.child_token(),
        };
        lock(&self.0.runs.0).insert(id.clone(), handle.clone());
        let (progress, log) = (sender.clone(), self.0.options.log.clone());
        let listener = Arc::new(move |update: Update<'_>| {
            if let Update::Event(event) = update {
                let line = report::event_line(event, 200);
                logs_events.then(|| log(&line));
                progress.send_modify(|state| state.latest = line);
            }
        });
        let watch = Watch {
            listener,
            cancel: handle.cancel.clone(),
        };
        tokio::spawn(async move {
            let ending = server.0.engine.drive(sitting, watch).await;
            lock(&server.0.runs.0).remove(&id);
            sender.send_modify(|state| state.ending = Some(ending.map(|ended| ended.outcome)));
        });
        Ok(handle)
    }

    /// The outcome, or none if the run is still going after `--max-wait`. Cancelling the call stops the run.
    pub(super) async fn wait(&self, mut handle: Handle, call: &Call) -> Result<Option<Outcome>> {
        let deadline = tokio::time::Instant::now() + self.0.options.max_wait;
        for step in 1_u32.. {
            let latest = {
                let state = handle.state.borrow_and_update();
                if let Some(ending) = &state.ending {
                    return ending.clone().map(Some);
                }
                if state.latest.is_empty() {
                    "thinking".into()
                } else {
                    state.latest.clone()
                }
            };
            if let Some(token) = call
                .meta
                .get_progress_token()
                .filter(|_| !handle.cancel.is_cancelled())
            {
                let _ = call
                    .peer
                    .notify_progress(
                        ProgressNotificationParam::new(token, step.into()).with_message(latest),
                    )
                    .await;
            }
            tokio::select! {
                () = call.ct.cancelled(), if !handle.cancel.is_cancelled() => handle.cancel.cancel(),
                changed = handle.state.changed() => changed.map_err(|_| Error::internal("the run ended without an outcome"))?,
                () = tokio::time::sleep(HEARTBEAT) => {}
                () = tokio::time::sleep_until(deadline) => break,
            }
        }
        Ok(None)
    }

    /// Ends a moment after the server is told to stop, which leaves time for the last replies.
    pub(super) async fn out_of_patience(&self) {
        self.0.options.stop.cancelled().await;
        tokio::time::sleep(FAREWELL / 2).await;
    }

    /// Stops every run, and gives them a moment to store their state.
    pub(super) async fn wind_down(&self) {
        self.0.options.stop.cancel();
        let handles: Vec<_> = lock(&self.0.runs.0).values().cloned().collect();
        let all_ended = async {
            for mut handle in handles {
                let _ = handle.state.wait_for(|state| state.ending.is_some()).await;
            }
        };
        let _ = tokio::time::timeout(FAREWELL, all_ended).await;
    }
}
