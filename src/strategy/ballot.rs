//! Answers to one problem, and how many of them are the same.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout, ToCards};
use super::solve::Solve;
use crate::agent::Tools;
use crate::answer::Gist;
use crate::model::ModelChoice;
use crate::run::{Best, Candidate, Evaluation, Event, Flow, Run};
use crate::stored::is_default;
use crate::text;

/// What an answer rests on, the strongest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    Check,
    /// Prose and an executed program have both come to it.
    TwoMethods,
    /// Of samples that were drawn in one way.
    Agreement,
    #[default]
    Model,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Way {
    #[default]
    Prose,
    Program,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Ballot {
    /// Most votes first; among equals, the earliest.
    tally: Vec<Count>,
    samples: Vec<Sample>,
    total_samples: usize,
    /// What the user's command gave the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) score: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Count {
    answer: String,
    votes: usize,
    /// How many of them are by a program.
    #[serde(default, skip_serializing_if = "is_default")]
    by_program: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sample {
    pub(crate) number: usize,
    #[serde(rename = "method", skip_serializing_if = "is_default")]
    pub(crate) way: Way,
    /// Of a program, its code.
    pub(crate) thoughts: Vec<String>,
    /// None when no reply could be used.
    pub(crate) answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) model: Option<ModelChoice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) passed: Option<bool>,
    /// What the user's command gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) measured: Option<f64>,
    #[serde(skip)]
    pub(crate) evaluation: Evaluation,
    /// What its answer comes to, if it may vote.
    #[serde(skip)]
    pub(crate) gist: Option<Gist>,
    /// The number of the first sample that gave the same answer.
    #[serde(skip)]
    pub(super) vote: Option<usize>,
}

impl Sample {
    /// `run` is its own scope.
    pub(crate) async fn draw(
        run: &Run,
        number: usize,
        question: &Solve,
        max_tool_calls: usize,
    ) -> Flow<Self> {
        let mut sample = Self {
            number,
            model: question.model.clone(),
            ..Self::default()
        };
        let mut tools = Tools::new(run, max_tool_calls);
        if let Some(solution) = tools.ask(run, "", question).await? {
            run.report("answer", Event::answer(&sample.label(), &solution.answer));
            if run.misfit(&solution.answer).await?.is_none() {
                sample.gist = Some(Gist::of(&solution.answer, &run.brief().problem));
            }
            sample.thoughts = solution.thoughts();
            sample.answer = Some(solution.answer);
        }
        Ok(sample)
    }

    /// One that has been given, and examined, outside the ballot.
    pub(crate) fn first(run: &Run, candidate: Option<&Candidate>, thoughts: Vec<String>) -> Self {
        let evaluation =
            candidate.map_or_else(Evaluation::default, |given| given.evaluation.clone());
        Self {
            number: 1,
            thoughts,
            answer: candidate.map(|given| given.text.clone()),
            passed: evaluation.passed,
            evaluation,
            gist: candidate.map(|given| Gist::of(&given.text, &run.brief().problem)),
            ..Self::default()
        }
    }

    pub(super) fn label(&self) -> String {
        format!("s{}", self.number)
    }

    pub(super) async fn examine(&mut self, run: &Run) -> Flow<()> {
        if let Some(answer) = &self.answer {
            self.evaluation = run.examine(&self.label(), answer).await?;
            self.passed = self.evaluation.passed;
        }
        Ok(())
    }
}

impl Ballot {
    pub(crate) fn samples(&self) -> &[Sample] {
        &self.samples
    }

    pub(crate) fn cast(&mut self, mut sample: Sample) -> &mut Sample {
        sample.vote = self.vote_of(&sample);
        self.samples.push(sample);
        self.total_samples = self.samples.len();
        self.tally = self.counted();
        &mut self.samples[self.total_samples - 1]
    }

    /// Keeps every sample that arrived, and examines them in order until one `is_enough`, which gives true.
    pub(crate) async fn take_batch(
        &mut self,
        run: &Run,
        drawn: Vec<Flow<Sample>>,
        is_enough: fn(&Sample) -> bool,
    ) -> Flow<bool> {
        let first = self.samples.len();
        for sample in drawn.iter().flatten() {
            self.cast(sample.clone());
        }
        for (arrival, index) in drawn.into_iter().zip(first..) {
            // The lowest number that passes wins, so none is examined after a gap.
            arrival?;
            self.samples[index].examine(run).await?;
            if is_enough(&self.samples[index]) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A sample joins the first group with every member of which it agrees: `5` is the same as `5 kg` and as `5 g`, and
    /// must not make those two the same.
    fn vote_of(&self, sample: &Sample) -> Option<usize> {
        let gist = sample.gist.as_ref()?;
        let agrees_with_group = |first: &&Sample| {
            let mut gists = self
                .group_of(first)
                .filter_map(|member| member.gist.as_ref());
            gists.all(|other| gist.is_same(other))
        };
        Some(
            self.firsts()
                .find(agrees_with_group)
                .unwrap_or(sample)
                .number,
        )
    }

    /// The first sample of each group.
    fn firsts(&self) -> impl Iterator<Item = &Sample> {
        (self.samples.iter()).filter(|sample| sample.vote == Some(sample.number))
    }

    fn group_of(&self, sample: &Sample) -> impl Iterator<Item = &Sample> + use<'_> {
        let vote = sample.vote;
        (self.samples.iter()).filter(move |other| vote.is_some() && other.vote == vote)
    }

    fn counted(&self) -> Vec<Count> {
        let count = |first: &Sample| {
            let in_way = |way| self.group_of(first).filter(move |member| member.way == way);
            // A program gives a bare value, where prose has its unit.
            let speaker = in_way(Way::Prose).next().unwrap_or(first);
            Count {
                answer: speaker.answer.clone().unwrap_or_default(),
                votes: self.group_of(first).count(),
                by_program: in_way(Way::Program).count(),
            }
        };
        (self.firsts().map(count))
            .sorted_by_key(|count| Reverse(count.rank()))
            .collect()
    }

    /// The votes of the first two answers.
    pub(crate) fn lead(&self) -> [usize; 2] {
        [0, 1].map(|place| self.tally.get(place).map_or(0, |count| count.votes))
    }

    pub(super) fn is_unanimous(&self) -> bool {
        self.samples.iter().all(|sample| sample.vote == Some(1))
    }

    /// Of the first answer.
    pub(crate) fn basis(&self) -> Basis {
        match self.tally.first() {
            Some(count) if count.has_two_methods() => Basis::TwoMethods,
            Some(count) if count.votes > self.lead()[1].max(1) => Basis::Agreement,
            _ => Basis::Model,
        }
    }

    /// An answer's score is its share of the readable samples. Evidence comes first, and then the tally's order.
    pub(crate) fn winner(&self) -> Best {
        let readable = self
            .samples
            .iter()
            .flat_map(|sample| &sample.answer)
            .count();
        let place = |sample: &&Sample| {
            let is_its = |count: &Count| sample.answer.as_ref() == Some(&count.answer);
            self.tally.iter().position(is_its).unwrap_or(usize::MAX)
        };
        let candidates = self
            .samples
            .iter()
            .sorted_by_key(place)
            .filter_map(|sample| {
                let share = self.group_of(sample).count() as f64 / readable as f64;
                let evaluation = sample.evaluation.clone().scored(Some(share));
                Some(Candidate::answer(sample.answer.as_ref()?, evaluation))
            });
        Best(candidates.min_by_key(|candidate| Reverse(candidate.evidence())))
    }

    /// The commonest that was come to in another way than the first.
    pub(crate) fn answer_by_other_way(&self) -> Option<&str> {
        let (first, rest) = self.tally.split_first()?;
        let other = rest
            .iter()
            .find(|count| (count.by_program > 0) != (first.by_program > 0));
        Some(&other?.answer)
    }

    /// The different answers, the commonest first.
    pub(crate) fn answers(&self) -> impl Iterator<Item = &str> {
        self.tally.iter().map(|count| count.answer.as_str())
    }
}

impl Count {
    fn has_two_methods(&self) -> bool {
        (1..self.votes).contains(&self.by_program)
    }

    fn rank(&self) -> impl Ord + use<> {
        (self.has_two_methods(), self.votes, self.by_program)
    }
}

impl ToCards for Ballot {
    fn cards(&self, final_answer: Option<&str>) -> Cards {
        let line = |count: &Count| {
            format!(
                "{}: {}",
                text::counted(count.votes, "vote"),
                text::one_line(&count.answer, 200)
            )
        };
        let counts: Vec<String> = self.tally.iter().map(line).collect();
        let mut cards = vec![Card::new("tally", "tally", counts.join("\n"))];
        for sample in &self.samples {
            let answer = sample.answer.as_deref().unwrap_or("(unreadable)");
            let kind = match sample.way {
                Way::Prose => "sample",
                Way::Program => "program",
            };
            let card = Card::numbered("s", kind, sample.number, sample.thoughts.join("\n\n"))
                .answer(Some(answer))
                .note("score", sample.measured.map(text::figure))
                .note("model", sample.model.as_ref().map(|model| &model.0))
                .checked(sample.passed);
            let is_best = final_answer.is_some() && sample.answer.as_deref() == final_answer;
            cards.push(Card {
                parents: vec!["tally".into()],
                is_best,
                is_code: matches!(sample.way, Way::Program),
                ..card
            });
        }
        Cards::new(Layout::List, cards)
    }
}
