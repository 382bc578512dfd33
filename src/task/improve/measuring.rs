//! How often to measure, and when a difference is more than noise.

use crate::run::Flow;

const START_READINGS: usize = 5;
/// The most for one candidate.
const SCREENING_READINGS: usize = 3;
/// A candidate that is worse than the best by so many times the noise is not measured again.
const HOPELESS: f64 = 3.0;
/// After how many pairs the interval is looked at, and Student's t for each look. Noise passes for a gain at these
/// looks 0.5%, 0.5% and 1.5% of the time, so all three together allow it no more often than one interval of 95%.
const NOISY_LOOKS: &[(usize, f64)] = &[(12, 3.106), (24, 2.807), (48, 2.239)];
const EXACT_LOOKS: &[(usize, f64)] = &[(4, 3.183)];
/// A saving of so many standard errors is worth more pairs.
const CLOSE: f64 = 0.5;

/// Gives readings of one thing. Less is better.
pub(super) trait Gauge: Sync {
    /// The inner error says why there is none.
    fn cost(&self, number: usize) -> impl Future<Output = Flow<Result<f64, String>>> + Send;
}

pub(super) struct Start {
    pub(super) cost: f64,
    /// The standard deviation of its readings.
    pub(super) noise: f64,
}

#[derive(Default)]
pub(super) struct Comparison {
    pub(super) before: f64,
    pub(super) after: f64,
    /// The 95% interval of what is saved.
    pub(super) saving: [f64; 2],
    pub(super) pairs: usize,
}

impl Comparison {
    pub(super) fn shows_gain(&self) -> bool {
        self.saving[0] > 0.0
    }
}

impl Start {
    pub(super) async fn measure(gauge: &impl Gauge) -> Flow<Result<Self, String>> {
        let costs = readings(gauge, |costs| costs.len() == START_READINGS).await?;
        Ok(costs.map(|costs| Self {
            cost: mean(&costs),
            noise: deviation(&costs),
        }))
    }

    /// A candidate's cost, as exactly as is needed to rank it.
    pub(super) async fn screen(
        &self,
        gauge: &impl Gauge,
        to_beat: f64,
    ) -> Flow<Result<f64, String>> {
        let is_enough = |costs: &[f64]| {
            self.noise == 0.0
                || costs.len() == SCREENING_READINGS
                || mean(costs) > to_beat + HOPELESS * self.noise
        };
        Ok(readings(gauge, is_enough).await?.map(|costs| mean(&costs)))
    }

    /// The two take turns at going first, so that neither a drift nor the order favours one.
    pub(super) async fn compare(
        &self,
        before: &impl Gauge,
        after: &impl Gauge,
    ) -> Flow<Result<Comparison, String>> {
        let looks = if self.noise == 0.0 {
            EXACT_LOOKS
        } else {
            NOISY_LOOKS
        };
        let (mut befores, mut afters, mut savings) = (Vec::new(), Vec::new(), Vec::new());
        let mut comparison = Comparison::default();
        for &(pairs, t) in looks {
            for number in savings.len()..pairs {
                let pair = if number % 2 == 0 {
                    (before.cost(number).await?, after.cost(number).await?)
                } else {
                    let first = after.cost(number).await?;
                    (before.cost(number).await?, first)
                };
                match pair {
                    (Ok(before), Ok(after)) => {
                        befores.push(before);
                        afters.push(after);
                        savings.push(before - after);
                    }
                    (Err(fault), _) | (_, Err(fault)) => return Ok(Err(fault)),
                }
            }
            let (saving, error) = (mean(&savings), deviation(&savings) / (pairs as f64).sqrt());
            comparison = Comparison {
                before: mean(&befores),
                after: mean(&afters),
                saving: [saving - t * error, saving + t * error],
                pairs,
            };
            if comparison.shows_gain() || saving <= CLOSE * error {
                break;
            }
        }
        Ok(Ok(comparison))
    }
}

async fn readings(
    gauge: &impl Gauge,
    is_enough: impl Fn(&[f64]) -> bool,
) -> Flow<Result<Vec<f64>, String>> {
    let mut costs = Vec::new();
    while costs.is_empty() || !is_enough(&costs) {
        match gauge.cost(costs.len()).await? {
            Ok(cost) => costs.push(cost),
            Err(fault) => return Ok(Err(fault)),
        }
    }
    Ok(Ok(costs))
}

/// It is taken from the first value, so that equal values give exactly that one.
fn mean(values: &[f64]) -> f64 {
    let first = values.first().copied().unwrap_or_default();
    first + values.iter().map(|value| value - first).sum::<f64>() / values.len() as f64
}

fn deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (squares / (values.len() - 1) as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use futures_util::FutureExt;

    use super::*;
    use crate::sync::lock;

    const RUNS: u64 = 1000;
    const CANDIDATES: usize = 30;

    /// Its readings have normal noise of 2%.
    struct Noisy<'a>(f64, &'a Mutex<fastrand::Rng>);

    impl Gauge for Noisy<'_> {
        async fn cost(&self, _: usize) -> Flow<Result<f64, String>> {
            let mut random = lock(self.1);
            let normal = (-2.0 * (1.0 - random.f64()).ln()).sqrt()
                * (std::f64::consts::TAU * random.f64()).cos();
            Ok(Ok(self.0 * (1.0 + 0.02 * normal)))
        }
    }

    /// One candidate has this cost, and the others change nothing. Gives the true cost of one that is called a gain.
    async fn claimed(seed: u64, special: f64) -> Option<f64> {
        let random = &Mutex::new(fastrand::Rng::with_seed(seed));
        let start = Start::measure(&Noisy(100.0, random))
            .await
            .unwrap()
            .unwrap();
        let (mut to_beat, mut leader) = (start.cost, None);
        for index in 0..CANDIDATES {
            let truth = if index == seed as usize % CANDIDATES {
                special
            } else {
                100.0
            };
            let cost = start
                .screen(&Noisy(truth, random), to_beat)
                .await
                .unwrap()
                .unwrap();
            if cost < to_beat {
                (to_beat, leader) = (cost, Some(truth));
            }
        }
        let comparison = start
            .compare(&Noisy(100.0, random), &Noisy(leader?, random))
            .await;
        leader.filter(|_| comparison.unwrap().unwrap().shows_gain())
    }

    /// The share of comparisons that find a gain where the cost has gone from 100 to this, and their mean count of pairs.
    fn compared(cost: f64, runs: u32) -> (f64, f64) {
        let random = &Mutex::new(fastrand::Rng::with_seed(1));
        let start = Start {
            cost: 100.0,
            noise: 2.0,
        };
        let (mut gains, mut pairs) = (0, 0);
        for _ in 0..runs {
            let (before, after) = (Noisy(100.0, random), Noisy(cost, random));
            let comparison = start.compare(&before, &after).now_or_never();
            let comparison = comparison.unwrap().unwrap().unwrap();
            gains += u32::from(comparison.shows_gain());
            pairs += comparison.pairs as u32;
        }
        (
            f64::from(gains) / f64::from(runs),
            f64::from(pairs) / f64::from(runs),
        )
    }

    /// One look at 12 pairs takes noise for a gain 2.5% of the time, and finds a gain of 2% in about 60%.
    #[test]
    fn looking_again_finds_small_gains_and_no_more_false_ones() {
        let [idle, small, large] =
            [(100.0, 20_000), (98.0, 1000), (90.0, 100)].map(|(cost, runs)| compared(cost, runs));
        println!("{idle:?} {small:?} {large:?}");
        assert!(idle.0 <= 0.025 && idle.1 < 24.0, "{idle:?}");
        assert!(small.0 >= 0.9, "{small:?}");
        assert_eq!(large, (1.0, 12.0));
    }

    #[test]
    fn noise_is_seldom_called_a_gain_and_a_true_gain_is_seldom_missed() {
        let count = |cost| {
            (0..RUNS)
                .filter(|seed| claimed(*seed, cost).now_or_never().unwrap() == Some(cost))
                .count()
        };
        let (false_claims, confirmed) = (count(100.0), count(95.0));
        assert!(
            false_claims <= 50 && confirmed >= 900,
            "{false_claims} and {confirmed} of {RUNS}"
        );
    }
}
