//! A run as it happens: one line for each event, over a status line that shows the reply being written.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use console::{Style, Term, measure_text_width, truncate_str};
use indicatif::{HumanBytes, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use unicode_width::UnicodeWidthChar;

use super::wrap::wrap;
use super::{Ui, aside, warning_line, width_of, write_err, write_out};
use crate::model::request::Signal;
use crate::run::{Event, EventKind, Listener, Update, Usage};
use crate::sync::lock;
use crate::{report, text};

const LINES_PER_EVENT: usize = 4;
const PLAIN_LINE_CHARS: usize = 400;

pub(in crate::cli) struct Live {
    ui: Ui,
    /// Events go to stdout too, one JSON object a line.
    jsonl: bool,
    /// None when stderr is not a terminal.
    bar: Option<ProgressBar>,
    status: Arc<Mutex<Status>>,
}

#[derive(Default)]
struct Status {
    who: String,
    usage: Usage,
    /// The call whose reply is being shown. Calls run together, and following one is easier on the eye.
    speaker: Option<String>,
    reply: String,
    wait: Option<(String, Instant)>,
    download: Option<(String, u64, Option<u64>)>,
    /// Ratings come in batches, and share a line.
    ratings: Vec<String>,
    warnings: Vec<String>,
}

impl Live {
    pub(in crate::cli) fn start(ui: Ui, jsonl: bool) -> Arc<Self> {
        let status = Arc::new(Mutex::new(Status::default()));
        let bar = (!ui.quiet && Term::stderr().is_term() && !super::is_dumb()).then(|| {
            let shown = status.clone();
            let line = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                let _ = out.write_str(
                    &lock(&shown)
                        .line(state.elapsed(), width_of(&Term::stderr()).unwrap_or(80) - 3),
                );
            };
            let style = ProgressStyle::with_template("{spinner:.cyan} {status}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
            bar.set_style(style.tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ ").with_key("status", line));
            bar.enable_steady_tick(Duration::from_millis(80));
            bar
        });
        Arc::new(Self {
            ui,
            jsonl,
            bar,
            status,
        })
    }

    pub(in crate::cli) fn listener(self: &Arc<Self>) -> Listener {
        let live = self.clone();
        Arc::new(move |update| live.update(update))
    }

    /// Clears the status line, and shows those of `warnings` that have not been shown.
    pub(in crate::cli) fn finish(&self, warnings: &[String]) {
        self.flush_ratings();
        warnings
            .iter()
            .for_each(|warning| self.signal("", Signal::Warning(warning)));
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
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

    fn note(&self, note: &str) {
        self.say(&aside().dim().apply_to(text::printable(note)).to_string());
    }

    fn update(&self, update: Update<'_>) {
        match update {
            Update::Started { id, who } => {
                lock(&self.status).who = who.into();
                if self.bar.is_none() || self.ui.verbose {
                    self.note(&format!("run {id} with {who}"));
                }
            }
            Update::Usage(usage) => {
                let mut status = lock(&self.status);
                (status.usage, status.speaker, status.download) = (usage, None, None);
            }
            Update::Signal(key, signal) => self.signal(key, signal),
            Update::Event(event) => {
                if self.jsonl {
                    self.above_status(|| {
                        write_out(&report::terminal_safe(serde_json::json!(event).to_string()))
                    });
                }
                self.event(event);
            }
        }
    }

    pub(in crate::cli) fn signal(&self, key: &str, signal: Signal<'_>) {
        // The status line's painter takes this lock too, so nothing is printed while it is held.
        let mut status = lock(&self.status);
        let note = match signal {
            Signal::Delta(delta) => {
                if status.speaker.is_none() {
                    (status.speaker, status.reply, status.download) =
                        (Some(key.into()), String::new(), None);
                }
                if self.bar.is_some() && status.speaker.as_deref() == Some(key) {
                    status.reply += delta;
                }
                return;
            }
            Signal::Download { file, done, total } => {
                let is_new = status
                    .download
                    .replace((file.into(), done, total))
                    .is_none_or(|(known, ..)| known != file);
                (is_new && self.bar.is_none()).then(|| {
                    format!(
                        "downloading {file}{}",
                        total.map_or(String::new(), |total| format!(" ({})", HumanBytes(total)))
                    )
                })
            }
            Signal::Wait { reason, duration } => {
                (status.wait, status.speaker) =
                    (Some((reason.into(), Instant::now() + duration)), None);
                (self.bar.is_none() || self.ui.verbose).then(|| {
                    format!(
                        "waiting {:.1}s to try again: {reason}",
                        duration.as_secs_f64()
                    )
                })
            }
            Signal::Note(note) => {
                status.download = None;
                Some(note.to_owned())
            }
            Signal::Warning(warning) if status.warnings.iter().any(|shown| shown == warning) => {
                return;
            }
            Signal::Warning(warning) => {
                status.warnings.push(warning.into());
                drop(status);
                return self.above_status(|| write_err(&warning_line(warning)));
            }
        };
        drop(status);
        note.iter().for_each(|note| self.note(note));
    }

    fn event(&self, event: &Event) {
        let (icon, heading) = report::event_heading(event);
        let Some(width) = self.bar.as_ref().and(width_of(&Term::stderr())) else {
            return self.say(&report::event_line(
                event,
                if self.ui.verbose {
                    usize::MAX
                } else {
                    PLAIN_LINE_CHARS
                },
            ));
        };
        let tone = match event.score {
            Some(0.7..) => aside().green(),
            Some(0.4..) => aside().yellow(),
            Some(_) => aside().red(),
            None => aside().cyan(),
        };
        let heading = tone.apply_to(text::printable(&heading)).to_string();
        if event.kind == EventKind::Evaluation && event.content.is_empty() {
            return lock(&self.status).ratings.push(heading);
        }
        self.flush_ratings();
        let body = match event.kind {
            EventKind::Solution | EventKind::Progress => aside().bold(),
            EventKind::Merge => aside().magenta(),
            EventKind::Evaluation | EventKind::Error => aside().dim(),
            _ => Style::new(),
        };
        let content = if self.ui.verbose {
            event.content.clone()
        } else {
            text::one_line(&event.content, width * LINES_PER_EVENT)
        };
        let content = body.apply_to(text::printable(&content));
        self.lines(
            icon,
            &if event.node_id.is_some() {
                format!("{heading} {content}")
            } else {
                content.to_string()
            },
            width,
        );
    }

    fn flush_ratings(&self) {
        let ratings = std::mem::take(&mut lock(&self.status).ratings);
        if !ratings.is_empty() {
            self.lines(
                "📊",
                &ratings.join("  "),
                width_of(&Term::stderr()).unwrap_or(80),
            );
        }
    }

    fn lines(&self, icon: &str, text: &str, width: usize) {
        let mut lines = wrap(text, width - 6);
        if lines.len() > LINES_PER_EVENT && !self.ui.verbose {
            lines.truncate(LINES_PER_EVENT);
            lines[LINES_PER_EVENT - 1] += if console::colors_enabled_stderr() {
                "…\x1b[0m"
            } else {
                "…"
            };
        }
        self.say(&format!("{icon} {}", lines.join("\n   ")));
    }
}

impl Status {
    fn line(&self, elapsed: Duration, width: usize) -> String {
        let wait = self.wait.as_ref().and_then(|(reason, until)| {
            Some((reason, until.checked_duration_since(Instant::now())?))
        });
        let line = match (&self.download, wait) {
            (Some((file, done, Some(total))), _) => {
                let filled = (done * 20 / (*total).max(1)).min(20) as usize;
                format!(
                    "{}{} {} of {} {file}",
                    "━".repeat(filled),
                    "╌".repeat(20 - filled),
                    HumanBytes(*done),
                    HumanBytes(*total)
                )
            }
            (Some((file, done, None)), _) => format!("{} of {file}", HumanBytes(*done)),
            (_, Some((reason, left))) => {
                format!("trying again in {}s · {reason}", left.as_secs() + 1)
            }
            _ => {
                let figures = format!(
                    "{} · {} · {} · {}s",
                    self.who,
                    text::counted(self.usage.calls, "call"),
                    text::counted(self.usage.tokens(), "token"),
                    elapsed.as_secs()
                );
                let mut room = width.saturating_sub(measure_text_width(&figures) + 3);
                let words =
                    text::printable(&prose(self.speaker.as_ref().map_or("", |_| &self.reply)))
                        .into_owned();
                let fits = |c: &char| {
                    room.checked_sub(c.width().unwrap_or(0))
                        .map(|left| room = left)
                        .is_some()
                };
                let tail: Vec<_> = words.chars().rev().take_while(fits).collect();
                if tail.is_empty() {
                    figures
                } else {
                    format!("{figures} │ {}", String::from_iter(tail.into_iter().rev()))
                }
            }
        };
        aside()
            .dim()
            .apply_to(truncate_str(&text::printable(&line), width, "…"))
            .to_string()
    }
}

/// The text values in the start of a JSON reply, without its keys and punctuation.
fn prose(json: &str) -> String {
    let (mut words, mut open, mut last) = (String::new(), Vec::new(), '{');
    let mut chars = json.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => {
                let is_value = last == ':' || open.last() == Some(&'[');
                while let Some(c) = chars.next().filter(|c| *c != '"') {
                    let c = if c == '\\' {
                        chars
                            .next()
                            .filter(|c| matches!(c, '"' | '\\'))
                            .unwrap_or(' ')
                    } else {
                        c
                    };
                    words.extend(is_value.then_some(if c.is_whitespace() { ' ' } else { c }));
                }
                words.extend(is_value.then_some(' '));
            }
            '{' | '[' => open.push(c),
            '}' | ']' => drop(open.pop()),
            _ => {}
        }
        last = if c.is_whitespace() { last } else { c };
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_in_progress_shows_only_its_words() {
        assert_eq!(
            prose(
                r#"{"thoughts": [{"thought": "a \"b\"\nc", "revises": null}, "d"], "answer": "e"#
            ),
            "a \"b\" c d e "
        );
    }
}
