//! `rtk runs`.

use std::time::Duration;

use serde_json::json;

use super::Exit;

use crate::cli::flags::{self, OutputArgs};
use crate::cli::ui::{self, Table};
use crate::cli::{Context, examples, outcome};
use crate::engine::Options;
use crate::report::{self, Format};
use crate::store::runs::{Among, Filter, Head, RowStatus, SESSION};
use crate::strategy::Algorithm;
use crate::{Error, store, text};

/// List, show, resume and prune stored runs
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
    List {
        /// Only those whose problem or answer holds all these words
        #[arg(short, long, value_name = "WORDS")]
        search: Option<String>,
        /// Only those with this status
        #[arg(long, value_parser = flags::one_of::<RowStatus>())]
        status: Option<RowStatus>,
        /// Only this strategy, or `forge` for sessions
        #[arg(long, visible_alias = "strategy", value_name = "NAME")]
        algorithm: Option<String>,
        /// Only those started within this time, such as 7d
        #[arg(long, value_name = "TIME", value_parser = flags::duration)]
        since: Option<Duration>,
        /// Show at most this many
        #[arg(short = 'n', long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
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
    },
    /// Go on with a stopped run; what it has paid for costs nothing
    #[command(
        after_help = examples(&["rtk runs resume last --max-calls 50"]),
        args = [flags::shared(&flags::MODEL, "Model"), flags::shared(&flags::CHECK, "Evidence"), flags::shared(&Options::BUDGET, "Budget")].concat()
    )]
    Resume {
        /// An id, a unique start of one, or `last`
        #[arg(default_value = "last")]
        id: String,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Delete old runs; unfinished forge sessions are spared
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

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let (engine, ui) = (context.engine()?, context.ui);
    match args.action {
        Action::List {
            search,
            status,
            algorithm,
            since,
            limit,
        } => {
            let kind = |name: String| match Algorithm::named(&name) {
                Some(algorithm) => Ok(algorithm.name().to_owned()),
                None if name == SESSION => Ok(name),
                None => Err(Error::usage(
                    format!("there is no strategy `{name}`"),
                    "give a command's name, such as got, or forge",
                )),
            };
            let filter = Filter {
                kind: algorithm.map(kind).transpose()?,
                status,

                since: since.map(store::ago),
                limit,
            };
            let heads = engine.list(filter, search).await?;
            let mut table = Table::new(&["ID", "STARTED", "KIND", "STATUS", "PROBLEM"]);
            for Head {
                id,
                kind,
                status,
                title,
                created,
                ..
            } in heads.clone()
            {
                table.row([
                    id,
                    ui::local_time(&created),
                    Algorithm::named(&kind).map_or(kind, |known| known.command().into()),
                    status.to_string(),
                    title,
                ]);
            }
            ui.show(&heads, || table.print());
            ui.note_count(heads.len(), limit, "runs");
            super::advise_import(&engine, ui).await;
        }
        Action::Show {
            id,
            format,
            prompts,
        } => {
            let record = engine.record(&id, Among::All).await?;
            ui::write_out(&report::render(
                &record,
                if ui.json { Format::Json } else { format },
                prompts,
            ));
        }
        Action::Resume { id, output } => {
            return outcome::resume(&engine, &id, &flags::given(&context.matches), &output, ui)
                .await;
        }
        Action::Prune {
            older_than,
            dry_run,
        } => {
            let pruned = engine.prune(older_than, dry_run).await?;
            let line = format!(
                "{} {}",
                if dry_run { "would delete" } else { "deleted" },
                text::counted(pruned.len(), "run")
            );
            ui.show(&json!({"pruned": pruned, "dry_run": dry_run}), || {
                ui.note(&line)
            });
        }
    }
    Ok(0)
}
