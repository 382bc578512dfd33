//! Flags made from the engine's tables of parameters, and the flags that all strategies share.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches};
use serde_json::Value;

use super::input::Input;
use crate::config::{Kind, Syntax};
use crate::engine::{Job, job};
use crate::strategy::{Algorithm, Param, Values};
use crate::{Error, Result, text};

pub(super) const BUDGET: [&str; 4] = ["max_calls", "max_total_tokens", "max_cost", "timeout"];
pub(super) const MODEL: [&str; 5] = [
    "provider",
    "model",
    "fallback_providers",
    "reasoning_effort",
    "max_tokens",
];

/// Values stay text here, and are checked by the engine, as a config file's and an MCP call's are.
fn flag(param: &Param) -> Arg {
    let (default, flag) = ((param.default)(), Arg::new(param.name).long(param.flag()));
    let flag = match param.name {
        "provider" => flag.short('p'),
        "model" => flag.short('m'),
        "check" => flag.value_name("COMMAND"),
        _ => flag,
    };
    let value_name = match param.kind {
        Kind::Switch if default == true => {
            return flag.action(ArgAction::SetFalse).help(format!(
                "Do not {}{}",
                param.help[..1].to_lowercase(),
                &param.help[1..]
            ));
        }
        Kind::Switch => return flag.action(ArgAction::SetTrue).help(param.help),
        Kind::Whole(..) | Kind::Number(..) => "N",
        Kind::Duration => "TIME",
        Kind::Names => "LIST",
        Kind::Choice(_) => "LEVEL",
        Kind::Text if param.name == "system" => "TEXT",
        Kind::Text => "NAME",
    };
    let help = match param.kind {
        Kind::Choice(names) => format!("{} [one of: {}]", param.help, names.join(", ")),
        _ if default.is_number() => format!("{} [default: {default}]", param.help),
        _ => param.help.into(),
    };
    let flag = if flag.get_value_names().is_none() {
        flag.value_name(value_name)
    } else {
        flag
    };
    flag.help(help)
        .allow_negative_numbers(true)
        .action(if matches!(param.kind, Kind::Names) {
            ArgAction::Append
        } else {
            ArgAction::Set
        })
}

/// The shared options with these names.
pub(super) fn shared(names: &[&str], heading: &'static str) -> Vec<Arg> {
    job::shared()
        .iter()
        .filter(|param| names.contains(&param.name))
        .map(|param| flag(param).help_heading(heading))
        .collect()
}

pub(super) fn tools() -> [Arg; 2] {
    [
        Arg::new("tools")
            .long("tools")
            .value_name("LIST")
            .num_args(0..=1)
            .require_equals(true)
            .help("Let the model use tools: all, or those listed of calculator, string_ops, code_exec, web_fetch"),
        Arg::new("no_tools").long("no-tools").action(ArgAction::SetTrue).conflicts_with("tools").help("Use no tools"),
    ]
    .map(|flag| flag.help_heading("Tools"))
}

/// Every flag of a strategy that comes from a table.
pub(super) fn of_strategy(algorithm: Algorithm) -> Vec<Arg> {
    let own = algorithm
        .params()
        .iter()
        .filter(|param| param.name != "max_tool_calls")
        .map(|param| flag(param).help_heading("Strategy"));
    let allowance = algorithm
        .with_delegates()
        .into_iter()
        .flat_map(Algorithm::params)
        .find(|param| param.name == "max_tool_calls");
    own.chain(shared(&[MODEL.as_slice(), &["system"]].concat(), "Model"))
        .chain(tools())
        .chain(allowance.map(|param| flag(param).help_heading("Tools")))
        .chain(shared(
            &["check", "check_timeout", "verdict", "fail_on", "strict"],
            "Evidence",
        ))
        .chain(shared(&BUDGET, "Budget"))
        .collect()
}

/// The values given for any of the table-made flags.
pub(super) fn given(matches: &ArgMatches) -> Values {
    let is_given = |name: &str| {
        matches.try_contains_id(name).is_ok()
            && matches.value_source(name) == Some(clap::parser::ValueSource::CommandLine)
    };
    let texts = |name: &str| {
        matches
            .get_many::<String>(name)
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join(",")
    };
    let params = Algorithm::ALL
        .into_iter()
        .flat_map(Algorithm::params)
        .chain(job::shared())
        .filter(|param| is_given(param.name));
    let value = |param: &Param| {
        if matches!(param.kind, Kind::Switch) {
            matches.get_flag(param.name).into()
        } else {
            texts(param.name).into()
        }
    };
    let mut values: Values = params
        .map(|param| (param.name.to_owned(), value(param)))
        .collect();
    if is_given("tools") || is_given("no_tools") {
        values.insert("enable_tools".into(), is_given("tools").into());
        values.insert("enabled_tools".into(), texts("tools").into());
    }
    values
}

#[derive(Debug, Default, clap::Args)]
pub(super) struct OutputArgs {
    /// Write the run to a file that --replay can run again
    #[arg(long, value_name = "FILE", help_heading = "Record")]
    pub(super) record: Option<PathBuf>,
    /// Print one event a line as JSON, and the outcome last
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    pub(super) jsonl: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct RunArgs {
    /// The answer must be JSON that fits this JSON Schema
    #[arg(long, value_name = "FILE", help_heading = "Evidence")]
    schema: Option<PathBuf>,
    /// Follow up an earlier run, by default the last
    #[arg(short = 'c', long = "continue", value_name = "ID", num_args = 0..=1, require_equals = true, default_missing_value = "last", help_heading = "Record")]
    follows: Option<String>,
    /// Keep the run out of the store and the memory
    #[arg(long, help_heading = "Record")]
    no_save: bool,
    /// Take every reply from a recording, with no key and no network
    #[arg(long, value_name = "FILE", help_heading = "Record")]
    pub(super) replay: Option<PathBuf>,
    #[command(flatten)]
    pub(super) output: OutputArgs,
}

impl RunArgs {
    /// Completes `job` from these flags, the table-made ones and the input.
    pub(super) fn apply(&self, mut job: Job, arguments: Values, input: Input) -> Result<Job> {
        let schema = |path: &PathBuf| {
            let source = text::read_file(path)?;
            let syntax = if Syntax::of(path, &source) == Syntax::Yaml
                && !source.trim_start().starts_with('{')
            {
                Syntax::Yaml
            } else {
                Syntax::Json
            };
            let broken = |cause: String| {
                Error::usage(
                    format!("{}: {cause}", path.display()),
                    "give a JSON Schema, in JSON or YAML",
                )
            };
            Some(syntax.parse::<Value>(&source).map_err(broken)?)
                .filter(Value::is_object)
                .ok_or_else(|| broken("it is not an object".into()))
        };
        self.output
            .record
            .as_deref()
            .map(crate::files::ensure_writable)
            .transpose()?;
        job.context.extend(input.context);
        Ok(Job {
            arguments,
            schema: self.schema.as_ref().map(schema).transpose()?,
            follows: self.follows.clone(),
            unsaved: self.no_save,
            replay: self.replay.clone(),
            warnings: input.warnings,
            ..job
        })
    }
}

pub(super) fn is_gate(arguments: &Values) -> bool {
    ["strict", "verdict", "fail_on"]
        .iter()
        .any(|name| arguments.contains_key(*name))
}

/// For flags that take a duration and are not in a table.
pub(super) fn duration(written: &str) -> Result<std::time::Duration, String> {
    humantime::parse_duration(written)
        .map_err(|_| "write a time with its unit, such as 90s, 12h or 30d".into())
}
