//! `rtk eval`.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

use super::Exit;
use crate::cli::ui::{self, Table, Ui, printer};
use crate::cli::{Context, examples, flags, signals};
use crate::engine::{Engine, Options, Watch};
use crate::eval::{Design, Evaluation, Grade, export, tasks};
use crate::model::ModelChoice;
use crate::model::request::Signal;
use crate::run::{Listener, Update};
use crate::strategy::Algorithm;
use crate::sync::lock;
use crate::{Error, ErrorKind, files, text};

/// Measure whether a strategy earns its calls, on your tasks and your model
#[derive(Debug, clap::Args)]
#[command(
    after_help = examples(&["rtk eval examples/tasks/arithmetic.jsonl --strategies direct,vote --html eval.html"]),
    args = [
        flags::shared(&["provider", "reasoning_effort", "max_tokens", "system"], "Model"),
        flags::tools(),
        flags::shared(&flags::CHECK, "Grading"),
        flags::shared(&Options::BUDGET, "Budget for each task"),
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
        id = "compared_models",
        short = 'm',
        long = "model",
        visible_alias = "models",
        value_name = "LIST",
        value_delimiter = ',',
        help_heading = "Model"
    )]
    models: Vec<ModelChoice>,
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
    let can_be_compared = |algorithm: &Algorithm| !algorithm.descriptor().needs_plan;
    Algorithm::named(name)
        .filter(can_be_compared)
        .ok_or_else(|| {
            let names: Vec<_> = Algorithm::ALL
                .iter()
                .copied()
                .filter(can_be_compared)
                .map(Algorithm::command)
                .collect();
            format!("choose from {}", names.join(", "))
        })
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

    let evaluation = run_with_progress(&design, &engine, ui).await;
    if evaluation
        .as_ref()
        .is_err_and(|error| error.kind == ErrorKind::Interrupted)
    {
        ui::write_err(
            "interrupted; the same command, without --fresh, goes on from here and pays for nothing twice",
        );
    }
    let evaluation = evaluation?;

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

async fn run_with_progress(design: &Design, engine: &Engine, ui: Ui) -> Result<Evaluation, Error> {
    let bar = if ui.quiet {
        ProgressBar::hidden()
    } else {
        ProgressBar::new(design.trials() as u64)
    };
    let style = ProgressStyle::with_template("{bar:30.cyan} {pos}/{len} runs · {elapsed} · {msg}")
        .map_err(Error::internal)?;
    bar.set_style(style.progress_chars("━╌"));
    bar.enable_steady_tick(std::time::Duration::from_millis(500));
    let right = Cell::new(0);
    let on_trial = |grade| {
        right.set(right.get() + usize::from(grade == Grade::Correct));
        let (bar, right) = (bar.clone(), right.get());
        printer::queue(move || {
            bar.set_message(format!("{right} right"));
            bar.inc(1);
        });
    };
    let watch = Watch {
        listener: listener(bar.clone(), ui),
        ..Watch::default()
    };
    let evaluation = signals::unless_interrupted(design.run(engine, &watch, &on_trial)).await;
    printer::queue(move || bar.finish_and_clear());
    printer::flushed().await;
    evaluation
}

/// Shows downloads, and each warning once for all the runs.
fn listener(bar: ProgressBar, ui: Ui) -> Listener {
    let warned = Mutex::new(BTreeSet::new());
    Listener::new(move |update| {
        let Update::Signal { signal, .. } = update else {
            return;
        };
        let bar = bar.clone();
        match signal {
            Signal::Warning(warning) => {
                let warning = warning.to_owned();
                if lock(&warned).insert(warning.clone()) {
                    printer::queue(move || bar.suspend(|| ui.warn(&warning)));
                }
            }
            Signal::Download { file, done, .. } => {
                let message = format!("{} of {file}", indicatif::HumanBytes(done));
                printer::queue(move || bar.set_message(message));
            }
            Signal::Delta(_) | Signal::Note(_) | Signal::Wait { .. } => {}
        }
    })
}

fn distinct<T: PartialEq>(items: Vec<T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        kept.extend((!kept.contains(&item)).then_some(item));
        kept
    })
}

/// An outage is neither a pass nor a wrong answer: it exits 3 when it leaves the result in doubt.
fn gate(evaluation: &Evaluation, bar: Option<f64>, ui: Ui) -> u8 {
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
