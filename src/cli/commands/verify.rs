//! `rtk verify`.

use clap::{Args as _, FromArgMatches};

use super::Exit;
use crate::Error;
use crate::cli::flags::{self, OutputArgs};
use crate::cli::{Context, examples, outcome};
use crate::engine::Job;
use crate::report::review::Format;
use crate::task::verify::{self, VerifyRequest};
use crate::task::{Algorithm, Request};

#[derive(Debug, clap::Args)]
struct Args {
    /// The branch or commit to compare with; left out, the default branch
    base: Option<String>,
    /// Keep the run out of the store
    #[arg(long, help_heading = "Output")]
    no_save: bool,
    /// How to print the result
    #[arg(long, default_value = "text", conflicts_with_all = ["json", "jsonl"], help_heading = "Output")]
    format: Format,
    /// Print one event a line as JSON, and the outcome last
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    jsonl: bool,
}

pub(super) fn command() -> clap::Command {
    let command = clap::Command::new(Algorithm::Verify.command())
        .args(flags::check_of_tree("Evidence"))
        .args(flags::shared(&["strict", "timeout"], "Evidence"))
        .mut_arg("strict", |flag| {
            flag.help("Exit 1 unless the change is verified")
        })
        .args(flags::of_params(Algorithm::Verify.options(), "Evidence"))
        .args(flags::of_params(
            Algorithm::Verify.params().iter(),
            "Evidence",
        ));
    Args::augment_args(command)
        .about("Show what the tests prove about a change, with no model")
        .after_help(examples(&[
            "rtk verify --check pytest",
            "rtk verify origin/main --check \"cargo test\" --strict --format github",
        ]))
}

pub(super) async fn run(context: &Context) -> Exit {
    let args = Args::from_arg_matches(&context.matches).map_err(Error::internal)?;
    let job = Job {
        arguments: flags::given(&context.matches)?,
        unsaved: args.no_save,
        ..Job::of(
            Request::Verify(VerifyRequest::Fork(args.base)),
            verify::PROBLEM,
        )
    };
    let output = OutputArgs {
        jsonl: args.jsonl,
        review_format: args.format,
        ..OutputArgs::default()
    };
    outcome::start(&context.engine()?, job, &output, context.ui).await
}
