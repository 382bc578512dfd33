//! When thoughts go to the scorer, and what its ratings do to the graph.

use super::{Call, Search};
use crate::run::{Event, EventKind, Flow, Particulars};
use crate::strategy::got::graph::{Node, id, index_of};
use crate::strategy::got::questions::{MAX_CANDIDATES, Rating};
use crate::strategy::got::trust::Trust;

const SCORED_AT_ONCE: usize = 9;

impl Search<'_> {
    /// Scores come before the next expansion when the authors' ratings have proved wrong, or when an answer may end the
    /// search.
    pub(super) fn must_wait_for_scores(&self) -> bool {
        let mut unscored = self.unscored.iter().map(|node| &self.graph.nodes[*node]);
        self.trust == Trust::Overturned
            || unscored.any(|node| node.answer.is_some() && !self.is_doubted(node))
    }

    /// While the authors' ratings hold, thoughts that would not fill a call wait for the next wave's.
    pub(super) fn due_for_scoring(&self) -> usize {
        let spare = if self.trust == Trust::Confirmed {
            self.unscored.len() % SCORED_AT_ONCE
        } else {
            0
        };
        self.unscored.len() - spare
    }

    pub(super) async fn score_all(&mut self) -> Flow<()> {
        let scoring = self.scoring(self.unscored.len());
        self.work(scoring).await
    }

    /// Takes the first `count` of the unscored thoughts.
    pub(super) fn scoring(&mut self, count: usize) -> Vec<Call> {
        let due: Vec<usize> = self.unscored.drain(..count).collect();
        due.chunks(SCORED_AT_ONCE)
            .map(|batch| Call::Score(batch.to_vec()))
            .collect()
    }

    /// The thoughts that one of `batch` may turn out to repeat: look-alikes elsewhere, and the batch's own earlier ones.
    pub(super) fn merge_candidates(&self, batch: &[usize]) -> Vec<usize> {
        if !self.params.enable_merging {
            return Vec::new();
        }
        let all_but_last = batch[..batch.len() - 1].iter().copied();
        let own: Vec<usize> = all_but_last
            .filter(|node| self.graph.nodes[*node].can_merge())
            .take(MAX_CANDIDATES / 2)
            .collect();
        let mut candidates = self.graph.look_alikes(batch, MAX_CANDIDATES - own.len());
        candidates.extend(own);
        candidates
    }

    pub(super) fn take_ratings(&mut self, batch: &[usize], mut ratings: Vec<Rating>) {
        // Ids decide when each appears once. A model that muddles them has still answered in order.
        if batch
            .iter()
            .all(|node| ratings.iter().any(|rating| rating.id == id(*node)))
        {
            ratings.sort_by_key(|rating| batch.iter().position(|node| id(*node) == rating.id));
        }
        let own_ratings = batch.iter().map(|node| self.graph.nodes[*node].prior);
        let both: Vec<_> = own_ratings
            .zip(ratings.iter().map(|rating| rating.score))
            .collect();
        self.trust = self.trust.after(&both);
        self.covariance.add(&both);
        self.graph.heeds_authors = self.covariance.is_positive();
        for (&node, rating) in batch.iter().zip(ratings) {
            self.graph.nodes[node].critique = rating.critique.clone();
            if !self.merge(node, &rating) {
                self.rate(node, rating.score);
            }
        }
    }

    /// By its own author, where authors have proved worth hearing.
    fn is_doubted(&self, node: &Node) -> bool {
        let is_heard = self.graph.heeds_authors || self.trust == Trust::Confirmed;
        is_heard
            && node
                .prior
                .is_some_and(|own| own < self.params.confidence_target / 2.0)
    }

    /// Folds the node into an earlier one that the scorer found it to repeat. False if it stays.
    fn merge(&mut self, node: usize, rating: &Rating) -> bool {
        let duplicate = rating.duplicate.as_ref();
        let close = duplicate.filter(|other| other.similarity >= self.params.merge_threshold);
        let repeated = close.and_then(|other| index_of(&other.of));
        let Some(earlier) = repeated.filter(|earlier| *earlier < node) else {
            return false;
        };
        let target = self.graph.heir(earlier);
        if !self.graph.merge(node, target, rating.score) {
            return false;
        }
        let (label, into) = (&id(node), id(target));
        let mut event = Event::of_node(EventKind::Merge, label, &format!("merged into {into}"));
        event.score = self.graph.nodes[target].score;
        self.run.report(
            &format!("node/{label}/merge"),
            event.with(Particulars::Parent(into)),
        );
        true
    }

    fn rate(&mut self, node: usize, score: f64) {
        self.graph.rate(node, score);
        let label = &id(node);
        let rating = Event::rating(label, "", Some(score));
        self.run.report(&format!("node/{label}/score"), rating);
        let rated = &self.graph.nodes[node];
        let is_solution = rated.answer.is_some()
            && score >= self.params.confidence_target
            && !self.is_doubted(rated);
        let best_so_far = self.solution.and_then(|best| self.graph.nodes[best].score);
        if is_solution && Some(score) > best_so_far {
            self.solution = Some(node);
        }
    }
}
