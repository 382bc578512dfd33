//! Independent samples, until one answer is clearly ahead or one passes the check.

use super::ballot::{Ballot, Sample};
use super::solve::Solve;
use super::{Descriptor, Method, Offer, Report, Strategy, parameters};
use crate::answer::Form;
use crate::config::Kind;
use crate::model::{ModelChoice, ProviderName};
use crate::run::{Flow, Run, Spread};
use crate::store::Status;
use crate::strategy::scoreboard::Scoreboard;
use crate::{Error, Result};

parameters! {
    struct Vote {
        /// Most samples
        max_samples: usize = 15, Kind::Whole(1, 1000), untrusted: Narrow, mcp: Described;
        /// How sure the lead must be before sampling stops
        confidence_target: f64 = 0.8, Kind::Number(0.5, 1.0),
            untrusted: Free, mcp: DescribedAs("How sure is sure enough");
        /// Most samples drawn at once
        batch_size: usize = 4, Kind::Whole(1, 64), untrusted: WithinUsersCap, mcp: Unlisted;
        /// Take turns among these: MODEL, PROVIDER or PROVIDER:MODEL
        models: Vec<ModelChoice> = Vec::new(), Kind::Names,
            mcp: DescribedAs("Comma list of provider:model"), has_variable: true;
        /// Most tool calls in each sample
        max_tool_calls: usize = 5, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Described;
    }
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
        let mut detail = Ballot::default();
        if let Some(mut board) = method.goal.map(Scoreboard::new) {
            let drawn = vote.draw_and_score(run, &mut detail, &mut board).await;
            let mut best = detail.winner();
            detail.score = board.best_score();
            let status = board.settle(&mut best);
            let ending = drawn.map(|()| status);
            return Report {
                ending,
                best,
                detail,
            };
        }
        let mut ending = vote.draw_until_settled(run, &mut detail).await;
        // A stronger model is on call for disagreement, and here there is none.
        if method.escalates && detail.is_unanimous() && !run.brief().checked {
            ending = ending.map(|_| Status::Answered);
        }
        let mut best = detail.winner();
        // One model that has overruled the others has no share of a vote.
        let is_alone = run.is_handed_over() && detail.samples().len() == 1;
        if let Some(best) = best.0.as_mut().filter(|_| is_alone) {
            best.evaluation.score = None;
        }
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

    async fn draw_until_settled(&self, run: &Run, ballot: &mut Ballot) -> Flow<Status> {
        loop {
            let (samples, [leader, second]) = (ballot.samples(), ballot.lead());
            // With a check, agreement settles nothing.
            let wanted = if run.brief().checked {
                self.batch_size
            } else {
                self.samples_that_could_settle(leader, second)
            };
            if wanted == 0 {
                return Ok(Status::Answered);
            }
            let is_hopeless = samples.len() >= self.batch_size.max(2)
                && samples.iter().all(|sample| sample.answer.is_none());
            let numbers = samples.len() + 1..=self.max_samples.min(samples.len() + wanted);
            let left = self.max_samples.saturating_sub(samples.len());
            // The rest could change neither the winner nor the doubt.
            let is_futile = !run.brief().checked
                && leader > second + left
                && lead_is_real(leader + left, second) < self.confidence_target;
            if numbers.is_empty() || is_hopeless || is_futile {
                return Ok(Status::Unsettled);
            }
            let drawn = run.all(numbers.map(|number| self.draw(run, number))).await;
            if (ballot.take_batch(run, drawn, |sample| sample.evaluation.has_passed())).await? {
                return Ok(Status::Verified);
            }
        }
    }

    /// Any sample may beat those before it, so all are drawn.
    async fn draw_and_score(
        &self,
        run: &Run,
        ballot: &mut Ballot,
        board: &mut Scoreboard,
    ) -> Flow<()> {
        let numbers: Vec<usize> = (1..=self.max_samples).collect();
        for batch in numbers.chunks(self.batch_size.max(1)) {
            let draws = batch.iter().map(|number| self.draw(run, *number));
            for drawn in run.all(draws).await {
                let sample = ballot.cast(drawn?);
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
    fn samples_that_could_settle(&self, leader: usize, second: usize) -> usize {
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
            model,
            form,
            ..Solve::default()
        };
        Sample::draw(run, number, &question, self.max_tool_calls).await
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_deciding_leads() {
        let deciding = |target| {
            let is_enough = |leader: usize, second| lead_is_real(leader, second) >= target;
            [0, 1, 2].map(|second| (0..).find(|leader| is_enough(*leader, second)).unwrap())
        };
        assert_eq!(deciding(Vote::default().confidence_target), [2, 3, 5]);
        assert_eq!(deciding(0.95), [4, 6, 8]);
    }
}
