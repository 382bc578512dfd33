//! The list of strategies, and all that follows from it.

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::cards::{Cards, ToCards};
use super::{Descriptor, Method, Param, Parameters, Report, Strategy, Values};
use super::{auto, dialectic, direct, got, reflexion, sequential, vote};
use crate::model::{ModelChoice, ProviderName};
use crate::run::Run;
use crate::task::{fix, improve, procedure, review};
use crate::{Error, Result};

macro_rules! strategies {
    ($($(#[$attribute:meta])* $variant:ident: $module:ident::$strategy:ident = $name:literal,)*) => {
        /// A way to reason.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Algorithm {
            $($(#[$attribute])* #[serde(rename = $name)] $variant,)*
        }

        impl Algorithm {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in outcomes and in MCP.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(crate) fn descriptor(self) -> Descriptor {
                match self { $(Self::$variant => $module::$strategy::DESCRIPTOR,)* }
            }

            pub(crate) fn params(self) -> &'static [Param] {
                match self { $(Self::$variant => $module::$strategy::PARAMS,)* }
            }
        }

        /// Each strategy's own result fields.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(tag = "algorithm")]
        pub(crate) enum Detail {
            $(#[serde(rename = $name)] $variant(<$module::$strategy as Strategy>::Detail),)*
        }

        impl Detail {
            pub(crate) fn empty(algorithm: Algorithm) -> Self {
                match algorithm { $(Algorithm::$variant => Self::$variant(Default::default()),)* }
            }

            pub(crate) fn algorithm(&self) -> Algorithm {
                match self { $(Self::$variant(_) => Algorithm::$variant,)* }
            }

            pub(crate) fn cards(&self, final_answer: Option<&str>) -> Cards {
                match self { $(Self::$variant(detail) => detail.cards(final_answer),)* }
            }
        }

        /// The strategies that a run may use, each with its parameters.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub(crate) struct Strategies {
            $(
                #[serde(rename = $name, default, skip_serializing_if = "Option::is_none")]
                pub(crate) $module: Option<$module::$strategy>,
            )*
        }

        impl Strategies {
            /// Adds a strategy at its defaults for this provider.
            pub(crate) fn add(&mut self, algorithm: Algorithm, provider: &ProviderName) {
                match algorithm { $(Algorithm::$variant => self.$module = Some(defaults_for(provider)),)* }
            }

            /// Sets those of `values` that the strategy has a parameter for.
            pub(crate) fn set(&mut self, algorithm: Algorithm, values: &Values) -> Result<()> {
                match algorithm { $(Algorithm::$variant => set(self.$module.get_or_insert_default(), values),)* }
            }

            pub(crate) fn values(&self, algorithm: Algorithm) -> Values {
                match algorithm { $(Algorithm::$variant => values_of(&self.$module),)* }
            }

            pub(crate) fn suit(&mut self, provider: &ProviderName) -> Result<()> {
                $(if let Some(strategy) = &mut self.$module {
                    strategy.suit(provider)?;
                })*
                Ok(())
            }

            pub(crate) fn models(&self) -> Vec<ModelChoice> {
                let mut models = Vec::new();
                $(models.extend(self.$module.iter().flat_map(Strategy::models));)*
                models
            }
        }

        impl Method {
            /// Runs one strategy, with its parameters from this method. It is boxed because strategies nest.
            pub(crate) fn run_strategy<'a>(&'a self, algorithm: Algorithm, run: &'a Run) -> BoxFuture<'a, Report> {
                match algorithm {
                    $(Algorithm::$variant => Box::pin(async move {
                        self.strategies.$module.clone().unwrap_or_default().reason(run, self).await
                    }),)*
                }
            }
        }
    };
}

strategies! {
    /// Picks one of the others.
    #[default]
    Auto: auto::Auto = "auto_reason",
    /// Numbered thoughts that may revise earlier ones.
    Sequential: sequential::Sequential = "sequential_thinking",
    /// A search through branching and merging thoughts.
    GraphOfThoughts: got::GraphOfThoughts = "graph_of_thoughts",
    /// Attempts that learn from the ones before.
    Reflexion: reflexion::Reflexion = "reflexion",
    /// Thesis, antithesis and synthesis.
    Dialectic: dialectic::Dialectic = "dialectic_reason",
    /// Independent samples, until they agree or one passes the check.
    Vote: vote::Vote = "vote",
    /// One plain call, which is `rtk ask`: the baseline for the others.
    Direct: direct::Direct = "direct",
    /// A model playing every role of a forge plan.
    ForgeRun: procedure::ForgeRun = "forge_run",
    /// Patches to the project around the working folder, until the check passes.
    Fix: fix::Fix = "fix",
    /// Patches to it, until a number is better.
    Improve: improve::Improve = "improve",
    /// Findings on what has changed in the repository around the working folder.
    Review: review::Review = "review",
}

impl Strategies {
    pub(crate) fn excluded_from_review(&self) -> Vec<String> {
        self.review
            .iter()
            .flat_map(|review| review.exclude.clone())
            .collect()
    }
}

impl Algorithm {
    /// The ones that are a command and an MCP tool of their own.
    pub(crate) fn offered() -> impl Iterator<Item = (Self, super::Offer)> {
        Self::ALL
            .iter()
            .filter_map(|algorithm| Some((*algorithm, algorithm.descriptor().offer?)))
    }

    pub(crate) fn command(self) -> &'static str {
        self.descriptor().command
    }

    pub(crate) fn tool_name(self) -> &'static str {
        self.descriptor().tool_name.unwrap_or(self.name())
    }

    /// What an evaluation calls it.
    pub(crate) fn label(self) -> &'static str {
        if self == Self::Direct {
            self.name()
        } else {
            self.command()
        }
    }

    pub(crate) fn config_table(self) -> String {
        format!("algorithms.{}", self.descriptor().config_table)
    }

    /// By any of its names.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let is_called = |known: &Self| {
            known.name() == name
                || known.command() == name
                || known.descriptor().aliases.contains(&name.as_str())
        };
        Self::ALL.iter().copied().find(is_called)
    }

    /// It, and whatever it may hand over to.
    pub(crate) fn with_delegates(self) -> impl Iterator<Item = Self> + Clone {
        [self]
            .into_iter()
            .chain(self.descriptor().delegates.iter().copied())
    }

    /// Its parameters, and those of whatever it may hand over to.
    pub(crate) fn all_params(self) -> impl Iterator<Item = &'static Param> + Clone {
        self.with_delegates().flat_map(Self::params)
    }
}

impl Default for Detail {
    fn default() -> Self {
        Self::empty(Algorithm::default())
    }
}

fn defaults_for<S: Strategy>(provider: &ProviderName) -> S {
    if *provider == ProviderName::Host {
        S::defaults_for_host()
    } else {
        S::default()
    }
}

fn values_of(strategy: &impl Serialize) -> Values {
    match serde_json::to_value(strategy) {
        Ok(serde_json::Value::Object(values)) => values,
        _ => Values::new(),
    }
}

fn set<S: Strategy>(strategy: &mut S, values: &Values) -> Result<()> {
    let mut all = values_of(strategy);
    all.extend(values.clone());
    *strategy = S::deserialize(&all).map_err(Error::internal)?;
    Ok(())
}
