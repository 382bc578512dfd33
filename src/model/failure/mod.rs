//! What a provider's error means.

mod delay;
mod diagnosis;

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use self::delay::delay;
use self::diagnosis::{cause_of, zai_cause};
use super::Reason;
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
    /// The address begins with `https`, and what answers there does not speak TLS.
    NoTls,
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
            | Cause::NoTls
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
