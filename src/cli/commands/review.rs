//! `rtk review`.

use clap::{Args as _, FromArgMatches};

use super::{Exit, review_fix};
use crate::cli::flags::{self, RecordArgs};
use crate::cli::input::{self, Argument, ContextArgs};
use crate::cli::{Context, examples, outcome};
use crate::diff::MAX_CHANGE_BYTES;
use crate::engine::Job;
use crate::forge::Lens;
use crate::report::review::Format;
use crate::task::review::{self, ReviewRequest, Subject};
use crate::task::{Algorithm, Options, Request};
use crate::{Error, Result};

#[derive(Debug, clap::Args)]
struct Args {
    /// The branch or commit to compare with; left out, the default branch; `-` reads a diff from stdin
    base: Option<String>,
    #[command(flatten)]
    context: ContextArgs,
    /// Add the reviewers of a saved procedure, by its name or the path of its file
    #[arg(long, value_name = "NAME", help_heading = "Review")]
    sop: Option<String>,
    /// Add a reviewer, as "role: instruction"; repeat it for each
    #[arg(long = "lens", value_name = "TEXT", help_heading = "Review")]
    lenses: Vec<Lens>,
    /// Hand the proven findings to `fix`, and print its patch; the review goes to stderr
    #[arg(long, requires = "check", conflicts_with_all = ["format", "record", "replay"], help_heading = "Evidence")]
    fix: bool,
    /// Write that patch into your files
    #[arg(long, requires = "fix", help_heading = "Evidence")]
    apply: bool,
    /// How to print the findings
    #[arg(long, default_value = "text", conflicts_with_all = ["json", "jsonl"], help_heading = "Output")]
    format: Format,
    #[command(flatten)]
    record: RecordArgs,
}

pub(super) fn command() -> clap::Command {
    let command = clap::Command::new(Algorithm::Review.command())
        .args(flags::shared(&["fail_on", "enable_tools"], "Review"))
        .mut_arg("fail_on", |flag| flag.help("The least severity that fails; info, low, medium, high or critical [default: high]"))
        .mut_arg("enable_tools", |flag| flag.long("tools").help("Let reviewers search and read the repository"))
        .args(flags::of_params(Algorithm::Review.params().iter(), "Review"))
        .args(flags::check_of_tree("Evidence"))
        .mut_arg("check", |flag| flag.help("Your tests' command, to prove findings; it may be a check named in the config, and each grave finding then needs a test"))
        .args(flags::shared(&flags::MODEL, "Model"))
        .args(flags::shared(&["system"], "Model"))
        .args(flags::shared(&Options::BUDGET, "Budget"));
    Args::augment_args(command)
        .mut_arg("no_stdin", |flag| {
            flag.help("Review the repository although something is piped in, as in a git hook")
        })
        .about("Find a change's faults, each at its line, and pass or fail it")
        .after_help(examples(&[
            "rtk review",
            "rtk review origin/main --format github --fail-on high",
            "rtk review --check pytest --fix --apply",
            "git diff --cached | rtk review -",
        ]))
}

pub(super) async fn run(context: &Context) -> Exit {
    let mut args = Args::from_arg_matches(&context.matches).map_err(Error::internal)?;
    let engine = context.engine()?;
    let base = args
        .context
        .set_apart_from_files(args.base, Argument::Optional("base"), context)?;
    if base.as_deref() == Some("-") && args.context.names_stdin() {
        return Err(Error::usage(
            "stdin cannot be both the diff and context",
            "give the context as a file",
        ));
    }
    let is_bare_replay = base.is_none() && args.record.is_replay();
    let has_use_for_stdin = base.as_deref() == Some("-") || args.context.names_stdin();
    if !has_use_for_stdin && !is_bare_replay && input::has_piped_text() {
        return Err(Error::usage(
            "something is piped in, and would not be reviewed",
            "give `-` to review it as a diff, `-f -` to add it as context, or --no-stdin to ignore it",
        ));
    }
    let request = Request::Review(ReviewRequest {
        subject: subject(base)?,
        sop: args.sop,
        lenses: args.lenses,
        prepares_fix: args.fix,
    });
    let job = Job::of(request, if is_bare_replay { "" } else { review::PROBLEM });
    let mut arguments = flags::given(&context.matches)?;
    arguments.remove("apply");
    let job = (args.record).apply(job, arguments, args.context.files_alone().await?)?;
    if args.fix {
        return review_fix::run(&engine, job, args.apply, &args.record.output, context.ui).await;
    }
    args.record.output.review_format = args.format;
    outcome::start(&engine, job, &args.record.output, context.ui).await
}

fn subject(base: Option<String>) -> Result<Subject> {
    Ok(match base {
        None => Subject::Branch,
        Some(base) if base == "-" => Subject::Diff(input::stdin_diff(MAX_CHANGE_BYTES)?),
        Some(base) => Subject::Since(base),
    })
}
