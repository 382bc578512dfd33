//! What a run's requests came to.

use serde::{Deserialize, Serialize};

use crate::model::meter::{Charge, LostRequest};

/// What a run's model calls came to. Tokens and dollars include those of the requests that gave no reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Replies received.
    pub calls: u64,
    /// Tokens sent.
    pub prompt_tokens: u64,
    /// Tokens received, thinking included.
    pub completion_tokens: u64,
    /// US dollars; none when the price of any call is unknown.
    pub cost_usd: Option<f64>,
    /// Requests that were refused, failed or were cut, and so gave no reply.
    #[serde(default, skip_serializing_if = "crate::stored::is_default")]
    pub failed_requests: u64,
}

/// One model's share of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ModelUsage {
    /// As `provider:model`.
    pub(crate) model: String,
    #[serde(flatten)]
    pub(crate) usage: Usage,
}

impl Usage {
    fn of_charge(charge: Charge) -> Self {
        Self {
            prompt_tokens: charge.tokens.prompt,
            completion_tokens: charge.tokens.completion,
            cost_usd: charge.cost_usd,
            ..Self::default()
        }
    }

    pub(super) fn of_reply(charge: Charge) -> Self {
        Self {
            calls: 1,
            ..Self::of_charge(charge)
        }
    }

    pub(super) fn of_lost(lost: LostRequest) -> Self {
        Self {
            failed_requests: 1,
            ..Self::of_charge(lost.charge)
        }
    }

    pub(crate) fn tokens(self) -> u64 {
        self.prompt_tokens.saturating_add(self.completion_tokens)
    }

    /// Where nothing was used, the cost is known whatever the price.
    pub(crate) fn known_cost(self) -> Option<f64> {
        let is_nothing = self.calls == 0 && self.tokens() == 0;
        self.cost_usd.or(is_nothing.then_some(0.0))
    }

    /// What has been added to `earlier`.
    pub(crate) fn since(self, earlier: Self) -> Self {
        Self {
            calls: self.calls.saturating_sub(earlier.calls),
            prompt_tokens: self.prompt_tokens.saturating_sub(earlier.prompt_tokens),
            completion_tokens: self
                .completion_tokens
                .saturating_sub(earlier.completion_tokens),
            cost_usd: self
                .known_cost()
                .zip(earlier.known_cost())
                .map(|(now, before)| (now - before).max(0.0)),
            failed_requests: self.failed_requests.saturating_sub(earlier.failed_requests),
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            calls: self.calls.saturating_add(other.calls),
            prompt_tokens: self.prompt_tokens.saturating_add(other.prompt_tokens),
            completion_tokens: self
                .completion_tokens
                .saturating_add(other.completion_tokens),
            cost_usd: self
                .known_cost()
                .zip(other.known_cost())
                .map(|(own, other)| own + other),
            failed_requests: self.failed_requests.saturating_add(other.failed_requests),
        }
    }
}
