//! The caller as the one who answers.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::journal::StoredReply;
use super::{Fit, Flow, Halt, Preamble, Responder, Run, Turn};
use crate::Error;
use crate::model::shape::Shape;
use crate::model::{ProviderName, reply, text_form};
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

/// What the caller sent, and the question that it was shown.
pub(crate) struct HostReply {
    text: String,
    question: Pending,
}

impl Responder {
    pub(crate) fn host() -> Self {
        Self::Host(Mutex::default())
    }

    pub(crate) fn host_with_reply(text: &str, question: Pending) -> Self {
        Self::Host(Mutex::new(Some(HostReply {
            text: text.into(),
            question,
        })))
    }
}

impl Run {
    /// The caller's reply goes to the first question that has none. That is the one that it was shown, unless rtk's
    /// wording has changed since, and an earlier question must be answered again first.
    pub(super) fn host_reply(
        &self,
        offered: Option<HostReply>,
        turn: &Turn<'_>,
        preamble: &Preamble,
        fit: Fit<'_>,
    ) -> Flow<StoredReply> {
        let pending = self.pending(turn, preamble);
        let key = self.key(&turn.name);
        let is_new_question = self.progress().journal.times_answered(&key) == 0;
        let is_meant = |shown: &Pending| {
            shown.instruction == pending.instruction
                || (is_new_question && shown.is_plain == pending.is_plain)
        };
        let text = match offered {
            Some(offered) if is_meant(&offered.question) => offered.text,
            unused => {
                if unused.is_some() {
                    self.warn("the questions have changed since this run began, so the reply was not used");
                }
                return Err(Halt::Waiting(Box::new(pending)));
            }
        };
        let reply = StoredReply {
            text,
            provider: ProviderName::Host.into(),
            ..StoredReply::default()
        };
        let shape = turn.query.shape.as_ref();
        let surplus = || surplus(&reply.text, shape?, &preamble.shared);
        let Some(fault) = fit(&reply).err().or_else(surplus) else {
            return Ok(reply);
        };
        let hint = match shape {
            Some(shape) => format!("send JSON of this form: {}", shape.sketch()),
            None => "send plain text, as the question describes it".into(),
        };
        Err(Halt::Unfit(Error::usage(
            format!("the reply does not fit: {fault}"),
            hint,
        )))
    }

    fn pending(&self, turn: &Turn<'_>, preamble: &Preamble) -> Pending {
        let prompt = &turn.query.prompt;
        let tools = text_form::describe(if turn.later.is_empty() {
            turn.tools
        } else {
            &[]
        });
        let briefing = preamble.followed_by(&self.check_notice(prompt));
        Pending {
            index: self.progress().usage.calls,
            role: prompt.role.clone(),
            instruction: format!("{tools}\n\n{}", turn.task()).trim().into(),
            briefing: briefing.trim_end().into(),
            is_plain: turn.query.shape.is_none(),
        }
    }
}

/// What is too much in a reply that is otherwise fit. A model's surplus is cut, since asking again costs a call. The
/// caller can simply be told.
fn surplus(text: &str, shape: &Shape, shown: &str) -> Option<String> {
    reply::read(text, shape, shown).ok()?;
    let mut strict = shape.clone();
    strict.forbid_cutting();
    reply::read(text, &strict, shown).err()
}
