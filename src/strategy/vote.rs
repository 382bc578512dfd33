//! Independent samples, until one answer is clearly ahead or one passes the check.

use serde::{Deserialize, Serialize};

use super::consult::{self, Kit, Solution};
use super::normalise::normalise;
use super::params;
use super::{Best, Detail, Report, Standing, direct};
use crate::config::Kind;
use crate::run::{Event, EventKind, Evidence, Flow, Run};

params! {
    /// Most samples
    max_samples: usize = 15, Kind::Whole(1, 1000);
    /// How sure the lead must be before sampling stops
    confidence_target: f64 = 0.95, Kind::Number(0.5, 1.0);
    /// Most samples drawn at once
    batch_size: usize = 4, Kind::Whole(1, 64);
    /// Take turns among these: MODEL, PROVIDER or PROVIDER:MODEL
    models: Vec<String> = Vec::new(), Kind::Names;
    /// Most tool calls in each sample
    max_tool_calls: usize = 5, Kind::Whole(0, 1000);
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Ballot {
    /// Most votes first; among equals, the earliest.
    pub(crate) tally: Vec<Count>,
    pub(crate) samples: Vec<Sample>,
    total_samples: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Count {
    pub(crate) answer: String,
    pub(crate) votes: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sample {
    pub(crate) number: usize,
    pub(crate) thoughts: Vec<String>,
    /// None when the reply could not be read.
    pub(crate) answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) passed: Option<bool>,
    /// The answer's normal form, if it may vote.
    #[serde(skip)]
    vote: Option<String>,
}

pub(super) async fn reason(run: &Run, params: Params, report: &mut Report) -> Flow<Standing> {
    let mut samples = Vec::new();
    let ending = draw_until_settled(run, &params, &mut samples).await;
    let votes_for = |sample: &Sample| {
        samples
            .iter()
            .filter(|other| other.vote.is_some() && other.vote == sample.vote)
            .count()
    };
    let readable = samples.iter().filter(|sample| sample.answer.is_some());
    let winner = readable.clone().rev().max_by_key(|sample| {
        (
            sample.passed == Some(true),
            sample.passed != Some(false),
            votes_for(sample),
        )
    });
    report.best = winner.map(|winner| {
        let evidence = winner.passed.map_or(Evidence::None, |passed| {
            if passed {
                Evidence::Passed
            } else {
                Evidence::Failed(String::new())
            }
        });
        Best::answer(
            winner.answer.as_deref().unwrap_or_default(),
            Some(votes_for(winner) as f64 / readable.count() as f64),
            evidence,
        )
    });
    report.detail = Detail::Vote(Ballot {
        tally: tally(&samples),
        total_samples: samples.len(),
        samples,
    });
    ending
}

async fn draw_until_settled(
    run: &Run,
    params: &Params,
    samples: &mut Vec<Sample>,
) -> Flow<Standing> {
    loop {
        let counts = tally(samples);
        let [leader, second] = [0, 1].map(|place| counts.get(place).map_or(0, |count| count.votes));
        // No more are drawn than could settle it, were they all to agree with the leader.
        let short_by = (0..params.batch_size).find(|more| {
            leader + more > second
                && lead_is_real(leader + more, second) >= params.confidence_target
        });
        let wanted = short_by
            .filter(|_| !run.brief.checked)
            .unwrap_or(params.batch_size);
        if wanted == 0 {
            return Ok(Standing::Answered);
        }
        let is_hopeless = samples.len() >= params.batch_size.max(2)
            && samples.iter().all(|sample| sample.answer.is_none());
        let numbers = samples.len() + 1..=params.max_samples.min(samples.len() + wanted);
        if numbers.is_empty() || is_hopeless {
            return Ok(Standing::Unsettled);
        }
        let (mut halt, mut is_verified) = (None, false);
        for drawn in run
            .all(
                numbers
                    .map(|number| draw(run, params, number))
                    .collect::<Vec<_>>(),
            )
            .await
        {
            let sample = match drawn {
                Ok(sample) => samples.push_mut(sample),
                Err(cause) => {
                    halt.get_or_insert(cause);
                    continue;
                }
            };
            // The lowest number that passes wins, so none is checked after a gap.
            if let Some(answer) = sample
                .answer
                .as_ref()
                .filter(|_| halt.is_none() && !is_verified)
            {
                let evidence = run.examine(&format!("s{}", sample.number), answer).await?;
                is_verified = evidence == Evidence::Passed;
                sample.passed = (evidence != Evidence::None).then_some(is_verified);
            }
        }
        match halt {
            _ if is_verified => return Ok(Standing::Verified),
            Some(halt) => return Err(halt),
            None => {}
        }
    }
}

async fn draw(run: &Run, params: &Params, number: usize) -> Flow<Sample> {
    let (key, model) = (
        format!("sample/{number}"),
        params.models.get((number - 1) % params.models.len().max(1)),
    );
    let question = consult::solve("", direct::INSTRUCTION)
        .varied()
        .voiced(model);
    let sample = Sample {
        number,
        model: model.cloned(),
        ..Sample::default()
    };
    let Some(Solution { thoughts, answer }) = Kit::new(run, params.max_tool_calls)
        .consult(run, &key, &question)
        .await?
    else {
        return Ok(sample);
    };
    run.emit(
        &format!("{key}/answer"),
        Event::new(EventKind::Solution, &answer).of(format!("s{number}")),
    );
    Ok(Sample {
        vote: run
            .violations(&answer)
            .is_none()
            .then(|| normalise(&answer)),
        thoughts,
        answer: Some(answer),
        ..sample
    })
}

fn tally(samples: &[Sample]) -> Vec<Count> {
    let mut counts: Vec<(&String, Count)> = Vec::new();
    for (vote, answer) in samples
        .iter()
        .filter_map(|sample| sample.vote.as_ref().zip(sample.answer.as_ref()))
    {
        match counts.iter_mut().find(|(known, _)| *known == vote) {
            Some((_, count)) => count.votes += 1,
            None => counts.push((
                vote,
                Count {
                    answer: answer.clone(),
                    votes: 1,
                },
            )),
        }
    }
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(count.votes));
    counts.into_iter().map(|(_, count)| count).collect()
}

/// The chance that the leader is the likelier of the top two: P(p > ½) under Beta(leader + 1, second + 1).
fn lead_is_real(leader: usize, second: usize) -> f64 {
    let trials = leader + second + 1;
    let (mut term, mut doubt) = (0.5_f64.powi(trials as i32), 0.0);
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
        let deciding = |second| {
            (0..)
                .find(|leader| lead_is_real(*leader, second) >= 0.95)
                .unwrap()
        };
        assert_eq!([0, 1, 2].map(deciding), [4, 6, 8]);
    }
}
