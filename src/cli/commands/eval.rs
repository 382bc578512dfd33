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
use crate::eval::{Arm, Design, Evaluation, Grade, export, tasks};
use crate::model::ModelChoice;
use crate::model::request::Signal;
use crate::run::{Listener, Update};
use crate::strategy::{Algorithm, Values};
use crate::sync::lock;
use crate::{Error, ErrorKind, files, text};

/// Measure whether a strategy earns its calls, on your tasks and your model
#[derive(Debug, clap::Args)]
#[command(
    after_help = examples(&["rtk eval examples/tasks/arithmetic.jsonl --strategies direct,vote --html eval.html"]),
    args = [
        flags::shared(&["provider", "reasoning_effort", "max_tokens", "system", "escalate"], "Model"),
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
    let mut comparable = Algorithm::ALL.to_vec();
    comparable.retain(|algorithm| {
        !algorithm.descriptor().needs_plan && !algorithm.descriptor().works_on_tree
    });
    match Algorithm::named(name) {
        Some(algorithm) if comparable.contains(&algorithm) => Ok(algorithm),
        _ => {
            let names: Vec<_> = comparable.into_iter().map(Algorithm::label).collect();
            Err(format!("choose from {}", names.join(", ")))
        }
    }
}

fn setting(written: &str) -> Result<(String, String), String> {
    let (name, value) = written.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.replace('-', "_"), value.into()))
}

fn share(written: &str) -> Result<f64, String> {
    let parsed = match written.strip_suffix('%') {
        Some(percent) => percent.parse().map(|percent: f64| percent / 100.0),
        None => written.parse(),
    };
    match parsed {
        Ok(share) if (0.0..=1.0).contains(&share) => Ok(share),
        _ => Err("write a number from 0 to 1, or a percentage such as 80%".into()),
    }
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    let ui = context.ui;
    let design = args.design(flags::given(&context.matches), &engine)?;
    for path in args.junit.iter().chain(&args.html) {
        files::ensure_writable(path)?;
    }

    let evaluation = run_with_progress(&design, &engine, ui).await;
    if let Err(error) = &evaluation
        && error.kind == ErrorKind::Interrupted
    {
        ui::write_err(
            "interrupted; the same command, without --fresh, goes on from here and pays for nothing twice",
        );
    }
    let evaluation = evaluation?;

    print_table(&evaluation, ui);
    if evaluation.outdated > 0 {
        let runs = text::counted(evaluation.outdated, "run");
        ui.warn(&format!("this reuses {runs} of an earlier rtk, whose questions were different; --fresh asks again"));
    }
    if let Some(path) = &args.junit {
        files::write(path, &export::junit(&evaluation))?;
    }
    if let Some(path) = &args.html {
        let title = args.tasks.file_name().unwrap_or_default().to_string_lossy();
        files::write(path, &export::page(&evaluation, &title))?;
    }
    Ok(gate(&evaluation, args.min_accuracy, ui))
}

impl Args {
    /// `arguments` are the flags that every run shares.
    fn design(&self, mut arguments: Values, engine: &Engine) -> Result<Design, Error> {
        let grader = engine.check_in(&arguments)?;
        if !self.share_check {
            arguments.shift_remove("check");
        }
        for (name, value) in &self.settings {
            arguments.insert(name.clone(), value.as_str().into());
        }
        let mut tasks = tasks::read(&self.tasks, grader.is_none())?;
        if let Some(limit) = self.limit {
            tasks.truncate(limit as usize);
        }
        Ok(Design {
            tasks,
            strategies: distinct(&self.strategies),
            models: distinct(&self.models),
            arguments,
            grader,
            repeat: self.repeat.into(),
            jobs: self.jobs.into(),
            afresh: self.fresh,
        })
    }
}

fn print_table(evaluation: &Evaluation, ui: Ui) {
    let mut table = Table::new(&export::HEADINGS);
    for arm in &evaluation.arms {
        table.row(arm.cells());
    }
    ui.show(evaluation, || table.print_whole());
    if evaluation.reused > 0 {
        let reused = text::counted(evaluation.reused, "run");
        ui.note(&format!(
            "{reused} came from an earlier evaluation; --fresh asks again"
        ));
    }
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
        let bar = bar.clone();
        let right = right.get();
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
            Signal::Delta(_) | Signal::Dropped(_) | Signal::Note(_) | Signal::Wait { .. } => {}
        }
    })
}

fn distinct<T: Clone + PartialEq>(items: &[T]) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(item) {
            kept.push(item.clone());
        }
    }
    kept
}

/// An outage is neither a pass nor a wrong answer: it exits 3 when it leaves the result in doubt.
fn gate(evaluation: &Evaluation, min_accuracy: Option<f64>, ui: Ui) -> u8 {
    // The margin keeps a share such as 0.7 from missing itself by rounding.
    let is_enough = |share: f64| min_accuracy.is_none_or(|least| share + 1e-9 >= least);
    let mut exit = 0;
    for arm in &evaluation.arms {
        warn_of_failures(arm, ui);
        let accuracy_at_worst = arm.correct as f64 / arm.trials.len() as f64;
        match arm.accuracy {
            Some(accuracy) if !is_enough(accuracy) => {
                ui.warn(&format!(
                    "{} is below --min-accuracy: {:.1}%",
                    arm.strategy,
                    accuracy * 100.0
                ));
                exit = exit.max(1);
            }
            Some(_) if is_enough(accuracy_at_worst) => {}
            Some(_) | None => exit = ErrorKind::Provider.exit_code(),
        }
    }
    exit
}

fn warn_of_failures(arm: &Arm, ui: Ui) {
    let first = arm
        .trials
        .iter()
        .find(|trial| trial.grade == Grade::ProviderFailure);
    if let Some(error) = first.and_then(|trial| trial.outcome.error.as_ref()) {
        ui.warn(&format!(
            "{} of {} failed at the provider, and are tried again by the same command: {error}",
            text::counted(arm.provider_failures, "run"),
            arm.strategy
        ));
    }
}
