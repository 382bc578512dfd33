//! `rtk eval`.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use indicatif::{ProgressBar, ProgressStyle};

use super::Exit;
use crate::cli::ui::{self, Table};
use crate::cli::{Context, examples, flags, signals};
use crate::engine::Watch;
use crate::eval::{Design, Evaluation, Grade, export, tasks};
use crate::model::request::Signal;
use crate::run::Update;
use crate::strategy::Algorithm;
use crate::sync::lock;
use crate::{Error, ErrorKind, files, text};

/// Measure whether a strategy earns its calls, on your tasks and your model
#[derive(Debug, clap::Args)]
#[command(
    after_help = examples(&["rtk eval examples/tasks/arithmetic.jsonl --strategies direct,vote --html eval.html"]),
    args = [
        flags::shared(&["provider", "reasoning_effort", "max_tokens", "system"], "Model"),
        flags::tools().into(),
        flags::shared(&["check", "check_timeout"], "Grading"),
        flags::shared(&flags::BUDGET, "Budget for each task"),
    ].concat()
)]
pub(in crate::cli) struct Args {
    /// JSONL or CSV with `problem` and `expected`
    tasks: PathBuf,
    /// What to compare: direct, sequential, got, reflexion, dialectic, vote, auto
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', default_value = "direct,vote", value_parser = strategy)]
    strategies: Vec<Algorithm>,
    /// Models to compare, each as MODEL, PROVIDER or PROVIDER:MODEL
    #[arg(
        id = "voices",
        short = 'm',
        long = "model",
        visible_alias = "models",
        value_name = "LIST",
        value_delimiter = ',',
        help_heading = "Model"
    )]
    models: Vec<String>,
    /// Set a parameter of the strategies that have it, such as max_samples=5
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// Use only the first N tasks
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Run each task this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: u16,
    /// Runs at once
    #[arg(short, long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// Ask again, instead of reusing the runs of an earlier evaluation
    #[arg(long)]
    fresh: bool,
    /// Let the strategies use the check too, and not only be graded by it
    #[arg(long, requires = "check", help_heading = "Grading")]
    share_check: bool,
    /// Exit 1 unless every strategy reaches this, from 0 to 1 or as a percentage such as 80%
    #[arg(long, value_name = "SHARE", value_parser = share, help_heading = "Grading")]
    min_accuracy: Option<f64>,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    junit: Option<PathBuf>,
    /// Write a page with accuracy against cost, and each task's run
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
}

fn strategy(name: &str) -> Result<Algorithm, String> {
    Algorithm::named(name)
        .filter(|known| *known != Algorithm::ForgeRun)
        .ok_or("choose from direct, sequential, got, reflexion, dialectic, vote and auto".into())
}

fn setting(written: &str) -> Result<(String, String), String> {
    written
        .split_once('=')
        .map(|(name, value)| (name.replace('-', "_"), value.into()))
        .ok_or("write NAME=VALUE".into())
}

fn share(written: &str) -> Result<f64, String> {
    let number = written
        .trim_end_matches('%')
        .parse::<f64>()
        .ok()
        .map(|number| {
            if written.ends_with('%') {
                number / 100.0
            } else {
                number
            }
        });
    number
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("write a number from 0 to 1, or a percentage such as 80%".into())
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let (engine, ui, mut arguments) = (
        context.engine()?,
        context.ui,
        flags::given(&context.matches),
    );
    let grader = engine.check_in(&arguments)?;
    arguments.retain(|name, _| args.share_check || name != "check");
    arguments.extend(
        args.settings
            .into_iter()
            .map(|(name, value)| (name, value.into())),
    );
    let mut tasks = tasks::read(&args.tasks, grader.is_none())?;
    tasks.truncate(args.limit.map_or(usize::MAX, |limit| limit as usize));
    args.junit
        .iter()
        .chain(&args.html)
        .try_for_each(|path| files::ensure_writable(path))?;
    let (strategies, models) = (distinct(args.strategies), distinct(args.models));
    let design = Design {
        tasks,
        strategies,
        models,
        arguments,
        grader,
        repeat: args.repeat.into(),
        jobs: args.jobs.into(),
        afresh: args.fresh,
    };

    let bar = if ui.quiet {
        ProgressBar::hidden()
    } else {
        ProgressBar::new(design.trials() as u64)
    };
    bar.set_style(
        ProgressStyle::with_template("{bar:30.cyan} {pos}/{len} runs · {elapsed} · {msg}")
            .map_err(Error::internal)?
            .progress_chars("━╌"),
    );
    bar.enable_steady_tick(std::time::Duration::from_millis(500));
    let (right, warned, shown) = (
        Cell::new(0),
        Mutex::new(std::collections::BTreeSet::new()),
        bar.clone(),
    );
    let listener = Arc::new(move |update: Update<'_>| match update {
        Update::Signal(_, Signal::Warning(warning)) if lock(&warned).insert(warning.to_owned()) => {
            shown.suspend(|| ui.warn(warning))
        }
        Update::Signal(_, Signal::Download { file, done, .. }) => {
            shown.set_message(format!("{} of {file}", indicatif::HumanBytes(done)))
        }
        _ => {}
    });
    let on_trial = |grade| {
        right.set(right.get() + usize::from(grade == Grade::Correct));
        bar.set_message(format!("{} right", right.get()));
        bar.inc(1);
    };
    let evaluation = design
        .run(
            &engine,
            &Watch {
                listener,
                cancel: signals::interruption(),
            },
            &on_trial,
        )
        .await;
    bar.finish_and_clear();
    let Some(evaluation) = evaluation? else {
        ui::write_err(
            "interrupted; the same command, without --fresh, goes on from here and pays for nothing twice",
        );
        return Ok(signals::INTERRUPTED);
    };

    let mut table = Table::new(&export::HEADINGS);
    evaluation
        .arms
        .iter()
        .for_each(|arm| table.row(arm.cells()));
    ui.show(&evaluation, || table.print_whole());
    if evaluation.reused > 0 {
        ui.note(&format!(
            "{} came from an earlier evaluation; --fresh asks again",
            text::counted(evaluation.reused, "run")
        ));
    }
    args.junit
        .iter()
        .try_for_each(|path| files::write(path, &export::junit(&evaluation)))?;
    args.html.iter().try_for_each(|path| {
        files::write(
            path,
            &export::page(
                &evaluation,
                &args.tasks.file_name().unwrap_or_default().to_string_lossy(),
            ),
        )
    })?;
    Ok(gate(&evaluation, args.min_accuracy, ui))
}

fn distinct<T: PartialEq>(items: Vec<T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        kept.extend((!kept.contains(&item)).then_some(item));
        kept
    })
}

/// An outage is neither a pass nor a wrong answer: it exits 3 when it leaves the result in doubt.
fn gate(evaluation: &Evaluation, bar: Option<f64>, ui: ui::Ui) -> u8 {
    let mut exit = 0;
    for arm in &evaluation.arms {
        if let Some(error) = arm
            .trials
            .iter()
            .find(|trial| trial.grade == Grade::ProviderFailure)
            .and_then(|trial| trial.outcome.error.as_ref())
        {
            ui.warn(&format!(
                "{} of {} failed at the provider, and are tried again by the same command: {error}",
                text::counted(arm.provider_failures, "run"),
                arm.strategy
            ));
        }
        let at_worst = arm.correct as f64 / arm.trials.len() as f64;
        match (arm.accuracy, bar) {
            (Some(accuracy), Some(bar)) if accuracy + 1e-9 < bar => {
                ui.warn(&format!(
                    "{} is below --min-accuracy: {:.1}%",
                    arm.strategy,
                    accuracy * 100.0
                ));
                exit = exit.max(1);
            }
            (Some(_), bar) if bar.is_none_or(|bar| at_worst + 1e-9 >= bar) => {}
            _ => exit = ErrorKind::Provider.exit_code(),
        }
    }
    exit
}
