//! What a provider's error means. Status codes mislead, so the body is read first.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use super::Reason;
use crate::pattern::{Pattern, pattern};
use crate::{Error, ErrorKind, secrets, text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    /// The user must change something.
    Configuration,
    /// The same request may well work in a moment.
    Transient,
    /// Nothing will work until money or quota is added, or the content is changed.
    Terminal,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cause {
    BadKey,
    UnknownModel,
    ContextTooLong,
    /// The server does not take this way of asking for JSON.
    FormatRefused,
    /// The server does not take one of the fields that a request can do without.
    FieldRefused(Extra),
    /// Prompt and output limit together are more than the server allows; by how many tokens, if it says.
    OverAllowance(Option<u64>),
    /// The output limit is more than the model writes in one reply; how many it does write, if the server says.
    OverOutputLimit(Option<u32>),
    /// The server itself found that the model's output was not the JSON asked for. It holds that output.
    BadGeneration(String),
    BadRequest,
    RateLimited,
    Unreachable,
    UntrustedCertificate,
    Unavailable,
    NoFunds,
    /// A content filter refused the prompt or the reply.
    Blocked,
    /// The provider failed, and trying again would not help.
    Hopeless,
    /// The wire has put it into the user's terms already.
    Explained(Error),
}

/// Request fields that only improve a call.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Extra {
    Effort,
    Temperature,
    CacheMarkers,
    StreamOptions,
    /// `max_tokens`, where the server insists on `max_completion_tokens`.
    OldLimitField,
    SystemTurn,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Failure {
    pub(crate) cause: Cause,
    pub(crate) message: String,
    pub(crate) retry_after: Option<Duration>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(Cause::Explained(error.clone()), error.message)
    }
}

impl Failure {
    pub(crate) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self {
            cause,
            message: secrets::scrub(&message.into()),
            retry_after: None,
        }
    }

    pub(crate) fn transient(message: impl Into<String>) -> Self {
        Self::new(Cause::Unavailable, message)
    }

    pub(crate) fn class(&self) -> Class {
        match &self.cause {
            Cause::RateLimited
            | Cause::Unreachable
            | Cause::Unavailable
            | Cause::BadGeneration(_) => Class::Transient,
            Cause::NoFunds | Cause::Blocked | Cause::Hopeless => Class::Terminal,
            Cause::Explained(error) if error.kind == ErrorKind::Provider => Class::Terminal,
            Cause::BadKey
            | Cause::UnknownModel
            | Cause::ContextTooLong
            | Cause::FormatRefused
            | Cause::FieldRefused(_)
            | Cause::OverAllowance(_)
            | Cause::OverOutputLimit(_)
            | Cause::BadRequest
            | Cause::UntrustedCertificate
            | Cause::Explained(_) => Class::Configuration,
        }
    }

    /// What it means for a run, once nothing more will be tried.
    pub(crate) fn reason(&self) -> Reason {
        match self.cause {
            Cause::ContextTooLong | Cause::OverAllowance(_) => Reason::TooLong,
            Cause::Blocked => Reason::Blocked,
            _ if self.class() == Class::Configuration => Reason::Setup,
            _ => Reason::Outage,
        }
    }

    pub(crate) fn in_one_line(&self) -> String {
        text::one_line(&self.message, 500)
    }

    /// Reads an error reply. One that came with HTTP 200, or in mid-stream, has status 200.
    pub(crate) fn of_reply(mut status: u16, headers: &HeaderMap, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").unwrap_or(json);
        let said = error
            .as_str()
            .or(error["message"].as_str())
            .or(error["detail"].as_str())
            .unwrap_or(body);
        let code = error["code"]
            .as_u64()
            .or_else(|| error["code"].as_str()?.parse().ok());
        // Once a stream has begun, the real status can only be given in the body.
        if let (200, Some(code @ 400..600)) = (status, code) {
            status = code as u16;
        }
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        let retry_after = delay(header("retry-after-ms"), header("retry-after"), said);

        let cause = if let Some(output) = error["failed_generation"].as_str() {
            Cause::BadGeneration(output.to_owned())
        } else if let Some(cause) = code.and_then(zai_cause) {
            cause
        } else {
            cause_of(status, &body.to_lowercase(), retry_after.is_some())
        };
        let said = if said.trim().is_empty() {
            "no reason given"
        } else {
            said
        };
        let mut message = if status == 200 {
            said.to_owned()
        } else {
            format!("HTTP {status}: {said}")
        };
        let categories = filter_categories(&error["innererror"]["content_filter_result"]);
        if !categories.is_empty() {
            message = format!("filtered for {categories}. {message}");
        }
        let mut failure = Self {
            retry_after,
            ..Self::new(cause, message)
        };
        match (header("x-should-retry"), failure.class()) {
            (Some("true"), Class::Configuration | Class::Terminal) => {
                failure.cause = Cause::Unavailable
            }
            (Some("false"), Class::Transient) => failure.cause = Cause::Hopeless,
            _ => {}
        }
        failure
    }

    /// The failure that a finish or stop reason stands for, if any.
    pub(crate) fn of_finish(reason: &str) -> Option<Self> {
        let cause = match reason {
            "insufficient_system_resource"
            | "aborted"
            | "network_error"
            | "error"
            | "schema_enforcement_failed" => Cause::Unavailable,
            "sensitive"
            | "refusal"
            | "safety"
            | "SAFETY"
            | "PROHIBITED_CONTENT"
            | "RECITATION"
            | "guardrail_intervened" => Cause::Blocked,
            _ if reason.starts_with("content_filter") => Cause::Blocked,
            "model_context_window_exceeded" => Cause::ContextTooLong,
            _ => return None,
        };
        Some(Self::new(
            cause,
            format!(
                "the reply ended with `{}`",
                text::clip(&secrets::scrub(reason), 80)
            ),
        ))
    }
}

/// Those of Azure's filters that have blocked something.
pub(super) fn filter_categories(results: &Value) -> String {
    let results = results.as_object().into_iter().flatten();
    let blocking = results.filter(|(_, result)| result["filtered"] == true);
    blocking
        .map(|(name, _)| name.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}

fn zai_cause(code: u64) -> Option<Cause> {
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
const FORMAT: &[&str] = &[
    "response_format",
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
fn cause_of(status: u16, body: &str, has_delay: bool) -> Cause {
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
    match (status, extra) {
        (402, _) if has_delay => Cause::RateLimited,
        (402, _) => Cause::NoFunds,
        _ if has(NO_FUNDS) => Cause::NoFunds,
        (413, _) if has(&["rate_limit_exceeded", "tokens per minute"]) => {
            let excess = number_after(body, "requested ").zip(number_after(body, "limit "));
            Cause::OverAllowance(excess.map(|(asked, limit)| (asked - limit).max(0.0) as u64))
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
        // A chat template that raises an error is a 500 to some servers.
        _ if (is_refusal || matches!(status, 200 | 500)) && SYSTEM_TURN_REFUSED.is_match(body) => {
            Cause::FieldRefused(Extra::SystemTurn)
        }
        (400, _) if has(&["json_validate_failed"]) => Cause::BadGeneration(String::new()),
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
    OUTPUT_LIMIT
        .captures(body)?
        .get(1)?
        .as_str()
        .replace(',', "")
        .parse()
        .ok()
}

fn number_after(text: &str, label: &str) -> Option<f64> {
    text.split(label).skip(1).find_map(|rest| {
        rest.split(|c: char| !c.is_ascii_digit() && c != '.')
            .next()?
            .trim_end_matches('.')
            .parse()
            .ok()
    })
}

/// When to try again, from the two headers that may say so, or else from the message.
fn delay(millis: Option<&str>, after: Option<&str>, message: &str) -> Option<Duration> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let seconds = millis
        .and_then(number)
        .map(|millis| millis / 1000.0)
        .or_else(|| number(after?))
        .or_else(|| seconds_until(after?))
        .or_else(|| seconds_in(message))?;
    Duration::try_from_secs_f64(seconds.max(0.0)).ok()
}

fn seconds_until(date: &str) -> Option<f64> {
    let time = chrono::DateTime::parse_from_rfc2822(date).ok()?;
    Some((time.to_utc() - chrono::Utc::now()).as_seconds_f64())
}

fn seconds_in(message: &str) -> Option<f64> {
    let (_, rest) = ["retry in ", "try again in "]
        .iter()
        .find_map(|label| message.split_once(label))?;
    let written = rest.split(' ').next()?.trim_end_matches(['.', ',']);
    Some(humantime::parse_duration(written).ok()?.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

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
                Cause::BadGeneration("{".into()),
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

    #[test]
    fn delays_are_read_in_every_form() {
        assert_eq!(
            delay(Some("250"), Some("9"), ""),
            Some(Duration::from_millis(250))
        );
        assert_eq!(
            delay(None, Some("1.5"), ""),
            Some(Duration::from_millis(1500))
        );
        assert_eq!(
            delay(None, Some("Wed, 21 Oct 2015 07:28:00 GMT"), ""),
            Some(Duration::ZERO)
        );
        assert_eq!(
            delay(None, None, "Please retry in 55.5s."),
            Some(Duration::from_millis(55_500))
        );
        assert_eq!(delay(None, Some("1e999"), ""), None);
    }
}
