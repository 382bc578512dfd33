//! A question's two tries. The second asks afresh, or goes on from the first reply.

use super::journal::StoredReply;
use super::{Brief, Fault, Medium, Posed, Received, continuation};
use crate::model::request::Request;
use crate::model::shape::Keywords;
use crate::{answer, text};

const CONCLUDE: &str =
    "Now give only the result of that reply, on one line that starts with `Answer:`.";
const SHOWN_REPLY_CHARS: usize = 12_000;

pub(super) type Reader<'a, T> = &'a (dyn Fn(&Received<'_>) -> Result<T, Fault> + Sync);

pub(super) struct Try<'a, T> {
    pub(super) key: String,
    pub(super) question: &'a Posed,
    pub(super) brief: &'a Brief,
    pub(super) preamble_digest: String,
    pub(super) preamble: std::sync::Arc<super::Preamble>,
    pub(super) task: String,
    pub(super) request: Request,
    pub(super) reader: Reader<'a, T>,
    pub(super) sequel: Option<Sequel>,
}

/// How a second reply adds to the first, which it holds.
pub(super) enum Sequel {
    Continues(String),
    Concludes(String),
}

impl<T> Try<'_, T> {
    /// Version 1 adds nothing, so that entries from before there were versions still match.
    pub(super) fn hash(&self) -> String {
        let schema = self
            .request
            .shape
            .as_ref()
            .map(|shape| shape.schema(Keywords::All).to_string());
        let schema = schema.unwrap_or_default();
        let version = self.question.version.to_string();
        let mut parts = vec![self.preamble_digest.as_str(), &self.task, &schema];
        if self.question.version > 1 {
            parts.push(&version);
        }
        // A resumed run may name another model to escalate to.
        if let Some(model) = self
            .request
            .model
            .as_ref()
            .filter(|_| self.question.prompt.is_handed_over)
        {
            parts.push(&model.0);
        }
        text::digest(&parts)
    }

    pub(super) fn read(&self, reply: &StoredReply) -> Result<T, Fault> {
        if let Some(refusal) = &reply.refusal {
            return Err(refusal.message.clone().into());
        }
        let received = self.received(&reply.text, reply.cut_off);
        let whole = match &self.sequel {
            None => return (self.reader)(&received),
            Some(Sequel::Continues(_))
                if answer::is_refusal(received.prose()?, &self.brief.problem) =>
            {
                return Err(
                    "it was cut off at the token limit, and the model declined to go on".into(),
                );
            }
            Some(Sequel::Continues(start)) => continuation::joined(start, &reply.text),
            Some(Sequel::Concludes(work)) => concluded(work, received.prose()?),
        };
        match (self.reader)(&self.received(&whole, reply.cut_off)) {
            // The doubt that called for a follow-up is still in the first reply.
            Err(Fault::NoAnswer) if matches!(self.sequel, Some(Sequel::Concludes(_))) => {
                (self.reader)(&received)
            }
            read => read,
        }
    }

    /// Whether `reply` takes the place of the one that it was to continue.
    pub(super) fn starts_over(&self, reply: &StoredReply) -> bool {
        let Some(Sequel::Continues(start)) = &self.sequel else {
            return false;
        };
        !continuation::joined(start, &reply.text).starts_with(start.trim_end())
    }

    fn received<'a>(&'a self, text: &'a str, cut_off: bool) -> Received<'a> {
        Received {
            text,
            cut_off,
            shape: &self.question.shape,
            brief: self.brief,
            shared: &self.preamble.shared,
        }
    }

    /// The try that follows when `reply` is not taken.
    pub(super) fn again(&self, reply: &StoredReply, fault: &Fault) -> Self {
        let is_plain = self.question.prompt.medium == Medium::Text;
        let shared = &self.preamble.shared;
        let is_looping = reply.cut_off && continuation::is_looping(&reply.text, shared);
        let start = continuation::start_of(&reply.text, shared)
            .filter(|_| is_plain && reply.cut_off && !is_looping);
        let (addition, sequel) = match (start, fault) {
            (Some(start), _) => (
                continuation::request(start),
                Some(Sequel::Continues(start.into())),
            ),
            (None, Fault::NoAnswer) => {
                let work = self
                    .received(&reply.text, false)
                    .prose()
                    .unwrap_or_default()
                    .to_owned();
                let shown = text::clip_middle(&work, SHOWN_REPLY_CHARS);
                (
                    format!("You replied:\n{shown}\n\n{CONCLUDE}"),
                    Some(Sequel::Concludes(work)),
                )
            }
            (None, _) if is_looping => (
                "Your last reply went round in circles. Reply again, briefly.".into(),
                None,
            ),
            (None, _) if is_plain => (
                format!("Your last reply could not be used: {fault}. Reply again."),
                None,
            ),
            (None, _) => (
                format!("Your last reply could not be used: {fault}. Send only the JSON object."),
                None,
            ),
        };
        Self {
            key: format!("{}/again", self.key),
            preamble_digest: self.preamble_digest.clone(),
            preamble: self.preamble.clone(),
            task: format!("{}\n\n{addition}", self.task),
            request: Request {
                needs_more_room: self.request.needs_more_room || (reply.cut_off && !is_looping),
                ..self.request.clone()
            },
            sequel,
            ..*self
        }
    }
}

/// A second reply of several lines has done the work again, and stands alone.
fn concluded(work: &str, second: &str) -> String {
    if second.contains('\n') || second.starts_with('{') {
        return second.into();
    }
    let label = if second.contains("Answer:") {
        ""
    } else {
        "Answer: "
    };
    format!("{work}\n\n{label}{second}")
}
