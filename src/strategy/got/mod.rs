//! Graph of Thoughts: a best-first search in waves, in which thoughts that arrive at the same point merge.

mod graph;
mod questions;
mod result;
mod search;
mod trust;

use self::result::GraphResult;
use self::search::Search;
use super::{Descriptor, Method, Offer, Report, Strategy, parameters};
use crate::config::Kind;
use crate::run::Run;

parameters! {
    struct GraphOfThoughts {
        /// Thoughts that each expansion proposes
        branching_factor: usize = 3, Kind::Whole(1, 20), untrusted: WithinUsersCap, mcp: Described;
        /// Most nodes, counting the root and merged thoughts
        max_nodes: usize = 30, Kind::Whole(2, 10_000), untrusted: Narrow, mcp: Described;
        /// Most steps in one path
        max_depth: usize = 8, Kind::Whole(1, 100), untrusted: Narrow, mcp: Described;
        /// Merge thoughts that arrive at the same point
        enable_merging: bool = true, Kind::Switch, untrusted: Free, mcp: Described;
        /// How alike two thoughts must be to merge
        merge_threshold: f64 = 0.7, Kind::Number(0.0, 1.0), untrusted: Free, mcp: Described;
        /// The score at which an answer ends the search, when there is no check
        confidence_target: f64 = 0.85, Kind::Number(0.0, 1.0),
            untrusted: Free, mcp: DescribedAs("How sure is sure enough");
        /// Most nodes expanded at once
        batch_size: usize = 8, Kind::Whole(1, 64), untrusted: WithinUsersCap, mcp: Unlisted;
        /// Most tool calls
        max_tool_calls: usize = 10, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Described;
    }
}

impl Strategy for GraphOfThoughts {
    const DESCRIPTOR: Descriptor = Descriptor {
        config_table: "graph_of_thoughts",
        offer: Some(Offer {
            summary: "Search a graph of branching and merging thoughts",
            example: "\"Design a rate limiter\" --max-nodes 40",
            advice: "Explore and score many approaches to a design or search problem. About 20 calls.",
        }),
        ..Descriptor::named("got")
    };

    type Detail = GraphResult;

    async fn reason(&self, run: &Run, method: &Method) -> Report<GraphResult> {
        let mut search = Search::new(run, self, method);
        let ending = search.explore().await;
        Report {
            ending,
            best: search.best(),
            detail: search.result(),
        }
    }

    fn defaults_for_host() -> Self {
        Self {
            max_nodes: 10,
            ..Self::default()
        }
    }
}
