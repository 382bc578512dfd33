//! Every answer that a run has had, under the key of its question.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::model::request::{Preamble, Tokens};
use crate::store::runs::{ItemKind, RunRows};
use crate::tool::ToolResult;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Of the request, so that an answer is never given to another question.
    pub(crate) hash: String,
    #[serde(flatten)]
    pub(crate) found: Found,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Found {
    Reply(Reply),
    Tool(ToolResult),
    Check { passed: bool, output: String },
    Recall { lessons: Vec<Lesson> },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Reply {
    /// The digest of the preamble, which is stored once.
    pub(crate) preamble: String,
    pub(crate) task: String,
    pub(crate) text: String,
    pub(crate) cut_off: bool,
    pub(crate) provider: String,
    pub(crate) model: String,
    pub(crate) tokens: Tokens,
    pub(crate) cost_usd: Option<f64>,
    pub(crate) started_ms: u64,
    pub(crate) took_ms: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lesson {
    pub(crate) episode: String,
    pub(crate) text: String,
}

/// What a run's model calls came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Replies received.
    pub calls: u64,
    /// Tokens sent.
    pub prompt_tokens: u64,
    /// Tokens received, thinking included.
    pub completion_tokens: u64,
    /// US dollars; none when the price of any call is unknown.
    pub cost_usd: Option<f64>,
}

impl Usage {
    pub(crate) fn tokens(self) -> u64 {
        self.prompt_tokens + self.completion_tokens
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let known = |usage: Self| usage.cost_usd.or((usage.calls == 0).then_some(0.0));
        Self {
            calls: self.calls + other.calls,
            prompt_tokens: self.prompt_tokens + other.prompt_tokens,
            completion_tokens: self.completion_tokens + other.completion_tokens,
            cost_usd: known(self)
                .zip(known(other))
                .map(|(own, other)| own + other),
        }
    }
}

impl Reply {
    pub(crate) fn usage(&self) -> Usage {
        Usage {
            calls: 1,
            prompt_tokens: self.tokens.prompt,
            completion_tokens: self.tokens.completion,
            cost_usd: self.cost_usd,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    pub(crate) entries: BTreeMap<String, Entry>,
    pub(crate) preambles: BTreeMap<String, Arc<Preamble>>,
}

impl Journal {
    pub(crate) fn load(rows: &RunRows<'_>) -> Result<Self> {
        Ok(Self {
            entries: rows.items(ItemKind::Journal)?.into_iter().collect(),
            preambles: rows.items(ItemKind::Preambles)?.into_iter().collect(),
        })
    }

    pub(crate) fn replies(&self) -> impl Iterator<Item = (&str, &Reply)> {
        self.entries
            .iter()
            .filter_map(|(key, entry)| match &entry.found {
                Found::Reply(reply) => Some((key.as_str(), reply)),
                _ => None,
            })
    }

    pub(crate) fn usage(&self) -> Usage {
        self.replies()
            .map(|(_, reply)| reply.usage())
            .fold(Usage::default(), Usage::plus)
    }

    /// When the last reply arrived, in milliseconds of work on the run.
    pub(crate) fn elapsed_ms(&self) -> u64 {
        self.replies()
            .map(|(_, reply)| reply.started_ms + reply.took_ms)
            .max()
            .unwrap_or(0)
    }

    /// How often each tool was called.
    pub(crate) fn tools_used(&self) -> BTreeMap<String, usize> {
        let mut used = BTreeMap::new();
        for entry in self.entries.values() {
            if let Found::Tool(result) = &entry.found {
                *used.entry(result.call.tool.name().to_owned()).or_default() += 1;
            }
        }
        used
    }

    /// The distinct values of one field of the replies, commonest first.
    pub(crate) fn credit(&self, field: fn(&Reply) -> &str) -> Option<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        self.replies()
            .for_each(|(_, reply)| *counts.entry(field(reply)).or_default() += 1);
        let mut names: Vec<_> = counts
            .keys()
            .copied()
            .filter(|name| !name.is_empty())
            .collect();
        names.sort_by_key(|name| std::cmp::Reverse(counts[name]));
        Some(names.join(", ")).filter(|names| !names.is_empty())
    }

    /// The whole prompt of a reply.
    pub(crate) fn prompt(&self, reply: &Reply) -> String {
        self.preambles
            .get(&reply.preamble)
            .map_or(reply.task.clone(), |preamble| {
                whole_prompt(preamble, &reply.task)
            })
    }
}

pub(super) fn whole_prompt(preamble: &Preamble, task: &str) -> String {
    format!(
        "{}\n\n{}{task}",
        preamble.system_with_examples(),
        preamble.shared
    )
}
