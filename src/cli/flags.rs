//! Flags made from the engine's tables of parameters, and the flags that all strategies share.

use std::path::PathBuf;
use std::str::FromStr;

use chrono::{DateTime, Local, NaiveDate};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches};
use serde_json::Value;

use super::input::{self, Input};
use crate::check::Permissions;
use crate::config::{Kind, Places, Seconds};
use crate::engine::Job;
use crate::model::catalog;
use crate::report::review;
use crate::strategy::{Param, Parameters, Values};
use crate::task::{Algorithm, Options};
use crate::tool::ToolId;
use crate::{Error, Result, files, store};

pub(super) const MODEL: [&str; 7] = [
    "provider",
    "model",
    "fallback_providers",
    "escalate",
    "reasoning_effort",
    "temperature",
    "max_tokens",
];
/// Every strategy has it, but it is shown with the other flags for tools.
const TOOL_ALLOWANCE: &str = "max_tool_calls";

/// A parameter's flag, without its dashes.
pub(super) fn name_of(parameter: &str) -> String {
    match parameter {
        "attempts_at_once" => "jobs".into(),
        "enable_merging" => "no-merging".into(),
        "fallback_providers" => "fallback".into(),
        "learn_from_past" => "no-memory".into(),
        name => name.replace('_', "-"),
    }
}

/// Values stay text here, and are checked by the engine, as a config file's and an MCP call's are.
fn flag(param: &Param) -> Arg {
    let default = (param.default)();
    let flag = Arg::new(param.name)
        .long(name_of(param.name))
        .short(match param.name {
            "provider" => Some('p'),
            "model" => Some('m'),
            _ => None,
        });
    let value_name = match param.kind {
        Kind::Switch if default == true => return switch_off(flag, param.help),
        Kind::Switch => return flag.action(ArgAction::SetTrue).help(param.help),
        Kind::Whole(..) | Kind::Number(..) => "N",
        Kind::Duration => "TIME",
        Kind::Names => "LIST",
        Kind::Choice(_) => "LEVEL",
        Kind::Text => "NAME",
    };
    let help = match param.kind {
        _ if param.name == "provider" => {
            let names = itertools::join(catalog::ROWS.iter().map(|row| row.name), ", ");
            format!("{names}, or your own")
        }
        Kind::Choice(names) => format!("{} [one of: {}]", param.help, names.join(", ")),
        Kind::Duration if let Some(seconds) = default.as_f64() => {
            format!("{} [default: {}]", param.help, Seconds(seconds))
        }
        _ if default.is_number() => format!("{} [default: {default}]", param.help),
        _ => param.help.into(),
    };
    let action = if matches!(param.kind, Kind::Names) {
        ArgAction::Append
    } else {
        ArgAction::Set
    };
    flag.value_name(param.value_name.unwrap_or(value_name))
        .help(help)
        .allow_negative_numbers(true)
        .action(action)
}

/// A switch that is on by default has a flag that turns it off.
fn switch_off(flag: Arg, help: &str) -> Arg {
    let name = flag.get_long().unwrap_or_default();
    let name = format!("no-{}", name.trim_start_matches("no-"));
    let (verb, rest) = help.split_once(' ').unwrap_or((help, ""));
    flag.long(name)
        .action(ArgAction::SetFalse)
        .help(format!("Do not {} {rest}", verb.to_lowercase()))
}

/// The shared options with these names.
pub(super) fn shared(names: &[&str], heading: &'static str) -> Vec<Arg> {
    of_params(Options::named(names), heading)
}

pub(super) fn of_params(
    params: impl Iterator<Item = &'static Param>,
    heading: &'static str,
) -> Vec<Arg> {
    params
        .map(|param| flag(param).help_heading(heading))
        .collect()
}

pub(super) fn check(heading: &'static str) -> Vec<Arg> {
    [
        shared(&["check", "check_timeout"], heading),
        sandbox(heading),
    ]
    .concat()
}

pub(super) fn check_of_tree(heading: &'static str) -> Vec<Arg> {
    let reworded = |flag: Arg| match flag.get_id() == "check" {
        true => {
            flag.help("A command that exits 0 when all is well; or a check named in the config")
        }
        false => flag,
    };
    let flags = check(heading).into_iter().map(reworded);
    flags.chain(shared(&["report"], heading)).collect()
}

/// For every command that may run a check.
pub(super) fn sandbox(heading: &'static str) -> Vec<Arg> {
    let wider = Arg::new("allow_write")
        .long("allow-write")
        .value_name("DIR")
        .value_parser(clap::builder::NonEmptyStringValueParser::new())
        .value_hint(clap::ValueHint::DirPath)
        .action(ArgAction::Append)
        .help("Let checks write to this folder too");
    let none = Arg::new("no_sandbox")
        .long("no-sandbox")
        .action(ArgAction::SetTrue)
        .help("Run checks with all your rights");
    vec![wider.help_heading(heading), none.help_heading(heading)]
}

/// What the flags of [`sandbox`] allow, on a command or its subcommand.
pub(super) fn permissions(matches: &ArgMatches, places: &Places) -> Permissions {
    if let Some((_, inner)) = matches.subcommand() {
        return permissions(inner, places);
    }
    let given = matches.try_get_many::<String>("allow_write").ok().flatten();
    let whole = |path| places.expand(path, &places.working).display().to_string();
    Permissions {
        is_unconfined: is_given(matches, "no_sandbox"),
        writable: given.into_iter().flatten().map(whole).collect(),
    }
}

pub(super) fn tools() -> Vec<Arg> {
    let some = Arg::new("tools")
        .long("tools")
        .value_name("LIST")
        .num_args(0..=1)
        .require_equals(true)
        .help(format!(
            "Let the model use tools: all, or those listed of {}",
            ToolId::listed()
        ));
    let none = Arg::new("no_tools")
        .long("no-tools")
        .action(ArgAction::SetTrue)
        .conflicts_with("tools")
        .help("Use no tools");
    vec![some.help_heading("Tools"), none.help_heading("Tools")]
}

/// Every flag of a strategy that comes from a table.
pub(super) fn of_strategy(algorithm: Algorithm) -> Vec<Arg> {
    let is_allowance = |param: &&Param| param.name == TOOL_ALLOWANCE;
    let own = algorithm.params().iter();
    let mut flags = of_params(own.filter(|param| !is_allowance(param)), "Strategy");
    flags.extend(shared(&MODEL, "Model"));
    flags.extend(shared(&["system", "split"], "Model"));
    flags.extend(tools());
    let allowance = algorithm.all_params().find(is_allowance);
    flags.extend(of_params(allowance.into_iter(), "Tools"));
    flags.extend(check("Evidence"));
    flags.extend(of_params(algorithm.options(), "Evidence"));
    flags.extend(shared(&Options::OF_GATE, "Evidence"));
    flags.extend(shared(&Options::BUDGET, "Budget"));
    flags
}

/// The values given for the flags of any strategy, and for those that all share.
pub(super) fn given(matches: &ArgMatches) -> Result<Values> {
    let of_tasks = Algorithm::ALL
        .iter()
        .flat_map(|algorithm| algorithm.params().iter().chain(algorithm.options()));
    let params = of_tasks.chain(Options::PARAMS);
    let mut values = Values::new();
    for param in params.filter(|param| is_given(matches, param.name)) {
        let value = match param.kind {
            Kind::Switch => matches.get_flag(param.name).into(),
            _ => with_commas(matches, param.name),
        };
        values.insert(param.name.into(), value);
    }
    if is_given(matches, "tools") || is_given(matches, "no_tools") {
        values.insert("enable_tools".into(), is_given(matches, "tools").into());
        values.insert("enabled_tools".into(), with_commas(matches, "tools"));
    }
    if let Some(Value::String(system)) = values.get_mut("system") {
        *system = text_or_file(system)?;
    }
    Ok(values)
}

/// `@FILE` stands for a file's text, and `@@` for one `@`.
fn text_or_file(written: &str) -> Result<String> {
    let Some(path) = written.strip_prefix('@') else {
        return Ok(written.into());
    };
    if path.starts_with('@') {
        return Ok(path.into());
    }
    // A shell expands no tilde that follows another sign.
    let path = match path.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => path.into(),
    };
    let hint = "give a text file after the @, or write @@ for a text that starts with one";
    let text = files::read(&path).map_err(|error| Error::usage(error.message, hint))?;
    match text.trim() {
        "" => Err(Error::usage(format!("{} is empty", path.display()), hint)),
        text => Ok(text.into()),
    }
}

fn is_given(matches: &ArgMatches, name: &str) -> bool {
    matches.try_contains_id(name).is_ok()
        && matches.value_source(name) == Some(ValueSource::CommandLine)
}

fn with_commas(matches: &ArgMatches, name: &str) -> Value {
    let texts = matches.get_many::<String>(name).into_iter().flatten();
    Vec::from_iter(texts.map(String::as_str)).join(",").into()
}

#[derive(Debug, Default, clap::Args)]
pub(super) struct OutputArgs {
    /// Write the run to a file that --replay can run again
    #[arg(long, value_name = "FILE", help_heading = "Record")]
    pub(super) record: Option<PathBuf>,
    /// Print one event a line as JSON, and the outcome last
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    pub(super) jsonl: bool,
    #[arg(skip)]
    pub(super) review_format: review::Format,
}

#[derive(Debug, clap::Args)]
pub(super) struct RunArgs {
    /// Answer in JSON, by a schema's file or fields such as 'name, age int'
    #[arg(long, value_name = "SCHEMA", help_heading = "Evidence")]
    schema: Option<PathBuf>,
    /// Follow up an earlier run, with its files; by default the last to finish in this folder
    #[arg(short = 'c', long = "continue", value_name = "ID", num_args = 0..=1, require_equals = true, default_missing_value = "last", help_heading = "Record")]
    follows: Option<String>,
    #[command(flatten)]
    pub(super) record: RecordArgs,
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct RecordArgs {
    /// Keep the run out of the store and the memory
    #[arg(long, help_heading = "Record")]
    no_save: bool,
    /// Take every reply from a recording, with no key and no network
    #[arg(long, value_name = "FILE", help_heading = "Record")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    pub(super) output: OutputArgs,
}

impl RunArgs {
    /// Completes `job` from these flags, the table-made ones and the input.
    pub(super) fn apply(&self, job: Job, arguments: Values, input: Input) -> Result<Job> {
        Ok(Job {
            schema: self
                .schema
                .as_deref()
                .map(super::schema::read)
                .transpose()?,
            follows: self.follows.clone(),
            ..self.record.apply(job, arguments, input)?
        })
    }
}

impl RecordArgs {
    pub(super) fn is_replay(&self) -> bool {
        self.replay.is_some()
    }

    /// A recording knows its own problem, but one that is given or piped in is still compared with it.
    pub(super) fn takes_problem_from_recording(&self, problem: &Option<String>) -> bool {
        problem.is_none() && self.is_replay() && !input::has_piped_text()
    }

    /// Completes `job` from these flags, the table-made ones and the input.
    pub(super) fn apply(&self, mut job: Job, arguments: Values, input: Input) -> Result<Job> {
        if let Some(path) = &self.replay {
            files::note_input(path);
        }
        job.context.extend(input.context);
        Ok(Job {
            arguments,
            unsaved: self.no_save,
            replay: self.replay.clone(),
            warnings: input.warnings,
            ..job
        })
    }
}

/// For flags that take a duration and are not in a table.
pub(super) fn duration(written: &str) -> Result<std::time::Duration, String> {
    humantime::parse_duration(written)
        .map_err(|_| "write a time with its unit, such as 90s, 12h or 30d".into())
}

/// The start of a day in the user's zone, or a time ago.
pub(super) fn moment(written: &str) -> Result<DateTime<Local>, String> {
    let of_day = || {
        let day = written.trim().parse::<NaiveDate>().ok()?;
        // A change of the clocks may skip midnight.
        (0..3).find_map(|hour| {
            day.and_hms_opt(hour, 0, 0)?
                .and_local_timezone(Local)
                .earliest()
        })
    };
    let ago = || Some(store::time_ago(duration(written).ok()?).into());
    (of_day().or_else(ago))
        .ok_or_else(|| "write a date such as 2027-01-31, or a time ago such as 12h or 30d".into())
}

/// Reads one of an enum's names, which the help then lists.
pub(super) fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

/// A value that narrows a list. An empty one narrows nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wanted<T>(pub(super) Option<T>);

pub(super) fn wanted<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = Wanted<T>>
where
    T: FromStr + Clone + Send + Sync + 'static,
{
    let values = names
        .iter()
        .map(PossibleValue::new)
        .chain([PossibleValue::new("").hide(true)]);
    PossibleValuesParser::new(values).map(|name| Wanted(name.parse().ok()))
}
