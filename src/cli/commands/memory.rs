//! `rtk memory`.

use serde_json::json;

use super::Exit;
use crate::cli::ui::live::Live;
use crate::cli::ui::{self, Table};
use crate::cli::{Context, examples};
use crate::store::Database;
use crate::{Error, Result, text};

/// Look at and prune the lessons that reflexion keeps
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk memory search \"counting fence posts\""]))]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Count the episodes
    #[command(after_help = examples(&["rtk memory stats --json"]))]
    Stats,
    /// List the latest episodes
    #[command(after_help = examples(&["rtk memory list -n 5"]))]
    List {
        /// Show at most this many
        #[arg(short = 'n', long, value_name = "N", default_value_t = 50)]
        limit: u32,
    },
    /// Show the lessons that a problem would recall
    #[command(after_help = examples(&["rtk memory search \"How many posts for a 30 m fence?\""]))]
    Search {
        /// A problem, or words from one
        problem: String,
        /// Show at most this many
        #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
        limit: u16,
    },
    /// Delete an episode, or all of them
    #[command(after_help = examples(&["rtk memory forget 3f9a1c2b7d40-1"]))]
    Forget {
        /// The episode's id, or a unique start of it
        #[arg(required_unless_present = "all")]
        id: Option<String>,
        /// Delete every episode
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let (engine, ui) = (context.engine()?, context.ui);
    let memory = engine.memory().await?;
    match args.action {
        Action::Stats => {
            let stats = engine.memory_stats().await?;
            let counts = &stats.counts;
            let (episodes, lessons) = (
                text::counted(counts.total_episodes, "episode"),
                text::counted(counts.lessons, "lesson"),
            );
            let line = format!(
                "{episodes} ({} successful, {} failed) with {lessons}, in {}",
                counts.successful_episodes, counts.failed_episodes, stats.memory_path
            );
            ui.show(&stats, || ui.print(&line));
        }
        Action::List { limit } => {
            let episodes = memory.tidied(move |db| db.latest_episodes(limit)).await?;
            let mut table = Table::new(&["ID", "WHEN", "RESULT", "PROBLEM", "LESSON"]);
            for episode in &episodes {
                let result = if episode.was_successful {
                    "success"
                } else {
                    "failure"
                };
                table.row([
                    episode.id.clone(),
                    ui::local_time(&episode.time),
                    result.into(),
                    text::one_line(&episode.problem, 40),
                    episode.lesson.clone().unwrap_or_default(),
                ]);
            }
            ui.show(&episodes, || table.print());
            ui.note_count(episodes.len(), limit as usize, "episodes");
        }
        Action::Search { problem, limit } => {
            let live = Live::start(ui, false);
            let found = memory
                .search(&problem, limit.into(), &|signal| live.signal("", signal))
                .await;
            live.finish(&[]).await;
            let found = found?;
            ui.show(&found, || {
                for found in &found {
                    let (episode, proven) = (
                        &found.episode,
                        if found.episode.proven { ", proven" } else { "" },
                    );
                    let lesson = episode.lesson.as_deref().unwrap_or_default();
                    ui.print(&format!(
                        "{} ({:.2}{proven}) {}\n  {lesson}",
                        episode.id,
                        found.similarity,
                        text::one_line(&episode.problem, 100)
                    ));
                }
            });
            ui.note_count(found.len(), usize::MAX, "lessons match");
        }
        Action::Forget { id, .. } => {
            let forget = memory.store.with(|db| {
                let id = id.map(|start| whole_id(db, start)).transpose()?;
                db.forget_episodes(id.as_deref())
            });
            let forgotten = forget.await?;
            ui.show(&json!({"forgotten": forgotten}), || {
                ui.note(&format!("forgot {}", text::counted(forgotten, "episode")))
            });
        }
    }
    super::advise_import(&engine, ui).await;
    Ok(0)
}

fn whole_id(db: &Database, start: String) -> Result<String> {
    match db.episodes_with_prefix(&start)?.as_slice() {
        found if found.iter().any(|episode| episode.id == start) => Ok(start),
        [only] if !start.is_empty() => Ok(only.id.clone()),
        found => Err(Error::usage(
            format!(
                "`{start}` matches {}",
                text::counted(found.len(), "episode")
            ),
            "`rtk memory list` shows the ids",
        )),
    }
}
