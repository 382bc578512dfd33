//! Checks a job's arguments.

use super::Engine;
use crate::run::Check;
use crate::strategy::{Param, Parameters, Values};
use crate::task::{Algorithm, Continuation, Options};
use crate::{Error, Result, text};

/// Arguments that have been checked.
pub(super) struct Arguments {
    pub(super) options: Options,
    /// All of them by name, the task's own among them.
    pub(super) values: Values,
}

impl Engine {
    pub(super) fn read_arguments(&self, algorithm: Algorithm, given: &Values) -> Result<Arguments> {
        let params = algorithm.all_params().chain(Options::PARAMS);
        self.read(
            algorithm.name(),
            params.chain(algorithm.options()).collect(),
            given,
        )
    }

    /// Those with which a run is resumed.
    pub(super) fn read_changes(&self, given: &Values) -> Result<(Options, Continuation)> {
        let params = Options::PARAMS.iter().chain(Continuation::PARAMS);
        let Arguments { options, values } = self.read("resuming", params.collect(), given)?;
        Ok((options, Continuation::read(&values)?))
    }

    fn read(&self, taker: &str, params: Vec<&Param>, given: &Values) -> Result<Arguments> {
        let mut values = Values::new();
        for (name, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            let Some(param) = params.iter().find(|param| param.name == name) else {
                let hint = text::suggestion(name, params.iter().map(|param| param.name))
                    .unwrap_or_else(|| "leave it out".into());
                return Err(Error::usage(
                    format!("{taker} takes no `{}`", text::clip(name, 60)),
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
            options: Options::read(&values)?,
            values,
        })
    }

    /// The check that these arguments name.
    pub(crate) fn check_in(&self, arguments: &Values) -> Result<Option<Check>> {
        let arguments = self.read_arguments(Algorithm::default(), arguments)?;
        let check = self.check(&arguments.options)?;
        if check.is_some() {
            self.sandbox.ensure_usable()?;
        }
        Ok(check)
    }

    pub(super) fn check(&self, options: &Options) -> Result<Option<Check>> {
        let Some(given) = &options.check else {
            return Ok(None);
        };
        let named_report = self.settings.reports.get(&given.to_lowercase());
        Ok(Some(Check {
            report: options.report.as_ref().or(named_report).cloned(),
            ..self.check_of(self.command_for(given)?, options)
        }))
    }

    pub(super) fn command_for(&self, given: &str) -> Result<String> {
        match self.named_check(given) {
            Some(command) => Ok(command.clone()),
            None if self.policy.may_name_commands => Ok(given.into()),
            None => Err(self.unknown_check(given)),
        }
    }

    pub(super) fn check_of(&self, command: String, options: &Options) -> Check {
        let timeout = options.check_timeout.unwrap_or(self.settings.check_timeout);
        Check::new(command, self.config.places.working.clone(), timeout)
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
