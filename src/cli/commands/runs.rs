//! `rtk runs`.

use std::io::IsTerminal;
use std::time::Duration;

use chrono::{DateTime, Local};
use serde_json::json;
use strum::VariantNames;

use super::Exit;
use crate::check::telling_line;
use crate::cli::flags::{self, OutputArgs};
use crate::cli::ui::{self, Table, Ui};
use crate::cli::{Context, examples, outcome, patches};
use crate::engine::Engine;
use crate::engine::history::Body;
use crate::report::story::Story;
use crate::report::{self, Format, plain};
use crate::store::Status;
use crate::store::runs::{Among, Filter, SESSION};
use crate::strategy::Parameters;
use crate::task::{Algorithm, Continuation, Options};
use crate::{Error, Result, store, text};

const MODEL_CHARS: usize = 18;

/// List, show, resume, apply and delete stored runs
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk runs show last --format html > run.html"]))]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// List runs and forge sessions, newest first
    #[command(after_help = examples(&["rtk runs list --status stopped --since 7d"]))]
    List(ListArgs),
    /// Show a run or a forge session
    #[command(after_help = examples(&["rtk runs show 3f9a --format mermaid"]))]
    Show {
        /// An id, a unique start of one, or `last`
        #[arg(default_value = "last")]
        id: String,
        /// How to show it
        #[arg(long, default_value = "text")]
        format: Format,
        /// Add what was sent to the model, and its raw replies
        #[arg(long)]
        prompts: bool,
        /// Print only its answer
        #[arg(long, conflicts_with_all = ["format", "prompts", "json"])]
        answer: bool,
    },
    /// Go on with a stopped run; what it has paid for costs nothing
    #[command(
        after_help = examples(&["rtk runs resume last --max-calls 50", "rtk runs resume last --max-attempts 3"]),
        args = [flags::shared(&flags::MODEL, "Model"), flags::shared(&["split"], "Model"), flags::check("Evidence"), flags::shared(&["report"], "Evidence"), flags::shared(&Options::BUDGET, "Budget"), flags::of_params(Continuation::PARAMS.iter(), "Budget")].concat()
    )]
    Resume {
        /// An id, a unique start of one, or `last`
        #[arg(default_value = "last")]
        id: String,
        /// For a review: how to print the findings
        #[arg(long, default_value = "text", conflicts_with_all = ["json", "jsonl"], help_heading = "Output")]
        format: report::review::Format,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Write the patch of a fix or an improve into its project; if it has not succeeded, its best attempt
    #[command(after_help = examples(&["rtk runs apply last"]))]
    Apply {
        /// An id, a unique start of one, or `last`
        id: String,
    },
    /// Delete one run or forge session
    #[command(after_help = examples(&["rtk runs delete 3f9a"]))]
    Delete {
        /// An id, a unique start of one, or `last`
        id: String,
        /// Delete the runs that followed it up too; they hold its text
        #[arg(long)]
        follow_ups: bool,
    },
    /// Delete old runs, but no unfinished session or conversation that has gone on
    #[command(after_help = examples(&["rtk runs prune --older-than 30d"]))]
    Prune {
        /// Delete those not touched for this long, such as 30d
        #[arg(long, value_name = "TIME", value_parser = flags::duration)]
        older_than: Duration,
        /// Only say how many would go
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Debug, clap::Args)]
struct ListArgs {
    /// Only those whose problem or answer holds all these words
    #[arg(short, long, value_name = "WORDS")]
    search: Option<String>,
    /// Only those with this status
    #[arg(long, value_parser = flags::wanted::<Status>(Status::VARIANTS))]
    status: Option<flags::Wanted<Status>>,
    /// Only this strategy, or `forge` for sessions
    #[arg(long, visible_alias = "strategy", value_name = "NAME")]
    algorithm: Option<String>,
    /// Only those started since then, as 2027-01-31 or 7d
    #[arg(long, value_name = "WHEN", value_parser = flags::moment)]
    since: Option<DateTime<Local>>,
    /// Show at most this many
    #[arg(short = 'n', long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    let ui = context.ui;
    match args.action {
        Action::List(args) => list(&engine, args, ui).await?,
        Action::Show {
            id, answer: true, ..
        } => return show_answer(&engine, &id, ui).await,
        Action::Show {
            id,
            format,
            prompts,
            ..
        } => return show(&engine, &id, format, prompts, ui).await,
        Action::Resume {
            id,
            format,
            mut output,
        } => {
            output.review_format = format;
            let changes = flags::given(&context.matches)?;
            return outcome::resume(&engine, &id, &changes, &output, ui).await;
        }
        Action::Apply { id } => apply(&engine, &id, ui).await?,
        Action::Delete { id, follow_ups } => {
            let (id, later) = engine.delete(&id, follow_ups).await?;
            let line = match later.len() {
                0 => format!("deleted {id}"),
                count => format!("deleted {id} and {}", text::counted(count, "follow-up")),
            };
            ui.confirm(&json!({"deleted": id, "follow_ups": later}), &line);
        }
        Action::Prune {
            older_than,
            dry_run,
        } => {
            let pruned = engine.prune(older_than, dry_run).await?;
            let action = if dry_run { "would delete" } else { "deleted" };
            let line = format!("{action} {}", text::counted(pruned.len(), "run"));
            ui.confirm(&json!({"pruned": pruned, "dry_run": dry_run}), &line);
        }
    }
    Ok(0)
}

async fn show(engine: &Engine, id: &str, format: Format, prompts: bool, ui: Ui) -> Exit {
    let mut record = engine.record(id, Among::All).await?;
    let format = if ui.json { Format::Json } else { format };
    let refusal = match (&mut record.body, format) {
        (Body::Run(run), Format::Text | Format::Json | Format::Markdown) => {
            patches::fit_to_pipe(&mut run.outcome, &engine.config.places, true)
        }
        _ => None,
    };
    if format == Format::Text && record.is_prose() && !prompts && std::io::stdout().is_terminal() {
        ui::write_passages(plain::passages(&Story::of(&record, false)));
    } else if let Some(rendered) = report::render(&record, format, prompts) {
        ui::write_out(&rendered);
    } else {
        ui.print_json(&report::as_json(&record, prompts));
    }
    if let Some(refusal) = refusal {
        ui.error(&refusal);
        return Ok(refusal.kind.exit_code());
    }
    Ok(0)
}

/// It exits as the run did, so that no script takes a failed answer for a good one.
async fn show_answer(engine: &Engine, id: &str, ui: Ui) -> Exit {
    let mut record = engine.record(id, Among::All).await?;
    let (mut code, mut is_patch) = (0, false);
    if let Body::Run(run) = &mut record.body {
        if let Some(refusal) = patches::fit_to_pipe(&mut run.outcome, &engine.config.places, true) {
            return Err(refusal);
        }
        (code, is_patch) = (run.outcome.exit_code, run.outcome.is_patch());
        if !run.outcome.success && run.outcome.final_answer.is_some() {
            ui.warn(&format!("this run is {}", run.outcome.described()));
        }
    }
    let id = &record.head.id;
    match record.answer() {
        Some(patch) if is_patch && code == 0 => ui.print_patch(patch),
        Some(answer) if !is_patch => ui.print_answer(answer, record.is_prose()),
        _ => {
            let hint = format!("`rtk runs show {id}` shows how far it came");
            return Err(Error::usage(format!("{id} has no answer"), hint));
        }
    }
    Ok(code)
}

async fn apply(engine: &Engine, id: &str, ui: Ui) -> Result<()> {
    let (mut outcome, root) = engine.apply_stored(id).await?;
    let (id, is_verified) = (&outcome.run_id, outcome.status == Status::Verified);
    let what = if outcome.success {
        "patch"
    } else {
        "best attempt"
    };
    if !is_verified {
        let said =
            (outcome.check_feedback.as_deref()).map(|said| format!(": {}", telling_line(said)));
        let (state, said) = (outcome.described(), said.unwrap_or_default());
        (outcome.warnings).push(format!(
            "this {what} is unverified, since the run is {state}{said}"
        ));
    }
    ui.warn_all(&outcome.warnings);
    let root = root.display().to_string();
    let json = json!({
        "run_id": id,
        "status": outcome.status,
        "applied": true,
        "verified": is_verified,
        "root": root,
        "warnings": outcome.warnings,
    });
    let standing = if is_verified {
        "verified"
    } else {
        "unverified"
    };
    ui.confirm(
        &json,
        &format!("applied the {standing} {what} of {id} in {root}"),
    );
    Ok(())
}

async fn list(engine: &Engine, args: ListArgs, ui: Ui) -> Result<()> {
    let kind = args.algorithm.filter(|name| !name.trim().is_empty());
    let filter = Filter {
        kind: kind.as_deref().map(stored_kind).transpose()?,
        status: args.status.and_then(|wanted| wanted.0),
        since: args.since.map(|since| store::stamp(since.to_utc())),
        limit: args.limit,
    };
    let last = if args.search.is_some() {
        "MATCH"
    } else {
        "PROBLEM"
    };
    let runs = engine.listing(filter, args.search).await?;
    let mut table = Table::new(&["ID", "STARTED", "KIND", "STATUS", "MODEL", "COST", last])
        .with_spare(&["STARTED", "STATUS", "COST", "MODEL"]);
    for run in &runs {
        let head = &run.head;
        let kind = Algorithm::named(&head.kind).map_or(head.kind.as_str(), |known| known.command());
        let model = run.model.as_ref().or(run.provider.as_ref());
        let model = model.and_then(|model| model.rsplit('/').next());
        table.row([
            head.id.clone(),
            ui::local_time(&head.created),
            kind.into(),
            head.status.to_string(),
            text::clip(model.unwrap_or("-"), MODEL_CHARS).into(),
            run.cost_usd
                .map_or("-".into(), |cost| report::dollars(Some(cost))),
            run.matched.as_ref().unwrap_or(&head.title).clone(),
        ]);
    }
    ui.show(&runs, || table.print());
    ui.note_count(runs.len(), args.limit, "runs");
    super::advise_import(engine, ui).await;
    Ok(())
}

fn stored_kind(name: &str) -> Result<String> {
    match Algorithm::named(name) {
        Some(algorithm) => Ok(algorithm.name().into()),
        None if name == SESSION => Ok(name.into()),
        None => Err(Error::usage(
            format!("there is no strategy `{name}`"),
            "give a command's name, such as got, or forge",
        )),
    }
}
