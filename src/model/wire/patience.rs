//! How long a server may be silent. A model that thinks unseen is silent for minutes, and is paid for all the while.

use std::time::Duration;

use tokio::time::Instant;

use super::WireRequest;
use super::draft::{Draft, Open};
use crate::model::failure::{Cause, Failure};
use crate::model::request::Effort;

/// A reply that keeps making progress may take this many time-outs in all.
const TIME_OUTS_IN_ALL: u32 = 5;
/// With room for more tokens than this, it may instead take as long as a slow model needs for them.
const LONG_REPLY: u32 = 8192;
const SLOWEST_TOKENS_A_SECOND: u32 = 5;
/// How many time-outs a model may think in silence; and at an effort above `high`.
const TIME_OUTS_FOR_THINKING: [u32; 2] = [5, 15];

pub(super) struct Patience {
    timeout: Duration,
    effort: Option<Effort>,
    in_all: Duration,
    sent: Instant,
    progressed: Instant,
}

impl Patience {
    pub(super) fn begin(call: &WireRequest<'_>) -> Self {
        let timeout = call.endpoint.timeout;
        let long_reply = Some(call.max_tokens).filter(|tokens| *tokens > LONG_REPLY);
        let for_its_length = long_reply.map_or(0, |tokens| tokens / SLOWEST_TOKENS_A_SECOND);
        Self {
            timeout,
            effort: call.effort(),
            in_all: (timeout * TIME_OUTS_IN_ALL)
                .max(timeout + Duration::from_secs(for_its_length.into())),
            sent: Instant::now(),
            progressed: Instant::now(),
        }
    }

    pub(super) fn note_progress(&mut self) {
        self.progressed = Instant::now();
    }

    pub(super) fn deadline(&self, draft: &Draft) -> Instant {
        let silence = self.silence(draft);
        (self.progressed + silence).min(self.sent + self.in_all.max(silence))
    }

    /// The server has said so, or the model was asked to think and has not begun its reply.
    fn may_be_thinking(&self, draft: &Draft) -> bool {
        let has_begun = !draft.text.is_empty() || !draft.calls.is_empty() || draft.is_finished();
        draft.open == Open::Thinking || (self.effort > Some(Effort::Low) && !has_begun)
    }

    fn silence(&self, draft: &Draft) -> Duration {
        match self.may_be_thinking(draft) {
            true => {
                self.timeout * TIME_OUTS_FOR_THINKING[usize::from(self.effort > Some(Effort::High))]
            }
            false => self.timeout,
        }
    }

    pub(super) fn give_up(&self, draft: &mut Draft) -> Failure {
        let silence = humantime::format_duration(self.silence(draft));
        if !self.may_be_thinking(draft) {
            return Failure::new(Cause::TimedOut, format!("no progress for {silence}"));
        }
        draft.has_hidden_cost = true;
        let message = format!(
            "no reply after {silence} of thinking, which may be billed up to the output limit"
        );
        Failure::new(Cause::ThoughtTooLong, message)
    }
}
