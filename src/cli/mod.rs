//! The command line: arguments in, events and outcomes out.

mod commands;
mod flags;
#[cfg(test)]
mod generated;
mod help;
mod input;
mod log;
mod outcome;
mod outputs;
mod pages;
mod parse;
mod patches;
mod prompts;
mod rows;
mod schema;
mod signals;
mod ui;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Args, ColorChoice, FromArgMatches};

use self::ui::Ui;
use crate::config::Sources;
use crate::engine::{Engine, Outcome};
use crate::input::pdf;
use crate::task::{Policy, Wording};
use crate::text::encoding;
use crate::{Error, ErrorKind, Result, compat, files};

/// A process exit code.
type Exit = crate::Result<u8>;

const ABOUT: &str = "Answers, patches and reviews from a model, with the evidence for them";

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
struct GlobalArgs {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Show only warnings and errors on stderr
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Show thoughts in full
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    verbose: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Read this config file too
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
    /// Ignore the working folder's config file and SOPs
    #[arg(long, global = true, help_heading = "Settings")]
    no_project_files: bool,
    /// Read input in this encoding, such as gbk, instead of detecting it
    #[arg(long, global = true, value_name = "NAME", value_parser = encoding::named, help_heading = "Settings")]
    encoding: Option<&'static encoding_rs::Encoding>,
}

/// What every command is handed.
struct Context {
    ui: Ui,
    sources: Sources,
    /// The command's own matches, for the flags that are made from tables.
    matches: ArgMatches,
}

impl Context {
    fn engine(&self) -> Result<Engine> {
        self.engine_with(Policy::for_user(Wording {
            argument: |name| format!("--{}", flags::name_of(name)),
            submit: |id, index, output| {
                format!("run: rtk forge step {id} --index {index} '<{output}>'")
            },
            conclude: |id| format!("\nWhen you have a conclusion, run: rtk forge stop {id}"),
        }))
    }

    /// For a command that makes runs of other commands, and is to be charged for them.
    fn engine_of(&self, command: &'static str) -> Result<Engine> {
        let mut engine = self.engine()?;
        engine.command = Some(command);
        Ok(engine)
    }

    fn engine_with(&self, policy: Policy) -> Result<Engine> {
        let mut engine = Engine::with_policy(policy, &self.sources)?;
        files::keep_digests_in(engine.config.places.output_digests());
        engine.permit(flags::permissions(&self.matches, &engine.config.places));
        for warning in &engine.config.warnings {
            self.ui.warn(warning);
        }
        Ok(engine)
    }
}

/// The help text that shows how a command is used.
fn examples(lines: &[&str]) -> String {
    let heading = if lines.len() == 1 {
        "Example"
    } else {
        "Examples"
    };
    format!("{heading}:\n  {}", lines.join("\n  "))
}

pub(crate) fn command() -> clap::Command {
    with_global_flags(commands::added_to(clap::Command::new("rtk")))
}

fn with_global_flags(root: clap::Command) -> clap::Command {
    GlobalArgs::augment_args(root)
        .bin_name("rtk")
        .about(ABOUT)
        .long_about(None)
        .version(concat!(
            env!("CARGO_PKG_VERSION"),
            " (reasoning-tools, the reasoning toolkit)"
        ))
        .args_override_self(true)
        .disable_help_subcommand(false)
        .max_term_width(110)
        .after_help(examples(&[
            "rtk setup",
            "rtk ask \"What went wrong?\" -f build.log",
            "rtk auto \"What is 47 * 86?\"",
            "rtk fix --check \"pytest -x\" | git apply",
            "rtk review origin/main",
        ]))
}

/// The `rtk` program. With `serves_by_default` it is `reasoning-tools`, which serves MCP when given no command.
#[doc(hidden)]
pub fn main(serves_by_default: bool) -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    #[cfg(unix)]
    if let Some(code) = crate::check::stand_in(&arguments) {
        return code;
    }
    if arguments.get(1..).is_some_and(|rest| rest == [pdf::FLAG]) {
        return pdf::serve();
    }
    #[cfg(feature = "local")]
    #[allow(unsafe_code)]
    // SAFETY: the program has only just begun.
    unsafe {
        crate::local::count_cores_once();
    }
    if serves_by_default {
        arguments = compat::flags::rewrite(arguments, &command());
    }
    let matches = match parse::matches(&arguments) {
        Ok(matches) => matches,
        // To an agent, exit 2 of its hook means that it may not start, or not stop.
        Err(2)
            if arguments
                .get(1..3)
                .is_some_and(|words| words == ["hook", "start"] || words == ["hook", "stop"]) =>
        {
            return ExitCode::FAILURE;
        }
        Err(code) => return code.into(),
    };
    let global = GlobalArgs::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    ui::set_colours(global.color);
    if let Some(named) = global.encoding {
        encoding::choose(named);
    }
    let Some((name, _)) = matches.subcommand() else {
        ui::write_out(&help::short(command(), &[]));
        return ExitCode::SUCCESS;
    };
    let mut own = &matches;
    while let Some((_, inner)) = own.subcommand() {
        own = inner;
    }
    let context = Context {
        ui: Ui {
            json: global.json,
            quiet: global.quiet,
            verbose: global.verbose,
        },
        sources: Sources {
            named: global.config,
            skip_project: global.no_project_files,
            ..Sources::default()
        },
        matches: own.clone(),
    };
    log::start(context.ui);
    let result = run_to_end(async {
        signals::survive_file_limits();
        commands::run(name, &matches, &context).await
    });
    ui::printer::flush_unless_stuck();
    ExitCode::from(result.unwrap_or_else(|error| report_refusal(&error, &context)))
}

fn run_to_end(work: impl Future<Output = Result<u8>>) -> Result<u8> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::internal)?;
    let result = runtime.block_on(work);
    // A blocked read of stdin, or the embedded model in mid-step, must not hold up the exit.
    runtime.shutdown_background();
    result
}

/// Gives the exit code.
fn report_refusal(error: &Error, context: &Context) -> u8 {
    // Whoever pressed Ctrl-C knows why the command ended.
    if error.kind != ErrorKind::Interrupted {
        context.ui.error(error);
    }
    if matches!(context.matches.try_get_one::<bool>("jsonl"), Ok(Some(true))) {
        outcome::print_last_line(&Outcome::refusal(error));
    } else if context.ui.json {
        context.ui.print_json(&Outcome::refusal(error));
    }
    error.kind.exit_code()
}
