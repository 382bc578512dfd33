//! The strategy commands.

use clap::{Args as _, FromArgMatches};

use super::Exit;
use crate::Error;
use crate::cli::flags::{self, RunArgs};
use crate::cli::input::{Argument, ContextArgs, Input};
use crate::cli::{Context, examples, outcome};
use crate::engine::Job;
use crate::strategy::Offer;
use crate::task::Algorithm;

#[derive(Debug, clap::Args)]
struct Args {
    /// What to solve; left out or `-`, it is read from stdin
    #[arg(allow_negative_numbers = true)]
    problem: Option<String>,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn command((algorithm, offer): (Algorithm, Offer)) -> clap::Command {
    let command = clap::Command::new(algorithm.command()).args(flags::of_strategy(algorithm));
    Args::augment_args(command)
        .about(offer.summary)
        .visible_aliases(algorithm.descriptor().aliases)
        .after_help(examples(&[&format!(
            "rtk {} {}",
            algorithm.command(),
            offer.example
        )]))
}

pub(super) async fn run(algorithm: Algorithm, context: &Context) -> Exit {
    let mut args = Args::from_arg_matches(&context.matches).map_err(Error::internal)?;
    let engine = context.engine()?;
    let arguments = flags::given(&context.matches)?;
    let problem =
        args.context
            .set_apart_from_files(args.problem, Argument::Needed("problem"), context)?;
    let input = if args.run.record.takes_problem_from_recording(&problem) {
        Input::default()
    } else {
        args.context
            .gather(problem, "problem", &arguments, context.ui)
            .await?
    };
    let job = args
        .run
        .apply(Job::new(algorithm, input.problem.clone()), arguments, input)?;
    outcome::start(&engine, job, &args.run.record.output, context.ui).await
}
