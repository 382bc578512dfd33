//! The search itself. A wave expands the most promising nodes while the last wave's thoughts are scored, going by
//! their authors' own ratings meanwhile, for as long as the scorer bears those out.

use super::GraphOfThoughts;
use super::graph::{Graph, Node, id, index_of};
use super::questions::{Conclude, Expand, MAX_CANDIDATES, Proposal, Rate, Rating, takes_results};
use super::result::GraphResult;
use super::trust::{Covariance, Trust};
use crate::agent::Tools;
use crate::run::{Best, Candidate, Flow, Milestone, Run};
use crate::store::Status;
use crate::strategy::{Method, put_forward};
use crate::tool::ToolResult;

const SCORED_AT_ONCE: usize = 9;
/// However shallow the search, it needs so many chances to change its mind.
const LEAST_WAVES: usize = 8;
/// The search gives up after this many waves in a row without a readable thought.
const BARREN_WAVES: usize = 2;

pub(super) struct Search<'a> {
    run: &'a Run,
    params: &'a GraphOfThoughts,
    method: &'a Method,
    graph: Graph,
    wave: usize,
    unscored: Vec<usize>,
    /// The nodes whose answers a check refused.
    failed: Vec<usize>,
    solution: Option<usize>,
    /// The answer that was asked for when the nodes ran out.
    conclusion: Best,
    tool_calls_left: usize,
    trust: Trust,
    covariance: Covariance,
}

/// One call of a wave.
enum Call {
    Score(Vec<usize>),
    Expand {
        node: usize,
        count: usize,
        tool_calls: usize,
    },
    Conclude,
}

enum CallResult {
    Scored {
        batch: Vec<usize>,
        ratings: Vec<Rating>,
    },
    Expanded {
        parent: usize,
        proposals: Vec<Proposal>,
        tool_results: Vec<ToolResult>,
    },
    Concluded(Option<String>),
}

impl<'a> Search<'a> {
    pub(super) fn new(run: &'a Run, params: &'a GraphOfThoughts, method: &'a Method) -> Self {
        Self {
            method,
            run,
            params,
            graph: Graph::new(&run.brief().problem),
            wave: 0,
            unscored: Vec::new(),
            failed: Vec::new(),
            solution: None,
            conclusion: Best::default(),
            tool_calls_left: if run.brief().tools.is_empty() {
                0
            } else {
                params.max_tool_calls
            },
            trust: Trust::Untested,
            covariance: Covariance::default(),
        }
    }

    pub(super) async fn explore(&mut self) -> Flow<Status> {
        let mut barren_waves = 0;
        loop {
            self.wave += 1;
            if self.must_wait_for_scores() {
                let scoring = self.scoring(self.unscored.len());
                self.work(scoring).await?;
            }
            if let Some(status) = self.solved() {
                return self.write_out(status).await;
            }
            let nodes_before = self.graph.nodes.len();
            if nodes_before >= self.params.max_nodes || barren_waves >= BARREN_WAVES {
                return self.conclude().await;
            }
            let mut calls = self.scoring(self.due_for_scoring());
            calls.extend(self.expansions());
            self.work(calls).await?;
            self.examine_best_outline(nodes_before).await?;
            if let Some(status) = self.solved() {
                return self.write_out(status).await;
            }
            if self
                .params
                .too_slow_for_search(self.run, self.method)
                .is_some()
            {
                return Ok(Status::Unsettled);
            }
            barren_waves = if self.graph.nodes.len() == nodes_before {
                barren_waves + 1
            } else {
                0
            };
        }
    }

    pub(super) fn best(&self) -> Best {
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

    pub(super) fn result(&self) -> GraphResult {
        GraphResult::of(&self.graph, self.solution)
    }

    fn solved(&self) -> Option<Status> {
        Status::of(&self.graph.nodes[self.solution?].evaluation, true)
    }

    /// By its own author, where authors have proved worth hearing.
    fn is_doubted(&self, node: &Node) -> bool {
        let is_heard = self.graph.heeds_authors || self.trust == Trust::Confirmed;
        is_heard
            && node
                .prior
                .is_some_and(|own| own < self.params.confidence_target / 2.0)
    }

    /// Scores come before the next expansion when the authors' ratings have proved wrong, or when an answer may end the
    /// search.
    fn must_wait_for_scores(&self) -> bool {
        let mut unscored = self.unscored.iter().map(|node| &self.graph.nodes[*node]);
        self.trust == Trust::Overturned
            || unscored.any(|node| node.answer.is_some() && !self.is_doubted(node))
    }

    /// While the authors' ratings hold, thoughts that would not fill a call wait for the next wave's.
    fn due_for_scoring(&self) -> usize {
        let spare = if self.trust == Trust::Confirmed {
            self.unscored.len() % SCORED_AT_ONCE
        } else {
            0
        };
        self.unscored.len() - spare
    }

    /// Takes the first `count` of the unscored thoughts.
    fn scoring(&mut self, count: usize) -> Vec<Call> {
        let due: Vec<usize> = self.unscored.drain(..count).collect();
        due.chunks(SCORED_AT_ONCE)
            .map(|batch| Call::Score(batch.to_vec()))
            .collect()
    }

    /// Spreads what is left of the nodes over enough waves to reach `max_depth`, narrow ones first.
    fn expansions(&self) -> Vec<Call> {
        let GraphOfThoughts {
            branching_factor,
            max_nodes,
            max_depth,
            batch_size,
            ..
        } = *self.params;
        let mut room = max_nodes - self.graph.nodes.len();
        // Waiting for scores doubles a wave's round trips, so there is one wave fewer.
        let waves = max_depth.max(LEAST_WAVES) + usize::from(self.trust != Trust::Overturned);
        let waves_left = waves.saturating_sub(self.wave).max(1);
        let width = (room.div_ceil(branching_factor) / waves_left).clamp(1, batch_size);
        let mut calls_left = self.tool_calls_left;
        let mut calls = Vec::new();
        for node in self.graph.most_promising(width, max_depth) {
            let count = branching_factor.min(room);
            if count == 0 {
                break;
            }
            room -= count;
            // Each call becomes a node, so it needs room too.
            let tool_calls = calls_left.min(room).min(branching_factor);
            calls_left -= tool_calls;
            room -= tool_calls;
            calls.push(Call::Expand {
                node,
                count,
                tool_calls,
            });
        }
        calls
    }

    /// A solution that is only an outline is written in full, with the other strong branches and the scorer's criticism.
    async fn write_out(&mut self, status: Status) -> Flow<Status> {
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
    async fn examine_best_outline(&mut self, first_new: usize) -> Flow<()> {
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

    /// False if no reply could be used.
    async fn write_and_examine(&mut self, node: usize) -> Flow<bool> {
        let label = &id(node);
        let question = Conclude {
            graph: &self.graph,
            failed: &self.failed,
            lead: Some(node),
            form: self.run.brief().form(),
        };
        let Some(written) = self
            .run
            .ask(&format!("node/{label}/write"), &question)
            .await?
        else {
            return Ok(false);
        };
        let node = &mut self.graph.nodes[node];
        node.is_outline = false;
        let answer = node.answer.insert(written.answer);
        node.evaluation = put_forward(self.run, label, answer, &mut Best::default()).await?;
        Ok(true)
    }

    /// The last thoughts are scored beside the conclusion, and may still turn out to hold a solution.
    async fn conclude(&mut self) -> Flow<Status> {
        if self.graph.nodes.len() == 1 {
            return Ok(Status::Unsettled);
        }
        // Whoever answers one question at a time takes the conclusion to be the last.
        if self.method.is_answered_in_turn {
            let scoring = self.scoring(self.unscored.len());
            self.work(scoring).await?;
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
        let evaluation = put_forward(
            self.run,
            "conclusion",
            &conclusion.text,
            &mut self.conclusion,
        )
        .await?;
        Ok(Status::of_last_resort(&evaluation))
    }

    /// Makes a wave's calls together, then takes their replies in order. Node ids follow that order, so none is taken
    /// after a gap.
    async fn work(&mut self, calls: Vec<Call>) -> Flow<()> {
        let results = self
            .run
            .all(calls.into_iter().map(|call| self.perform(call)).collect())
            .await;
        for result in results {
            match result? {
                CallResult::Scored { batch, ratings } => self.take_ratings(&batch, ratings),
                CallResult::Expanded {
                    parent,
                    proposals,
                    tool_results,
                } => {
                    for result in tool_results {
                        self.take_tool_result(parent, result);
                    }
                    self.graph.note_expansion(
                        parent,
                        proposals.iter().map(|proposal| proposal.thought.as_str()),
                    );
                    for proposal in proposals {
                        self.take_proposal(parent, proposal).await?;
                    }
                }
                CallResult::Concluded(answer) => {
                    self.conclusion =
                        Best(answer.map(|answer| Candidate::answer(&answer, Default::default())));
                }
            }
        }
        Ok(())
    }

    async fn perform(&self, call: Call) -> Flow<CallResult> {
        let Self {
            run,
            graph,
            failed,
            wave,
            ..
        } = self;
        Ok(match call {
            Call::Score(batch) => {
                let question = Rate {
                    graph,
                    batch: &batch,
                    candidates: &self.merge_candidates(&batch),
                };
                let reply = run
                    .ask(&format!("wave/{wave}/score/{}", id(batch[0])), &question)
                    .await?;
                CallResult::Scored {
                    ratings: reply.map(|reply| reply.ratings).unwrap_or_default(),
                    batch,
                }
            }
            Call::Expand {
                node,
                count,
                tool_calls,
            } => {
                let is_last_level = graph.nodes[node].depth + 1 == self.params.max_depth;
                let question = Expand {
                    graph,
                    failed,
                    node,
                    count,
                    is_last_level,
                    form: run.brief().form(),
                };
                let mut tools = Tools::new(run, tool_calls);
                let reply = tools
                    .ask(run, &expansion_name(*wave, node), &question)
                    .await?;
                CallResult::Expanded {
                    parent: node,
                    proposals: reply.map(|reply| reply.thoughts).unwrap_or_default(),
                    tool_results: tools.results,
                }
            }
            Call::Conclude => {
                let reply = run
                    .ask(
                        "conclude",
                        &Conclude {
                            graph,
                            failed,
                            lead: None,
                            form: run.brief().form(),
                        },
                    )
                    .await?;
                CallResult::Concluded(reply.map(|reply| reply.answer))
            }
        })
    }

    /// The thoughts that one of `batch` may turn out to repeat: look-alikes elsewhere, and the batch's own earlier ones.
    fn merge_candidates(&self, batch: &[usize]) -> Vec<usize> {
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

    fn take_tool_result(&mut self, parent: usize, result: ToolResult) {
        let thought = format!("Use {}.", result.call.tool);
        let node = self.graph.add(parent, Node::proposed(thought, None, None));
        self.graph.nodes[node].tool_result = Some(result);
        self.tool_calls_left -= 1;
        self.unscored.push(node);
    }

    async fn take_proposal(&mut self, parent: usize, proposal: Proposal) -> Flow<()> {
        if self.solution.is_some() {
            return Ok(());
        }
        let Proposal {
            thought,
            answer,
            outline,
            score,
        } = proposal;
        let is_outline = answer.is_none() || !takes_results(self.run.brief().form());
        let answer = answer.or(outline);
        let node = self.graph.add(
            parent,
            Node::proposed(thought.clone(), answer.clone(), score),
        );
        let label = &id(node);
        let depth = self.graph.nodes[node].depth;
        self.run.report(
            &format!("node/{label}"),
            Milestone::Branch {
                node: label,
                text: &thought,
                depth,
                score,
            },
        );
        match answer {
            Some(_) if is_outline => self.graph.nodes[node].is_outline = true,
            Some(answer) => {
                self.graph.nodes[node].evaluation =
                    put_forward(self.run, label, &answer, &mut Best::default()).await?;
            }
            None => {}
        }
        self.take_evaluation(node);
        Ok(())
    }

    fn take_evaluation(&mut self, node: usize) {
        match self.graph.nodes[node].evaluation.passed {
            None => self.unscored.push(node),
            Some(true) => self.solution = Some(node),
            Some(false) => {
                self.graph.rate(node, 0.0);
                self.failed.push(node);
            }
        }
    }

    fn take_ratings(&mut self, batch: &[usize], mut ratings: Vec<Rating>) {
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

    /// Folds the node into an earlier one that the scorer found it to repeat. False if it stays.
    fn merge(&mut self, node: usize, rating: &Rating) -> bool {
        let Some(duplicate) = rating
            .duplicate
            .as_ref()
            .filter(|duplicate| duplicate.similarity >= self.params.merge_threshold)
        else {
            return false;
        };
        let Some(earlier) = index_of(&duplicate.of).filter(|earlier| *earlier < node) else {
            return false;
        };
        let target = self.graph.heir(earlier);
        if !self.graph.merge(node, target, rating.score) {
            return false;
        }
        let merged = Milestone::Merged {
            node: &id(node),
            into: &id(target),
            score: self.graph.nodes[target].score,
        };
        self.run.report(&format!("node/{}/merge", id(node)), merged);
        true
    }

    fn rate(&mut self, node: usize, score: f64) {
        self.graph.rate(node, score);
        let label = &id(node);
        self.run.report(
            &format!("node/{label}/score"),
            Milestone::Rated {
                node: label,
                comment: "",
                score: Some(score),
            },
        );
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

impl GraphOfThoughts {
    /// The model's speed, if the search is to end after its first expansion. One whose size the user has set goes on.
    pub(crate) fn too_slow_for_search(&self, run: &Run, method: &Method) -> Option<u32> {
        method
            .slow_speed(run, &expansion_name(1, 0))
            .filter(|_| self.max_nodes == Self::default().max_nodes)
    }
}

fn expansion_name(wave: usize, node: usize) -> String {
    format!("wave/{wave}/expand/{}", id(node))
}
