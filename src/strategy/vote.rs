//! Independent samples, until one answer is clearly ahead or one passes the check.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout, ToCards};
use super::solve::Solve;
use super::{Descriptor, Method, Offer, Report, Strategy, parameters};
use crate::agent::Tools;
use crate::answer::{Form, Gist};
use crate::config::Kind;
use crate::model::{ModelChoice, ProviderName};
use crate::run::{Best, Candidate, Evaluation, Event, Flow, Run, Spread};
use crate::store::Status;
use crate::strategy::scoreboard::Scoreboard;
use crate::{Error, Result, text};

parameters! {
    struct Vote {
        /// Most samples
        max_samples: usize = 15, Kind::Whole(1, 1000), untrusted: Narrow, mcp: Named;
        /// How sure the lead must be before sampling stops
        confidence_target: f64 = 0.95, Kind::Number(0.5, 1.0),
            untrusted: Free, mcp: DescribedAs("How sure is sure enough");
        /// Most samples drawn at once
        batch_size: usize = 4, Kind::Whole(1, 64), untrusted: WithinUsersCap, mcp: Unlisted;
        /// Take turns among these: MODEL, PROVIDER or PROVIDER:MODEL
        models: Vec<ModelChoice> = Vec::new(), Kind::Names,
            mcp: DescribedAs("Comma list of provider:model"), has_variable: true;
        /// Most tool calls in each sample
        max_tool_calls: usize = 5, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Named;
    }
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
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Sample {
    number: usize,
    thoughts: Vec<String>,
    /// None when no reply could be used.
    answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<ModelChoice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    passed: Option<bool>,
    /// What the user's command gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    measured: Option<f64>,
    #[serde(skip)]
    evaluation: Evaluation,
    /// What its answer comes to, if it may vote.
    #[serde(skip)]
    gist: Option<Gist>,
    /// The number of the first sample that gave the same answer.
    #[serde(skip)]
    vote: Option<usize>,
}

impl Strategy for Vote {
    const DESCRIPTOR: Descriptor = Descriptor {
        offer: Some(Offer {
            summary: "Sample until the answers agree, or one passes the check",
            example: "\"How many primes are below 200?\"",
            advice: "Draw independent samples until they agree, for a short, exact answer.",
        }),
        takes_score: true,
        ..Descriptor::named("vote")
    };

    type Detail = Ballot;

    async fn reason(&self, run: &Run, method: &Method) -> Report<Ballot> {
        let vote = self.as_for(run);
        let mut samples = Vec::new();
        if let Some(mut board) = method.goal.map(Scoreboard::new) {
            let drawn = vote.draw_and_score(run, &mut samples, &mut board).await;
            let mut best = winner(&samples);
            let detail = Ballot::of(samples, board.best_score());
            let status = board.settle(&mut best);
            let ending = drawn.map(|()| status);
            return Report {
                ending,
                best,
                detail,
            };
        }
        let mut ending = vote.draw_until_settled(run, &mut samples).await;
        // A stronger model is on call for disagreement, and here there is none.
        let is_unanimous = samples.iter().all(|sample| sample.vote == Some(1));
        if method.escalates && is_unanimous && !run.brief().checked {
            ending = ending.map(|_| Status::Answered);
        }
        let mut best = winner(&samples);
        // One model that has overruled the others has no share of a vote.
        let is_alone = run.is_handed_over() && samples.len() == 1;
        if let Some(best) = best.0.as_mut().filter(|_| is_alone) {
            best.evaluation.score = None;
        }
        let detail = Ballot::of(samples, None);
        Report {
            ending,
            best,
            detail,
        }
    }

    fn suit(&mut self, provider: &ProviderName) -> Result<()> {
        if *provider == ProviderName::Host {
            return Err(Error::usage(
                "a vote needs independent samples, which one context cannot give",
                "set a provider's key, or use another strategy",
            ));
        }
        Ok(())
    }

    fn models(&self) -> Vec<ModelChoice> {
        self.models.clone()
    }
}

impl Vote {
    /// A model that has taken over is the dear one. It is asked once, or until the check is passed.
    fn as_for(&self, run: &Run) -> Self {
        let mut vote = self.clone();
        if run.is_handed_over() {
            vote.batch_size = 1;
            vote.models.clear();
            if !run.brief().checked {
                vote.max_samples = 1;
            }
        }
        vote
    }

    async fn draw_until_settled(&self, run: &Run, samples: &mut Vec<Sample>) -> Flow<Status> {
        loop {
            // With a check, agreement settles nothing.
            let wanted = if run.brief().checked {
                self.batch_size
            } else {
                self.samples_that_could_settle(samples)
            };
            if wanted == 0 {
                return Ok(Status::Answered);
            }
            let is_hopeless = samples.len() >= self.batch_size.max(2)
                && samples.iter().all(|sample| sample.answer.is_none());
            let numbers = samples.len() + 1..=self.max_samples.min(samples.len() + wanted);
            if numbers.is_empty() || is_hopeless {
                return Ok(Status::Unsettled);
            }
            let drawn = run.all(numbers.map(|number| self.draw(run, number))).await;
            if take_batch(run, drawn, samples).await? {
                return Ok(Status::Verified);
            }
        }
    }

    /// Any sample may beat those before it, so all are drawn.
    async fn draw_and_score(
        &self,
        run: &Run,
        samples: &mut Vec<Sample>,
        board: &mut Scoreboard,
    ) -> Flow<()> {
        let numbers: Vec<usize> = (1..=self.max_samples).collect();
        for batch in numbers.chunks(self.batch_size.max(1)) {
            let draws = batch.iter().map(|number| self.draw(run, *number));
            for drawn in run.all(draws).await {
                let sample = cast(drawn?, samples);
                sample.examine(run).await?;
                if let Some(answer) = &sample.answer {
                    let label = &sample.label();
                    let score = board.enter(run, label, answer, &sample.evaluation).await?;
                    sample.measured = score.ok();
                }
            }
        }
        Ok(())
    }

    /// No more are drawn than could settle the vote, were they all to agree with the leader.
    fn samples_that_could_settle(&self, samples: &[Sample]) -> usize {
        let counts = tally(samples);
        let [leader, second] = [0, 1].map(|place| counts.get(place).map_or(0, |count| count.votes));
        let would_settle = |more: &usize| {
            leader + more > second && lead_is_real(leader + more, second) >= self.confidence_target
        };
        (0..self.batch_size)
            .find(would_settle)
            .unwrap_or(self.batch_size)
    }

    async fn draw(&self, run: &Run, number: usize) -> Flow<Sample> {
        let run = &run.within(&format!("sample/{number}"));
        let model = self.models.iter().cycle().nth(number - 1).cloned();
        // Only short answers can agree.
        let form = match run.brief().form() {
            Form::Open => Form::Short,
            form => form,
        };
        let question = Solve {
            is_sample: true,
            is_repeated: self.max_samples > self.models.len().max(1),
            spread: if form == Form::Short {
                Spread::Moderate
            } else {
                Spread::Wide
            },
            model: model.clone(),
            form,
            ..Solve::default()
        };
        let mut sample = Sample {
            number,
            model,
            ..Sample::default()
        };
        if let Some(solution) = Tools::new(run, self.max_tool_calls)
            .ask(run, "", &question)
            .await?
        {
            run.report("answer", Event::answer(&sample.label(), &solution.answer));
            if run.misfit(&solution.answer).await?.is_none() {
                sample.gist = Some(Gist::of(&solution.answer, &run.brief().problem));
            }
            sample.thoughts = solution.thoughts();
            sample.answer = Some(solution.answer);
        }
        Ok(sample)
    }
}

/// Keeps every sample that arrived, and examines them in order until one passes, which gives true.
async fn take_batch(run: &Run, drawn: Vec<Flow<Sample>>, samples: &mut Vec<Sample>) -> Flow<bool> {
    let first = samples.len();
    for sample in drawn.iter().flatten() {
        cast(sample.clone(), samples);
    }
    for (arrival, index) in drawn.into_iter().zip(first..) {
        // The lowest number that passes wins, so none is examined after a gap.
        arrival?;
        samples[index].examine(run).await?;
        if samples[index].evaluation.has_passed() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn cast(mut sample: Sample, samples: &mut Vec<Sample>) -> &mut Sample {
    sample.vote = vote_of(&sample, samples);
    samples.push_mut(sample)
}

impl Sample {
    fn label(&self) -> String {
        format!("s{}", self.number)
    }

    async fn examine(&mut self, run: &Run) -> Flow<()> {
        if let Some(answer) = &self.answer {
            self.evaluation = run.examine(&self.label(), answer).await?;
            self.passed = self.evaluation.passed;
        }
        Ok(())
    }

    /// How many of `samples` have given its answer.
    fn votes(&self, samples: &[Self]) -> usize {
        let agrees = |other: &&Self| other.vote.is_some() && other.vote == self.vote;
        samples.iter().filter(agrees).count()
    }

    fn leads_group(&self) -> bool {
        self.vote == Some(self.number)
    }
}

/// A sample joins the first group with every member of which it agrees: `5` is the same as `5 kg` and as `5 g`, and
/// must not make those two the same.
fn vote_of(sample: &Sample, earlier: &[Sample]) -> Option<usize> {
    let gist = sample.gist.as_ref()?;
    let agrees_with_group = |first: &usize| {
        let members = earlier.iter().filter(|other| other.vote == Some(*first));
        members
            .filter_map(|member| member.gist.as_ref())
            .all(|other| gist.is_same(other))
    };
    let firsts = earlier.iter().filter(|other| other.leads_group());
    let mut groups = firsts.map(|first| first.number);
    groups.find(agrees_with_group).or(Some(sample.number))
}

/// An answer's score is its share of the readable samples. Among equals the earliest wins, so it is offered last.
fn winner(samples: &[Sample]) -> Best {
    let readable = samples.iter().flat_map(|sample| &sample.answer).count();
    let counted = samples.iter().map(|sample| (sample.votes(samples), sample));
    let mut best = Best::default();
    // Answers that failed have no score, and among those the commonest should win.
    for (votes, sample) in counted.rev().sorted_by_key(|(votes, _)| *votes) {
        if let Some(answer) = &sample.answer {
            let share = votes as f64 / readable as f64;
            let evaluation = sample.evaluation.clone().scored(Some(share));
            best.offer(Candidate::answer(answer, evaluation));
        }
    }
    best
}

fn tally(samples: &[Sample]) -> Vec<Count> {
    let firsts = samples.iter().filter(|sample| sample.leads_group());
    let counts = firsts.map(|first| Count {
        answer: first.answer.clone().unwrap_or_default(),
        votes: first.votes(samples),
    });
    counts.sorted_by_key(|count| Reverse(count.votes)).collect()
}

/// The chance that the leader is the likelier of the top two: P(p > ½) under Beta(leader + 1, second + 1).
fn lead_is_real(leader: usize, second: usize) -> f64 {
    let trials = leader + second + 1;
    let mut term = 0.5_f64.powi(trials as i32);
    let mut doubt = 0.0;
    for successes in 0..=second {
        doubt += term;
        term *= (trials - successes) as f64 / (successes + 1) as f64;
    }
    1.0 - doubt
}

impl Ballot {
    fn of(samples: Vec<Sample>, score: Option<f64>) -> Self {
        Self {
            tally: tally(&samples),
            total_samples: samples.len(),
            samples,
            score,
        }
    }

    /// The different answers, the commonest first.
    pub(crate) fn answers(&self) -> impl Iterator<Item = &str> {
        self.tally.iter().map(|count| count.answer.as_str())
    }
}

impl ToCards for Ballot {
    fn cards(&self, final_answer: Option<&str>) -> Cards {
        let line =
            |count: &Count| format!("{} × {}", count.votes, text::one_line(&count.answer, 200));
        let counts: Vec<String> = self.tally.iter().map(line).collect();
        let mut cards = vec![Card::new("tally", "tally", counts.join("\n"))];
        for sample in &self.samples {
            let answer = sample.answer.as_deref().unwrap_or("(unreadable)");
            let card = Card::numbered("s", "sample", sample.number, sample.thoughts.join("\n"))
                .note("answer", [answer])
                .note("score", sample.measured.map(text::figure))
                .note("model", sample.model.as_ref().map(|model| &model.0))
                .checked(sample.passed);
            let is_best = final_answer.is_some() && sample.answer.as_deref() == final_answer;
            cards.push(Card {
                parents: vec!["tally".into()],
                is_best,
                ..card
            });
        }
        Cards::new(Layout::List, cards)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_deciding_leads() {
        let deciding = |second| {
            (0..)
                .find(|leader| lead_is_real(*leader, second) >= 0.95)
                .unwrap()
        };
        assert_eq!([0, 1, 2].map(deciding), [4, 6, 8]);
    }
}
