//! Any run or session as linked cards, so that each format is written once.

use std::collections::HashMap;

use serde::Serialize;

use super::{share_line, usage_line};
use crate::engine::Outcome;
use crate::engine::history::{Body, Record};
use crate::forge::Done;
use crate::forge::session::Session;
use crate::run::Exchange;
use crate::run::journal::Journal;
use crate::strategy::cards::{Card, Cards, Chart, Layout};
use crate::text;

#[derive(Debug, Serialize)]
pub(crate) struct CallSummary {
    pub(crate) key: String,
    pub(crate) model: String,
    pub(crate) started_ms: u64,
    pub(crate) took_ms: u64,
    pub(crate) tokens: u64,
    completion_tokens: u64,
    pub(crate) cost_usd: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) prompt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reply: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Story {
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) status: String,
    /// The runs that it follows up, the first one first.
    pub(crate) earlier: Vec<Exchange>,
    /// Its texts are Markdown for a person, and not code or data.
    pub(crate) is_prose: bool,
    pub(crate) problem: String,
    pub(crate) answer: Option<String>,
    /// What had come of a reply when the run stopped.
    pub(crate) broken_off: Option<String>,
    /// The evidence and the figures.
    pub(crate) facts: Vec<(&'static str, String)>,
    pub(crate) layout: Layout,
    pub(crate) cards: Vec<Card>,
    pub(crate) chart: Option<Chart>,
    pub(crate) calls: Vec<CallSummary>,
}

pub(super) fn calls(journal: &Journal, with_prompts: bool) -> Vec<CallSummary> {
    let mut calls: Vec<_> = journal
        .replies()
        .map(|(key, reply)| CallSummary {
            key: key.into(),
            model: format!("{} {}", reply.provider, reply.model).trim().into(),
            started_ms: reply.started_ms,
            took_ms: reply.took_ms,
            tokens: reply.charge.tokens.total(),
            completion_tokens: reply.charge.tokens.completion,
            cost_usd: reply.charge.cost_usd,
            prompt: with_prompts.then(|| journal.prompt(reply)),
            reply: with_prompts.then(|| reply.shown()),
        })
        .collect();
    calls.sort_by_key(|call| call.started_ms);
    calls
}

/// The evidence and the figures of an outcome.
fn facts(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let mut facts = vec![("evidence", outcome.described().to_owned())];
    if let Some(confidence) = outcome.confidence {
        facts.push(("confidence", format!("{confidence:.2}")));
    }
    if let Some(judgement) = &outcome.judgement {
        facts.push(("verdict", judgement.word().into()));
        for finding in &judgement.findings {
            facts.push(("finding", finding.line_of_text()));
        }
    }
    if let Some(selection) = &outcome.selection {
        facts.push(("chosen because", selection.reason.clone()));
    }
    if let Some(cause) = &outcome.stopped_by {
        facts.push(("stopped by", cause.clone()));
    }
    if let Some(error) = &outcome.error {
        facts.push(("error", error.message.clone()));
    }
    for warning in &outcome.warnings {
        facts.push(("warning", warning.clone()));
    }
    for source in &outcome.context {
        let size = text::counted(source.bytes, "byte");
        facts.push(("context", format!("{} ({size})", source.source)));
    }
    let who = outcome.provider.iter().chain(&outcome.model).cloned();
    facts.push(("model", Vec::from_iter(who).join(" ")));
    if let Some(model) = &outcome.answered_by {
        facts.push(("answered by", model.clone()));
    }
    for share in &outcome.usage_by_model {
        facts.push(("share", share_line(share)));
    }
    facts.push(("usage", usage_line(outcome.usage, outcome.elapsed_ms)));
    facts
}

impl Story {
    pub(crate) fn of(record: &Record, with_prompts: bool) -> Self {
        let mut story = match &record.body {
            Body::Run(run) => Self {
                calls: calls(&run.journal, with_prompts),
                earlier: run.earlier.clone(),
                broken_off: run.broken_off().map(String::from),
                ..Self::of_outcome(&run.outcome)
            },
            Body::Session(session, trace) => Self::of_session(session, trace),
        };
        story.is_prose = record.is_prose();
        story.facts.push(("started", record.head.created.clone()));
        story
    }

    fn of_session(session: &Session, trace: &[Done]) -> Self {
        let plan = &session.spec.plan;
        let mut own = Cards::of_steps(trace, plan.sop.as_ref());
        if let Some(step) = session.next_step() {
            let next = format!("{}: {}", step.role, step.instruction);
            own.facts.push(("next step", next));
        }
        Self {
            id: session.id.clone(),
            kind: format!("forge {}", plan.mode.name()),
            status: session.status.to_string(),
            problem: session.spec.task.clone(),
            answer: session.current_text.clone(),
            facts: own.facts,
            layout: own.layout,
            cards: own.cards,
            chart: own.chart,
            ..Self::default()
        }
    }

    pub(crate) fn of_outcome(outcome: &Outcome) -> Self {
        let own = outcome.detail.cards(outcome.final_answer.as_deref());
        Self {
            id: outcome.run_id.clone(),
            kind: outcome.algorithm().name().into(),
            status: outcome.status.name().into(),
            problem: outcome.problem.clone(),
            answer: outcome.final_answer.clone(),
            facts: [facts(outcome), own.facts].concat(),
            layout: own.layout,
            cards: own.cards,
            chart: own.chart,
            ..Self::default()
        }
    }

    /// The graph's cards from the root down, each under the node that it grew from.
    pub(super) fn tree(&self) -> Vec<TreeRow<'_>> {
        let mut children = HashMap::<&str, Vec<&Card>>::new();
        for card in &self.cards {
            if let Some(parent) = card.parents.first() {
                children.entry(parent).or_default().push(card);
            }
        }
        let root = self.cards.first().map(|card| TreeRow {
            card,
            is_last_child: Vec::new(),
        });
        let mut to_visit = Vec::from_iter(root);
        let mut rows = Vec::new();
        while let Some(row) = to_visit.pop() {
            let below = children.remove(row.card.id.as_str()).unwrap_or_default();
            for (from_end, card) in below.into_iter().rev().enumerate() {
                to_visit.push(TreeRow {
                    card,
                    is_last_child: [&row.is_last_child[..], &[from_end == 0]].concat(),
                });
            }
            rows.push(row);
        }
        rows
    }
}

pub(super) struct TreeRow<'a> {
    pub(super) card: &'a Card,
    /// For each node on the way from the root to this one, whether it is the last of its siblings.
    pub(super) is_last_child: Vec<bool>,
}

impl TreeRow<'_> {
    pub(super) fn depth(&self) -> usize {
        self.is_last_child.len()
    }
}
