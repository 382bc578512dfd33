//! A job's arguments: those that every strategy takes, and how they all are checked.

use serde::Deserialize;
use strum::VariantNames;

use super::{Engine, TreeOptions};
use crate::config::{Kind, Seconds};
use crate::model::ModelChoice;
use crate::model::request::Effort;
use crate::run::{Budget, Check};
use crate::strategy::verdict::{Gate, Severity};
use crate::strategy::{Algorithm, Param, Parameters, Values, parameters};
use crate::{Error, Result, text};

parameters! {
    /// The arguments that every strategy takes.
    struct Options {
        /// Who does the thinking
        provider: Option<String> = None, Kind::Text;
        /// The provider's model
        model: Option<String> = None, Kind::Text;
        /// Providers to try next, in order
        fallback_providers: Option<Vec<String>> = None, Kind::Names;
        /// Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled
        escalate: Vec<ModelChoice> = Vec::new(), Kind::Names;
        /// How hard the model thinks before it replies
        reasoning_effort: Option<Effort> = None, Kind::Choice(Effort::VARIANTS);
        /// Output limit of each call
        max_tokens: Option<u32> = None, Kind::Whole(1, 200_000);
        /// Standing instructions for every call
        system: Option<String> = None, Kind::Text;
        /// Read context that is too long for the model in parts
        split: bool = false, Kind::Switch;
        /// Let the model use tools
        enable_tools: Option<bool> = None, Kind::Switch;
        /// Only these tools
        enabled_tools: Option<Vec<String>> = None, Kind::Names;
        /// A command, or a check named in the config, that reads an answer and exits 0 if it is right
        check: Option<String> = None, Kind::Text;
        /// Time limit of one check
        check_timeout: Option<Seconds> = None, Kind::Duration;
        /// End with pass or fail, and findings
        verdict: bool = false, Kind::Switch;
        /// The least severity of finding that fails the verdict
        fail_on: Option<Severity> = None, Kind::Choice(Severity::VARIANTS);
        /// Exit 1 when the answer is unsettled
        strict: bool = false, Kind::Switch;
        /// Most requests, retries included
        max_calls: Option<u64> = None, Kind::Whole(1, 1_000_000);
        /// Most tokens, sent and received
        max_total_tokens: Option<u64> = None, Kind::Whole(1, 1_000_000_000_000);
        /// Most dollars
        max_cost: Option<f64> = None, Kind::Number(0.0, 1_000_000.0);
        /// Most time, such as 90s or 5m
        timeout: Option<Seconds> = None, Kind::Duration;
    }
}

impl Options {
    pub(crate) const OF_GATE: [&str; 3] = ["verdict", "fail_on", "strict"];

    pub(crate) const BUDGET: [&str; 4] = ["max_calls", "max_total_tokens", "max_cost", "timeout"];

    /// The parameters with these names, in the table's order.
    pub(crate) fn named(names: &[&str]) -> impl Iterator<Item = &'static Param> {
        Self::PARAMS
            .iter()
            .filter(|param| names.contains(&param.name))
    }

    pub(super) fn budget(&self) -> Budget {
        Budget {
            max_calls: self.max_calls,
            max_total_tokens: self.max_total_tokens,
            max_cost: self.max_cost,
            timeout: self.timeout,
        }
    }

    pub(super) fn asks_for_tools(&self) -> bool {
        let names_some = self
            .enabled_tools
            .as_ref()
            .is_some_and(|named| !named.is_empty());
        self.enable_tools == Some(true) || names_some
    }

    /// Whether these arguments let a program decide by the run, so that input may not be left out quietly.
    pub(crate) fn make_gate(given: &Values) -> bool {
        let mut values = Self::OF_GATE.iter().filter_map(|name| given.get(*name));
        values.any(|value| !value.is_null() && *value != false)
    }

    pub(super) fn gate(&self, algorithm: Algorithm) -> Option<Gate> {
        (self.verdict || self.fail_on.is_some() || algorithm == Algorithm::Review).then_some(Gate {
            fail_on: self.fail_on,
        })
    }
}

/// Arguments that have been checked.
pub(super) struct Arguments {
    pub(super) options: Options,
    /// All of them by name, the strategy's own among them.
    pub(super) values: Values,
}

impl Engine {
    pub(super) fn read_arguments(&self, algorithm: Algorithm, given: &Values) -> Result<Arguments> {
        let params: Vec<&Param> = algorithm
            .all_params()
            .chain(Options::PARAMS)
            .chain(TreeOptions::of(algorithm))
            .collect();
        let mut values = Values::new();
        for (name, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            let Some(param) = params.iter().find(|param| param.name == name) else {
                let hint = text::suggestion(name, params.iter().map(|param| param.name))
                    .unwrap_or_else(|| "leave it out".into());
                return Err(Error::usage(
                    format!("{} takes no `{}`", algorithm.name(), text::clip(name, 60)),
                    hint,
                ));
            };
            let value = param.kind.coerce(value).map_err(|cause| {
                let argument = (self.policy.wording.argument)(name);
                Error::usage(
                    format!("{argument} {cause}"),
                    "correct it, or leave it out to use the default",
                )
            })?;
            // A check that has gone missing from a script must not turn into no check.
            if name == "check" && value.as_str().is_some_and(|check| check.trim().is_empty()) {
                return Err(Error::usage(
                    "the check is empty",
                    "give a command, or leave the check out",
                ));
            }
            if value != "" {
                values.insert(name.clone(), value);
            }
        }
        Ok(Arguments {
            options: Options::deserialize(&values).map_err(Error::internal)?,
            values,
        })
    }

    /// The check that these arguments name.
    pub(crate) fn check_in(&self, arguments: &Values) -> Result<Option<Check>> {
        self.check(
            &self
                .read_arguments(Algorithm::default(), arguments)?
                .options,
        )
    }

    pub(super) fn check(&self, options: &Options) -> Result<Option<Check>> {
        let Some(given) = &options.check else {
            return Ok(None);
        };
        let command = match self.named_check(given) {
            Some(command) => command,
            None if self.policy.may_name_commands => given,
            None => return Err(self.unknown_check(given)),
        };
        Ok(Some(self.check_of(command.clone(), options)))
    }

    pub(super) fn check_of(&self, command: String, options: &Options) -> Check {
        Check {
            command,
            folder: self.config.places.working.clone(),
            timeout: options.check_timeout.unwrap_or(self.settings.check_timeout),
            is_replacement: false,
            row: None,
            is_parallel: false,
        }
    }

    pub(super) fn named_check(&self, name: &str) -> Option<&String> {
        self.settings.checks.get(&name.to_lowercase())
    }

    pub(super) fn unknown_check(&self, given: &str) -> Error {
        let names = self.check_names();
        let hint = if names.is_empty() {
            "the user can name one under `checks` in the config".into()
        } else {
            format!("choose from {}", names.join(", "))
        };
        Error::usage(
            format!("no check is named `{}`", text::clip(given, 60)),
            hint,
        )
    }

    pub(crate) fn check_names(&self) -> Vec<&str> {
        self.settings.checks.keys().map(String::as_str).collect()
    }
}
