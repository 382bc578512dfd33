//! `rtk think`.

use std::io::IsTerminal;

use serde_json::json;

use super::Exit;
use crate::Error;
use crate::cli::{Context, examples, input, ui};
use crate::text;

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
    let (engine, ui, topic) = (context.engine()?, context.ui, args.topic);
    if args.clear {
        let cleared = engine
            .with_database(move |db| db.clear_thoughts(topic.as_deref()))
            .await?;
        ui.show(&json!({"cleared": cleared}), || {
            ui.note(&format!("cleared {}", text::counted(cleared, "thought")))
        });
    } else if args.list || args.search.is_some() {
        let words = args.search.unwrap_or_default();
        let thoughts = engine
            .with_database(move |db| db.thoughts(topic.as_deref(), &words, args.limit))
            .await?;
        ui.show(&thoughts, || {
            for thought in &thoughts {
                let topic = thought
                    .topic
                    .as_ref()
                    .map_or(String::new(), |topic| format!("[{topic}] "));
                ui.print(&format!(
                    "{}  {topic}{}",
                    ui::local_time(&thought.time),
                    thought.thought.replace('\n', "\n                  ")
                ));
            }
        });
        ui.note_count(thoughts.len(), args.limit, "thoughts");
    } else {
        let thought = input::argument_or_stdin(args.thought, "thought")?;
        if thought.trim().is_empty() {
            return Err(Error::usage(
                "the thought is empty",
                "write one, or read the log with --list",
            ));
        }
        let noted = engine.think(thought, topic).await?;
        ui.show(&noted, || ui.note(&format!("noted (thought {})", noted.id)));
        if std::io::stderr().is_terminal() && expects_an_answer(&noted.thought) {
            ui.note("`rtk think` only keeps notes; for an answer, ask `rtk auto`");
        }
    }
    Ok(0)
}

fn expects_an_answer(thought: &str) -> bool {
    let first = thought
        .split_whitespace()
        .next()
        .unwrap_or_default()
        .to_lowercase();
    thought.trim_end().ends_with(['?', '？', '吗'])
        || [
            "what",
            "why",
            "how",
            "which",
            "who",
            "solve",
            "explain",
            "calculate",
        ]
        .contains(&first.as_str())
}
