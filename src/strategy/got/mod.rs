//! Graph of Thoughts: a best-first search in waves, in which thoughts that arrive at the same point merge.
//!
//! A wave expands the most promising nodes while the last wave's thoughts are scored, going by their authors'
//! own ratings meanwhile, for as long as the scorer bears those out.

mod graph;
mod picture;
mod prompts;
mod trust;

use self::graph::{Graph, Node, id};
pub(crate) use self::picture::{Picture, Shown};
use self::prompts::{Conclusion, Expand, Expansion, MAX_CANDIDATES, Proposal, Rating, Ratings};
use self::trust::Trust;
use super::params;
use super::{Best, Detail, Report, Standing, put_forward, standing};
use crate::config::Kind;
use crate::run::{Event, EventKind, Evidence, Flow, Question, Run};

params! {
    /// Thoughts that each expansion proposes
    branching_factor: usize = 3, Kind::Whole(1, 20);
    /// Most nodes, counting the root and merged thoughts
    max_nodes: usize = 30, Kind::Whole(2, 10_000);
    /// Most steps in one path
    max_depth: usize = 8, Kind::Whole(1, 100);
    /// Merge thoughts that arrive at the same point
    enable_merging: bool = true, Kind::Switch;
    /// How alike two thoughts must be to merge
    merge_threshold: f64 = 0.7, Kind::Number(0.0, 1.0);
    /// The score at which an answer ends the search, when there is no check
    confidence_target: f64 = 0.85, Kind::Number(0.0, 1.0);
    /// Most nodes expanded at once
    batch_size: usize = 8, Kind::Whole(1, 64);
    /// Most tool calls
    max_tool_calls: usize = 10, Kind::Whole(0, 1000);
}

const SCORED_AT_ONCE: usize = 9;
/// The search gives up after this many waves in a row without a readable thought.
const BARREN_WAVES: usize = 2;

struct Search<'a> {
    run: &'a Run,
    params: Params,
    graph: Graph,
    unscored: Vec<usize>,
    failed: Vec<usize>,
    solution: Option<usize>,
    tools_left: usize,
    trust: Trust,
}

/// One call of a wave.
enum Job {
    Score(Vec<usize>),
    Expand(usize),
    Conclude,
}

enum Reply {
    Ratings(Vec<usize>, Option<Ratings>),
    Expansion(usize, Option<Expansion>),
    Conclusion(Option<Conclusion>),
}

pub(super) async fn reason(run: &Run, params: Params, report: &mut Report) -> Flow<Standing> {
    let tools_left = if run.brief.tools.is_empty() {
        0
    } else {
        params.max_tool_calls
    };
    let graph = Graph::new(&run.brief.problem);
    let mut search = Search {
        run,
        params,
        graph,
        unscored: Vec::new(),
        failed: Vec::new(),
        solution: None,
        tools_left,
        trust: Trust::Untested,
    };
    let mut conclusion = None;
    let ending = search.explore(&mut conclusion).await;

    let answer_of = |node: &Node| {
        Some(Best::answer(
            node.answer.as_ref()?,
            node.score,
            node.evidence.clone(),
        ))
    };
    let nodes = &search.graph.nodes;
    let mut candidates: Vec<_> = search
        .graph
        .best_ends(1)
        .into_iter()
        .map(|end| Best::partial(&nodes[end].thought))
        .collect();
    // The conclusion has seen the best answers, so it replaces those that were not good enough to end the search.
    let is_concluded = conclusion
        .as_ref()
        .is_some_and(|best: &Best| best.evidence.failure().is_none());
    candidates.extend(
        nodes
            .iter()
            .rev()
            .filter(|_| !is_concluded)
            .filter_map(answer_of)
            .chain(conclusion),
    );
    candidates.extend(search.solution.and_then(|node| answer_of(&nodes[node])));
    candidates
        .into_iter()
        .for_each(|candidate| candidate.challenge(&mut report.best));
    report.detail = Detail::Graph(Picture::of(&search.graph, search.solution));
    ending
}

impl Search<'_> {
    async fn explore(&mut self, conclusion: &mut Option<Best>) -> Flow<Standing> {
        let (mut wave, mut barren) = (0, 0);
        loop {
            wave += 1;
            let is_doubted = |node: &Node| {
                self.trust == Trust::Confirmed
                    && node
                        .prior
                        .is_some_and(|own| own < self.params.confidence_target / 2.0)
            };
            let may_be_solved = self
                .unscored
                .iter()
                .map(|node| &self.graph.nodes[*node])
                .any(|node| node.answer.is_some() && !is_doubted(node));
            if may_be_solved || self.trust == Trust::Overturned {
                let jobs = self.scoring(wave);
                self.work(jobs).await?;
            }
            if let Some(standing) = self.solved() {
                return Ok(standing);
            }
            let before = self.graph.nodes.len();
            if before >= self.params.max_nodes || barren >= BARREN_WAVES {
                break;
            }
            let expansions = self.expansions(wave);
            // Thoughts that would not fill a call wait for the next wave's.
            let spare = if self.trust == Trust::Confirmed {
                self.unscored.len() % SCORED_AT_ONCE
            } else {
                0
            };
            let later = self.unscored.split_off(self.unscored.len() - spare);
            let mut jobs = self.scoring(wave);
            self.unscored = later;
            jobs.extend(expansions);
            self.work(jobs).await?;
            if let Some(standing) = self.solved() {
                return Ok(standing);
            }
            barren = if self.graph.nodes.len() == before {
                barren + 1
            } else {
                0
            };
        }
        if self.graph.nodes.len() == 1 {
            return Ok(Standing::Unsettled);
        }
        let mut jobs = vec![(
            "conclude".into(),
            prompts::conclude(&self.graph, &self.failed),
            Job::Conclude,
        )];
        jobs.extend(self.scoring(wave));
        let answer = self.work(jobs).await?;
        let Some(answer) = answer.filter(|_| self.solution.is_none()) else {
            return Ok(self.solved().unwrap_or(Standing::Unsettled));
        };
        let passed =
            put_forward(self.run, "conclusion", &answer, conclusion).await? == Evidence::Passed;
        Ok(if passed {
            Standing::Verified
        } else {
            Standing::Unsettled
        })
    }

    fn solved(&self) -> Option<Standing> {
        standing(&self.graph.nodes[self.solution?].evidence, true)
    }

    /// Spreads what is left of the nodes over enough waves to reach `max_depth`, narrow ones first.
    fn expansions(&self, wave: usize) -> Vec<(String, Question, Job)> {
        let Params {
            branching_factor,
            max_nodes,
            max_depth,
            batch_size,
            ..
        } = self.params;
        let mut room = max_nodes - self.graph.nodes.len();
        // Waiting for scores doubles a wave's round trips, so there is one wave fewer.
        let waves_left = (max_depth + usize::from(self.trust != Trust::Overturned))
            .saturating_sub(wave)
            .max(1);
        let width = (room.div_ceil(branching_factor) / waves_left).clamp(1, batch_size);
        let job = |node: usize| {
            let count = branching_factor.min(room);
            room -= count;
            let expand = Expand {
                node,
                count,
                is_last_level: self.graph.nodes[node].depth + 1 == max_depth,
                with_tools: self.tools_left > 0,
            };
            (
                format!("wave/{wave}/expand/{}", id(node)),
                prompts::expand(self.run, &self.graph, &self.failed, &expand),
                Job::Expand(node),
            )
        };
        self.graph
            .most_promising(width, max_depth)
            .into_iter()
            .map(job)
            .collect()
    }

    fn scoring(&mut self, wave: usize) -> Vec<(String, Question, Job)> {
        let job = |batch: &[usize]| {
            let mut candidates = Vec::new();
            if self.params.enable_merging {
                // The later thoughts of a batch may repeat its earlier ones.
                candidates.extend(
                    batch[..batch.len() - 1]
                        .iter()
                        .filter(|node| self.graph.nodes[**node].can_merge())
                        .take(MAX_CANDIDATES / 2),
                );
                candidates.splice(
                    ..0,
                    self.graph
                        .look_alikes(batch, MAX_CANDIDATES - candidates.len()),
                );
            }
            (
                format!("wave/{wave}/score/{}", id(batch[0])),
                prompts::score(&self.graph, batch, &candidates),
                Job::Score(batch.to_vec()),
            )
        };
        let jobs = self.unscored.chunks(SCORED_AT_ONCE).map(job).collect();
        self.unscored.clear();
        jobs
    }

    /// Makes a wave's calls together, then takes their replies in order. Gives the conclusion, if one was asked for.
    async fn work(&mut self, jobs: Vec<(String, Question, Job)>) -> Flow<Option<String>> {
        let run = self.run;
        let mut calls = Vec::new();
        for (key, question, job) in jobs {
            calls.push(async move {
                Ok(match job {
                    Job::Score(batch) => Reply::Ratings(batch, run.ask(&key, &question).await?),
                    Job::Expand(node) => Reply::Expansion(node, run.ask(&key, &question).await?),
                    Job::Conclude => Reply::Conclusion(run.ask(&key, &question).await?),
                })
            });
        }
        let mut conclusion = None;
        for reply in run.all(calls).await {
            match reply? {
                Reply::Ratings(batch, ratings) => {
                    self.take_ratings(&batch, ratings.map(|all| all.ratings).unwrap_or_default())
                }
                Reply::Expansion(parent, expansion) => {
                    for proposal in expansion
                        .into_iter()
                        .flat_map(|expansion| expansion.thoughts)
                    {
                        self.take_proposal(parent, proposal).await?;
                    }
                }
                Reply::Conclusion(reply) => conclusion = reply.map(|reply| reply.answer),
            }
        }
        Ok(conclusion)
    }

    async fn take_proposal(
        &mut self,
        parent: usize,
        Proposal {
            thought,
            tool_call,
            answer,
            score,
        }: Proposal,
    ) -> Flow<()> {
        if self.solution.is_some() {
            return Ok(());
        }
        let tool_call = tool_call.filter(|_| self.tools_left > 0);
        // An answer written beside a tool call has not seen the result.
        let answer = answer.filter(|_| tool_call.is_none());
        let node = self.graph.add(
            parent,
            Node::proposed(thought.clone(), answer.clone(), score),
        );
        let label = id(node);
        self.run.emit(
            &format!("node/{label}"),
            Event::new(EventKind::Thought, thought)
                .of(&label)
                .at_depth(self.graph.nodes[node].depth)
                .scored(score),
        );
        if let Some(call) = tool_call {
            self.tools_left -= 1;
            self.graph.nodes[node].tool_result = Some(
                self.run
                    .use_tool(&format!("node/{label}/tool"), call)
                    .await?,
            );
        }
        if let Some(answer) = answer {
            self.graph.nodes[node].evidence =
                put_forward(self.run, &label, &answer, &mut None).await?;
        }
        match self.graph.nodes[node].evidence {
            Evidence::None => self.unscored.push(node),
            Evidence::Passed => self.solution = Some(node),
            Evidence::Failed(_) => {
                self.graph.rate(node, 0.0);
                self.failed.push(node);
            }
        }
        Ok(())
    }

    fn take_ratings(&mut self, batch: &[usize], mut ratings: Vec<Rating>) {
        // Ids decide when each appears once. A model that muddles them has still answered in order.
        if batch
            .iter()
            .all(|node| ratings.iter().any(|rating| rating.id == id(*node)))
        {
            ratings.sort_by_key(|rating| batch.iter().position(|node| id(*node) == rating.id));
        }
        let both: Vec<_> = batch
            .iter()
            .zip(&ratings)
            .map(|(node, rating)| (self.graph.nodes[*node].prior, rating.score))
            .collect();
        self.trust = self.trust.after(&both);
        for (
            &node,
            Rating {
                score, duplicate, ..
            },
        ) in batch.iter().zip(ratings)
        {
            let label = id(node);
            let duplicate =
                duplicate.filter(|duplicate| duplicate.similarity >= self.params.merge_threshold);
            let target = duplicate
                .and_then(|duplicate| duplicate.of.strip_prefix('n')?.parse().ok())
                .filter(|target| *target < node);
            if let Some(target) = target.map(|target| self.graph.heir(target))
                && self.graph.merge(node, target, score)
            {
                let event =
                    Event::new(EventKind::Merge, format!("merged into {}", id(target))).of(&label);
                self.run.emit(
                    &format!("node/{label}/merge"),
                    event.scored(self.graph.nodes[target].score),
                );
                continue;
            }
            self.graph.rate(node, score);
            self.run.emit(
                &format!("node/{label}/score"),
                Event::new(EventKind::Evaluation, "")
                    .of(&label)
                    .scored(Some(score)),
            );
            let best_so_far = self.solution.and_then(|best| self.graph.nodes[best].score);
            if self.graph.nodes[node].answer.is_some()
                && score >= self.params.confidence_target
                && Some(score) > best_so_far
            {
                self.solution = Some(node);
            }
        }
    }
}
