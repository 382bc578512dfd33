//! The strategies' names.

use serde::{Deserialize, Serialize};

use super::{Param, auto, dialectic, direct, got, procedure, reflexion, sequential, vote};

/// A way to reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Algorithm {
    /// Picks one of the others.
    #[default]
    #[serde(rename = "auto_reason")]
    Auto,
    /// Numbered thoughts that may revise earlier ones.
    #[serde(rename = "sequential_thinking")]
    Sequential,
    /// A search through branching and merging thoughts.
    #[serde(rename = "graph_of_thoughts")]
    GraphOfThoughts,
    /// Attempts that learn from the ones before.
    #[serde(rename = "reflexion")]
    Reflexion,
    /// Thesis, antithesis and synthesis.
    #[serde(rename = "dialectic_reason")]
    Dialectic,
    /// Independent samples, until they agree or one passes the check.
    #[serde(rename = "vote")]
    Vote,
    /// One plain call: the baseline for the others.
    #[serde(rename = "direct")]
    Direct,
    /// A model playing every role of a forge plan.
    #[serde(rename = "forge_run")]
    ForgeRun,
}

impl Algorithm {
    /// The ones that are a command and an MCP tool of their own.
    pub(crate) const OFFERED: [Self; 6] = [
        Self::Auto,
        Self::Sequential,
        Self::GraphOfThoughts,
        Self::Reflexion,
        Self::Dialectic,
        Self::Vote,
    ];
    pub(crate) const ALL: [Self; 8] = {
        let [auto, sequential, got, reflexion, dialectic, vote] = Self::OFFERED;
        [
            auto,
            sequential,
            got,
            reflexion,
            dialectic,
            vote,
            Self::Direct,
            Self::ForgeRun,
        ]
    };

    /// Its name in MCP and in outcomes, its command, its config section, and its parameters.
    fn row(self) -> (&'static str, &'static str, &'static str, &'static [Param]) {
        match self {
            Self::Auto => ("auto_reason", "auto", "auto", auto::PARAMS),
            Self::Sequential => (
                "sequential_thinking",
                "sequential",
                "sequential",
                sequential::PARAMS,
            ),
            Self::GraphOfThoughts => ("graph_of_thoughts", "got", "graph_of_thoughts", got::PARAMS),
            Self::Reflexion => ("reflexion", "reflexion", "reflexion", reflexion::PARAMS),
            Self::Dialectic => (
                "dialectic_reason",
                "dialectic",
                "dialectic",
                dialectic::PARAMS,
            ),
            Self::Vote => ("vote", "vote", "vote", vote::PARAMS),
            Self::Direct => ("direct", "direct", "direct", direct::PARAMS),
            Self::ForgeRun => ("forge_run", "forge-run", "forge_run", procedure::PARAMS),
        }
    }

    /// Its name in outcomes and in MCP.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub(crate) fn command(self) -> &'static str {
        self.row().1
    }

    pub(crate) fn config_key(self, field: &str) -> String {
        format!("algorithms.{}.{field}", self.row().2)
    }

    pub(crate) fn params(self) -> &'static [Param] {
        self.row().3
    }

    /// By any of its names.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        Self::ALL.into_iter().find(|known| {
            [known.name(), known.command()].contains(&&*name)
                || (name == "seq" && *known == Self::Sequential)
        })
    }

    /// It, and whatever it may hand over to.
    pub(crate) fn with_delegates(self) -> Vec<Self> {
        if self == Self::Auto {
            [self].into_iter().chain(auto::CHOICES).collect()
        } else {
            vec![self]
        }
    }

    /// Smaller defaults for when the caller answers each question by hand: eight tool calls at most.
    pub(crate) fn host_default(self) -> Option<(&'static str, u64)> {
        match self {
            Self::Sequential => Some(("max_thoughts", 6)),
            Self::GraphOfThoughts => Some(("max_nodes", 10)),
            Self::Dialectic => Some(("max_rounds", 1)),
            _ => None,
        }
    }
}
