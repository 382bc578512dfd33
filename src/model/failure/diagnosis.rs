//! Telling a failure's cause from a provider's words. Status codes mislead, so the body is read first.

use super::{Cause, Extra};
use crate::pattern::{Pattern, pattern};

pub(super) fn zai_cause(code: u64) -> Option<Cause> {
    Some(match code {
        1000..=1005 => Cause::BadKey,
        1113 | 1308..=1321 => Cause::NoFunds,
        1211 => Cause::UnknownModel,
        1261 => Cause::ContextTooLong,
        1301 => Cause::Blocked,
        1302 => Cause::RateLimited,
        1200 | 1230 | 1234 | 1305 => Cause::Unavailable,
        _ => return None,
    })
}

#[rustfmt::skip]
const NO_FUNDS: &[&str] = &[
    "insufficient_quota", "credit_balance_exhausted", "spend_limit", "usage_limit_exceeded", "specified api usage limits",
    "credit balance is too low", "blocked_api_access", "credits are depleted", "limit: 0,", "limit: 0\"", "limit: 0\\n",
    "perday", "billing_error", "insufficient balance",
];
#[rustfmt::skip]
const TOO_LONG: &[&str] = &[
    "context_length_exceeded", "prompt is too long", "context length", "context size", "context_size", "context window",
    "maximum number of tokens allowed", "input token count", "`inputs` tokens",
];
#[rustfmt::skip]
const BLOCKED: &[&str] = &[
    "content_filter", "invalid_prompt", "content_policy", "content management policy", "responsibleaipolicy",
    "content filtering policy", "data_inspection_failed", "content exists risk", "prohibited_content",
];
static SYSTEM_TURN_REFUSED: Pattern = pattern!(
    r"system.{0,30}(?:not (?:supported|allowed|permitted|enabled|accepted)|unsupported)",
    r"|(?:not (?:support|allow|accept)|unsupported|invalid role|unknown role).{0,40}system",
    r"|roles must alternate|only (?:'?user'? and '?assistant|supports? '?user)|developer instruction is not enabled",
);
static OUTPUT_TOO_LARGE: Pattern = pattern!(
    r"max_?(?:completion_?|output_?|new_?)?tokens.{0,120}",
    r"(?:too large|too high|too big|maximum|at most|less than|range|exceed|<=)",
);
static OUTPUT_LIMIT: Pattern = pattern!(
    r"(?:[0-9] > |at most |less than or equal to |<= ?|\[1, ?|maximum (?:value )?(?:is |of )|limit (?:is |of ))",
    r"`?([0-9]+(?:,[0-9]{3})*)",
);
/// Ollama's words, and llama-server's.
const UNREADABLE_CALL: &[&str] = &["error parsing tool call", "failed to parse input at pos"];
#[rustfmt::skip]
const NOT_TAKEN: &[&str] = &[
    "support", "requires", "unrecognized", "unknown", "not enabled", "not permitted", "not allowed",
];
const FORMAT: &[&str] = &[
    "response_format",
    "text.format",
    "json_schema",
    "json_object",
    "output_config.format",
    "schema",
    "grammar",
    "structured output",
];
const EXTRAS: &[(&str, Extra)] = &[
    ("use 'max_completion_tokens'", Extra::OldLimitField),
    ("prompt_cache", Extra::CacheMarkers),
    ("cache_control", Extra::CacheMarkers),
    ("stream_options", Extra::StreamOptions),
    ("temperature", Extra::Temperature),
    ("effort", Extra::Effort),
    ("think", Extra::Effort),
    ("reasoning", Extra::Effort),
];

/// The arms go from the most telling sign to the least, so their order matters. `body` is in lower case.
pub(super) fn cause_of(status: u16, body: &str, has_delay: bool) -> Cause {
    let has = |words: &[&str]| words.iter().any(|word| body.contains(word));
    let is_refusal = matches!(status, 400 | 422 | 501);
    let extra = EXTRAS
        .iter()
        .find(|(word, _)| body.contains(word))
        .map(|(_, extra)| *extra);
    let lacks_model = body.contains("model")
        && has(&[
            "not found",
            "not_found",
            "not exist",
            "decommissioned",
            "not a valid",
            "invalid model",
            "unknown model",
        ]);
    let refuses_tools = has(&["tool", "function call"])
        && has(NOT_TAKEN)
        && !lacks_model
        && !has(&["response_format"]);
    match (status, extra) {
        (200 | 500, _) if has(UNREADABLE_CALL) => Cause::MalformedCall(String::new()),
        (402, _) if has_delay => Cause::RateLimited,
        (402, _) => Cause::NoFunds,
        _ if has(NO_FUNDS) => Cause::NoFunds,
        (413, _) if has(&["rate_limit_exceeded", "tokens per minute"]) => {
            let excess = number_after(body, "requested ").zip(number_after(body, "limit "));
            Cause::OverAllowance(excess.map(|(asked, limit)| asked.saturating_sub(limit)))
        }
        (429, _) => Cause::RateLimited,
        (200 | 400 | 403 | 422 | 451, _) if has(BLOCKED) => Cause::Blocked,
        (400, _)
            if has(&[
                "in the completion",
                "'max_tokens' or 'max_completion_tokens' is too large",
            ]) =>
        {
            Cause::OverAllowance(None)
        }
        _ if is_refusal && OUTPUT_TOO_LARGE.is_match(body) && !has(TOO_LONG) => {
            Cause::OverOutputLimit(stated_output_limit(body))
        }
        _ if status == 413 || has(TOO_LONG) => Cause::ContextTooLong,
        _ if status == 401
            || has(&[
                "api_key_invalid",
                "api key not valid",
                "pass a valid api key",
                "authentication_error",
                "invalid_api_key",
            ]) =>
        {
            Cause::BadKey
        }
        (403, _) if has(&["moderation", "flagged"]) => Cause::Blocked,
        (403, _) => Cause::BadKey,
        (400 | 404, _) if has(&["v1/responses", "function tools with reasoning_effort"]) => {
            Cause::FieldRefused(Extra::ChatCompletions)
        }
        // A chat template that raises an error is a 500 to some servers.
        _ if (is_refusal || matches!(status, 200 | 500)) && SYSTEM_TURN_REFUSED.is_match(body) => {
            Cause::FieldRefused(Extra::SystemTurn)
        }
        _ if (is_refusal || matches!(status, 404 | 500)) && refuses_tools => {
            Cause::FieldRefused(Extra::Tools)
        }
        (404, _) if has(&["requested parameters"]) => Cause::FormatRefused,
        (400 | 404 | 422, _) if lacks_model && !has(FORMAT) => Cause::UnknownModel,
        (404, _) => Cause::UnknownModel,
        _ if (is_refusal || status == 500) && has(FORMAT) => Cause::FormatRefused,
        (_, Some(extra)) if is_refusal => Cause::FieldRefused(extra),
        _ if is_refusal && has(&["output_config", "\"format\""]) => Cause::FormatRefused,
        (200, _) if has(&["rate_limit"]) => Cause::RateLimited,
        (200, _) if has(&["invalid_request"]) => Cause::BadRequest,
        (200 | 408 | 409 | 498 | 500.., _) => Cause::Unavailable,
        _ => Cause::BadRequest,
    }
}

fn stated_output_limit(body: &str) -> Option<u32> {
    let digits = OUTPUT_LIMIT.captures(body)?[1].replace(',', "");
    digits.parse().ok()
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    let mut after = text.split(label).skip(1);
    after.find_map(|rest| {
        rest.split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    })
}

#[cfg(test)]
mod tests {
    use reqwest::header::HeaderMap;

    use super::*;
    use crate::model::failure::Failure;

    #[test]
    fn the_body_overrules_the_status() {
        for (status, body, cause) in [
            (
                429,
                r#"{"error":{"type":"insufficient_quota","message":"m"}}"#,
                Cause::NoFunds,
            ),
            (
                429,
                r#"{"error":{"code":"1113","message":"m"}}"#,
                Cause::NoFunds,
            ),
            (429, r#"{"code":1302,"message":"m"}"#, Cause::RateLimited),
            (
                429,
                r#"{"error":{"message":"m","details":{"error_code":"enforced_spend_limit_reached"}}}"#,
                Cause::NoFunds,
            ),
            (
                429,
                r#"[{"error":{"code":429,"message":"quota, billing; limit: 15"}}]"#,
                Cause::RateLimited,
            ),
            (
                429,
                r#"[{"error":{"code":429,"message":"quota exceeded, limit: 0"}}]"#,
                Cause::NoFunds,
            ),
            (
                400,
                r#"{"error":{"message":"Your credit balance is too low"}}"#,
                Cause::NoFunds,
            ),
            (
                400,
                r#"{"error":{"code":"blocked_api_access"}}"#,
                Cause::NoFunds,
            ),
            (
                400,
                r#"[{"error":{"message":"m","details":[{"reason":"API_KEY_INVALID"}]}}]"#,
                Cause::BadKey,
            ),
            (
                400,
                r#"{"error":{"code":"model_decommissioned"}}"#,
                Cause::UnknownModel,
            ),
            (
                400,
                r#"{"error":{"message":"This response_format type is unavailable now"}}"#,
                Cause::FormatRefused,
            ),
            (
                400,
                r#"{"error":{"code":"json_validate_failed","failed_generation":"{"}}"#,
                Cause::InvalidJson("{".into()),
            ),
            (
                400,
                r#"{"error":{"message":"Unsupported parameter: reasoning_effort"}}"#,
                Cause::FieldRefused(Extra::Effort),
            ),
            (
                403,
                r#"{"error":{"message":"Input exceeds the context length"}}"#,
                Cause::ContextTooLong,
            ),
            (
                413,
                r#"{"error":{"code":"rate_limit_exceeded","message":"Limit 8000, Requested 9000."}}"#,
                Cause::OverAllowance(Some(1000)),
            ),
            (
                400,
                "max_tokens: 30000 > 8192, which is the maximum allowed number of output tokens",
                Cause::OverOutputLimit(Some(8192)),
            ),
            (
                400,
                "max_tokens is too large: 30000. This model supports at most 16384 completion tokens",
                Cause::OverOutputLimit(Some(16_384)),
            ),
            (
                400,
                "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
                Cause::OverOutputLimit(Some(8192)),
            ),
            (
                400,
                "max_completion_tokens is too high",
                Cause::OverOutputLimit(None),
            ),
            (400, "Please pass a valid API key", Cause::BadKey),
            (
                400,
                r#"{"error":{"code":"invalid_prompt","message":"see /guides/reasoning"}}"#,
                Cause::Blocked,
            ),
            (
                500,
                "Conversation roles must alternate user/assistant",
                Cause::FieldRefused(Extra::SystemTurn),
            ),
            (
                400,
                "'messages[0].role' does not support 'system' with this model",
                Cause::FieldRefused(Extra::SystemTurn),
            ),
            (
                400,
                r#"{"error":"gemma3 does not support tools"}"#,
                Cause::FieldRefused(Extra::Tools),
            ),
            (
                500,
                "tools param requires --jinja flag",
                Cause::FieldRefused(Extra::Tools),
            ),
            (
                404,
                "No endpoints found that support tool use",
                Cause::FieldRefused(Extra::Tools),
            ),
            (
                400,
                r#""auto" tool choice requires --enable-auto-tool-choice"#,
                Cause::FieldRefused(Extra::Tools),
            ),
            (
                400,
                "tool_use ids were found without tool_result blocks",
                Cause::BadRequest,
            ),
            (498, "capacity_exceeded", Cause::Unavailable),
            (529, "<html>", Cause::Unavailable),
            (
                200,
                r#"{"error":{"code":402,"message":"m"}}"#,
                Cause::NoFunds,
            ),
            (
                200,
                r#"{"type":"error","error":{"type":"overloaded_error"}}"#,
                Cause::Unavailable,
            ),
        ] {
            assert_eq!(
                Failure::of_reply(status, &HeaderMap::new(), body).cause,
                cause,
                "{body}"
            );
        }
    }
}
