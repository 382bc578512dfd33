//! What a server says that a request has used.

use serde_json::Value;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::model) struct StatedUsage {
    /// The cached tokens included.
    pub(super) prompt: Option<u64>,
    pub(super) completion: Option<u64>,
    pub(super) total: Option<u64>,
    pub(super) cache_read: Option<u64>,
    pub(super) cache_write: Option<u64>,
    pub(in crate::model) cost_usd: Option<f64>,
}

impl StatedUsage {
    /// Some servers leave the cached tokens out of their count, which shows where those are the greater number.
    pub(in crate::model) fn whole_prompt(&self) -> Option<u64> {
        let prompt = self.prompt?;
        Some(
            prompt
                + self
                    .cache_read
                    .filter(|cached| *cached > prompt)
                    .unwrap_or(0),
        )
    }

    /// From either of OpenAI's wires, which differ only in what they call the input and the output.
    pub(super) fn of_openai(usage: &Value, [input, output]: [&str; 2]) -> Self {
        let cache = &usage[format!("{input}_tokens_details")];
        Self {
            prompt: count(&usage[format!("{input}_tokens")]),
            completion: count(&usage[format!("{output}_tokens")]),
            total: count(&usage["total_tokens"]),
            cache_read: count(&cache["cached_tokens"]).or(count(&usage["prompt_cache_hit_tokens"])),
            cache_write: count(&cache["cache_write_tokens"]),
            cost_usd: whole_cost(usage),
        }
    }
}

/// With the user's own key for the upstream provider, OpenRouter's `cost` is only its fee.
fn whole_cost(usage: &Value) -> Option<f64> {
    let cost = amount(&usage["cost"])?;
    let upstream = amount(&usage["cost_details"]["upstream_inference_cost"]);
    match usage["is_byok"].as_bool().unwrap_or(upstream > Some(cost)) {
        true => Some(cost + upstream?),
        false => Some(cost),
    }
}

/// A number of tokens, however a server writes it. Zero, less, or anything but a number says nothing.
pub(super) fn count(written: &Value) -> Option<u64> {
    // The cast saturates, which keeps sums of counts far from overflowing.
    let tokens = amount(written)?.ceil() as u32;
    (tokens > 0).then_some(tokens.into())
}

/// A number that is not negative, in quotes or not.
fn amount(written: &Value) -> Option<f64> {
    let number = written
        .as_f64()
        .or_else(|| written.as_str()?.trim().parse().ok())?;
    (number.is_finite() && number >= 0.0).then_some(number)
}
