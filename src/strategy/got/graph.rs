//! The graph of thoughts: its links, its ratings, and which node is worth expanding.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::run::{Candidate, Evaluation};
use crate::text;
use crate::tool::ToolResult;

pub(super) const ROOT: usize = 0;
/// What is left of a node's promise after each expansion, since its best ways on tend to come first.
const AFTER_EXPANSION: f64 = 0.85;
/// What is left after each thought that only repeats one which was proposed there before.
const AFTER_REPEAT: f64 = 0.6;
/// A step further on is worth a little more, since only the end of a path can be an answer.
const DEPTH_BONUS: f64 = 0.03;
/// What a thought gains from being reached a second way.
const MERGE_BONUS: f64 = 0.05;
/// A thought was a dead end if the best that came of it is rated this much lower.
const LET_DOWN: f64 = 0.25;
/// After a dead end, a later step's promise is raised to this power: 0.9 still beats a fresh start, and 0.7 does not.
const WARINESS: i32 = 2;
/// Strong branches are looked for among so many of the best ends.
const BRANCH_ENDS: usize = 64;
const LEAST_PROMISE: f64 = 0.01;
const NEUTRAL: f64 = 0.5;
/// Nobody rates the problem itself, but most that are asked can be solved.
const ROOT_RATING: f64 = 0.8;

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub(super) thought: String,
    pub(super) answer: Option<String>,
    pub(super) tool_result: Option<ToolResult>,
    /// What the check or the schema said of its answer.
    pub(super) evaluation: Evaluation,
    pub(super) depth: usize,
    /// Its author's own rating, which stands in until the scorer's arrives.
    pub(super) prior: Option<f64>,
    pub(super) score: Option<f64>,
    /// What the scorer held against it.
    pub(super) critique: Option<String>,
    /// Its answer is only the outline of one, which is still to be written out.
    pub(super) is_outline: bool,
    pub(super) expansions: i32,
    pub(super) repeats: i32,
    /// How many ratings it and the nodes below it have had, and their sum.
    pub(super) visits: u32,
    pub(super) total_reward: f64,
    pub(super) parents: Vec<usize>,
    pub(super) children: Vec<usize>,
    pub(super) merged_from: Vec<String>,
    pub(super) merged_into: Option<usize>,
    /// Its words as a set of bits, to find likely duplicates without a call.
    fingerprint: [u128; 4],
}

impl Node {
    pub(super) fn proposed(thought: String, answer: Option<String>, prior: Option<f64>) -> Self {
        let mut fingerprint = [0; 4];
        for term in text::terms(&thought) {
            let bit = term.bytes().fold(0_u32, |hash, byte| {
                (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
            }) % 509;
            fingerprint[bit as usize / 128] |= 1 << (bit % 128);
        }
        Self {
            thought,
            answer,
            prior,
            fingerprint,
            ..Self::default()
        }
    }

    pub(super) fn candidate(&self) -> Option<Candidate> {
        let answer = self.answer.as_ref()?;
        Some(Candidate {
            is_partial: self.is_outline,
            ..Candidate::answer(answer, self.evaluation.clone().scored(self.score))
        })
    }

    /// Only plain thoughts merge: an answer or a tool's result must not be lost in a look-alike.
    pub(super) fn can_merge(&self) -> bool {
        self.depth > 0
            && self.answer.is_none()
            && self.tool_result.is_none()
            && self.merged_into.is_none()
    }

    fn likeness(&self, other: &Self) -> f64 {
        let count = |join: fn(u128, u128) -> u128| {
            self.fingerprint
                .iter()
                .zip(other.fingerprint)
                .map(|(a, b)| join(*a, b).count_ones())
                .sum::<u32>()
        };
        f64::from(count(|a, b| a & b)) / f64::from(count(|a, b| a | b).max(1))
    }
}

#[derive(Debug)]
pub(super) struct Graph {
    /// In order of creation. A merged node keeps its place, so that ids never change.
    pub(super) nodes: Vec<Node>,
    /// Whether own ratings count beside the scorer's, and not only until those arrive.
    pub(super) heeds_authors: bool,
}

pub(super) fn id(node: usize) -> String {
    if node == ROOT {
        "root".into()
    } else {
        format!("n{node}")
    }
}

pub(super) fn index_of(id: &str) -> Option<usize> {
    id.strip_prefix('n')?.parse().ok()
}

/// The `count` with the highest value, best first; among equals, the earliest.
fn top(rated: impl IntoIterator<Item = (usize, f64)>, count: usize) -> Vec<usize> {
    let order = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let best = rated.into_iter().k_smallest_by(count, order);
    best.map(|(node, _)| node).collect()
}

impl Graph {
    pub(super) fn new(problem: &str) -> Self {
        Self {
            nodes: vec![Node {
                thought: text::clip(problem, 500).into(),
                ..Node::default()
            }],
            heeds_authors: false,
        }
    }

    pub(super) fn living(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.merged_into.is_none())
    }

    fn children(&self, node: usize) -> impl Iterator<Item = &Node> {
        let children = self.nodes[node].children.iter();
        children.map(|child| &self.nodes[*child])
    }

    /// The node that stands for this one now.
    pub(super) fn heir(&self, node: usize) -> usize {
        std::iter::successors(Some(node), |node| self.nodes[*node].merged_into)
            .last()
            .unwrap_or(node)
    }

    pub(super) fn add(&mut self, parent: usize, node: Node) -> usize {
        let new = self.nodes.len();
        let depth = self.nodes[parent].depth + 1;
        // The parent may have been merged while it was being expanded.
        let parent = self.heir(parent);
        self.nodes.push(Node {
            depth,
            parents: vec![parent],
            ..node
        });
        self.nodes[parent].children.push(new);
        new
    }

    /// Before the thoughts that it gave are added.
    pub(super) fn note_expansion<'a>(
        &mut self,
        node: usize,
        thoughts: impl Iterator<Item = &'a str>,
    ) {
        let is_repeat = |thought: &&str| self.children(node).any(|child| child.thought == *thought);
        let repeats = thoughts.filter(is_repeat).count();
        self.nodes[node].expansions += 1;
        self.nodes[node].repeats += repeats as i32;
    }

    /// The node and all its ancestors.
    pub(super) fn lineage(&self, node: usize) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        let mut open = vec![node];
        while let Some(node) = open.pop() {
            if found.insert(node) {
                open.extend(&self.nodes[node].parents);
            }
        }
        found
    }

    /// From the root's child to the node, by the way it was first reached.
    pub(super) fn path(&self, node: usize) -> Vec<usize> {
        let mut path: Vec<_> = std::iter::successors(Some(node), |node| {
            self.nodes[*node].parents.first().copied()
        })
        .collect();
        path.pop();
        path.reverse();
        path
    }

    /// Sets a node's score, and rewards it and each ancestor once, however many paths lead there.
    pub(super) fn rate(&mut self, node: usize, score: f64) {
        self.nodes[node].score = Some(score);

        for ancestor in self.lineage(node) {
            self.nodes[ancestor].visits += 1;
            self.nodes[ancestor].total_reward += score;
        }
    }

    /// Folds a childless thought into `target`. False, with nothing changed, if that would make a cycle.
    pub(super) fn merge(&mut self, node: usize, target: usize, score: f64) -> bool {
        let Some(&parent) = self.nodes[node].parents.first() else {
            return false;
        };
        let is_allowed = self.nodes[node].can_merge()
            && self.nodes[node].children.is_empty()
            && self.nodes[target].can_merge();
        if !is_allowed || self.lineage(node).contains(&target) {
            return false;
        }
        self.nodes[node].merged_into = Some(target);
        self.nodes[parent].children.retain(|child| *child != node);
        if !self.nodes[target].parents.contains(&parent) {
            self.nodes[target].parents.push(parent);
            self.nodes[parent].children.push(target);
        }
        let thought = self.nodes[node].thought.clone();
        let raised = (self.nodes[target].score.unwrap_or(0.0).max(score) + MERGE_BONUS).min(1.0);
        self.nodes[target].merged_from.push(thought);
        self.rate(target, (raised * 1e6).round() / 1e6);
        true
    }

    /// Two opinions that err apart are better than one.
    pub(super) fn rating(&self, node: &Node) -> f64 {
        match (node.score, node.prior) {
            (Some(score), Some(own))
                if self.heeds_authors && node.evaluation.failure().is_none() =>
            {
                score.midpoint(own)
            }
            (Some(rating), _) | (None, Some(rating)) => rating,
            (None, None) if node.depth == 0 => ROOT_RATING,
            (None, None) => NEUTRAL,
        }
    }

    /// The nodes to expand next. A low score lowers a node's place but never rules it out.
    pub(super) fn most_promising(&self, count: usize, max_depth: usize) -> Vec<usize> {
        let is_wary = self.has_met_a_dead_end();
        let mut rated = Vec::new();
        for (index, node) in self.living() {
            if node.answer.is_some() || node.depth >= max_depth {
                continue;
            }
            let mut promise = self.rating(node);
            if !is_wary {
                promise += DEPTH_BONUS * node.depth as f64;
            } else if node.depth > 1 {
                promise = promise.powi(WARINESS);
            }
            let left = AFTER_EXPANSION.powi(node.expansions) * AFTER_REPEAT.powi(node.repeats);
            rated.push((index, promise.max(LEAST_PROMISE) * left));
        }
        top(rated, count)
    }

    fn has_met_a_dead_end(&self) -> bool {
        self.living().skip(1).any(|(index, node)| {
            let ratings = self.children(index).map(|child| self.rating(child));
            let best = ratings.reduce(f64::max);
            best.is_some_and(|best| best <= self.rating(node) - LET_DOWN)
        })
    }

    /// Rated thoughts that share the most words with any of `batch`, and that lie on none of their paths.
    pub(super) fn look_alikes(&self, batch: &[usize], count: usize) -> Vec<usize> {
        let above: BTreeSet<_> = batch.iter().flat_map(|node| self.path(*node)).collect();
        let others = self.living().filter(|(index, node)| {
            node.can_merge() && node.score.is_some() && !above.contains(index)
        });
        let likeness = |other: &Node| {
            let to_each = batch.iter().map(|node| self.nodes[*node].likeness(other));
            to_each.fold(0.0, f64::max)
        };
        top(others.map(|(index, other)| (index, likeness(other))), count)
    }

    /// The answer with the best path behind it, among those that no check has refused.
    pub(super) fn best_answer(&self) -> Option<usize> {
        let answers = self
            .living()
            .filter(|(_, node)| node.answer.is_some() && node.evaluation.failure().is_none());
        let mean = |end: usize| {
            let path = self.path(end);
            let ratings = path.iter().map(|node| self.rating(&self.nodes[*node]));
            ratings.sum::<f64>() / path.len() as f64
        };
        top(answers.map(|(index, _)| (index, mean(index))), 1).pop()
    }

    /// The best end under each of the root's strongest children, so that different approaches are heard.
    pub(super) fn strong_branches(&self, count: usize) -> Vec<usize> {
        let ends = self.best_ends(self.nodes.len().min(BRANCH_ENDS));
        let first_step = |end: &usize| self.path(*end).first().copied();
        ends.into_iter().unique_by(first_step).take(count).collect()
    }

    /// The ends of the best paths.
    pub(super) fn best_ends(&self, count: usize) -> Vec<usize> {
        let ends = self
            .living()
            .filter(|(index, node)| *index != ROOT && node.evaluation.failure().is_none());
        let value = |node: &Node| {
            node.score.or(node.prior).unwrap_or(0.0) + DEPTH_BONUS * node.depth as f64
        };
        let mut chosen: Vec<usize> = Vec::new();
        for end in top(ends.map(|(index, node)| (index, value(node))), 8 * count) {
            let passes_through = |better: &usize| self.path(*better).contains(&end);
            if chosen.len() < count && !chosen.iter().any(passes_through) {
                chosen.push(end);
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    fn grow(graph: &mut Graph, parent: usize) -> usize {
        graph.add(parent, Node::proposed("a thought".into(), None, None))
    }

    #[test]
    fn a_merge_adds_a_parent_raises_the_score_and_rewards_the_shared_root_once() {
        let mut graph = Graph::new("problem");
        let left = grow(&mut graph, ROOT);
        let right = grow(&mut graph, ROOT);
        let target = grow(&mut graph, left);
        let twin = grow(&mut graph, right);
        graph.rate(target, 0.6);
        assert!(graph.merge(twin, target, 0.5));
        assert_eq!(
            (&graph.nodes[target].parents, graph.nodes[target].score),
            (&vec![left, right], Some(0.65))
        );
        assert_eq!(
            [ROOT, left, right].map(|node| graph.nodes[node].visits),
            [2, 2, 1]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn links_stay_mutual_and_never_form_a_cycle(moves in prop::collection::vec((any::<Index>(), any::<Option<Index>>()), 1..40)) {
            let mut graph = Graph::new("problem");
            for (parent, target) in moves {
                let parent = parent.index(graph.nodes.len());
                let node = grow(&mut graph, parent);
                if !target.is_some_and(|target| graph.merge(node, target.index(node + 1), 0.5)) {
                    graph.rate(node, 0.5);
                }
            }
            prop_assert_eq!(graph.nodes[ROOT].visits as usize, graph.nodes.len() - 1);
            for (index, node) in graph.living() {
                prop_assert!(node.parents.iter().all(|parent| !graph.lineage(*parent).contains(&index)));
                prop_assert!(node.parents.iter().all(|parent| graph.nodes[*parent].children.contains(&index)));
                prop_assert!(node.children.iter().all(|child| graph.heir(*child) == *child && graph.nodes[*child].parents.contains(&index)));
            }
        }
    }
}
