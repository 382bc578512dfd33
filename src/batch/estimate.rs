//! What a batch would send and cost, found with no call.

use std::collections::HashSet;

use serde::Serialize;

use super::{Batch, Input};
use crate::Result;
use crate::engine::Engine;
use crate::model::request::Tokens;

/// What a reply is taken to be, thinking included.
pub(crate) const REPLY_TOKENS: u64 = 200;

#[derive(Default, Serialize)]
pub(crate) struct Estimate {
    pub(crate) rows: usize,
    /// Without those that are empty, repeat another, or have a stored result.
    pub(crate) to_ask: usize,
    pub(crate) model: String,
    pub(crate) first_prompt: Option<String>,
    /// Of each row's first call.
    pub(crate) prompt_tokens: u64,
    /// None when the price is not known.
    pub(crate) cost_usd: Option<f64>,
}

impl Batch {
    pub(crate) async fn estimate(&self, engine: &Engine, input: &Input) -> Result<Estimate> {
        let engine = engine.for_evaluations().await?;
        let mut estimate = Estimate {
            rows: input.count(),
            cost_usd: Some(0.0),
            ..Estimate::default()
        };
        let (mut rows, mut seen, ledger) = (input.rows()?, HashSet::new(), self.ledger());
        while let Some(row) = rows.recv().await {
            let Some((job, terms)) = self.job_for(&row?, &input.layout, &ledger)? else {
                continue;
            };
            let Some(preview) = engine.preview(job, &terms).await? else {
                continue;
            };
            (estimate.first_prompt).get_or_insert_with(|| preview.request.flat_text());
            if (preview.is_stored && !self.is_afresh) || !seen.insert(preview.id) {
                continue;
            }
            let tokens = Tokens {
                prompt: preview.request.estimated_tokens(),
                completion: REPLY_TOKENS,
                ..Tokens::default()
            };
            estimate.to_ask += 1;
            estimate.model = preview.model;
            estimate.prompt_tokens += tokens.prompt;
            estimate.cost_usd = (estimate.cost_usd.zip(preview.price))
                .map(|(so_far, price)| so_far + price.of(tokens));
        }
        Ok(estimate)
    }
}
