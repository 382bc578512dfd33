//! `rtk eval`.

mod summary;

use std::cell::Cell;
use std::path::PathBuf;

use super::Exit;
use crate::cli::rows::{self, Progress, RowArgs};
use crate::cli::ui::Ui;
use crate::cli::{Context, examples, flags, outputs, signals};
use crate::engine::Engine;
use crate::eval::{Arm, Design, Evaluation, Grade, Grading, Trial, export, tasks};
use crate::files::Output;
use crate::input::table::Template;
use crate::model::ModelChoice;
use crate::strategy::Values;
use crate::task::{Algorithm, Options};
use crate::{Error, ErrorKind, files, text};

/// Measure whether a strategy earns its calls, on your own tasks
#[derive(Debug, clap::Args)]
#[command(
    after_help = examples(&["rtk eval tasks.csv --strategies direct,auto"]),
    args = [
        flags::shared(&["provider", "reasoning_effort", "temperature", "max_tokens", "system", "escalate"], "Model"),
        flags::tools(),
        flags::check("Grading"),
        flags::shared(&Options::BUDGET, "Budget for each task"),
    ].concat()
)]
pub(in crate::cli) struct Args {
    /// CSV, .xlsx, JSONL or JSON with a problem and an expected answer in each row; `-` is stdin
    tasks: PathBuf,
    /// The column of right answers, if it has no usual name
    #[arg(long, value_name = "COLUMN", help_heading = "Grading")]
    expected: Option<String>,
    /// The number of the first option, where right answers are such numbers
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1), help_heading = "Grading")]
    first_option: Option<u8>,
    /// A model that grades what cannot be told by comparing: MODEL, PROVIDER or PROVIDER:MODEL
    #[arg(
        long,
        value_name = "MODEL",
        conflicts_with = "check",
        help_heading = "Grading"
    )]
    judge: Option<ModelChoice>,
    /// What a good answer does; the judge, or else the usual model, holds each one to it
    #[arg(long, value_name = "TEXT", conflicts_with = "check", value_parser = rubric, help_heading = "Grading")]
    rubric: Option<String>,
    /// What to ask of each row; {{column}} stands for its cell. Several are compared
    #[arg(long = "template", value_name = "TEXT")]
    templates: Vec<Template>,
    /// What to compare: direct, sequential, got, reflexion, dialectic, vote, program, auto
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', default_value = "direct,vote", value_parser = rows::strategy)]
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
    #[command(flatten)]
    rows: RowArgs,
    /// Run each task this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: u16,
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

fn rubric(written: &str) -> Result<String, &'static str> {
    match written.trim() {
        "" => Err("say what a good answer does"),
        rubric => Ok(rubric.into()),
    }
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
    let engine = context.engine_of("eval")?;
    let ui = context.ui;
    let design = args.design(flags::given(&context.matches)?, &engine, ui)?;
    files::note_input(&args.tasks);
    outputs::note_later_inputs(&engine.config.places, &flags::given(&context.matches)?);
    let junit = args.junit.as_deref().map(Output::named).transpose()?;
    let html = args.html.as_deref().map(Output::named).transpose()?;
    if let (Some(junit), Some(html)) = (&junit, &html) {
        html.ensure_is_not(junit)?;
    }

    let evaluation = run_with_progress(&design, &engine, ui).await?;

    summary::print(&evaluation, ui);
    if let Some(doubt) = evaluation.doubt_of_check() {
        ui.warn(&doubt);
    }
    let title = args.tasks.file_name().unwrap_or_default().to_string_lossy();
    let written = [
        junit.map(|file| file.write(&export::junit(&evaluation))),
        html.map(|file| file.write(&export::page(&evaluation, &title))),
    ];
    written.into_iter().flatten().collect::<Result<(), _>>()?;
    Ok(gate(&evaluation, args.min_accuracy, ui))
}

impl Args {
    /// `arguments` are the flags that every run shares.
    fn design(&self, mut arguments: Values, engine: &Engine, ui: Ui) -> Result<Design, Error> {
        let mut grading = Grading {
            check: engine.check_in(&arguments)?,
            judge: self.judge.clone(),
            rubric: self.rubric.clone(),
            arguments: arguments.clone(),
            forgotten: self.rows.fresh.then(Default::default),
        };
        grading.arguments.retain(|name, _| name == "provider");
        if let Some(check) = &mut grading.check {
            check.is_parallel = self.rows.parallel_checks;
        }
        if self.rubric.is_some() && self.judge.is_none() && !self.models.is_empty() {
            return Err(Error::usage(
                "no model is named to hold the answers to the rubric",
                "name one with --judge",
            ));
        }
        if !self.share_check {
            arguments.shift_remove("check");
        }
        self.rows.add_settings(&mut arguments);
        let templates = distinct(&self.templates);
        let usual = templates.is_empty().then_some(None);
        let layouts = templates
            .iter()
            .cloned()
            .map(Some)
            .chain(usual)
            .map(|template| {
                let layout = self.rows.layout(template, self.expected.clone());
                layout.counting_from(self.first_option.map(usize::from))
            });
        let (tasks, warnings) = tasks::read(
            &self.tasks,
            layouts.collect(),
            self.rows.most_rows(),
            &grading,
        )?;
        ui.warn_all(&warnings);
        Ok(Design {
            tasks,
            templates: match templates.len() {
                0 | 1 => Vec::new(),
                _ => templates.into_iter().map(|template| template.0).collect(),
            },
            strategies: distinct(&self.strategies),
            models: distinct(&self.models),
            arguments,
            grading,
            repeat: self.repeat.into(),
            jobs: self.rows.jobs.into(),
            is_afresh: self.rows.fresh,
            has_parallel_checks: self.rows.parallel_checks,
        })
    }
}

async fn run_with_progress(design: &Design, engine: &Engine, ui: Ui) -> Result<Evaluation, Error> {
    let progress = Progress::start(design.trials(), "runs", ui)?;
    let right = Cell::new(0);
    let on_trial = |grade| {
        right.set(right.get() + usize::from(grade == Grade::Correct));
        progress.advance(format!("{} right", right.get()));
    };
    let evaluation =
        signals::unless_interrupted(design.run(engine, &progress.watch(ui), &on_trial)).await;
    progress.finish(evaluation).await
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
                let (name, percent) = (arm.name(), accuracy * 100.0);
                ui.warn(&format!("{name} is below --min-accuracy: {percent:.1}%"));
                exit = exit.max(1);
            }
            Some(_) if is_enough(accuracy_at_worst) => {}
            None if arm.provider_failures == 0 && min_accuracy.is_none() => {}
            _ if arm.provider_failures == 0 => {
                ui.warn(&format!(
                    "{} reaches --min-accuracy only if unsure answers are right",
                    arm.name()
                ));
                exit = exit.max(1);
            }
            Some(_) | None => exit = ErrorKind::Provider.exit_code(),
        }
    }
    exit
}

fn warn_of_failures(arm: &Arm, ui: Ui) {
    let first = arm
        .trials
        .iter()
        .find(|trial| trial.mark.grade == Grade::ProviderFailure);
    let cause = |trial: &Trial| {
        trial
            .mark
            .judge_said
            .clone()
            .or(trial.outcome.error.as_ref().map(Error::to_string))
    };
    if let Some(error) = first.and_then(cause) {
        ui.warn(&format!(
            "{} of {} failed at the provider, and are tried again by the same command: {error}",
            text::counted(arm.provider_failures, "run"),
            arm.name()
        ));
    }
}
