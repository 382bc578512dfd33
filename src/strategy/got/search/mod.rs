//! The search itself. A wave expands the most promising nodes while the last wave's thoughts are scored, going by
//! their authors' own ratings meanwhile, for as long as the scorer bears those out.

mod answers;
mod scoring;

use super::GraphOfThoughts;
use super::graph::{Graph, Node, id};
use super::questions::{Expand, Proposal, Rate, Rating, takes_results};
use super::result::GraphResult;
use super::trust::{Covariance, Trust};
use crate::agent::Tools;
use crate::run::{Best, Candidate, Event, Flow, Particulars, Run};
use crate::store::Status;
use crate::strategy::{Method, put_forward};
use crate::tool::ToolResult;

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
        let has_tools = !run.brief().tools.is_empty();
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
            tool_calls_left: if has_tools { params.max_tool_calls } else { 0 },
            trust: Trust::Untested,
            covariance: Covariance::default(),
        }
    }

    pub(super) async fn explore(&mut self) -> Flow<Status> {
        let mut barren_waves = 0;
        loop {
            self.wave += 1;
            if self.must_wait_for_scores() {
                self.score_all().await?;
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
            barren_waves = if self.graph.nodes.len() == nodes_before {
                barren_waves + 1
            } else {
                0
            };
        }
    }

    pub(super) fn result(&self) -> GraphResult {
        GraphResult::of(&self.graph, self.solution)
    }

    fn solved(&self) -> Option<Status> {
        Status::of(&self.graph.nodes[self.solution?].evaluation, true)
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

    /// Makes a wave's calls together, then takes their replies in order. Node ids follow that order, so none is taken
    /// after a gap.
    async fn work(&mut self, calls: Vec<Call>) -> Flow<()> {
        let batch = calls.into_iter().map(|call| self.perform(call));
        for result in self.run.all(batch).await {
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
                    let thoughts = proposals.iter().map(|proposal| proposal.thought.as_str());
                    self.graph.note_expansion(parent, thoughts);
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
        let (run, graph, wave) = (self.run, &self.graph, self.wave);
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
                    failed: &self.failed,
                    node,
                    count,
                    is_last_level,
                    form: run.brief().form(),
                };
                let mut tools = Tools::new(run, tool_calls);
                let reply = tools
                    .ask(run, &expansion_name(wave, node), &question)
                    .await?;
                CallResult::Expanded {
                    parent: node,
                    proposals: reply.map(|reply| reply.thoughts).unwrap_or_default(),
                    tool_results: tools.results,
                }
            }
            Call::Conclude => CallResult::Concluded(self.write_answer("conclude", None).await?),
        })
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
        let is_outline = proposal.answer.is_none() || !takes_results(self.run.brief().form());
        let answer = proposal.answer.or(proposal.outline);
        let proposed = Node::proposed(proposal.thought.clone(), answer.clone(), proposal.score);
        let node = self.graph.add(parent, proposed);
        let label = &id(node);
        let event = Event {
            depth: Some(self.graph.nodes[node].depth),
            score: proposal.score,
            particulars: Particulars::Parent(id(parent)),
            ..Event::thought(label, &proposal.thought)
        };
        self.run.report(&format!("node/{label}"), event);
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
}

fn expansion_name(wave: usize, node: usize) -> String {
    format!("wave/{wave}/expand/{}", id(node))
}
