//! The graph's three questions: expand, rate and conclude.

use std::collections::BTreeSet;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::graph::{Graph, id};
use crate::agent::{Fault, Question, Received, Solution, THOUGHT_CHARS};
use crate::answer::Form;
use crate::model::shape::Shape;
use crate::run::{Prompt, Spread};
use crate::strategy::failure_note;
use crate::strategy::solve::answer_prompt;
use crate::text;

pub(super) const MAX_CANDIDATES: usize = 12;
const SHOWN_FAILURES: usize = 3;
const SHOWN_CHILDREN: usize = 12;
const SHOWN_PATHS: usize = 3;
const SHOWN_BRANCHES: usize = 4;
/// More than any question asks for.
const MOST_ITEMS: usize = 100;
const GIST_CHARS: usize = 240;

pub(super) struct Expand<'a> {
    pub(super) graph: &'a Graph,
    /// The nodes whose answers a check refused.
    pub(super) failed: &'a [usize],
    pub(super) node: usize,
    pub(super) count: usize,
    pub(super) is_last_level: bool,
    pub(super) form: Form,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Expansion {
    #[serde(rename = "steps")]
    pub(super) thoughts: Vec<Proposal>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Proposal {
    #[schemars(length(max = THOUGHT_CHARS))]
    #[serde(rename = "step")]
    pub(super) thought: String,
    pub(super) answer: Option<String>,
    /// What a longer answer would say, in place of that answer.
    pub(super) outline: Option<String>,
    pub(super) score: Option<f64>,
}

impl Question for Expand<'_> {
    const KIND: &'static str = "expand";
    type Reply = Expansion;

    fn prompt(&self) -> Prompt {
        let children = &self.graph.nodes[self.node].children;
        let latest = children.iter().copied().rev().take(SHOWN_CHILDREN);
        let tried = under("Already tried from here", self.graph, latest, gist);
        let mut instruction = format!(
            "Propose {} to take next, each a different way on. Give `answer` only with a step that completes the \
             solution. The score is how likely the step leads to a right answer.",
            text::counted(self.count, "step")
        );
        instruction += match takes_results(self.form) {
            true => {
                " `answer` is a short result, exactly. For code or a longer text, give one sentence as `outline` instead."
            }
            false => " Keep `answer` to one sentence; it is written out in full later.",
        };
        if self.is_last_level {
            instruction += " No step can follow these.";
        }
        Prompt {
            role: "explorer".into(),
            notes: steps(self.graph, self.node) + &tried + &failures(self.graph, self.failed),
            instruction,
            size: 1024 + 400 * self.count as u32,
            spread: Spread::Wide,
            takes_handover: true,
            is_dispensable: true,
            is_repeated: true,
            ..Prompt::default()
        }
    }

    fn shape(&self) -> Option<Shape> {
        let shape = Shape::of::<Self::Reply>();
        Some(self.with_its_fields(shape.with_count("steps", self.count, self.count)))
    }

    fn shape_for_cache(&self) -> Option<Shape> {
        let shape = Shape::of::<Self::Reply>();
        Some(self.with_its_fields(shape.with_count("steps", 1, MOST_ITEMS)))
    }

    fn read(&self, received: &Received<'_>) -> Result<Self::Reply, Fault> {
        received.json()
    }
}

impl Expand<'_> {
    fn with_its_fields(&self, shape: Shape) -> Shape {
        match takes_results(self.form) {
            true => shape,
            false => shape.without("steps.outline"),
        }
    }
}

/// An answer among JSON ratings can only be a few words, which is enough for a check or a grade. A person gets one that
/// is written out in plain text.
pub(super) fn takes_results(form: Form) -> bool {
    matches!(form, Form::Short | Form::Exact)
}

pub(super) struct Rate<'a> {
    pub(super) graph: &'a Graph,
    pub(super) batch: &'a [usize],
    /// The nodes that one of the batch may turn out to repeat.
    pub(super) candidates: &'a [usize],
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Ratings {
    pub(super) ratings: Vec<Rating>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Rating {
    pub(super) id: String,
    #[schemars(length(max = 200))]
    pub(super) critique: Option<String>,
    pub(super) score: f64,
    pub(super) duplicate: Option<Duplicate>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Duplicate {
    pub(super) of: String,
    pub(super) similarity: f64,
}

impl Question for Rate<'_> {
    const KIND: &'static str = "rate";
    type Reply = Ratings;

    fn prompt(&self) -> Prompt {
        let nodes = &self.graph.nodes;
        let mut notes = String::new();
        for siblings in self
            .batch
            .chunk_by(|a, b| nodes[*a].parents == nodes[*b].parents)
        {
            notes += &steps(self.graph, nodes[siblings[0]].parents[0]);
            notes += &under("Next steps to rate", self.graph, siblings.to_vec(), line);
            notes += "\n";
        }
        let others = self.candidates.iter().copied();
        let others = others.filter(|node| !self.batch.contains(node));
        notes += &under("Steps elsewhere", self.graph, others, gist);
        let mut instruction = "Rate each next step in order: how likely it leads to a right answer or, if it has one, \
            that its answer is right. As the critique, name its main gap in one sentence."
            .to_owned();
        if !self.candidates.is_empty() {
            instruction += " Set `duplicate` if it arrives at the same point as another step.";
        }
        Prompt {
            role: "critic".into(),
            notes,
            instruction,
            size: 256 + 128 * self.batch.len() as u32,
            is_dispensable: true,
            is_repeated: true,
            ..Prompt::default()
        }
    }

    fn shape(&self) -> Option<Shape> {
        let shape = Shape::of::<Self::Reply>();
        let ids = |nodes: &[usize]| Shape::choice(nodes.iter().map(|node| id(*node)));
        let shape = shape
            .with_exactly("ratings", self.batch.len())
            .with("ratings.id", ids(self.batch));
        Some(if self.candidates.is_empty() {
            shape.without("ratings.duplicate")
        } else {
            shape.with("ratings.duplicate.of", ids(self.candidates))
        })
    }

    fn shape_for_cache(&self) -> Option<Shape> {
        let shape = Shape::of::<Self::Reply>();
        Some(shape.with_count("ratings", 1, MOST_ITEMS))
    }

    fn read(&self, received: &Received<'_>) -> Result<Self::Reply, Fault> {
        received.json()
    }
}

/// Writes the answer, from all that the search has found.
pub(super) struct Conclude<'a> {
    pub(super) graph: &'a Graph,
    pub(super) failed: &'a [usize],
    /// The node whose answer is to be written out, if the search has settled on one.
    pub(super) lead: Option<usize>,
    pub(super) form: Form,
}

impl Question for Conclude<'_> {
    const KIND: &'static str = "conclude_search";
    type Reply = Solution;

    fn prompt(&self) -> Prompt {
        // A scorer turns down right answers too, so a finished path gets a second look whatever its score.
        let lead = self.lead.or_else(|| self.graph.best_answer());
        let (others, order) = if self.form != Form::Short {
            let order = "The search is over. Combine what is strong in these paths, and mend every gap that is named.";
            (self.graph.strong_branches(SHOWN_BRANCHES), order)
        } else {
            (
                self.graph.best_ends(SHOWN_PATHS),
                "The search is over. Finish the work, and mend every gap that is named.",
            )
        };
        let mut shown = BTreeSet::new();
        let mut notes = String::new();
        for end in lead.into_iter().chain(others).unique() {
            notes += "A promising path:\n";
            let mut gaps = String::new();
            for node in self.graph.path(end) {
                if !shown.insert(node) {
                    notes += &format!("[{}] as above\n", id(node));
                    continue;
                }
                notes += &line(self.graph, node);
                if let Some(critique) = &self.graph.nodes[node].critique {
                    gaps += &format!("Gap in {}: {critique}\n", id(node));
                }
            }
            notes += &gaps;
        }
        Prompt {
            notes: notes + &failures(self.graph, self.failed),
            ..answer_prompt(self.form, order)
        }
    }

    fn read(&self, received: &Received<'_>) -> Result<Solution, Fault> {
        Solution::read(received, self.form)
    }
}

/// Nothing at all if there are no lines.
fn under(
    heading: &str,
    graph: &Graph,
    nodes: impl IntoIterator<Item = usize>,
    show: fn(&Graph, usize) -> String,
) -> String {
    match String::from_iter(nodes.into_iter().map(|node| show(graph, node))) {
        lines if lines.is_empty() => lines,
        lines => format!("{heading}:\n{lines}"),
    }
}

fn line(graph: &Graph, index: usize) -> String {
    let node = &graph.nodes[index];
    let mut line = format!("[{}] {}", id(index), node.thought);
    if let Some(result) = &node.tool_result {
        line += &format!(" Tool result: {}", result.line());
    }
    if let Some(answer) = &node.answer {
        line += &format!(" Answer: {answer}");
    }
    line + "\n"
}

fn gist(graph: &Graph, index: usize) -> String {
    format!(
        "[{}] {}\n",
        id(index),
        text::one_line(&graph.nodes[index].thought, GIST_CHARS)
    )
}

fn steps(graph: &Graph, end: usize) -> String {
    under("Steps so far", graph, graph.path(end), line)
}

fn failures(graph: &Graph, failed: &[usize]) -> String {
    let note = |index: &usize| {
        let node = &graph.nodes[*index];
        Some(failure_note(
            node.answer.as_ref()?,
            node.evaluation.failure()?,
        ))
    };
    let latest = failed.iter().rev().take(SHOWN_FAILURES);
    latest.filter_map(note).collect()
}
