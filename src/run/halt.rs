//! Why a strategy cannot go on.

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::Pending;
use crate::Error;
use crate::config::Seconds;
use crate::model::meter::{Limit, NoRoom};
use crate::model::{ProviderError, Unanswered};
use crate::queue_time;

pub(crate) type Flow<T> = Result<T, Halt>;

/// It is never journalled, only passed up.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    NoRoom(NoRoom),
    Interrupted,
    Provider(ProviderError),
    /// The check cannot be run, on this answer or any other.
    BrokenCheck(Error),
    Waiting(Box<Pending>),
    /// The caller's reply does not fit the question that was waiting.
    Unfit(Error),
    /// A replay has left its recording.
    Diverged(Divergence),
    /// Anything else, such as a file that cannot be written.
    Failed(Error),
}

#[derive(Clone, Debug)]
pub(crate) struct Divergence {
    pub(crate) key: String,
    pub(crate) what: String,
    /// The check itself now says otherwise, which no change in rtk's wording can explain.
    pub(crate) is_check_result: bool,
}

impl Halt {
    pub(super) fn diverged(key: String, what: String) -> Self {
        Self::Diverged(Divergence {
            key,
            what,
            is_check_result: false,
        })
    }

    pub(super) fn not_recorded(key: String, missing: &str) -> Self {
        Self::diverged(key, format!("the recording does not hold {missing}"))
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Unanswered> for Halt {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::NoRoom(no_room) => Self::NoRoom(no_room),
            Unanswered::Failed(error) => Self::Provider(error),
        }
    }
}

/// The two things that end a run from outside.
#[derive(Clone, Default)]
pub(crate) struct StopSignal {
    pub(crate) cancel: CancellationToken,
    /// When the time is up, and the limit that the user gave.
    pub(crate) deadline: Option<(Instant, Seconds)>,
}

impl StopSignal {
    pub(crate) async fn arrives(&self) -> Halt {
        let time_is_up = async {
            let Some((deadline, limit)) = self.deadline else {
                return std::future::pending().await;
            };
            // A timer is only as exact as its next tick, which would let one more request out.
            while Instant::now() < deadline + queue_time::so_far() {
                tokio::time::sleep_until(deadline + queue_time::so_far()).await;
            }
            limit
        };
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => Halt::Interrupted,
            limit = time_is_up => Halt::NoRoom(NoRoom::Reached(Limit::Time(limit))),
        }
    }

    pub(crate) async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Flow<T> {
        tokio::select! {
            biased;
            halt = self.arrives() => Err(halt),
            result = work => Ok(result),
        }
    }
}
