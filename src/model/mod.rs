//! Asking a model: providers, their wires, routing between them, and reading replies.

pub(crate) mod catalog;
pub(crate) mod endpoint;
mod failure;
pub(crate) mod health;
pub(crate) mod keys;
mod limiter;
#[cfg(feature = "local")]
mod local;
pub(crate) mod providers;
pub(crate) mod reply;
pub(crate) mod request;
mod retry;
pub(crate) mod router;
pub(crate) mod shape;
mod wire;

use futures_util::future::BoxFuture;

use self::catalog::Price;
use self::request::{Observer, Request, Tokens};
use crate::Error;

/// Whoever answers a run's questions.
pub(crate) trait Model: Send + Sync {
    fn ask<'a>(
        &'a self,
        request: &'a Request,
        meter: &'a dyn Meter,
        observer: Observer<'a>,
    ) -> BoxFuture<'a, Result<Answer, Unanswered>>;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) cut_off: bool,
    pub(crate) tokens: Tokens,
    pub(crate) cost_usd: Option<f64>,
    pub(crate) provider: String,
    pub(crate) model: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Unanswered {
    /// The budget has no room; this names the limit.
    Spent(String),
    Failed(Error),
}

impl From<Error> for Unanswered {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The most that a request could use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub(crate) prompt_tokens: u64,
    pub(crate) max_tokens: u32,
    pub(crate) price: Option<Price>,
}

/// Grants room for requests. Every request, a retry too, takes a permit first.
pub(crate) trait Meter: Send + Sync {
    /// Reserves room for `need`, or for a shorter reply if only that is left.
    fn reserve(&self, need: Need) -> BoxFuture<'_, Result<Need, Unanswered>>;

    /// Gives a reservation back, and counts what was really used.
    fn settle(&self, reserved: Need, tokens: Tokens, cost_usd: f64);
}

/// For calls that belong to no run.
pub(crate) struct Unmetered;

impl Meter for Unmetered {
    fn reserve(&self, need: Need) -> BoxFuture<'_, Result<Need, Unanswered>> {
        Box::pin(std::future::ready(Ok(need)))
    }

    fn settle(&self, _: Need, _: Tokens, _: f64) {}
}
