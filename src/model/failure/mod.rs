//! What a provider's error means.

mod delay;
mod diagnosis;

use std::time::Duration;

use itertools::Itertools;
use reqwest::header::HeaderMap;
use serde_json::Value;

use self::delay::delay;
use self::diagnosis::{cause_of, zai_cause};
use super::Reason;
use crate::hub::http::header;
use crate::{Error, ErrorKind, secrets, text};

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
    InvalidJson(String),
    /// The server could not read, or would not pass on, a call of a tool. It holds what the model wrote, if that is known.
    MalformedCall(String),
    BadRequest,
    RateLimited,
    Unreachable,
    /// The address begins with `https`, and what answers there does not speak TLS.
    NoTls,
    UntrustedCertificate,
    Unavailable,
    TimedOut,
    /// The time ran out while the model may have been thinking. Another try would take as long, and cost as much.
    ThoughtTooLong,
    NoFunds,
    /// A content filter refused the prompt or the reply.
    Blocked,
    /// The provider failed, and trying again would not help.
    Hopeless,
    /// The wire has put it into the user's terms already.
    Explained(Error),
}

/// What a request can do without.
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
    AdaptiveThinking,
    /// The text form takes their place.
    Tools,
    /// OpenAI's responses take their place.
    ChatCompletions,
}

/// Why one request failed. What is left of it once nothing more will be tried is a [`super::ProviderError`].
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

    /// The same request may well work in a moment.
    pub(crate) fn is_transient(&self) -> bool {
        use Cause::*;
        matches!(
            self.cause,
            RateLimited | Unreachable | NoTls | Unavailable | TimedOut
        )
    }

    /// What it means for a run, once nothing more will be tried.
    pub(crate) fn reason(&self) -> Reason {
        match &self.cause {
            Cause::ContextTooLong | Cause::OverAllowance(_) => Reason::TooLong,
            Cause::Blocked => Reason::Blocked,
            Cause::NoFunds | Cause::Hopeless | Cause::ThoughtTooLong => Reason::Outage,
            Cause::Explained(error) if error.kind == ErrorKind::Provider => Reason::Outage,
            _ if self.is_transient() => Reason::Outage,
            _ => Reason::Setup,
        }
    }

    pub(crate) fn in_one_line(&self) -> String {
        text::one_line(&self.message, 500)
    }

    /// Reads an error reply. One that came with HTTP 200, or in mid-stream, has status 200.
    pub(crate) fn of_reply(mut status: u16, headers: &HeaderMap, body: &str) -> Self {
        let (error, mut said) = error_in(body);
        // OpenRouter's own words say only that its upstream has failed.
        if let Some(raw) = error["metadata"].get("raw").filter(|raw| !raw.is_null()) {
            let (_, upstream) =
                error_in(&raw.as_str().map_or_else(|| raw.to_string(), String::from));
            said = format!("{said}: {upstream}");
        }
        let code = error["code"]
            .as_u64()
            .or_else(|| error["code"].as_str()?.parse().ok());
        // Once a stream has begun, the real status can only be given in the body.
        if let (200, Some(code @ 400..600)) = (status, code) {
            status = code as u16;
        }
        let header = |name| header(headers, name);
        let retry_after = delay(header("retry-after-ms"), header("retry-after"), &said);

        let cause = match (error["code"].as_str(), error["failed_generation"].as_str()) {
            (Some("json_validate_failed"), output) => {
                Cause::InvalidJson(output.unwrap_or_default().into())
            }
            (Some("tool_use_failed"), output) | (_, output @ Some(_)) => {
                Cause::MalformedCall(output.unwrap_or_default().into())
            }
            _ => code
                .and_then(zai_cause)
                .unwrap_or_else(|| cause_of(status, &body.to_lowercase(), retry_after.is_some())),
        };
        if said.trim().is_empty() {
            said = "no reason given".into();
        }
        if status != 200 {
            said = format!("HTTP {status}: {said}");
        }
        let categories = filter_categories(&error["innererror"]["content_filter_result"]);
        if !categories.is_empty() {
            said = format!("filtered for {categories}. {said}");
        }
        let is_of_output = matches!(cause, Cause::InvalidJson(_) | Cause::MalformedCall(_));
        let mut failure = Self::new(cause, said);
        failure.retry_after = retry_after;
        match header("x-should-retry").filter(|_| !is_of_output) {
            Some("true") if !failure.is_transient() => failure.cause = Cause::Unavailable,
            Some("false") if failure.is_transient() => failure.cause = Cause::Hopeless,
            _ => {}
        }
        failure
    }

    /// The failure that a finish or stop reason stands for, if any.
    pub(crate) fn of_finish(reason: &str, details: &str) -> Option<Self> {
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
            _ if [
                "function_call_filter",
                "MALFORMED_FUNCTION_CALL",
                "UNEXPECTED_TOOL_CALL",
            ]
            .iter()
            .any(|name| reason.starts_with(name)) =>
            {
                Cause::MalformedCall(String::new())
            }
            "model_context_window_exceeded" => Cause::ContextTooLong,
            _ => return None,
        };
        let reason = text::clip(&secrets::scrub(reason), 80).into_owned();
        let colon = if details.is_empty() { "" } else { ": " };
        Some(Self::new(
            cause,
            format!("the reply ended with `{reason}`{colon}{details}"),
        ))
    }
}

/// The error in a body, wherever the server has put it, and its words.
fn error_in(body: &str) -> (Value, String) {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let json = json.get(0).unwrap_or(&json);
    let error = json.get("error").unwrap_or(json);
    let said = [error, &error["message"], &error["detail"]]
        .into_iter()
        .find_map(Value::as_str);
    (error.clone(), said.unwrap_or(body).into())
}

/// Those of Azure's filters that have blocked something.
pub(super) fn filter_categories(results: &Value) -> String {
    let results = results.as_object().into_iter().flatten();
    let blocking = results.filter(|(_, result)| result["filtered"] == true);
    blocking.map(|(name, _)| name).join(", ")
}
