//! How many tokens a model takes at once, as its server tells it.

use serde_json::Value;

use crate::pattern::{Pattern, pattern};

/// A number outside these bounds is about something else.
pub(super) const PLAUSIBLE: std::ops::RangeInclusive<u64> = 256..=100_000_000;
#[rustfmt::skip]
const LISTED_FIELDS: [&str; 7] = [
    "/context_length", "/context_window", "/max_context_length", "/max_model_len", "/max_input_tokens",
    "/inputTokenLimit", "/meta/n_ctx",
];

static IN_REFUSAL: Pattern = pattern!(
    r"(?i)(?:context[ _](?:length|size|window)(?: is| of)?(?: only)?|tokens allowed|limit(?: is| of)?|tokens >|<=)",
    r"[ :(]+([0-9]+(?:,[0-9]{3})*)",
);

/// From the words with which a prompt was refused for its length.
pub(crate) fn stated_in(refusal: &str) -> Option<u64> {
    let numbers = IN_REFUSAL
        .captures_iter(refusal)
        .filter_map(|found| found[1].replace(',', "").parse().ok());
    numbers.filter(|tokens| PLAUSIBLE.contains(tokens)).min()
}

/// From a server's list of its models.
pub(super) fn listed_in(listing: &Value, model: &str) -> Option<u64> {
    let entries = [&listing["data"], &listing["models"], listing]
        .into_iter()
        .find_map(Value::as_array)?;
    let entry = entries
        .iter()
        .find(|entry| entry["id"] == model || entry["name"] == model)?;
    let mut numbers = LISTED_FIELDS
        .iter()
        .filter_map(|field| entry.pointer(field)?.as_u64());
    numbers.find(|tokens| PLAUSIBLE.contains(tokens))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_refusal_gives_the_limit_and_not_what_was_sent() {
        for (refusal, window) in [
            (
                "This model's maximum context length is 16,385 tokens. However, you requested 20000 tokens",
                Some(16_385),
            ),
            (
                "Input tokens exceed the configured limit of 272000 tokens. Your messages resulted in 300000",
                Some(272_000),
            ),
            (
                "prompt is too long: 250000 tokens > 200000 maximum",
                Some(200_000),
            ),
            (
                "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
                Some(1_048_576),
            ),
            (
                "request (9000 tokens) exceeds the available context size (8192 tokens)",
                Some(8192),
            ),
            (
                "`inputs` tokens + `max_new_tokens` must be <= 8193. Given: 9000",
                Some(8193),
            ),
            ("tokens per minute: Limit 8000, Requested 9000", Some(8000)),
            (
                "it takes 3337 tokens, and the model's limit is 2048 with the reply",
                Some(2048),
            ),
            (
                "the prompt of 90000 characters is too long: HTTP 400: the input length exceeds the context length",
                None,
            ),
        ] {
            assert_eq!(stated_in(refusal), window, "{refusal}");
        }
    }

    #[test]
    fn a_listing_gives_the_named_models_window() {
        let listing = json!({"data": [{"id": "a", "context_length": 4096}, {"id": "b", "max_model_len": 32_768}, {"id": "c"}]});
        assert_eq!(
            ["a", "b", "c", "d"].map(|model| listed_in(&listing, model)),
            [Some(4096), Some(32_768), None, None]
        );
    }
}
