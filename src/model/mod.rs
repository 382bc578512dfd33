//! Asking a model: providers, their wires, routing between them, and reading replies.

mod adapt;
mod address;
mod azure;
mod call;
pub(crate) mod callers;
pub(crate) mod catalog;
pub(crate) mod endpoint;
mod failure;
pub(crate) mod headers;
pub(crate) mod health;
mod limiter;
pub(crate) mod message;
pub(crate) mod meter;
mod names;
mod pool;
pub(crate) mod providers;
pub(crate) mod repair;
pub(crate) mod reply;
pub(crate) mod request;
mod room;
pub(crate) mod router;
pub(crate) mod settings;
pub(crate) mod shape;
mod sight;
mod speech;
pub(crate) mod text_form;
mod truncation;
pub(crate) mod window;
mod wire;

use async_trait::async_trait;

use self::meter::{Charge, Meter, NoRoom};
pub(crate) use self::names::{ModelChoice, ProviderName, full_name};
use self::request::Request;
use crate::Error;
use crate::signal::Observer;

/// Whoever answers a run's questions.
#[async_trait]
pub(crate) trait Model: Send + Sync {
    async fn ask(
        &self,
        request: &Request,
        meter: &dyn Meter,
        observer: Observer<'_>,
    ) -> Result<Answer, Unanswered>;

    /// Who is asked first, when a question names `choice` or nobody. None if that cannot be told.
    async fn identity(&self, _choice: Option<&ModelChoice>) -> Option<Identity> {
        None
    }
}

pub(crate) struct Identity {
    pub(crate) provider: String,
    /// It is the same only for the same model at the same place, thinking as hard.
    pub(crate) digest: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Answer {
    pub(crate) text: String,
    /// The rest of the model's turn: its calls, and its provider's state. Never its thinking as text.
    pub(crate) parts: Vec<message::Part>,
    /// It reached the output limit before its end.
    pub(crate) cut_off: bool,
    /// The limit of the budget that made the output limit smaller than the question needed, if one did.
    pub(crate) squeezed_by: Option<meter::Limit>,
    pub(crate) charge: Charge,
    /// The prompt's tokens, only if the server has stated them.
    pub(crate) counted_prompt: Option<u64>,
    pub(crate) provider: String,
    pub(crate) model: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Unanswered {
    NoRoom(NoRoom),
    Failed(ProviderError),
}

/// Why no provider answered, after every retry and fall-back.
#[derive(Clone, Debug)]
pub(crate) struct ProviderError {
    pub(crate) reason: Reason,
    pub(crate) error: Error,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reason {
    /// This prompt does not fit the model.
    TooLong,
    /// A content filter refused this prompt or its reply.
    Blocked,
    /// A key, a model's name or an address is wrong, so no question can be answered.
    Setup,
    /// The provider is down, or out of funds.
    Outage,
}
