//! Every answer that a run has had, under the key of its question.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Preamble;
use super::long_task::{LongTasks, Task};
use super::tree_entry::TreeEntry;
use super::{ModelUsage, Spending, TooLong, Usage};
use crate::check::CheckResult;
use crate::model::message::{Message, Part};
use crate::model::meter::{Charge, Limit, LostRequest};
use crate::model::text_form::transcript;
use crate::model::{Answer, full_name};
use crate::repo::Patch;
use crate::store::runs::{ItemKind, RunRows};
use crate::stored::is_default;
use crate::tool::ToolResult;
use crate::{Error, Result};

/// Serialised, it is the part of a recording that a replay needs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Journal {
    pub(super) preambles: BTreeMap<String, Arc<Preamble>>,
    #[serde(default, skip_serializing_if = "LongTasks::is_empty")]
    pub(super) long_tasks: LongTasks,
    #[serde(rename = "journal")]
    pub(super) entries: BTreeMap<String, JournalEntry>,
    #[serde(skip)]
    pub(super) superseded: Vec<Superseded>,
    #[serde(skip)]
    pub(super) lost: Vec<LostRequest>,
    /// The starts of replies that a broken stream or the budget ended. A gate must not forget what they said.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) fragments: Vec<Unused>,
}

/// What a model wrote, and no strategy was given.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unused {
    /// Of its question.
    pub(crate) kind: String,
    #[serde(default)]
    pub(super) key: String,
    pub(crate) text: String,
    /// The model has seen it again, and was told what is wrong with it.
    #[serde(skip)]
    pub(crate) was_answered: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(super) struct JournalEntry {
    /// Of the request, so that an answer is never given to another question.
    pub(super) hash: String,
    #[serde(flatten)]
    pub(super) found: Found,
}

/// An entry whose question was put again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Superseded {
    pub(super) key: String,
    pub(super) entry: JournalEntry,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Found {
    Reply(StoredReply),
    Tool(ToolResult),
    Check(CheckResult),
    Recall { lessons: Vec<Lesson> },
    Tree(TreeEntry),
    TooLong(TooLong),
    Earlier(Lookup),
}

/// A look into the store, written down so that a resumed run does not find otherwise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lookup {
    /// It follows from the work, and from the model that was to do it, whose address counts.
    pub(super) store_key: Option<String>,
    pub(super) result: Option<serde_json::Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredReply {
    /// The digest of the preamble, which is stored once.
    pub(super) preamble: String,
    #[serde(flatten)]
    pub(super) task: Task,
    pub(crate) text: String,
    /// Its calls, and its provider's state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<Part>,
    pub(crate) cut_off: bool,
    /// The limit of the budget that left it too little room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cut_by: Option<Limit>,
    /// What the provider said instead of replying. That request is among the lost ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) refusal: Option<Error>,
    pub(crate) provider: String,
    pub(crate) model: String,
    #[serde(flatten)]
    pub(crate) charge: Charge,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) started_ms: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) took_ms: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lesson {
    pub(crate) episode: String,
    pub(crate) text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_of_project: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) private_to: Option<String>,
}

impl From<Answer> for StoredReply {
    fn from(answer: Answer) -> Self {
        Self {
            text: answer.text,
            parts: answer.parts,
            cut_off: answer.cut_off,
            cut_by: answer.squeezed_by.filter(|_| answer.cut_off),
            provider: answer.provider,
            model: answer.model,
            charge: answer.charge,
            ..Self::default()
        }
    }
}

impl StoredReply {
    pub(crate) fn cut_off_at(start: &str) -> Self {
        Self {
            text: start.into(),
            cut_off: true,
            ..Self::default()
        }
    }

    /// Its text and its calls, as people read them.
    pub(crate) fn shown(&self) -> String {
        let mut message = Message::user(self.text.as_str());
        message.parts.extend(self.parts.iter().cloned());
        transcript(&[message])
    }

    fn forget_conditions(&mut self) {
        (self.started_ms, self.took_ms) = (0, 0);
        self.parts.retain(|part| !matches!(part, Part::State(_)));
        for part in &mut self.parts {
            if let Part::ToolCall(call) = part {
                call.id.clear();
            }
        }
    }

    fn author(&self) -> String {
        full_name(&self.provider, &self.model)
    }

    pub(super) fn usage(&self) -> Usage {
        match self.refusal {
            Some(_) => Usage::default(),
            None => Usage::of_reply(self.charge),
        }
    }
}

// To read a flattened field, serde would copy it, and it may hold a large patch.
impl TryFrom<serde_json::Value> for JournalEntry {
    type Error = serde_json::Error;

    fn try_from(json: serde_json::Value) -> Result<Self, Self::Error> {
        Ok(Self {
            hash: String::deserialize(&json["hash"])?,
            found: serde_json::from_value(json)?,
        })
    }
}

impl JournalEntry {
    fn reply(&self) -> Option<&StoredReply> {
        match &self.found {
            Found::Reply(reply) => Some(reply),
            _ => None,
        }
    }
}

impl Journal {
    pub(crate) fn load(rows: &RunRows<'_>) -> Result<Self> {
        Ok(Self {
            preambles: rows.items(ItemKind::Preambles)?.into_iter().collect(),
            long_tasks: rows.items(ItemKind::LongTasks)?.into_iter().collect(),
            entries: rows.items(ItemKind::Journal)?.into_iter().collect(),
            superseded: rows.values(ItemKind::Superseded)?,
            lost: rows.values(ItemKind::Lost)?,
            fragments: rows.values(ItemKind::Fragments)?,
        })
    }

    /// Without what differs each time that the same run is made: the times, the provider's ids and state, and which command was the check.
    pub(crate) fn timeless(&self) -> Self {
        let mut journal = self.clone();
        for entry in journal.entries.values_mut() {
            match &mut entry.found {
                Found::Reply(reply) => reply.forget_conditions(),
                Found::Check(check) => check.fingerprint = None,
                Found::Tree(entry) => entry.forget_conditions(),
                Found::Earlier(lookup) => lookup.store_key = None,
                Found::Tool(_) | Found::Recall { .. } | Found::TooLong(_) => {}
            }
        }
        journal
    }

    pub(crate) fn reply(&self, key: &str) -> Option<&StoredReply> {
        self.entries.get(key)?.reply()
    }

    /// Every reply that was paid for, the superseded ones too.
    pub(crate) fn replies(&self) -> impl Iterator<Item = (&str, &StoredReply)> {
        let superseded = self.superseded.iter().map(|old| (&old.key, &old.entry));
        let entries = superseded.chain(&self.entries);
        let replies = entries.filter_map(|(key, entry)| Some((key.as_str(), entry.reply()?)));
        replies.filter(|(_, reply)| reply.refusal.is_none())
    }

    /// The patch with this text, of those that a worker made or the check confirmed.
    pub(crate) fn patch_with_text(&self, text: &str) -> Option<Patch> {
        let results = (self.entries.values()).filter_map(|entry| entry.found.clone().into_result());
        (results.map(|result| result.patch)).find(|patch| patch.has_text(text))
    }

    pub(crate) fn last_fragment(&self) -> Option<&str> {
        Some(&self.fragments.last()?.text)
    }

    /// How many replies were taken from earlier runs.
    pub(crate) fn reused_replies(&self) -> usize {
        let is_reused = |entry: &&JournalEntry| matches!(&entry.found, Found::Earlier(lookup) if lookup.result.is_some());
        self.entries.values().filter(is_reused).count()
    }

    /// Whether `provider` has given every reply in the scope of this name.
    pub(super) fn is_all_by(&self, scope: &str, provider: &str) -> bool {
        let start = format!("{scope}/");
        let below = self
            .entries
            .range(start.clone()..)
            .take_while(|(key, _)| key.starts_with(&start));
        let entries = below.map(|(_, entry)| entry).chain(self.entries.get(scope));
        entries
            .filter_map(JournalEntry::reply)
            .all(|reply| reply.provider == provider || reply.refusal.is_some())
    }

    pub(super) fn times_answered(&self, key: &str) -> u32 {
        let earlier = self.superseded.iter().filter(|old| old.key == key).count();
        earlier as u32 + u32::from(self.entries.contains_key(key))
    }

    pub(crate) fn usage(&self) -> Usage {
        let replies = self.replies().map(|(_, reply)| reply.usage());
        replies
            .chain(self.lost.iter().copied().map(Usage::of_lost))
            .fold(Usage::default(), Usage::plus)
    }

    /// All that a budget counts, apart from time.
    pub(crate) fn spending(&self) -> Spending {
        let charges = self.replies().map(|(_, reply)| reply.charge);
        charges.fold(self.lost_spending(), Spending::with_request)
    }

    /// The part of [`Self::spending`] that gave no reply.
    pub(crate) fn lost_spending(&self) -> Spending {
        let charges = self.lost.iter().map(|lost| lost.at_most);
        charges.fold(Spending::default(), Spending::with_request)
    }

    /// When the last reply arrived, in milliseconds of work on the run.
    pub(crate) fn elapsed_ms(&self) -> u64 {
        self.replies()
            .map(|(_, reply)| reply.started_ms.saturating_add(reply.took_ms))
            .max()
            .unwrap_or(0)
    }

    pub(crate) fn tool_results(&self) -> impl Iterator<Item = &ToolResult> {
        self.entries
            .values()
            .filter_map(|entry| match &entry.found {
                Found::Tool(result) => Some(result),
                _ => None,
            })
    }

    /// How often each tool was called.
    pub(crate) fn tools_used(&self) -> BTreeMap<String, usize> {
        let mut used = BTreeMap::new();
        for result in self.tool_results() {
            *used.entry(result.call.tool.to_string()).or_default() += 1;
        }
        used
    }

    /// The distinct values of one field of the replies that stand, commonest first, with commas.
    pub(crate) fn credit(&self, field: fn(&StoredReply) -> &str) -> Option<String> {
        let replies = self.entries.values().filter_map(JournalEntry::reply);
        commonest_first(replies.map(|reply| field(reply).to_owned()))
    }

    /// The models that gave the standing replies under the keys that `is_meant` picks, each as `provider:model`.
    pub(crate) fn authors(&self, is_meant: impl Fn(&str) -> bool) -> Option<String> {
        let entries = self.entries.iter().filter(|(key, _)| is_meant(key));
        commonest_first(entries.filter_map(|(_, entry)| Some(entry.reply()?.author())))
    }

    /// What each model's replies came to, in the order in which the models were first heard.
    pub(crate) fn usage_by_model(&self) -> Vec<ModelUsage> {
        let replies = || self.replies().map(|(_, reply)| reply);
        let share = |model: String| {
            let own = replies().filter(|reply| reply.author() == model);
            let usage = own.map(StoredReply::usage).reduce(Usage::plus)?;
            Some(ModelUsage { model, usage })
        };
        let models = replies()
            .sorted_by_key(|reply| reply.started_ms)
            .map(StoredReply::author);
        models.unique().filter_map(share).collect()
    }

    /// The end of a reply's prompt: what was asked that time.
    pub(crate) fn task(&self, reply: &StoredReply) -> String {
        self.long_tasks.text_of(&reply.task)
    }

    /// The whole prompt of a reply.
    pub(crate) fn prompt(&self, reply: &StoredReply) -> String {
        match self.preambles.get(&reply.preamble) {
            Some(preamble) => preamble.followed_by(&self.task(reply)),
            None => self.task(reply),
        }
    }
}

fn commonest_first(names: impl Iterator<Item = String>) -> Option<String> {
    let counts = names.filter(|name| !name.is_empty()).counts();
    let order = |name: &&String| (std::cmp::Reverse(counts[*name]), String::clone(name));
    (!counts.is_empty()).then(|| counts.keys().sorted_by_key(order).join(", "))
}
