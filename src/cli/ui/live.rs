//! A run as it happens: its events, over a status line and the reply that is being written. All of it is printed by the printing thread.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use console::{Style, Term};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use super::status_line::StatusLine;
use super::wrap::wrap;
use super::{Ui, aside, printer, warning_line, width_of, write_err, write_out};
use crate::run::{Event, EventKind, Listener, Update};
use crate::signal::Signal;
use crate::sync::lock;
use crate::{notice, report, text};

const LINES_PER_EVENT: usize = 8;
/// So much of a reply is in view while it is written.
const REPLY_LINES: usize = 16;
const PLAIN_LINE_CHARS: usize = 400;
const USUAL_WIDTH: usize = 80;

pub(in crate::cli) struct Live {
    ui: Ui,
    /// Events go to stdout too, one JSON object a line.
    jsonl: bool,
    /// None when stderr is not a terminal.
    bar: Option<ProgressBar>,
    status: Arc<Mutex<StatusLine>>,
    /// Ratings come in batches, and share a line.
    unprinted_ratings: Mutex<Vec<String>>,
    shown_warnings: Mutex<BTreeSet<String>>,
}

impl Live {
    pub(in crate::cli) fn start(ui: Ui, jsonl: bool) -> Arc<Self> {
        let status = Arc::new(Mutex::new(StatusLine::default()));
        // Log lines would be written across the status line.
        let has_log = tracing::enabled!(tracing::Level::DEBUG);
        let has_status_line =
            !ui.quiet && !has_log && Term::stderr().is_term() && !super::is_dumb();
        let bar = has_status_line.then(|| spinner(status.clone()));
        Arc::new(Self {
            ui,
            jsonl,
            bar,
            status,
            unprinted_ratings: Mutex::default(),
            shown_warnings: Mutex::default(),
        })
    }

    pub(in crate::cli) fn listener(self: &Arc<Self>) -> Listener {
        let live = self.clone();
        Listener::new(move |update| live.update(update))
    }

    /// Shows those of `warnings` that have not been shown, clears the status line, and waits until all is printed.
    pub(in crate::cli) async fn finish(self: &Arc<Self>, warnings: &[String]) {
        self.later(Self::print_ratings);
        for warning in warnings {
            self.warn(warning);
        }
        if let Some(bar) = self.bar.clone() {
            printer::queue(move || bar.finish_and_clear());
        }
        printer::flushed().await;
    }

    fn update(self: &Arc<Self>, update: Update<'_>) {
        match update {
            Update::Started { id, who } => {
                lock(&self.status).who = who.into();
                self.note_in_passing(format!("run {id} with {who}"));
            }
            Update::Began { key, activity } => lock(&self.status).began(key, activity),
            Update::Signal { key, signal } => self.signal(key, signal),
            Update::Ended { key } => lock(&self.status).ended(key),
            Update::Usage(usage) => lock(&self.status).usage = usage,
            Update::Event(event) => {
                let event = event.clone();
                self.later(move |live| live.print_event(&event));
            }
        }
    }

    pub(in crate::cli) fn signal(self: &Arc<Self>, key: &str, signal: Signal<'_>) {
        match signal {
            Signal::Dropped(_) => {}
            Signal::Delta(_) if self.bar.is_none() => {}
            Signal::Delta(delta) => lock(&self.status).add_to_reply(key, delta),
            Signal::Progress {
                stage,
                subject,
                done,
                total,
            } => {
                if let Some(line) = lock(&self.status).advance(stage, subject, done, total) {
                    self.note_in_passing(line);
                }
            }
            Signal::Reading { done, total, left } => {
                let is_new = lock(&self.status).read(key, done, total, left);
                if is_new && left.as_secs() >= 5 {
                    self.note_in_passing(format!(
                        "reading {total} tokens, which takes about {}s more",
                        left.as_secs()
                    ));
                }
            }
            Signal::Wait { reason, duration } => {
                lock(&self.status).wait(reason, duration);
                self.note_in_passing(format!(
                    "waiting {:.1}s to try again: {reason}",
                    duration.as_secs_f64()
                ));
            }
            Signal::Note(note) => {
                lock(&self.status).progress = None;
                self.note(note.into());
            }
            Signal::Warning(warning) => self.warn(warning),
        }
    }

    fn later(self: &Arc<Self>, print: impl FnOnce(&Self) + Send + 'static) {
        let live = self.clone();
        printer::queue(move || print(&live));
    }

    fn warn(self: &Arc<Self>, warning: &str) {
        let is_new =
            lock(&self.shown_warnings).insert(warning.into()) && !notice::was_given(warning);
        if is_new {
            let line = warning_line(warning);
            self.later(move |live| live.above_status(|| write_err(&line)));
        }
    }

    fn note(self: &Arc<Self>, note: String) {
        self.later(move |live| {
            live.say(&aside().dim().apply_to(text::printable(&note)).to_string())
        });
    }

    /// For what a status line shows anyway.
    fn note_in_passing(self: &Arc<Self>, note: String) {
        if self.bar.is_none() || self.ui.verbose {
            self.note(note);
        }
    }

    fn above_status(&self, write: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn say(&self, line: &str) {
        if !self.ui.quiet {
            self.above_status(|| write_err(line));
        }
    }

    fn print_event(&self, event: &Event) {
        if self.jsonl {
            self.above_status(|| {
                write_out(&report::terminal_safe(serde_json::json!(event).to_string()))
            });
        }
        let limit = |usual| if self.ui.verbose { usize::MAX } else { usual };
        let Some(width) = self.bar.as_ref().and(width_of(&Term::stderr())) else {
            return self.say(&report::event_line(event, limit(PLAIN_LINE_CHARS)));
        };
        let (icon, heading) = report::event_heading(event);
        let heading = heading_style(event.score)
            .apply_to(text::printable(&heading))
            .to_string();
        if event.kind == EventKind::Evaluation && event.content.is_empty() {
            return lock(&self.unprinted_ratings).push(heading);
        }
        self.print_ratings();
        let content = text::clip(&event.content, limit(width * (LINES_PER_EVENT + 1)));
        let content = text::printable(&content).replace('\t', "    ");
        // Code keeps its indentation only if it starts on a line of its own.
        let gap = if content.contains("\n ") { "\n" } else { " " };
        let content = content_style(event.kind).apply_to(content);
        let line = if event.node_id.is_some() {
            format!("{heading}{gap}{content}")
        } else {
            content.to_string()
        };
        self.print_wrapped(icon, &line, width);
    }

    fn print_ratings(&self) {
        let ratings = std::mem::take(&mut *lock(&self.unprinted_ratings));
        if !ratings.is_empty() {
            let width = width_of(&Term::stderr()).unwrap_or(USUAL_WIDTH);
            self.print_wrapped("📊", &ratings.join("  "), width);
        }
    }

    fn print_wrapped(&self, icon: &str, text: &str, width: usize) {
        let mut lines = wrap(text, width - 6);
        if lines.len() > LINES_PER_EVENT && !self.ui.verbose {
            lines.truncate(LINES_PER_EVENT);
            // The code that ended the style was in the part that is cut.
            lines[LINES_PER_EVENT - 1] += if console::colors_enabled_stderr() {
                "…\x1b[0m"
            } else {
                "…"
            };
        }
        self.say(&format!("{icon} {}", lines.join("\n   ")));
    }
}

fn spinner(status: Arc<Mutex<StatusLine>>) -> ProgressBar {
    let line = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let width = width_of(&Term::stderr()).unwrap_or(USUAL_WIDTH) - 3;
        let height = usize::from(Term::stderr().size().0 / 2).min(REPLY_LINES);
        let status = lock(&status);
        let line = status.render(state.elapsed(), width);
        let _ = write!(out, "{line}{}", status.reply_lines(width - 3, height));
    };
    let style = ProgressStyle::with_template("{spinner:.cyan} {status}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
    bar.set_style(style.tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ ").with_key("status", line));
    bar.enable_steady_tick(Duration::from_millis(80));
    bar
}

fn heading_style(score: Option<f64>) -> Style {
    match score {
        Some(0.7..) => aside().green(),
        Some(0.4..) => aside().yellow(),
        Some(_) => aside().red(),
        None => aside().cyan(),
    }
}

fn content_style(kind: EventKind) -> Style {
    match kind {
        EventKind::Solution | EventKind::Progress => aside().bold(),
        EventKind::Merge => aside().magenta(),
        EventKind::Evaluation | EventKind::Error => aside().dim(),
        EventKind::Thought | EventKind::Tool | EventKind::Check | EventKind::Lesson => Style::new(),
    }
}
