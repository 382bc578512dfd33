//! `rtk fix` and `rtk improve`.

use clap::{Args as _, FromArgMatches};

use super::Exit;
use crate::Error;
use crate::cli::flags::{self, RecordArgs};
use crate::cli::input::{Argument, ContextArgs, Input};
use crate::cli::{Context, examples, outcome};
use crate::engine::Job;
use crate::task::{Algorithm, Options};

#[derive(Debug, clap::Args)]
struct Args {
    /// What is wrong, or what to make better; `-` reads it from stdin
    problem: Option<String>,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    record: RecordArgs,
}

pub(super) fn commands() -> [clap::Command; 2] {
    [
        command(Algorithm::Fix).about("Change a copy of this project until a check passes").after_help(examples(&[
            "rtk fix --check \"pytest -x\" | git apply",
            "rtk fix --check \"cargo test\" --worker \"codex exec --skip-git-repo-check\" --jobs 3 --apply",
        ])),
        command(Algorithm::Improve)
            .about("Change a copy of this project until a number is really better")
            .after_help(examples(&["rtk improve \"Speed up the parser\" --check pytest --faster \"python bench.py\""])),
    ]
}

fn command(algorithm: Algorithm) -> clap::Command {
    let command = clap::Command::new(algorithm.command())
        .args(flags::check_of_tree("Evidence"))
        .args(flags::of_params(algorithm.options(), "Work"))
        .args(flags::of_params(algorithm.params().iter(), "Work"))
        .args(flags::shared(&flags::MODEL, "Model"))
        .args(flags::shared(&["system", "split"], "Model"))
        .args(flags::shared(&Options::BUDGET, "Budget"));
    Args::augment_args(command)
}

pub(super) async fn run(algorithm: Algorithm, context: &Context) -> Exit {
    let mut args = Args::from_arg_matches(&context.matches).map_err(Error::internal)?;
    let engine = context.engine()?;
    let arguments = flags::given(&context.matches)?;
    let problem =
        args.context
            .set_apart_from_files(args.problem, Argument::Optional("problem"), context)?;
    let input = if args.record.takes_problem_from_recording(&problem) {
        Input::default()
    } else {
        let problem = problem.or(Some(algorithm.usual_problem().into()));
        args.context
            .gather(problem, "problem", &arguments, context.ui)
            .await?
    };
    let job = args
        .record
        .apply(Job::new(algorithm, input.problem.clone()), arguments, input)?;
    outcome::start(&engine, job, &args.record.output, context.ui).await
}
