//! The graph as it appears in an outcome.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::graph::{Graph, ROOT, id};
use crate::tool::{ToolCall, ToolResult};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Picture {
    pub(crate) total_nodes: usize,
    pub(crate) merge_count: usize,
    pub(crate) max_depth_reached: usize,
    pub(crate) best_path: Option<Vec<Shown>>,
    pub(crate) graph: BTreeMap<String, Shown>,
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
pub(crate) struct Shown {
    pub(crate) id: String,
    node_type: NodeType,
    pub(crate) thought: String,
    pub(crate) depth: usize,
    pub(crate) score: Option<f64>,
    visits: u32,
    total_reward: f64,
    /// The first is the node that it grew from; the others came through merges.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) parents: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) children: Vec<String>,
    is_terminal: bool,
    pub(crate) is_solution: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) check_output: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) merged_from: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call: Option<ToolCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tool_result: Option<ToolResult>,
}

impl Picture {
    pub(super) fn of(graph: &Graph, solution: Option<usize>) -> Self {
        let show = |index: usize| {
            let node = graph.nodes[index].clone();
            Shown {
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
                check_output: node.evidence.failure().map(Into::into),
                merged_from: node.merged_from,
                tool_call: node.tool_result.as_ref().map(|result| result.call.clone()),
                tool_result: node.tool_result,
            }
        };
        let shown: BTreeMap<_, _> = graph
            .living()
            .map(|(index, _)| (id(index), show(index)))
            .collect();
        Self {
            total_nodes: shown.len(),
            merge_count: graph.nodes.len() - shown.len(),
            max_depth_reached: shown.values().map(|node| node.depth).max().unwrap_or(0),
            best_path: solution.or(graph.best_ends(1).pop()).map(|end| {
                [ROOT]
                    .into_iter()
                    .chain(graph.path(end))
                    .map(show)
                    .collect()
            }),
            graph: shown,
        }
    }

    pub(crate) fn is_on_best_path(&self, id: &str) -> bool {
        self.best_path.iter().flatten().any(|node| node.id == id)
    }
}
