//! Limits on what a run may spend. Room is reserved before each request, so parallel ones cannot overshoot.

use std::ops::{Add, Sub};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::config::Seconds;
use crate::model::meter::{Charge, Limit, Need, NoRoom, Permit, Settlement};
use crate::sync::lock;

/// A reply is not asked for in less room than this.
const LEAST_REPLY: u32 = 200;
/// Until one reply has shown whether the model's thinking keeps to the output limit, requests go side by side only where
/// each could pass it by this much.
const UNSEEN_THINKING: u32 = 32_768;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Budget {
    pub(crate) max_calls: Option<u64>,
    pub(crate) max_total_tokens: Option<u64>,
    pub(crate) max_cost: Option<f64>,
    pub(crate) timeout: Option<Seconds>,
}

impl Budget {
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

/// An amount of each thing that a budget limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spending {
    pub(crate) requests: u64,
    pub(crate) tokens: u64,
    pub(crate) cost_usd: f64,
    pub(crate) elapsed_ms: u64,
}

impl Spending {
    fn of_request(charge: Charge) -> Self {
        Self {
            requests: 1,
            tokens: charge.tokens.total(),
            cost_usd: charge.cost_usd.unwrap_or(0.0),
            elapsed_ms: 0,
        }
    }

    pub(super) fn with_request(self, charge: Charge) -> Self {
        self + Self::of_request(charge)
    }

    /// `self`, with `other`'s amount of each thing that `budget` limits.
    pub(crate) fn replaced_where_limited(self, budget: Budget, other: Self) -> Self {
        Self {
            requests: budget.max_calls.map_or(self.requests, |_| other.requests),
            tokens: budget
                .max_total_tokens
                .map_or(self.tokens, |_| other.tokens),
            cost_usd: budget.max_cost.map_or(self.cost_usd, |_| other.cost_usd),
            elapsed_ms: budget.timeout.map_or(self.elapsed_ms, |_| other.elapsed_ms),
        }
    }
}

impl Add for Spending {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            requests: self.requests.saturating_add(other.requests),
            tokens: self.tokens.saturating_add(other.tokens),
            cost_usd: self.cost_usd + other.cost_usd,
            elapsed_ms: self.elapsed_ms.saturating_add(other.elapsed_ms),
        }
    }
}

/// It stops at zero.
impl Sub for Spending {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            requests: self.requests.saturating_sub(other.requests),
            tokens: self.tokens.saturating_sub(other.tokens),
            cost_usd: (self.cost_usd - other.cost_usd).max(0.0),
            elapsed_ms: self.elapsed_ms.saturating_sub(other.elapsed_ms),
        }
    }
}

/// Keeps count of requests against a budget. Time is not its concern.
pub(crate) struct Ledger {
    budget: Budget,
    account: Mutex<Account>,
    settled: Notify,
}

#[derive(Default)]
struct Account {
    /// Spent, or reserved for the requests in flight.
    taken: Spending,
    in_flight: u64,
    /// The most by which a request has passed its reservation, as one does when thinking is not held to the output
    /// limit. Every later request is expected to do the same.
    overrun: Spending,
    /// In tokens, thinking included. None before the first.
    longest_reply: Option<u64>,
}

impl Ledger {
    pub(crate) fn new(budget: Budget, already_spent: Spending) -> Self {
        Self {
            budget,
            account: Mutex::new(Account {
                taken: already_spent,
                ..Account::default()
            }),
            settled: Notify::new(),
        }
    }

    pub(super) async fn reserve(&self, need: Need) -> Result<Permit, NoRoom> {
        loop {
            let settled = self.settled.notified();
            if let Some(permit) = self.try_reserve(need)? {
                return Ok(permit);
            }
            settled.await;
        }
    }

    /// None when requests in flight hold the room, and will give some back.
    fn try_reserve(&self, need: Need) -> Result<Option<Permit>, NoRoom> {
        let mut account = lock(&self.account);
        if let Some(most) = self.budget.max_calls
            && account.taken.requests >= most
        {
            return Err(NoRoom::Reached(Limit::Calls(most)));
        }
        let mut permit = Permit {
            granted: need,
            squeezed_by: None,
        };
        if let Some((room, limit)) = self.room_for_reply(&account, need)?
            && room < need.max_tokens
        {
            if account.in_flight > 0 {
                return Ok(None);
            }
            // With less room than replies have taken, this one would be cut short, or pass the limit.
            if room < LEAST_REPLY || Some(room.into()) < account.longest_reply {
                return Err(NoRoom::Reached(limit));
            }
            permit.granted.max_tokens = room;
            permit.squeezed_by = Some(limit);
        }
        account.in_flight += 1;
        account.taken = account.taken.with_request(permit.granted.at_most());
        Ok(Some(permit))
    }

    /// The longest reply that the budget can pay for, and the limit that says so. None when nothing limits it.
    fn room_for_reply(
        &self,
        account: &Account,
        need: Need,
    ) -> Result<Option<(u32, Limit)>, NoRoom> {
        let at_most = |prompt_tokens, max_tokens| {
            let price = need.price;
            Need {
                prompt_tokens,
                max_tokens,
                price,
            }
            .at_most()
        };
        let mut overrun = account.overrun;
        if account.longest_reply.is_none() && account.in_flight > 0 {
            overrun = overrun.with_request(at_most(0, UNSEEN_THINKING));
        }
        let with_prompt = account.taken.with_request(at_most(need.prompt_tokens, 0));
        let overruns = (0..=account.in_flight).map(|_| overrun);
        let committed = overruns.fold(with_prompt, Add::add);
        let mut rooms = Vec::new();
        if let Some(most) = self.budget.max_total_tokens {
            let left = most.saturating_sub(committed.tokens);
            rooms.push((left.try_into().unwrap_or(u32::MAX), Limit::Tokens(most)));
        }
        if let Some(most) = self.budget.max_cost {
            let price = need.price.ok_or(NoRoom::UnknownPrice)?;
            let left = most - committed.cost_usd;
            let is_free = left >= 0.0 && price.output == 0.0;
            let room = if is_free {
                u32::MAX
            } else {
                (left / price.output * 1e6) as u32
            };
            rooms.push((room, Limit::Cost(most)));
        }
        Ok(rooms.into_iter().min_by_key(|(room, _)| *room))
    }

    pub(super) fn settle(&self, permit: &Permit, settlement: Settlement) {
        let reserved = Spending::of_request(permit.granted.at_most());

        let used = Spending::of_request(match settlement {
            Settlement::Answered(charge) => charge,
            Settlement::Lost(lost) => lost.at_most,
        });
        let excess = used - reserved;
        let mut account = lock(&self.account);
        account.in_flight -= 1;
        if let Settlement::Answered(charge) = settlement {
            account.longest_reply = account.longest_reply.max(Some(charge.tokens.completion));
        }
        account.taken = account.taken - reserved + used;
        account.overrun.tokens = account.overrun.tokens.max(excess.tokens);
        account.overrun.cost_usd = account.overrun.cost_usd.max(excess.cost_usd);
        self.settled.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::catalog::Price;
    use crate::model::request::Tokens;

    const NEED: Need = Need {
        prompt_tokens: 100,
        max_tokens: 900,
        price: Some(Price {
            input: 0.0,
            cached: 0.0,
            output: 1000.0,
        }),
    };

    fn answered(completion: u64) -> Settlement {
        let tokens = Tokens {
            prompt: 100,
            completion,
            ..Tokens::default()
        };
        Settlement::Answered(Charge {
            tokens,
            cost_usd: Some(completion as f64 / 1000.0),
        })
    }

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
            let ledger = Ledger::new(budget, Spending::default());
            let first = ledger.try_reserve(NEED).unwrap().unwrap();
            assert!(ledger.try_reserve(NEED).unwrap().is_none());
            ledger.settle(&first, answered(600));
            let second = ledger.try_reserve(NEED).unwrap().unwrap();
            assert_eq!(second.granted.max_tokens, 700);
            assert!(first.squeezed_by.is_none() && second.squeezed_by.is_some());
            ledger.settle(&second, answered(600));
            assert!(matches!(ledger.try_reserve(NEED), Err(NoRoom::Reached(_))));
        }
    }

    #[test]
    fn a_request_that_passed_its_reservation_is_expected_to_again() {
        let ledger = Ledger::new(
            Budget {
                max_total_tokens: Some(7000),
                ..Budget::default()
            },
            Spending::default(),
        );
        let first = ledger.try_reserve(NEED).unwrap().unwrap();
        ledger.settle(&first, answered(4900));
        assert_eq!(
            ledger.try_reserve(NEED).unwrap_err(),
            NoRoom::Reached(Limit::Tokens(7000))
        );
    }
}
