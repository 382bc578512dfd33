//! The one error type: what happened, what to do next, and which exit code follows.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::secrets;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose problem an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The command, its arguments or its input are wrong.
    Usage,
    /// A key, a setting or a program that rtk needs is missing or wrong.
    Setup,
    /// No provider gave a usable reply.
    Provider,
    /// The database or a file could not be read or written.
    Storage,
    /// A fault in rtk.
    Internal,
    /// A limit of the budget was reached before the run could begin.
    Budget,
    /// The user broke the work off.
    Interrupted,
    /// A step's check has refused it.
    Check,
}

impl ErrorKind {
    /// The process exit code for this kind.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Check => 1,
            Self::Usage | Self::Setup => 2,
            Self::Provider => 3,
            Self::Budget => 4,
            Self::Storage | Self::Internal => 5,
            Self::Interrupted => 130,
        }
    }
}

/// What went wrong, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// Whose problem it is.
    pub kind: ErrorKind,
    /// What happened.
    pub message: String,
    /// What to do next.
    pub hint: String,
}

impl Error {
    pub(crate) fn new(
        kind: ErrorKind,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            message: secrets::scrub_with_addresses(&message.into()),
            hint: secrets::scrub_with_addresses(&hint.into()),
        }
    }

    pub(crate) fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message, hint)
    }

    pub(crate) fn setup(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setup, message, hint)
    }

    pub(crate) fn provider(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Provider, message, hint)
    }

    pub(crate) fn storage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Storage, message, hint)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted", "nothing was changed")
    }

    /// The same error, said of `place`, such as a file or a row.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message), self.hint)
    }

    pub(crate) fn internal(message: impl fmt::Display) -> Self {
        Self::new(
            ErrorKind::Internal,
            message.to_string(),
            "this is a fault in rtk; please report it",
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// An error with its causes, for libraries whose outermost message says little.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}
