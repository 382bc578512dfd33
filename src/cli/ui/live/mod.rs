//! A run as it happens. The run only queues what it has to tell: all is laid out and printed by the printing thread.

mod events;
mod screen;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use console::Term;
use indicatif::ProgressBar;

use self::screen::Screen;
use super::reply::Outlet;
use super::status_line::StatusLine;
use super::view::{self, Room};
use super::{Ui, aside, printer, warning_line, write_err, write_out, write_out_ending};
use crate::engine::{Outcome, PreparedRun};
use crate::run::{Event, EventKind, Listener, Particulars, Update};
use crate::signal::Signal;
use crate::strategy::cards::Cards;
use crate::sync::lock;
use crate::task::Algorithm;
use crate::{Error, notice, report, text};

const PLAIN_LINE_CHARS: usize = 400;
/// A view that stays above the result may be taller than the terminal.
const LINES_AT_END: usize = 45;

pub(in crate::cli) struct Live {
    ui: Ui,
    /// Events go to stdout too, one JSON object a line.
    jsonl: bool,
    /// The algorithm and the problem, where a view is drawn of them.
    subject: Option<(Algorithm, String)>,
    /// None when stderr is not a terminal.
    bar: Option<ProgressBar>,
    screen: Arc<Mutex<Screen>>,
    shown_warnings: Mutex<BTreeSet<String>>,
}

impl Live {
    /// For work that is no run, or whose events are not shown.
    pub(in crate::cli) fn start(ui: Ui) -> Arc<Self> {
        Self::new(ui, false, None, None)
    }

    /// With `prints_answer`, the answer goes to stdout as it is written.
    pub(in crate::cli) fn of_run(
        run: &PreparedRun,
        ui: Ui,
        jsonl: bool,
        prints_answer: bool,
    ) -> Arc<Self> {
        let subject = (run.algorithm(), run.problem().to_owned());
        Self::new(ui, jsonl, Some(subject), prints_answer.then(Outlet::new))
    }

    fn new(
        ui: Ui,
        jsonl: bool,
        subject: Option<(Algorithm, String)>,
        outlet: Option<Outlet>,
    ) -> Arc<Self> {
        // Log lines would be written across the screen.
        let can_draw = !tracing::enabled!(tracing::Level::DEBUG)
            && Term::stderr().is_term()
            && !super::is_dumb();
        let has_bar =
            can_draw && (!ui.quiet || outlet.as_ref().is_some_and(|outlet| !outlet.is_pipe()));
        let subject = subject.filter(|_| has_bar && !ui.quiet && !ui.verbose);
        let mut screen = Screen::default();
        screen.status = (!ui.quiet).then(StatusLine::default);
        screen.view = subject
            .as_ref()
            .and_then(|(algorithm, problem)| view::of(*algorithm, problem));
        screen.outlet = outlet;
        let screen = Arc::new(Mutex::new(screen));
        Arc::new(Self {
            ui,
            jsonl,
            subject,
            bar: has_bar.then(|| screen::bar(screen.clone())),
            screen,
            shown_warnings: Mutex::default(),
        })
    }

    pub(in crate::cli) fn listener(self: &Arc<Self>) -> Listener {
        let live = self.clone();
        Listener::new(move |update| live.update(update))
    }

    /// Clears the foot of the terminal, and waits until all is printed.
    pub(in crate::cli) async fn finish(self: &Arc<Self>) {
        self.later(Self::clear);
        printer::flushed().await;
    }

    /// The same, and leaves on the screen what was on it: the view, the answer, or as much of a reply as has come.
    pub(in crate::cli) async fn finish_run(self: &Arc<Self>, outcome: &mut Outcome) {
        self.finish().await;
        let mut screen = std::mem::take(&mut *lock(&self.screen));
        if let Some(view) = &mut screen.view {
            // Only a graph has to be told its result, and the cards of a patch may be large.
            let is_graph = outcome.algorithm() == Algorithm::GraphOfThoughts;
            view.conclude(&if is_graph {
                outcome.detail.cards(None)
            } else {
                Cards::default()
            });
        }
        self.leave_view(screen.view);
        if !outcome.status.is_final() {
            screen.broken_off.iter().for_each(|line| self.say(line));
        }
        if let Some(outlet) = screen.outlet {
            let is_pipe = outlet.is_pipe();
            let (rest, is_one_text) = outlet.finish(outcome.final_answer.as_deref());
            write_out_ending(&rest, "");
            if !self.ui.quiet && super::both_streams_are_terminals() {
                write_err("");
            }
            let fault = "what was printed first is no part of the answer, which follows it";
            if !is_one_text && is_pipe {
                let error =
                    Error::provider(fault, "`rtk runs show --answer` prints the answer alone");
                (outcome.exit_code, outcome.error) = (error.kind.exit_code(), Some(error));
            } else if !is_one_text {
                self.warn(fault);
            }
        }
        outcome
            .warnings
            .iter()
            .for_each(|warning| self.warn(warning));
        printer::flushed().await;
    }

    fn update(self: &Arc<Self>, update: Update<'_>) {
        match update {
            Update::Started { id, who } => {
                self.note_in_passing(format!("run {id} with {who}"));
                self.change_status(who, |status, who| status.who = who.into());
            }
            Update::Began { key, activity } => {
                self.change_screen(key, |screen, _| screen.broken_off.clear());
                self.change_status(key, move |status, key| status.began(key, activity));
            }
            Update::Signal { key, signal } => self.signal(key, signal),
            Update::Ended { key } => {
                self.change_screen(key, Screen::forget);
                self.change_status(key, StatusLine::ended);
            }
            Update::Usage(usage) => self.change_status("", move |status, _| status.usage = usage),
            Update::Answer(delta) => {
                let delta = delta.to_owned();
                self.later(move |live| live.print_answer(&delta));
            }
            Update::Event(event) => {
                let event = event.clone();
                self.later(move |live| live.print_event(&event));
            }
        }
    }

    pub(in crate::cli) fn signal(self: &Arc<Self>, key: &str, signal: Signal<'_>) {
        match signal {
            Signal::Dropped(_) => self.change_screen(key, Screen::break_off),
            Signal::Thinking => self.change_status(key, |status, key| status.hear(key, true)),
            Signal::Delta(delta) => {
                let delta = delta.to_owned();
                self.change_screen(key, move |screen, key| screen.hear(key, &delta));
            }
            Signal::Progress {
                stage,
                subject,
                done,
                total,
            } => {
                self.note_of_status(subject, move |status, subject| {
                    status.advance(stage, subject, done, total)
                });
            }
            Signal::Reading { done, total, left } => {
                self.note_of_status(key, move |status, key| {
                    let is_long = status.read(key, done, total, left) && left.as_secs() >= 5;
                    is_long.then(|| {
                        format!(
                            "reading {total} tokens, which takes about {}s more",
                            left.as_secs()
                        )
                    })
                })
            }
            Signal::Wait { reason, duration } => {
                self.note_of_status(reason, move |status, reason| {
                    status.wait(reason, duration);
                    Some(format!(
                        "waiting {:.1}s to try again: {reason}",
                        duration.as_secs_f64()
                    ))
                })
            }
            Signal::Note(note) => {
                self.change_status("", |status, _| status.progress = None);
                let note = note.to_owned();
                self.later(move |live| live.note(&note));
            }
            Signal::Warning(warning) => self.warn(warning),
        }
    }

    fn later(self: &Arc<Self>, print: impl FnOnce(&Self) + Send + 'static) {
        let live = self.clone();
        printer::queue(move || print(&live));
    }

    /// `change` is given `text`.
    fn change_screen(
        self: &Arc<Self>,
        text: &str,
        change: impl FnOnce(&mut Screen, &str) + Send + 'static,
    ) {
        if self.bar.is_some() {
            let text = text.to_owned();
            self.later(move |live| change(&mut lock(&live.screen), &text));
        }
    }

    fn change_status(
        self: &Arc<Self>,
        text: &str,
        change: impl FnOnce(&mut StatusLine, &str) + Send + 'static,
    ) {
        self.change_screen(text, |screen, text| {
            if let Some(status) = &mut screen.status {
                change(status, text);
            }
        });
    }

    /// `change` may give a line for a log, which has no status line.
    fn note_of_status(
        self: &Arc<Self>,
        text: &str,
        change: impl FnOnce(&mut StatusLine, &str) -> Option<String> + Send + 'static,
    ) {
        let text = text.to_owned();
        self.later(move |live| {
            let note = lock(&live.screen)
                .status
                .as_mut()
                .and_then(|status| change(status, &text));
            if let Some(note) = note.filter(|_| live.bar.is_none() || live.ui.verbose) {
                live.note(&note);
            }
        });
    }

    fn note_in_passing(self: &Arc<Self>, note: String) {
        self.note_of_status("", |_, _| Some(note));
    }

    fn warn(self: &Arc<Self>, warning: &str) {
        if lock(&self.shown_warnings).insert(warning.into()) && !notice::was_given(warning) {
            let line = warning_line(warning);
            self.later(move |live| live.above_screen(|| write_err(&line)));
        }
    }

    fn note(&self, note: &str) {
        self.say(&aside().dim().apply_to(super::advice(note)).to_string());
    }

    fn clear(&self) {
        self.bar
            .iter()
            .filter(|bar| !bar.is_finished())
            .for_each(ProgressBar::finish_and_clear);
    }

    fn above_screen(&self, write: impl FnOnce()) {
        match self.bar.as_ref().filter(|bar| !bar.is_finished()) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn say(&self, line: &str) {
        if !self.ui.quiet {
            self.above_screen(|| write_err(line));
        }
    }

    fn print_answer(&self, delta: &str) {
        let mut screen = lock(&self.screen);
        screen.status.iter_mut().for_each(StatusLine::hear_answer);
        let Some((text, is_pipe)) = screen
            .outlet
            .as_mut()
            .map(|outlet| (outlet.push(delta), outlet.is_pipe()))
        else {
            return;
        };
        drop(screen);
        // Whoever reads the pipe may well write to this terminal.
        if is_pipe {
            self.clear();
        }
        if !text.is_empty() {
            self.above_screen(|| write_out_ending(&text, ""));
        }
    }

    fn print_event(&self, event: &Event) {
        if self.jsonl {
            self.above_screen(|| {
                write_out(&text::terminal_safe(serde_json::json!(event).to_string()))
            });
        }
        let mut screen = lock(&self.screen);
        // Both streams may go to one log, and the answer has not ended its line.
        if screen.outlet.is_some() && event.kind == EventKind::Solution {
            return;
        }
        let is_taken = screen.view.as_mut().is_some_and(|view| view.take(event));
        let earlier = match (&event.particulars, &self.subject) {
            (Particulars::Handover, Some((algorithm, problem))) => {
                std::mem::replace(&mut screen.view, view::of(*algorithm, problem))
            }
            _ => None,
        };
        drop(screen);
        self.leave_view(earlier);
        if self.bar.is_none() {
            self.say(&report::event_line(
                event,
                if self.ui.verbose {
                    usize::MAX
                } else {
                    PLAIN_LINE_CHARS
                },
            ));
        } else if !is_taken && (event.kind != EventKind::Solution || self.ui.verbose) {
            self.say(&events::lines(
                event,
                screen::room().width + 1,
                self.ui.verbose,
            ));
        }
    }

    fn leave_view(&self, view: Option<Box<dyn view::View>>) {
        let room = Room {
            height: LINES_AT_END,
            ..screen::room()
        };
        let lines = view
            .map(|view| view::drawn(&*view, room))
            .unwrap_or_default();
        if !lines.is_empty() {
            self.say(&lines.join("\n"));
        }
    }
}
