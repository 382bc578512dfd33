//! `rtk batch`.

mod dry_run;
mod output;

use std::path::{Path, PathBuf};
use std::time::Instant;

use itertools::Itertools;

use self::output::Output;
use super::Exit;
use super::forge::PlanArgs;
use crate::batch::{Added, Batch, Input, Tally, earlier};
use crate::cli::rows::{self, Progress, RowArgs};
use crate::cli::{Context, examples, flags, outputs, pages, schema, signals};
use crate::engine::{Engine, Job, schema_file};
use crate::input::table::{Judge, Writer};
use crate::sync::blocking;
use crate::task::{Algorithm, Options};
use crate::{Error, Result, files, text};

/// Ask about each row of a table, and add the answers to it
#[derive(Debug, clap::Args)]
#[command(
    after_help = examples(&[
        "rtk batch reviews.csv --template \"{{text}}\" --choices praise,complaint",
        "rtk batch mails.jsonl --template \"Who wants what? {{body}}\" --schema 'who, wants' -o out.xlsx",
    ]),
    args = [
        flags::shared(&["provider", "model", "escalate", "reasoning_effort", "temperature", "max_tokens", "system"], "Model"),
        flags::tools(),
        flags::check("Evidence"),
        flags::shared(&Options::BUDGET, "Budget for the whole table"),
    ].concat()
)]
pub(in crate::cli) struct Args {
    /// CSV, .xlsx, JSONL or JSON; `-` is stdin
    table: PathBuf,
    /// Write the table here, as .csv, .tsv, .xlsx or .jsonl
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// ask, sequential, got, reflexion, dialectic, vote or auto
    #[arg(short, long, value_name = "NAME", default_value = "ask", value_parser = rows::strategy)]
    strategy: Algorithm,
    /// Take each row through a saved procedure instead; by its name or its file
    #[arg(long, value_name = "NAME", conflicts_with = "strategy")]
    sop: Option<String>,
    /// Add a file, a folder or a glob as context for every row
    #[arg(short = 'f', long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Add a column for each field, as in 'name, age int'; or for those of a JSON Schema's file
    #[arg(long, value_name = "SCHEMA", help_heading = "Evidence")]
    schema: Option<PathBuf>,
    /// Each answer must be one of these, with commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with_all = ["schema", "sop"], help_heading = "Evidence")]
    choices: Vec<String>,
    /// Show the first prompt and the likely cost; ask nothing
    #[arg(long)]
    dry_run: bool,
    /// What to ask of each row; {{column}} stands for its cell
    #[arg(long, value_name = "TEXT")]
    template: Option<crate::input::table::Template>,
    #[command(flatten)]
    rows: RowArgs,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let began = Instant::now();
    let engine = context.engine_of("batch")?;
    let ui = context.ui;
    if let Some(path) = &args.output {
        files::note_output(path, earlier::is_result);
    }
    let batch = args.batch(&engine, context).await?;
    let (path, most_rows) = (args.table.clone(), args.rows.most_rows());
    let judge = match batch.job.arguments.contains_key("check") {
        true => Judge::Check,
        false => Judge::Nobody,
    };
    let layout = args
        .rows
        .layout(args.template.clone(), None)
        .judged_by(judge);
    let input = blocking(move || Input::read(&path, layout, most_rows)).await?;
    ui.warn_all(&input.warnings);

    let added = Added::new(
        input.columns.names(),
        batch.job.schema.as_ref(),
        batch.job.arguments.contains_key("escalate"),
    );
    if !added.renamed.is_empty() {
        ui.note(&format!(
            "some names are taken, so the new columns include {}",
            added.renamed.join(", ")
        ));
    }
    let destination = args.output.as_deref();
    let style = output::style(destination, input.table.style(), ui.json)?;
    if args.dry_run {
        return dry_run::show(
            batch.estimate(&engine, &input).await?,
            args.strategy,
            judge,
            ui,
        );
    }
    let mut columns = input.columns.names().to_vec();
    columns.extend(added.names().map(String::from));
    let writer = Writer::new(style, columns, input.extent)?;
    files::note_input(&args.table);
    outputs::note_later_inputs(&engine.config.places, &batch.job.arguments);
    let named = destination.filter(|path| *path != Path::new("-"));
    let file = named.map(files::Output::named).transpose()?;
    let older = file
        .as_ref()
        .and_then(files::Output::older)
        .map(Path::to_owned);
    let progress = Progress::start(input.count(), "rows", ui)?;
    let mut output = Output::open(file, writer, progress.clone())?;

    let mut tally = Tally::default();
    let work = batch.run(
        &engine,
        &input,
        progress.watch(ui),
        async |mut row, ending| {
            tally.add(row.number, &ending);
            progress.advance(tally.cost());
            added.add_to(&mut row, &ending);
            output.write(row).await
        },
    );
    let ended = signals::unless_interrupted(work).await;
    let is_short = matches!(ended, Ok(Some(_))) || tally.first_failure.is_some();
    let better = match older.filter(|_| is_short && ended.is_ok()) {
        Some(older) => if_better(older, tally.answers()).await,
        None => None,
    };
    let ended = match ended {
        Ok(stop) if better.is_none() => output.finish().await.map(|()| stop),
        ended => {
            output.abandon().await;
            ended
        }
    };
    let stop = progress.finish(ended).await?;
    if let Some(older) = better {
        ui.warn(&format!(
            "{} stays as it was, since the new table has only {}; they are stored, and another -o gives them",
            older.display(),
            text::counted(tally.answers(), "answer")
        ));
    }

    if ui.json && args.output.is_some() {
        ui.print_json(&tally);
    }
    ui.note(&tally.summary(began.elapsed().as_millis() as u64));
    if let Some(stop) = stop {
        ui.error(&stop);
        return Ok(stop.kind.exit_code());
    }
    if let Some(failure) = &tally.first_failure {
        ui.warn(&format!(
            "the same command tries the failed rows again. The first is {failure}"
        ));
    }
    Ok(tally.exit_code())
}

/// The older file, if a table with failed or stopped rows and so many answers should not take its place.
async fn if_better(older: PathBuf, answers: usize) -> Option<PathBuf> {
    let compare = move || {
        let may_go = answers > 0 && earlier::answers_in(&older).is_some_and(|had| had <= answers);
        Ok((!may_go).then_some(older))
    };
    blocking(compare).await.ok()?
}

impl Args {
    fn choices(&self) -> Result<Vec<String>> {
        let given = self.choices.iter().map(|choice| choice.trim());
        let choices = Vec::from_iter(
            given
                .filter(|choice| !choice.is_empty())
                .unique()
                .map(String::from),
        );
        if !self.choices.is_empty() && choices.len() < 2 {
            return Err(Error::usage(
                "--choices needs two or more",
                "part them with commas, as in yes,no",
            ));
        }
        Ok(choices)
    }

    async fn batch(&self, engine: &Engine, context: &Context) -> Result<Batch> {
        if self.files.iter().any(|path| path.as_os_str() == "-") && self.table.as_os_str() == "-" {
            return Err(Error::usage(
                "stdin cannot be both the table and context",
                "give one of them as a file",
            ));
        }
        let mut arguments = flags::given(&context.matches)?;
        self.rows.add_settings(&mut arguments);
        let (sources, warnings) = pages::read_all(&self.files).await?;
        context.ui.warn_all(&warnings);
        let job = match &self.sop {
            Some(name) => PlanArgs::of_sop(name).job(engine, context.ui).await?,
            None => Job::new(self.strategy, ""),
        };
        let schema = self.schema.as_deref().map(schema::read).transpose()?;
        Ok(Batch {
            budget: engine.budget_in(&arguments)?,
            job: Job {
                schema: schema.map(schema_file::unwrapped).transpose()?,
                choices: self.choices()?,
                context: sources,
                arguments,
                ..job
            },
            jobs: self.rows.jobs.into(),
            is_afresh: self.rows.fresh,
            has_parallel_checks: self.rows.parallel_checks,
        })
    }
}
