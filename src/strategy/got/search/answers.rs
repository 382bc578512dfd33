//! How a search comes to its answer: by writing out an outline, or by concluding from all that it has found.

use super::{Call, Search};
use crate::run::{Best, Candidate, Flow};
use crate::store::Status;
use crate::strategy::got::graph::{Node, id};
use crate::strategy::got::questions::Conclude;
use crate::strategy::put_forward;

impl Search<'_> {
    pub(in crate::strategy::got) fn best(&self) -> Best {
        let mut best = Best::default();
        for end in self.graph.best_ends(1) {
            best.offer(Candidate::partial(&self.graph.nodes[end].thought));
        }
        // The conclusion has seen the best answers, so it replaces those that were not good enough to end the search.
        let conclusion = self.conclusion.0.clone();
        if conclusion
            .as_ref()
            .is_none_or(|conclusion| conclusion.evaluation.failure().is_some())
        {
            // Backwards, so that among equals the earliest is offered last.
            for answer in self.graph.nodes.iter().rev().filter_map(Node::candidate) {
                best.offer(answer);
            }
        }
        let solution = self
            .solution
            .and_then(|node| self.graph.nodes[node].candidate());
        for candidate in conclusion.into_iter().chain(solution) {
            best.offer(candidate);
        }
        best
    }

    /// A solution that is only an outline is written in full, with the other strong branches and the scorer's criticism.
    pub(super) async fn write_out(&mut self, status: Status) -> Flow<Status> {
        let Some(node) = self
            .solution
            .filter(|node| self.graph.nodes[*node].is_outline)
        else {
            return Ok(status);
        };
        if !self.write_and_examine(node).await? {
            return Ok(Status::Unsettled);
        }
        Ok(Status::of(&self.graph.nodes[node].evaluation, true).unwrap_or(Status::Unsettled))
    }

    /// A check can only judge what is written out, so in each wave the surest outline among the new nodes is.
    pub(super) async fn examine_best_outline(&mut self, first_new: usize) -> Flow<()> {
        let nodes = &self.graph.nodes;
        let outlines = (first_new..nodes.len())
            .rev()
            .filter(|node| nodes[*node].is_outline);
        let prior = |node: &usize| nodes[*node].prior.unwrap_or(0.0);
        let surest = outlines.max_by(|a, b| prior(a).total_cmp(&prior(b)));
        let Some(node) = surest.filter(|_| self.run.brief().checked && self.solution.is_none())
        else {
            return Ok(());
        };
        self.unscored
            .retain(|other| !self.graph.nodes[*other].is_outline);
        if self.write_and_examine(node).await? {
            self.take_evaluation(node);
        }
        Ok(())
    }

    /// The last thoughts are scored beside the conclusion, and may still turn out to hold a solution.
    pub(super) async fn conclude(&mut self) -> Flow<Status> {
        if self.graph.nodes.len() == 1 {
            return Ok(Status::Unsettled);
        }
        // Whoever answers one question at a time takes the conclusion to be the last.
        if self.method.is_answered_in_turn {
            self.score_all().await?;
            if let Some(status) = self.solved() {
                return self.write_out(status).await;
            }
        }
        let mut calls = vec![Call::Conclude];
        calls.extend(self.scoring(self.unscored.len()));
        self.work(calls).await?;
        if let Some(status) = self.solved() {
            self.conclusion = Best::default();
            return self.write_out(status).await;
        }
        let Some(conclusion) = self.conclusion.0.take() else {
            return Ok(Status::Unsettled);
        };
        let best = &mut self.conclusion;
        let evaluation = put_forward(self.run, "conclusion", &conclusion.text, best).await?;
        Ok(Status::of_last_resort(&evaluation))
    }

    pub(super) async fn write_answer(
        &self,
        name: &str,
        lead: Option<usize>,
    ) -> Flow<Option<String>> {
        let question = Conclude {
            graph: &self.graph,
            failed: &self.failed,
            lead,
            form: self.run.brief().form(),
        };
        let solution = self.run.ask(name, &question).await?;
        Ok(solution.map(|solution| solution.answer))
    }

    /// False if no reply could be used.
    async fn write_and_examine(&mut self, node: usize) -> Flow<bool> {
        let label = &id(node);
        let name = &format!("node/{label}/write");
        let Some(written) = self.write_answer(name, Some(node)).await? else {
            return Ok(false);
        };
        let node = &mut self.graph.nodes[node];
        node.is_outline = false;
        let answer = node.answer.insert(written);
        node.evaluation = put_forward(self.run, label, answer, &mut Best::default()).await?;
        Ok(true)
    }
}
