//! Limits on what one sitting may spend. Room is reserved before each request, so parallel ones cannot overshoot.

use std::sync::Mutex;

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::Error;
use crate::model::catalog::Price;
use crate::model::request::Tokens;
use crate::model::{Meter, Need, Unanswered};
use crate::sync::lock;

/// A reply is not asked for in less room than this.
const LEAST_REPLY: u32 = 200;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Budget {
    pub(crate) max_calls: Option<u64>,
    pub(crate) max_total_tokens: Option<u64>,
    pub(crate) max_cost: Option<f64>,
    /// In seconds.
    pub(crate) timeout: Option<f64>,
}

impl Budget {
    /// What is left after `usage` and `elapsed_ms`.
    pub(crate) fn less(self, usage: super::Usage, elapsed_ms: u64) -> Self {
        Self {
            max_calls: self.max_calls.map(|most| most.saturating_sub(usage.calls)),
            max_total_tokens: self
                .max_total_tokens
                .map(|most| most.saturating_sub(usage.tokens())),
            max_cost: self
                .max_cost
                .map(|most| most - usage.cost_usd.unwrap_or(0.0)),
            timeout: self.timeout.map(|most| most - elapsed_ms as f64 / 1000.0),
        }
    }

    /// Each limit from `self`, or else from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            max_calls: self.max_calls.or(other.max_calls),
            max_total_tokens: self.max_total_tokens.or(other.max_total_tokens),
            max_cost: self.max_cost.or(other.max_cost),
            timeout: self.timeout.or(other.timeout),
        }
    }
}

#[derive(Default)]
pub(super) struct Purse {
    budget: Budget,
    /// What is spent or reserved.
    taken: Mutex<Taken>,
    settled: Notify,
}

#[derive(Default)]
struct Taken {
    calls: u64,
    tokens: u64,
    cost: f64,
    in_flight: usize,
}

fn most_tokens(need: Need) -> u64 {
    need.prompt_tokens + u64::from(need.max_tokens)
}

fn most_cost(need: Need) -> f64 {
    let tokens = Tokens {
        prompt: need.prompt_tokens,
        completion: need.max_tokens.into(),
        cache_read: 0,
        cache_write: need.prompt_tokens,
    };
    need.price.map_or(0.0, |price| price.of(tokens))
}

impl Purse {
    pub(super) fn new(budget: Budget) -> Self {
        Self {
            budget,
            ..Self::default()
        }
    }

    /// None when requests in flight hold the room, and will give some back.
    fn try_reserve(&self, need: Need) -> Option<Result<Need, Unanswered>> {
        let mut taken = lock(&self.taken);
        if let Some(most) = self.budget.max_calls.filter(|most| taken.calls >= *most) {
            return Some(Err(Unanswered::Spent(format!("--max-calls {most}"))));
        }
        let mut limits = Vec::new();
        if let Some(most) = self.budget.max_total_tokens {
            limits.push((
                most.saturating_sub(taken.tokens + need.prompt_tokens),
                format!("--max-total-tokens {most}"),
            ));
        }
        if let Some(most) = self.budget.max_cost {
            let Some(Price { output, .. }) = need.price else {
                let hint = "set `input_price` and `output_price` for the provider in the config, or use --max-total-tokens";
                return Some(Err(Error::usage(
                    "--max-cost cannot be kept, because this model's price is unknown",
                    hint,
                )
                .into()));
            };
            let left = most
                - taken.cost
                - most_cost(Need {
                    max_tokens: 0,
                    ..need
                });
            limits.push((
                if left >= 0.0 && output == 0.0 {
                    u64::MAX
                } else {
                    (left / output * 1e6) as u64
                },
                format!("--max-cost {most}"),
            ));
        }
        let granted = match limits
            .into_iter()
            .min()
            .filter(|(room, _)| *room < need.max_tokens.into())
        {
            None => need,
            Some(_) if taken.in_flight > 0 => return None,
            Some((room, _)) if room >= LEAST_REPLY.into() => Need {
                max_tokens: room as u32,
                ..need
            },
            Some((_, limit)) => return Some(Err(Unanswered::Spent(limit))),
        };
        taken.calls += 1;
        taken.in_flight += 1;
        taken.tokens += most_tokens(granted);
        taken.cost += most_cost(granted);
        Some(Ok(granted))
    }
}

impl Meter for Purse {
    fn reserve(&self, need: Need) -> BoxFuture<'_, Result<Need, Unanswered>> {
        Box::pin(async move {
            loop {
                let settled = self.settled.notified();
                match self.try_reserve(need) {
                    Some(result) => return result,
                    None => settled.await,
                }
            }
        })
    }

    fn settle(&self, reserved: Need, tokens: Tokens, cost_usd: f64) {
        let mut taken = lock(&self.taken);
        taken.in_flight -= 1;
        taken.tokens = taken.tokens - most_tokens(reserved) + tokens.prompt + tokens.completion;
        taken.cost += cost_usd - most_cost(reserved);
        self.settled.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEED: Need = Need {
        prompt_tokens: 100,
        max_tokens: 900,
        price: Some(Price {
            input: 0.0,
            cached: 0.0,
            output: 1000.0,
        }),
    };

    #[test]
    fn a_request_waits_for_room_then_shrinks_then_is_refused() {
        for budget in [
            Budget {
                max_total_tokens: Some(1500),
                ..Budget::default()
            },
            Budget {
                max_cost: Some(1.3005),
                ..Budget::default()
            },
        ] {
            let purse = Purse::new(budget);
            let first = purse.try_reserve(NEED).unwrap().unwrap();
            assert!(purse.try_reserve(NEED).is_none());
            purse.settle(
                first,
                Tokens {
                    prompt: 100,
                    completion: 600,
                    ..Tokens::default()
                },
                0.6,
            );
            let second = purse.try_reserve(NEED).unwrap().unwrap();
            assert_eq!(second.max_tokens, 700);
            purse.settle(
                second,
                Tokens {
                    prompt: 100,
                    completion: 600,
                    ..Tokens::default()
                },
                0.6,
            );
            assert!(matches!(
                purse.try_reserve(NEED),
                Some(Err(Unanswered::Spent(_)))
            ));
        }
    }
}
