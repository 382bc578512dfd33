//! The graph as it appears in an outcome.

use std::collections::BTreeMap;
use std::iter::once;

use serde::{Deserialize, Serialize};

use super::graph::{Graph, ROOT, id};
use crate::strategy::cards::{Card, Cards, Layout, ToCards};
use crate::tool::{ToolCall, ToolResult};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GraphResult {
    total_nodes: usize,
    merge_count: usize,
    max_depth_reached: usize,
    best_path: Option<Vec<NodeResult>>,
    graph: BTreeMap<String, NodeResult>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum NodeType {
    #[default]
    Thought,
    Tool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct NodeResult {
    id: String,
    node_type: NodeType,
    thought: String,
    depth: usize,
    score: Option<f64>,
    visits: u32,
    total_reward: f64,
    /// The first is the node that it grew from; the others came through merges.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parents: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<String>,
    is_terminal: bool,
    is_solution: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check_output: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    merged_from: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call: Option<ToolCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_result: Option<ToolResult>,
}

impl GraphResult {
    pub(super) fn of(graph: &Graph, solution: Option<usize>) -> Self {
        let show = |index: usize| {
            let node = graph.nodes[index].clone();
            NodeResult {
                id: id(index),
                node_type: if node.tool_result.is_some() {
                    NodeType::Tool
                } else {
                    NodeType::Thought
                },
                thought: node.thought,
                depth: node.depth,
                score: node.score,
                visits: node.visits,
                total_reward: node.total_reward,
                parents: node.parents.into_iter().map(id).collect(),
                children: node.children.into_iter().map(id).collect(),
                is_terminal: node.answer.is_some(),
                is_solution: solution == Some(index),
                answer: node.answer,
                check_output: node.evaluation.failure().map(Into::into),
                merged_from: node.merged_from,
                tool_call: node.tool_result.as_ref().map(|result| result.call.clone()),
                tool_result: node.tool_result,
            }
        };
        let shown: BTreeMap<_, _> = graph
            .living()
            .map(|(index, _)| (id(index), show(index)))
            .collect();
        let end = solution.or(graph.best_ends(1).pop());
        Self {
            total_nodes: shown.len(),
            merge_count: graph.nodes.len() - shown.len(),
            max_depth_reached: shown.values().map(|node| node.depth).max().unwrap_or(0),
            best_path: end.map(|end| once(ROOT).chain(graph.path(end)).map(show).collect()),
            graph: shown,
        }
    }

    fn is_on_best_path(&self, id: &str) -> bool {
        self.best_path.iter().flatten().any(|node| node.id == id)
    }
}

impl ToCards for GraphResult {
    fn cards(&self, _: Option<&str>) -> Cards {
        let mut nodes: Vec<_> = self.graph.values().collect();
        // The root first, and then n2 before n10.
        nodes.sort_by_key(|node| (node.depth > 0, node.id.len(), &node.id));
        let mut cards = Vec::new();
        for node in nodes {
            let answer = if node.is_solution {
                "solution"
            } else {
                "answer"
            };
            let card = Card::new(&node.id, &node.id, &node.thought)
                .tools(&node.tool_result)
                .note(answer, &node.answer)
                .note("failed check", &node.check_output)
                .note("also reached from", node.parents.iter().skip(1))
                .note("merged", &node.merged_from);
            cards.push(Card {
                score: node.score,
                parents: node.parents.clone(),
                is_best: self.is_on_best_path(&node.id),
                ..card
            });
        }
        Cards::new(Layout::Graph, cards)
    }
}
