//! The ways in which a provider and a model are named.

use serde::{Deserialize, Serialize};

/// A provider's own name, not an alias.
#[derive(
    Clone,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::AsRefStr,
    strum::Display,
    strum::EnumString,
)]
#[serde(from = "String", into = "String")]
pub(crate) enum ProviderName {
    /// The person or agent who called rtk.
    #[default]
    #[strum(serialize = "host")]
    Host,
    #[strum(serialize = "local")]
    Embedded,
    /// A row of the catalog, or one of the user's own.
    #[strum(default, transparent)]
    Other(String),
}

impl ProviderName {
    pub(crate) fn as_str(&self) -> &str {
        self.as_ref()
    }
}

impl From<String> for ProviderName {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<ProviderName> for String {
    fn from(name: ProviderName) -> Self {
        name.as_str().into()
    }
}

/// Who is to answer, as the user wrote it: `MODEL`, `PROVIDER` or `PROVIDER:MODEL`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ModelChoice(pub(crate) String);

impl From<String> for ModelChoice {
    fn from(written: String) -> Self {
        Self(written)
    }
}

/// As `provider:model`. A command has no model.
pub(crate) fn full_name(provider: &str, model: &str) -> String {
    let gap = if model.is_empty() { "" } else { ":" };
    format!("{provider}{gap}{model}")
}
