//! Where a run or a forge session stands.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::{Deserialize, Serialize};

/// How far an answer can be trusted, or why there is none.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The user's own check passed.
    Verified,
    /// The strategy concluded, on the model's word.
    Answered,
    /// The best answer when the attempts, rounds or nodes ran out.
    Unsettled,
    /// The run needs the caller's answer to a question.
    Waiting,
    /// The run is still going.
    Running,
    /// A budget, an interruption or a failure ended it early. It can be resumed.
    Stopped,
    /// There is no answer.
    #[default]
    Failed,
    /// A forge session has taken its last step. No run ends so.
    Done,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_success(self) -> bool {
        matches!(self, Self::Verified | Self::Answered)
    }

    /// The run has come to its own end.
    pub(crate) fn is_final(self) -> bool {
        self.is_success() || self == Self::Unsettled
    }
}

impl FromSql for Status {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value
            .as_str()?
            .parse()
            .map_err(|error| FromSqlError::Other(Box::new(error)))
    }
}
