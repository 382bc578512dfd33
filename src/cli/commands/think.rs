//! `rtk think`.

use std::io::IsTerminal;

use serde_json::json;

use super::Exit;
use crate::cli::ui::{self, Ui};
use crate::cli::{Context, examples, input};
use crate::engine::Engine;
use crate::store::thoughts::{Numbering, Thought};
use crate::{Error, Result, text};

/// Append a thought to a lasting log; no model is called
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk think \"The retry hides the real error\" --topic flaky-test", "rtk think --search retry"]))]
pub(in crate::cli) struct Args {
    /// The thought; left out or `-`, it is read from stdin
    #[arg(conflicts_with_all = ["list", "search", "clear"])]
    thought: Option<String>,
    /// File the thought under a topic, or look only at that topic
    #[arg(short, long)]
    topic: Option<String>,
    /// Show the latest thoughts
    #[arg(short, long)]
    list: bool,
    /// Show the thoughts that hold all these words
    #[arg(short, long, value_name = "WORDS")]
    search: Option<String>,
    /// Delete the log, or one topic of it
    #[arg(long, conflicts_with_all = ["list", "search"])]
    clear: bool,
    /// Show at most this many
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1000)]
    limit: usize,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    if args.clear {
        clear(&engine, args.topic, context.ui).await?;
    } else if args.list || args.search.is_some() {
        list(&engine, args, context.ui).await?;
    } else {
        note(&engine, args, context.ui).await?;
    }
    Ok(0)
}

async fn clear(engine: &Engine, topic: Option<String>, ui: Ui) -> Result<()> {
    // A script's variable that has gone missing must not delete the whole log.
    if topic.as_ref().is_some_and(|topic| topic.trim().is_empty()) {
        return Err(Error::usage(
            "the topic is empty",
            "name one, or leave --topic out to delete the whole log",
        ));
    }
    let cleared = engine
        .with_database(move |db| db.clear_thoughts(topic.as_deref()))
        .await?;
    let line = format!("cleared {}", text::counted(cleared, "thought"));
    ui.confirm(&json!({"cleared": cleared}), &line);
    Ok(())
}

async fn list(engine: &Engine, args: Args, ui: Ui) -> Result<()> {
    let limit = args.limit;
    let topic = args.topic.filter(|topic| !topic.trim().is_empty());
    let words = args.search.unwrap_or_default();
    let thoughts = engine
        .with_database(move |db| db.thoughts(topic.as_deref(), &words, limit))
        .await?;
    ui.show(&thoughts, || {
        for thought in &thoughts {
            ui.print(&entry(thought));
        }
    });
    ui.note_count(thoughts.len(), limit, "thoughts");
    Ok(())
}

/// Later lines stand clear of the time.
fn entry(thought: &Thought) -> String {
    let mut entry = format!("{}  ", ui::local_time(&thought.time));
    let line_break = format!("\n{}", " ".repeat(entry.len()));
    if let Some(topic) = &thought.topic {
        entry += &format!("[{topic}] ");
    }
    if let Some(numbering) = &thought.numbering {
        entry += &format!("({}) ", numbering_in_words(numbering));
    }
    entry + &thought.thought.replace('\n', &line_break)
}

fn numbering_in_words(numbering: &Numbering) -> String {
    let mut words = format!(
        "{} of {}",
        numbering.thought_number, numbering.total_thoughts
    );
    match numbering.revises_thought {
        Some(earlier) => words += &format!(", revises {earlier}"),
        None if numbering.is_revision => words += ", a revision",
        None => {}
    }
    if let Some(branch) = &numbering.branch_id {
        words += &format!(", branch {branch}");
    }
    if let Some(earlier) = numbering.branch_from_thought {
        words += &format!(", from {earlier}");
    }
    words
}

async fn note(engine: &Engine, args: Args, ui: Ui) -> Result<()> {
    let thought = input::argument_or_stdin(args.thought, "thought")?;
    if thought.trim().is_empty() {
        return Err(Error::usage(
            "the thought is empty",
            "write one, or read the log with --list",
        ));
    }
    let noted = engine.think(thought, args.topic, None).await?;
    ui.confirm(&noted, &format!("noted (thought {})", noted.id));
    if std::io::stderr().is_terminal() && noted.thought.trim_end().ends_with(['?', '？']) {
        ui.note("`rtk think` only keeps notes; for an answer, ask `rtk auto`");
    }
    Ok(())
}
