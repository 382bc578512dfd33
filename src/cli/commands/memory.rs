//! `rtk memory`.

use serde_json::json;

use super::Exit;
use crate::cli::ui::live::Live;
use crate::cli::ui::{self, Table, Ui};
use crate::cli::{Context, examples};
use crate::engine::Engine;
use crate::memory::Memory;
use crate::{Result, text};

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
    /// Show the lessons from problems like this one, in every project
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
    let engine = context.engine()?;
    let ui = context.ui;
    let memory = engine.memory().await?;
    match args.action {
        Action::Stats => stats(&engine, ui).await?,
        Action::List { limit } => list(memory, limit, ui).await?,
        Action::Search { problem, limit } => search(memory, &problem, limit.into(), ui).await?,
        Action::Forget { id, .. } => forget(memory, id, ui).await?,
    }
    super::advise_import(&engine, ui).await;
    Ok(0)
}

async fn stats(engine: &Engine, ui: Ui) -> Result<()> {
    let stats = engine.memory_stats().await?;
    let line = format!(
        "{} ({} successful, {} failed) with {}, in {}",
        text::counted(stats.counts.total_episodes, "episode"),
        stats.counts.successful_episodes,
        stats.counts.failed_episodes,
        text::counted(stats.counts.lessons, "lesson"),
        stats.memory_path
    );
    ui.show(&stats, || ui.print(&line));
    Ok(())
}

async fn list(memory: &Memory, limit: u32, ui: Ui) -> Result<()> {
    let episodes = memory.tidied(move |db| db.latest_episodes(limit)).await?;
    let mut table =
        Table::new(&["ID", "WHEN", "RESULT", "PROBLEM", "LESSON"]).with_spare(&["WHEN", "PROBLEM"]);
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
    Ok(())
}

async fn search(memory: &Memory, problem: &str, limit: usize, ui: Ui) -> Result<()> {
    let live = Live::start(ui);
    let found = memory
        .search(problem, limit, &|signal| live.signal("", signal))
        .await;
    live.finish().await;
    let found = found?;
    ui.show(&found, || {
        for found in &found {
            let (similarity, episode) = (found.similarity, &found.episode);
            let proven = if episode.proven { ", proven" } else { "" };
            let problem = text::one_line(&episode.problem, 100);
            let lesson = episode.lesson.as_deref().unwrap_or_default();
            ui.print(&format!(
                "{} ({similarity:.2}{proven}) {problem}\n  {lesson}",
                episode.id
            ));
        }
    });
    ui.note_count(found.len(), usize::MAX, "lessons match");
    Ok(())
}

/// With no id, it forgets them all.
async fn forget(memory: &Memory, id: Option<String>, ui: Ui) -> Result<()> {
    let forgotten = memory.forget(id).await?;
    let line = format!("forgot {}", text::counted(forgotten, "episode"));
    ui.confirm(&json!({"forgotten": forgotten}), &line);
    Ok(())
}
