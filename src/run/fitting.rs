//! Work that may prove too long for the model, and is then done in smaller pieces.

use serde::{Deserialize, Serialize};

use super::journal::Found;
use super::{Flow, Halt, Run};
use crate::model::{Reason, window};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TooLong {
    /// The model's window in tokens, if the refusal has stated it.
    pub(crate) window: Option<u64>,
}

impl Halt {
    pub(crate) fn is_too_long(&self) -> bool {
        matches!(self, Self::Provider(refusal) if refusal.reason == Reason::TooLong)
    }
}

impl Run {
    /// A refusal for length is an answer here, so a resumed run or a replay goes the same way without meeting it again.
    /// `bytes` is the size of what `work` puts before the model.
    pub(crate) async fn if_it_fits<T>(
        &self,
        name: &str,
        bytes: usize,
        work: impl Future<Output = Flow<T>>,
    ) -> Flow<Result<T, TooLong>> {
        let (key, hash) = (self.key(name), bytes.to_string());
        if let Some(Found::TooLong(too_long)) = self.recorded(&key, &hash) {
            return Ok(Err(too_long));
        }
        match work.await {
            Err(Halt::Provider(refusal)) if refusal.reason == Reason::TooLong => {
                let too_long = TooLong {
                    window: window::stated_in(&refusal.error.message),
                };
                self.write_down(&key, hash, Found::TooLong(too_long)).await;
                Ok(Err(too_long))
            }
            other => other.map(Ok),
        }
    }
}
