//! The ways in which a provider and a model are named.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A provider's own name, not an alias.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) enum ProviderName {
    /// The person or agent who called rtk.
    #[default]
    Host,
    Embedded,
    /// A row of the catalog, or one of the user's own.
    Other(String),
}

impl ProviderName {
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Host => "host",
            Self::Embedded => "local",
            Self::Other(name) => name,
        }
    }
}

impl From<&str> for ProviderName {
    fn from(name: &str) -> Self {
        let mut special = [Self::Host, Self::Embedded].into_iter();
        special
            .find(|known| known.as_str() == name)
            .unwrap_or_else(|| Self::Other(name.into()))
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

impl fmt::Display for ProviderName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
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
