//! The caller as the one who answers.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::journal::StoredReply;
use super::tries::Try;
use super::{Flow, Halt, Medium, Run, Thinker};
use crate::Error;
use crate::model::request::Request;
use crate::model::{ProviderName, reply};
use crate::stored::is_default;

/// A question that waits for the caller.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pending {
    /// How many questions have been answered before it.
    pub(crate) index: u64,
    pub(crate) role: String,
    pub(crate) instruction: String,
    /// The text that all the run's questions share.
    pub(crate) briefing: String,
    /// It is answered in plain text, and not in JSON.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_plain: bool,
}

/// What the caller sent, and the instruction that it was shown.
pub(crate) struct HostReply {
    text: String,
    instruction: String,
}

impl Thinker {
    pub(crate) fn host() -> Self {
        Self::Host(Mutex::default())
    }

    pub(crate) fn host_with_reply(text: &str, question: Pending) -> Self {
        Self::Host(Mutex::new(Some(HostReply {
            text: text.into(),
            instruction: question.instruction,
        })))
    }
}

impl Run {
    /// The caller's reply goes to the first question that has none. That is the one that it was shown, unless rtk's
    /// wording has changed since, and an earlier question must be answered again first.
    pub(super) fn host_reply<T>(
        &self,
        offered: Option<HostReply>,
        attempt: &Try<'_, T>,
    ) -> Flow<StoredReply> {
        let is_new_question = self.progress().journal.times_answered(&attempt.key) == 0;
        let text = match offered {
            Some(offered) if is_new_question || offered.instruction == attempt.task => offered.text,
            unused => {
                if unused.is_some() {
                    self.warn("the questions have changed since this run began, so the reply was not used");
                }
                return Err(Halt::Waiting(Box::new(self.pending(attempt))));
            }
        };
        let reply = StoredReply {
            text,
            provider: ProviderName::Host.into(),
            ..StoredReply::default()
        };
        let fault = match attempt.read(&reply) {
            Ok(_) => surplus(&reply.text, &attempt.request, &attempt.preamble.shared),
            Err(fault) => Some(fault.to_string()),
        };
        let Some(fault) = fault else {
            return Ok(reply);
        };
        let hint = match &attempt.request.shape {
            Some(shape) => format!("send JSON of this form: {}", shape.sketch()),
            None => "send plain text, as the question describes it".into(),
        };
        Err(Halt::Unfit(Error::usage(
            format!("the reply does not fit: {fault}"),
            hint,
        )))
    }

    fn pending<T>(&self, attempt: &Try<'_, T>) -> Pending {
        let prompt = &attempt.question.prompt;
        let briefing = attempt.preamble.followed_by(&self.check_notice(prompt));
        Pending {
            index: self.progress().usage.calls,
            role: prompt.role.clone(),
            instruction: attempt.task.clone(),
            briefing: briefing.trim_end().into(),
            is_plain: prompt.medium == Medium::Text,
        }
    }
}

/// What is too much in a reply that is otherwise fit. A model's surplus is cut, since asking again costs a call. The
/// caller can simply be told.
fn surplus(text: &str, request: &Request, shared: &str) -> Option<String> {
    let shape = request.shape.clone()?;
    reply::read(text, &shape, shared).ok()?;
    reply::read(text, &shape.without_cutting(), shared).err()
}
