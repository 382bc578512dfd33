//! Whether the model is slow. That is written down with each reply, so a resumed run or a replay plans as the first did.

use std::time::Duration;

use super::Run;
use crate::model::Answer;

/// In tokens a second. A plan of twenty calls then takes more than a few minutes.
const SLOW_BELOW: f64 = 25.0;
/// A shorter call shows the server's delay, and not its speed.
const LEAST_TIME: Duration = Duration::from_secs(5);

/// The tokens written for each second of the call, if that is few.
pub(super) fn if_slow(answer: &Answer) -> Option<u32> {
    let speed = answer.charge.tokens.completion as f64 / answer.took.as_secs_f64();
    (answer.took >= LEAST_TIME && speed < SLOW_BELOW).then_some(speed.ceil() as u32)
}

impl Run {
    /// The speed of the reply to the question of this name, if it was slow.
    pub(crate) fn slow_speed(&self, name: &str) -> Option<u32> {
        self.progress().journal.reply(&self.key(name))?.slow_speed
    }
}
