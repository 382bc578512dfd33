//! Chooses the next token from its logits.

use serde::Deserialize;

use super::dimensions::Family;

/// A token whose weight is less than `e` to this power, beside the likeliest's, is never drawn.
const LEAST_POWER: f32 = -14.0;

/// How a model's makers would have it sampled, in the words of `generation_config.json`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(super) struct Advice {
    pub(super) temperature: Option<f32>,
    pub(super) top_p: Option<f32>,
    pub(super) top_k: Option<usize>,
}

impl Advice {
    /// With what the family's model card says, where the files are silent.
    pub(super) fn or_usual(self, family: Family, thinks: bool) -> Self {
        let of_card = |temperature, top_p, top_k| Self {
            temperature: Some(temperature),
            top_p: Some(top_p),
            top_k,
        };
        let usual = match family {
            Family::Llama => Self::default(),
            Family::SmolLm3 => of_card(0.6, 0.95, None),
            Family::Qwen3 if thinks => of_card(0.6, 0.95, Some(20)),
            // Its files hold only the advice for thinking.
            Family::Qwen3 => return of_card(0.7, 0.8, Some(20)),
        };
        Self {
            temperature: self.temperature.or(usual.temperature),
            top_p: self.top_p.or(usual.top_p),
            top_k: self.top_k.or(usual.top_k),
        }
    }
}

pub(super) struct Sampler {
    temperature: f32,
    top_p: f32,
    top_k: usize,
    random: fastrand::Rng,
}

impl Sampler {
    pub(super) fn new(advice: Advice, temperature: f32, seed: u64) -> Self {
        Self {
            temperature: match temperature {
                0.0 => 0.0,
                asked => advice
                    .temperature
                    .map_or(asked, |advised| advised.max(asked)),
            },
            top_p: advice.top_p.unwrap_or(1.0),
            top_k: advice
                .top_k
                .filter(|count| *count > 0)
                .unwrap_or(usize::MAX),
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// A barred token's logit is minus infinity. None if all are barred.
    pub(super) fn pick(&mut self, logits: &[f32]) -> Option<u32> {
        let best = logits
            .iter()
            .copied()
            .reduce(f32::max)
            .filter(|best| best.is_finite())?;
        let least = best + LEAST_POWER * self.temperature;
        let mut candidates: Vec<(u32, f32)> = (0..)
            .zip(logits.iter().copied())
            .filter(|(_, logit)| *logit >= least)
            .collect();
        if self.temperature == 0.0 {
            return candidates.first().map(|(token, _)| *token);
        }
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.truncate(self.top_k);
        // Each weight with those before it.
        let mut total = 0.0;
        for (_, value) in &mut candidates {
            total += ((*value - best) / self.temperature).exp();
            *value = total;
        }
        let reaching = |sum: f32| {
            candidates
                .iter()
                .find(|(_, so_far)| *so_far >= sum)
                .or(candidates.last())
        };
        let (_, nucleus) = reaching(total * self.top_p)?;
        reaching(nucleus * self.random.f32()).map(|(token, _)| *token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often each token is drawn, of a thousand, when their chances at temperature 1 are 60%, 25%, 11% and 4%.
    fn counts(advice: Advice, temperature: f32) -> [usize; 5] {
        let logits = [0.11, 0.6, 0.0, 0.04, 0.25].map(f32::ln);
        let mut sampler = Sampler::new(advice, temperature, 1);
        let mut counts = [0; 5];
        (0..1000).for_each(|_| counts[sampler.pick(&logits).unwrap() as usize] += 1);
        counts
    }

    #[test]
    fn the_advice_is_followed_unless_the_temperature_is_zero() {
        let advice = Advice {
            temperature: Some(1.0),
            top_p: Some(0.95),
            top_k: None,
        };
        assert_eq!(counts(advice, 0.0), [0, 1000, 0, 0, 0]);
        let [third, first, barred, outside, second] = counts(advice, 0.2);
        assert_eq!([barred, outside], [0, 0]);
        for (count, expected) in [(first, 625), (second, 260), (third, 115)] {
            assert!(count.abs_diff(expected) < 40, "{count} for {expected}");
        }
        assert_eq!(
            counts(
                Advice {
                    top_k: Some(2),
                    ..advice
                },
                0.2
            )[0],
            0
        );
        assert!(counts(Advice::default(), 1.0)[3] > 0);
    }

    #[test]
    fn a_files_advice_comes_before_its_familys() {
        let own = Advice {
            temperature: Some(0.9),
            ..Advice::default()
        };
        let advice = own.or_usual(Family::SmolLm3, false);
        assert_eq!((advice.temperature, advice.top_p), (Some(0.9), Some(0.95)));
    }

    #[test]
    fn nothing_is_picked_where_all_is_barred() {
        assert_eq!(
            Sampler::new(Advice::default(), 1.0, 1).pick(&[f32::NEG_INFINITY; 3]),
            None
        );
    }
}
