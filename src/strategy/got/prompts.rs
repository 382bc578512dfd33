//! The graph's three questions: expand, score and conclude.

use std::fmt::Write;

use serde::Deserialize;

use super::graph::{Graph, id};
use crate::model::shape::Shape;
use crate::run::{Question, Run};
use crate::strategy::{consult, failure_note};
use crate::text;
use crate::tool::ToolCall;

pub(super) const MAX_CANDIDATES: usize = 12;
const SHOWN_FAILURES: usize = 3;
const SHOWN_CHILDREN: usize = 12;
const GIST_CHARS: usize = 240;

#[derive(Deserialize)]
pub(super) struct Expansion {
    pub(super) thoughts: Vec<Proposal>,
}

#[derive(Deserialize)]
pub(super) struct Proposal {
    pub(super) thought: String,
    pub(super) tool_call: Option<ToolCall>,
    pub(super) answer: Option<String>,
    pub(super) score: Option<f64>,
}

#[derive(Deserialize)]
pub(super) struct Ratings {
    pub(super) ratings: Vec<Rating>,
}

#[derive(Deserialize)]
pub(super) struct Rating {
    pub(super) id: String,
    pub(super) score: f64,
    pub(super) duplicate: Option<Duplicate>,
}

#[derive(Deserialize)]
pub(super) struct Duplicate {
    pub(super) of: String,
    pub(super) similarity: f64,
}

#[derive(Deserialize)]
pub(super) struct Conclusion {
    pub(super) answer: String,
}

fn line(graph: &Graph, index: usize) -> String {
    let node = &graph.nodes[index];
    let result = node.tool_result.as_ref().map_or(String::new(), |result| {
        format!(" Tool result: {}", result.line())
    });
    let answer = node
        .answer
        .as_ref()
        .map_or(String::new(), |answer| format!(" Answer: {answer}"));
    format!("[{}] {}{result}{answer}\n", id(index), node.thought)
}

fn gist(graph: &Graph, index: usize) -> String {
    format!(
        "[{}] {}\n",
        id(index),
        text::one_line(&graph.nodes[index].thought, GIST_CHARS)
    )
}

fn steps(graph: &Graph, end: usize) -> String {
    let steps: String = graph
        .path(end)
        .into_iter()
        .map(|node| line(graph, node))
        .collect();
    if steps.is_empty() {
        steps
    } else {
        format!("Steps so far:\n{steps}")
    }
}

fn failures(graph: &Graph, failed: &[usize]) -> String {
    let latest = failed
        .iter()
        .rev()
        .take(SHOWN_FAILURES)
        .map(|node| &graph.nodes[*node]);
    latest
        .filter_map(|node| {
            Some(failure_note(
                node.answer.as_ref()?,
                node.evidence.failure()?,
            ))
        })
        .collect()
}

pub(super) struct Expand {
    pub(super) node: usize,
    pub(super) count: usize,
    pub(super) is_last_level: bool,
    pub(super) with_tools: bool,
}

pub(super) fn expand(run: &Run, graph: &Graph, failed: &[usize], job: &Expand) -> Question {
    let mut notes = steps(graph, job.node);
    let tried: String = graph.nodes[job.node]
        .children
        .iter()
        .rev()
        .take(SHOWN_CHILDREN)
        .map(|child| gist(graph, *child))
        .collect();
    if !tried.is_empty() {
        let _ = write!(notes, "Already tried from here:\n{tried}");
    }
    let mut instruction = format!(
        "Propose {} for the next step, each a different way on. Give `answer` only with a step that completes the solution. \
         The score is how likely the step leads to a right answer.",
        text::counted(job.count, "thought")
    );
    if job.is_last_level {
        instruction += " No step can follow these.";
    }
    let tool_call = job
        .with_tools
        .then(|| ("tool_call", consult::tool_call(run).or_null()));
    let rest = [
        ("answer", consult::answer().or_null()),
        ("score", Shape::Score.or_null()),
    ];
    let proposal = Shape::object(
        [("thought", consult::thought())]
            .into_iter()
            .chain(tool_call)
            .chain(rest),
    );
    let shape = Shape::object([("thoughts", proposal.lenient_list(job.count, job.count))]);
    Question::new(
        "explorer",
        notes + &failures(graph, failed),
        instruction,
        shape,
    )
    .sized(1024 + 400 * job.count as u32)
    .varied()
}

/// `candidates` are the nodes that one of `batch` may turn out to repeat.
pub(super) fn score(graph: &Graph, batch: &[usize], candidates: &[usize]) -> Question {
    let mut notes = String::new();
    for siblings in batch.chunk_by(|a, b| graph.nodes[*a].parents == graph.nodes[*b].parents) {
        let lines: String = siblings.iter().map(|node| line(graph, *node)).collect();
        let _ = write!(
            notes,
            "{}Next steps to rate:\n{lines}\n",
            steps(graph, graph.nodes[siblings[0]].parents[0])
        );
    }
    let others: String = candidates
        .iter()
        .filter(|node| !batch.contains(node))
        .map(|node| gist(graph, *node))
        .collect();
    if !others.is_empty() {
        let _ = write!(notes, "Thoughts elsewhere:\n{others}");
    }
    let ids = |nodes: &[usize]| Shape::choice(nodes.iter().map(|node| id(*node)));
    let mut fields = vec![
        ("id", ids(batch)),
        ("critique", Shape::Text(Some(200)).or_null()),
        ("score", Shape::Score),
    ];
    let mut instruction = "Rate each next step in order: how likely it leads to a right answer or, if it has one, that its answer is right.".to_owned();
    if !candidates.is_empty() {
        fields.push((
            "duplicate",
            Shape::object([("of", ids(candidates)), ("similarity", Shape::Score)]).or_null(),
        ));
        instruction += " Set `duplicate` if it arrives at the same point as another thought.";
    }
    let shape = Shape::object([(
        "ratings",
        Shape::Object(fields).list(batch.len(), batch.len()),
    )]);
    Question::new("critic", notes, instruction, shape).sized(256 + 128 * batch.len() as u32)
}

pub(super) fn conclude(graph: &Graph, failed: &[usize]) -> Question {
    let mut shown = std::collections::BTreeSet::new();
    let mut notes = String::new();
    // A scorer turns down right answers too, so a finished path gets a second look whatever its score.
    let answer = graph.best_answer();
    for end in answer.into_iter().chain(
        graph
            .best_ends(3)
            .into_iter()
            .filter(|end| Some(*end) != answer),
    ) {
        let step = |node| {
            if shown.insert(node) {
                line(graph, node)
            } else {
                format!("[{}] as above\n", id(node))
            }
        };
        let _ = write!(
            notes,
            "A promising path:\n{}",
            graph.path(end).into_iter().map(step).collect::<String>()
        );
    }
    let shape = Shape::object([
        ("reasoning", consult::thought().or_null()),
        ("answer", consult::answer()),
    ]);
    Question::new(
        "solver",
        notes + &failures(graph, failed),
        "The search is over. Finish the work and give the best answer.",
        shape,
    )
    .sized(3072)
}
