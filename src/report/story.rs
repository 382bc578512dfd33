//! Any run or session as linked cards, so that each format is written once.

use serde::Serialize;

use crate::engine::Outcome;
use crate::engine::history::{Body, Record};
use crate::forge::Done;
use crate::run::journal::Journal;
use crate::strategy::Detail;
use crate::strategy::dialectic::{Claim, Debate};
use crate::strategy::got::Picture;
use crate::strategy::reflexion::Attempts;
use crate::strategy::sequential::Chain;
use crate::strategy::vote::Ballot;
use crate::text;
use crate::tool::ToolResult;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Layout {
    #[default]
    List,
    /// The first card is the root.
    Graph,
    /// Three cards side by side make a round.
    Rounds,
    /// Each card is a new version of the one before.
    Revisions,
}

#[derive(Debug, Default)]
pub(crate) struct Card {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) text: String,
    pub(crate) score: Option<f64>,
    pub(crate) notes: Vec<(&'static str, String)>,
    /// Where it comes from. In a graph, all but the first came through merges.
    pub(crate) parents: Vec<String>,
    /// It lies on the way to the answer.
    pub(crate) is_best: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Call {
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
    pub(crate) problem: String,
    pub(crate) answer: Option<String>,
    /// The evidence and the figures.
    pub(crate) facts: Vec<(&'static str, String)>,
    pub(crate) layout: Layout,
    pub(crate) cards: Vec<Card>,
    pub(crate) calls: Vec<Call>,
}

pub(super) fn calls(journal: &Journal, with_prompts: bool) -> Vec<Call> {
    let mut calls: Vec<_> = journal
        .replies()
        .map(|(key, reply)| Call {
            key: key.into(),
            model: format!("{} {}", reply.provider, reply.model).trim().into(),
            started_ms: reply.started_ms,
            took_ms: reply.took_ms,
            tokens: reply.usage().tokens(),
            completion_tokens: reply.tokens.completion,
            cost_usd: reply.cost_usd,
            prompt: with_prompts.then(|| journal.prompt(reply)),
            reply: with_prompts.then(|| reply.text.clone()),
        })
        .collect();
    calls.sort_by_key(|call| call.started_ms);
    calls
}

impl Card {
    fn new(id: String, title: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            id,
            title: title.into(),
            text: text.into(),
            ..Self::default()
        }
    }

    fn note(
        mut self,
        label: &'static str,
        texts: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.notes.extend(
            texts
                .into_iter()
                .map(|text| (label, text.into()))
                .filter(|(_, text)| !text.is_empty()),
        );
        self
    }

    fn tools<'a>(self, results: impl IntoIterator<Item = &'a ToolResult>) -> Self {
        self.note("tool", results.into_iter().map(ToolResult::line))
    }

    pub(crate) fn heading(&self) -> String {
        format!(
            "{}{}",
            text::one_line(&self.title, 200),
            self.score
                .map_or(String::new(), |score| format!(" ({score:.2})"))
        )
    }
}

impl Story {
    pub(crate) fn of(record: &Record, with_prompts: bool) -> Self {
        let story = match &record.body {
            Body::Run(run) => Self {
                calls: calls(&run.journal, with_prompts),
                ..Self::of_outcome(&run.outcome)
            },
            Body::Session(session, trace) => {
                let plan = &session.spec.plan;
                let next = session
                    .next_step()
                    .map(|step| ("next step", format!("{}: {}", step.role, step.instruction)));
                Self {
                    id: session.id.clone(),
                    kind: format!("forge {}", plan.mode.name()),
                    status: session.status.name().into(),
                    problem: session.spec.task.clone(),
                    answer: session.current_text.clone(),
                    facts: plan
                        .sop
                        .iter()
                        .map(|sop| ("SOP", sop.clone()))
                        .chain(next)
                        .collect(),
                    layout: Layout::Revisions,
                    cards: steps(trace),
                    calls: Vec::new(),
                }
            }
        };
        Self {
            facts: story
                .facts
                .into_iter()
                .chain([("started", record.head.created.clone())])
                .collect(),
            ..story
        }
    }

    pub(crate) fn of_outcome(outcome: &Outcome) -> Self {
        let mut facts = vec![("evidence", outcome.status.described().to_owned())];
        facts.extend(
            outcome
                .confidence
                .map(|confidence| ("confidence", format!("{confidence:.2}"))),
        );
        if let Some(judgement) = &outcome.judgement {
            facts.push(("verdict", judgement.word().into()));
            facts.extend(
                judgement
                    .findings
                    .iter()
                    .map(|finding| ("finding", finding.line_of_text())),
            );
        }
        facts.extend(
            outcome
                .selection
                .as_ref()
                .map(|selection| ("chosen because", selection.reason.clone())),
        );
        facts.extend(
            outcome
                .stopped_by
                .clone()
                .map(|cause| ("stopped by", cause)),
        );
        facts.extend(
            outcome
                .error
                .as_ref()
                .map(|error| ("error", error.message.clone())),
        );
        facts.extend(
            outcome
                .warnings
                .iter()
                .map(|warning| ("warning", warning.clone())),
        );
        facts.extend(outcome.context.iter().map(|source| {
            (
                "context",
                format!(
                    "{} ({})",
                    source.source,
                    text::counted(source.bytes, "byte")
                ),
            )
        }));
        facts.push((
            "model",
            outcome
                .provider
                .iter()
                .chain(&outcome.model)
                .cloned()
                .collect::<Vec<_>>()
                .join(" "),
        ));
        facts.push((
            "usage",
            super::usage_line(outcome.usage, outcome.elapsed_ms),
        ));
        let (layout, cards) = match &outcome.detail {
            Detail::Undecided => (Layout::List, Vec::new()),
            Detail::Sequential(chain) => (Layout::List, thoughts(chain)),
            Detail::Graph(picture) => (Layout::Graph, nodes(picture)),
            Detail::Reflexion(record) => (Layout::List, attempts(record)),
            Detail::Dialectic(debate) => (Layout::Rounds, rounds(debate)),
            Detail::Vote(ballot) => (Layout::List, samples(ballot, outcome.final_answer.as_ref())),
            Detail::Direct { thoughts } => (
                Layout::List,
                vec![Card::new(
                    "reasoning".into(),
                    "reasoning",
                    thoughts.join("\n"),
                )],
            ),
            Detail::Procedure(done) => {
                facts.extend(done.sop.clone().map(|sop| ("SOP", sop)));
                (Layout::Revisions, steps(&done.trace))
            }
        };
        let (id, kind, status) = (
            outcome.run_id.clone(),
            outcome.algorithm().name().into(),
            outcome.status.name().into(),
        );
        Self {
            id,
            kind,
            status,
            problem: outcome.problem.clone(),
            answer: outcome.final_answer.clone(),
            facts,
            layout,
            cards,
            calls: Vec::new(),
        }
    }

    /// The graph's cards from the root down, each under the node that it grew from, with whether each
    /// node on the way there is the last of its siblings.
    pub(super) fn tree(&self) -> Vec<(&Card, Vec<bool>)> {
        let mut children = std::collections::HashMap::<&str, Vec<&Card>>::new();
        for card in &self.cards {
            children
                .entry(card.parents.first().map_or("", String::as_str))
                .or_default()
                .push(card);
        }
        let (mut rows, mut open) = (
            Vec::new(),
            Vec::from_iter(self.cards.first().map(|root| (root, Vec::new()))),
        );
        while let Some((card, way)) = open.pop() {
            let below = children.remove(card.id.as_str()).unwrap_or_default();
            open.extend(
                below
                    .into_iter()
                    .rev()
                    .enumerate()
                    .map(|(from_end, child)| (child, [way.as_slice(), &[from_end == 0]].concat())),
            );
            rows.push((card, way));
        }
        rows
    }
}

/// Links each card to the one before it.
fn in_line(mut cards: Vec<Card>) -> Vec<Card> {
    for index in 1..cards.len() {
        let before = cards[index - 1].id.clone();
        cards[index].parents.insert(0, before);
    }
    cards
}

fn thoughts(chain: &Chain) -> Vec<Card> {
    let cards = chain.steps.iter().map(|step| {
        let card = Card::new(
            format!("t{}", step.thought_number),
            format!("thought {}", step.thought_number),
            &step.thought,
        );
        card.note(
            "revises",
            step.revises_thought
                .map(|earlier| format!("thought {earlier}")),
        )
    });
    let tools = chain
        .tool_results
        .iter()
        .zip(1..)
        .map(|(result, number)| Card::new(format!("tool{number}"), "tool", result.line()));
    in_line(cards.collect()).into_iter().chain(tools).collect()
}

fn nodes(picture: &Picture) -> Vec<Card> {
    let mut nodes: Vec<_> = picture.graph.values().collect();
    nodes.sort_by_key(|node| (node.depth > 0, node.id.len(), &node.id));
    let card = |node: &crate::strategy::got::Shown| {
        let card = Card {
            score: node.score,
            parents: node.parents.clone(),
            is_best: picture.is_on_best_path(&node.id),
            ..Card::new(node.id.clone(), &node.id, &node.thought)
        };
        card.tools(&node.tool_result)
            .note(
                if node.is_solution {
                    "solution"
                } else {
                    "answer"
                },
                &node.answer,
            )
            .note("failed check", &node.check_output)
            .note("also reached from", node.parents.iter().skip(1))
            .note("merged", &node.merged_from)
    };
    nodes.into_iter().map(card).collect()
}

fn attempts(record: &Attempts) -> Vec<Card> {
    let cards = record.attempts.iter().map(|attempt| {
        let card = Card::new(
            format!("a{}", attempt.number),
            format!("attempt {}", attempt.number),
            attempt.thoughts.join("\n"),
        );
        Card {
            score: attempt.score,
            is_best: attempt.was_successful,
            ..card
        }
        .tools(&attempt.tool_results)
        .note("answer", [&attempt.answer])
        .note("evaluation", [&attempt.evaluation])
        .note("lesson", &attempt.reflection)
    });
    let recalled = record.lessons_learned.iter().filter(|lesson| {
        record
            .attempts
            .iter()
            .all(|attempt| attempt.reflection.as_ref() != Some(lesson))
    });
    let recalled = recalled
        .zip(1..)
        .map(|(lesson, number)| Card::new(format!("l{number}"), "recalled lesson", lesson));
    in_line(recalled.chain(cards).collect())
}

fn rounds(debate: &Debate) -> Vec<Card> {
    let mut cards = Vec::new();
    for round in &debate.steps {
        for (
            role,
            Claim {
                content,
                answer,
                verification,
            },
        ) in [
            ("thesis", &round.thesis),
            ("antithesis", &round.antithesis),
            ("synthesis", &round.synthesis),
        ] {
            let card = Card::new(
                format!("r{}_{role}", round.round),
                format!("round {}: {role}", round.round),
                content,
            );
            let parents = (role == "synthesis")
                .then(|| format!("r{}_thesis", round.round))
                .into_iter()
                .collect();
            let card = Card {
                score: verification.score,
                is_best: round.resolved && role == "synthesis",
                parents,
                ..card
            };
            cards.push(
                card.note("answer", answer)
                    .note("issue", &verification.issues)
                    .tools(&verification.tool_results),
            );
        }
    }
    in_line(cards)
}

fn samples(ballot: &Ballot, winner: Option<&String>) -> Vec<Card> {
    let counts: Vec<_> = ballot
        .tally
        .iter()
        .map(|count| format!("{} × {}", count.votes, text::one_line(&count.answer, 200)))
        .collect();
    let samples = ballot.samples.iter().map(|sample| {
        let card = Card::new(
            format!("s{}", sample.number),
            format!("sample {}", sample.number),
            sample.thoughts.join("\n"),
        );
        Card {
            parents: vec!["tally".into()],
            is_best: sample.answer.is_some() && sample.answer.as_ref() == winner,
            ..card
        }
        .note(
            "answer",
            [sample.answer.as_deref().unwrap_or("(unreadable)")],
        )
        .note("model", &sample.model)
        .note(
            "check",
            sample
                .passed
                .map(|passed| if passed { "passed" } else { "failed" }),
        )
    });
    [Card::new("tally".into(), "tally", counts.join("\n"))]
        .into_iter()
        .chain(samples)
        .collect()
}

fn steps(trace: &[Done]) -> Vec<Card> {
    let card = |(done, number): (&Done, usize)| {
        Card::new(
            format!("step{number}"),
            format!("step {number}: {}", done.role),
            &done.output,
        )
        .note("instruction", [&done.instruction])
    };
    in_line(trace.iter().zip(1..).map(card).collect())
}
