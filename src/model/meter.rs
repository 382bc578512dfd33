//! How a request asks a budget for room, and tells it what was used.

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::catalog::Price;
use super::request::Tokens;
use crate::config::Seconds;

/// Every request, a retry too, reserves room before it is sent, and is settled however it ends.
pub(crate) trait Meter: Send + Sync {
    /// Reserves room for `need`, or for a shorter reply if only that is left.
    fn reserve(&self, need: Need) -> BoxFuture<'_, Result<Permit, NoRoom>>;

    fn settle(&self, permit: &Permit, settlement: Settlement);

    /// A request that was settled as answered has given no reply to pass on after all.
    fn write_off(&self, _charge: Charge) {}
}

/// The most that a request could use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub(crate) prompt_tokens: u64,
    pub(crate) max_tokens: u32,
    pub(crate) price: Option<Price>,
}

impl Need {
    /// At the dearest rate: with the whole prompt written to a cache.
    pub(crate) fn at_most(self) -> Charge {
        let tokens = Tokens {
            prompt: self.prompt_tokens,
            completion: self.max_tokens.into(),
            cache_read: 0,
            cache_write: self.prompt_tokens,
        };
        Charge {
            tokens,
            cost_usd: self.price.map(|price| price.of(tokens)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Permit {
    pub(crate) granted: Need,
    /// The limit that left less room for the reply than was asked for.
    pub(crate) squeezed_by: Option<Limit>,
}

/// What one request came to.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Charge {
    pub(crate) tokens: Tokens,
    /// None when the price is unknown.
    pub(crate) cost_usd: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Settlement {
    Answered(Charge),
    Lost(LostRequest),
}

/// A request that gave no reply: it was refused, it failed, or its stream was cut.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LostRequest {
    /// As the server stated it, or else estimated from what arrived.
    pub(crate) charge: Charge,
    /// What a budget counts. Where the server stated nothing, a model may have thought unseen up to the output limit.
    pub(crate) at_most: Charge,
}

/// One limit of a budget, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Limit {
    Calls(u64),
    Tokens(u64),
    Cost(f64),
    Time(Seconds),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NoRoom {
    Reached(Limit),
    /// There is a limit on cost, and the model's price is not known.
    UnknownPrice,
}

/// For calls that belong to no run.
pub(crate) struct Unmetered;

impl Meter for Unmetered {
    fn reserve(&self, need: Need) -> BoxFuture<'_, Result<Permit, NoRoom>> {
        Box::pin(std::future::ready(Ok(Permit {
            granted: need,
            squeezed_by: None,
        })))
    }

    fn settle(&self, _: &Permit, _: Settlement) {}
}
