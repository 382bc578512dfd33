//! A call's wait for a run, which goes on in the background whether or not the call lasts.

use std::time::Duration;

use rmcp::model::ProgressNotificationParam;

use super::{CallContext, Server};
use crate::engine::Outcome;
use crate::engine::running::RunHandle;
use crate::{Error, Result, report};

/// Clients that time a call out for silence are told this often that it is alive.
const HEARTBEAT: Duration = Duration::from_secs(10);
pub(super) const PROGRESS_CHARS: usize = 200;

impl Server {
    /// The outcome, or none if the run is still going after `--max-wait`. Cancelling the call stops the run.
    pub(super) async fn wait(
        &self,
        run: &RunHandle,
        call: &CallContext,
    ) -> Result<Option<Outcome>> {
        let cancel_with_call = async {
            call.ct.cancelled().await;
            run.cancel.cancel();
            std::future::pending().await
        };
        let mut progress = run.progress.clone();
        tokio::select! {
            ended = progress.wait_for(|progress| progress.ending.is_some()) => match ended {
                Ok(progress) => progress.ending.clone().transpose(),
                Err(_) => Err(Error::internal("the run ended without an outcome")),
            },
            () = tokio::time::sleep(self.options.max_wait) => Ok(None),
            never = cancel_with_call => never,
            never = report_progress(run.clone(), call) => never,
        }
    }
}

/// Does `work`, which may be a long check, for as long as the call lasts.
pub(super) async fn within_call<T>(
    work: impl Future<Output = Result<T>>,
    call: &CallContext,
) -> Result<T> {
    let keep_alive = async {
        for beat in 1_u32.. {
            tokio::time::sleep(HEARTBEAT).await;
            if let Some(token) = call.meta.get_progress_token() {
                let notification =
                    ProgressNotificationParam::new(token, beat.into()).with_message("checking");
                let _ = call.peer.notify_progress(notification).await;
            }
        }
    };
    tokio::select! {
        result = work => result,
        () = call.ct.cancelled() => Err(Error::interrupted()),
        () = keep_alive => Err(Error::interrupted()),
    }
}

/// It never ends. A client that does not read holds up only this.
async fn report_progress<T>(mut run: RunHandle, call: &CallContext) -> T {
    if let Some(token) = call.meta.get_progress_token() {
        for step in 1_u32.. {
            let latest = run.progress.borrow_and_update().latest.clone();
            let message = latest.map_or("thinking".into(), |event| {
                report::event_line(&event, PROGRESS_CHARS)
            });
            let notification =
                ProgressNotificationParam::new(token.clone(), step.into()).with_message(message);
            let _ = call.peer.notify_progress(notification).await;
            let has_ended = matches!(
                tokio::time::timeout(HEARTBEAT, run.progress.changed()).await,
                Ok(Err(_))
            );
            if has_ended || run.cancel.is_cancelled() {
                break;
            }
        }
    }
    std::future::pending().await
}
