//! Replies that no strategy was given. They are kept, since a gate must not forget what they said.

use super::journal::StoredReply;
use super::{Event, EventKind, Run, Turn, Unused};
use crate::store::runs::ItemKind;
use crate::{Error, text};

const FRAGMENT_CHARS: usize = 200_000;

/// A reply that could not be used.
#[derive(Clone, Debug)]
pub(crate) struct Discarded {
    pub(crate) kind: &'static str,
    pub(crate) text: String,
    pub(crate) fault: String,
    was_cut_off: bool,
    /// What the provider said, if it was the one who refused.
    pub(crate) refusal: Option<Error>,
}

impl Run {
    pub(crate) fn discard(
        &self,
        name: &str,
        kind: &'static str,
        reply: &StoredReply,
        cause: &str,
    ) -> Discarded {
        let start = text::one_line(&reply.shown(), 80);
        let fault = match reply.refusal {
            Some(_) => cause.to_owned(),
            None => format!("{cause} (it began {start:?})"),
        };
        let notice = format!("a reply could not be read: {fault}");
        self.report(name, Event::of_run(EventKind::Error, &notice));
        let discarded = Discarded {
            kind,
            text: reply.text.clone(),
            fault,
            was_cut_off: reply.cut_off,
            refusal: reply.refusal.clone(),
        };
        let key = self.key(name);
        self.progress().discarded.insert(key, discarded.clone());
        discarded
    }

    /// The question of this name has no reply that can be used, and `last` was the last.
    pub(crate) fn give_up(&self, name: &str, last: Discarded) {
        let key = self.key(name);
        self.progress().unanswered.insert(key, last);
    }

    /// Whether a question in this scope was still cut off after its second try, as the next would be too.
    pub(crate) fn has_run_out_of_room(&self) -> bool {
        self.times_out_of_room() > 0
    }

    pub(crate) fn times_out_of_room(&self) -> usize {
        let progress = self.progress();
        let unanswered = progress.unanswered.iter();
        unanswered
            .filter(|(key, reply)| reply.was_cut_off && key.starts_with(&self.prefix))
            .count()
    }

    /// What a model wrote beside its tool calls.
    pub(crate) fn keep_remark(&self, name: &str, kind: &str, text: &str) {
        let (kind, key, text) = (kind.into(), self.key(name), text.into());
        let remark = Unused {
            kind,
            key,
            text,
            was_answered: true,
        };
        self.progress().remarks.insert(remark.key.clone(), remark);
    }

    /// In this scope: the replies that could not be used, the starts of those that were never finished, and remarks.
    pub(crate) fn unused_texts(&self) -> Vec<Unused> {
        let progress = self.progress();
        let is_here = |key: &str| {
            let rest = key.strip_prefix(&self.prefix);
            self.prefix.is_empty()
                || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let discarded = progress.discarded.iter().map(|(key, reply)| Unused {
            kind: reply.kind.into(),
            key: key.clone(),
            text: reply.text.clone(),
            was_answered: !reply.was_cut_off,
        });
        let others = progress
            .journal
            .fragments
            .iter()
            .chain(progress.remarks.values());
        let all = others.cloned().chain(discarded);
        all.filter(|unused| is_here(&unused.key)).collect()
    }

    pub(super) fn keep_fragment(&self, turn: &Turn<'_>, text: &str) {
        let fragment = Unused {
            kind: turn.query.kind.into(),
            key: self.key(&turn.name),
            was_answered: false,
            text: text::clip(text, FRAGMENT_CHARS).into(),
        };
        self.append(ItemKind::Fragments, |all| &mut all.fragments, fragment);
    }

    /// The kind of each question that got no reply that could be used, among those whose key `is_meant`.
    pub(crate) fn unanswered(&self, is_meant: impl Fn(&str) -> bool) -> Vec<&'static str> {
        let progress = self.progress();
        let meant = progress.unanswered.iter().filter(|(key, _)| is_meant(key));
        meant.map(|(_, reply)| reply.kind).collect()
    }
}
