//! The lines at the foot of the terminal that are drawn again and again: a view, a reply, and the status line.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use console::{Term, truncate_str};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::cli::ui::reply::{Outlet, PREVIEW_LINES, Preview};
use crate::cli::ui::status_line::StatusLine;
use crate::cli::ui::view::{self, Room, View};
use crate::cli::ui::{USUAL_WIDTH, aside, width_of};
use crate::sync::lock;

const FRAME: Duration = Duration::from_millis(80);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
const MARGIN: &str = "  ";

/// Whoever draws holds the bar and then this, so nobody who holds this may touch the bar.
#[derive(Default)]
pub(super) struct Screen {
    /// None under `--quiet`.
    pub(super) status: Option<StatusLine>,
    pub(super) view: Option<Box<dyn View>>,
    pub(super) outlet: Option<Outlet>,
    /// Calls run together, and following one is easier on the eye.
    preview: Option<Preview>,
    /// The keys of the calls whose reply has begun, and of the one that is followed.
    begun: BTreeSet<String>,
    followed: Option<String>,
    /// What was in view of a reply that has broken off.
    pub(super) broken_off: Vec<String>,
}

pub(super) fn room() -> Room {
    Room {
        width: width_of(&Term::stderr()).unwrap_or(USUAL_WIDTH) - 1,
        height: usize::from(Term::stderr().size().0).saturating_sub(2),
    }
}

pub(super) fn bar(screen: Arc<Mutex<Screen>>) -> ProgressBar {
    let draw = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&lock(&screen).lines(state.elapsed(), room()).join("\n"));
    };
    let style = ProgressStyle::with_template("{screen}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
    bar.set_style(style.with_key("screen", draw));
    bar.enable_steady_tick(FRAME);
    bar
}

impl Screen {
    pub(super) fn hear(&mut self, key: &str, delta: &str) {
        let Some(status) = &mut self.status else {
            return;
        };
        status.hear(key, false);
        let is_first = self.begun.insert(key.into()) && self.followed.is_none();
        if is_first {
            self.followed = Some(key.into());
        }
        if self.followed.as_deref() == Some(key) && !status.follow_json(key, delta, is_first) {
            let width = room().width - MARGIN.len();
            self.preview
                .get_or_insert_with(|| Preview::new(key, width))
                .push(delta);
        }
    }

    pub(super) fn break_off(&mut self, key: &str) {
        if self
            .preview
            .as_ref()
            .is_some_and(|preview| preview.key == key)
        {
            self.broken_off = self.reply_lines();
        }
        self.forget(key);
    }

    pub(super) fn forget(&mut self, key: &str) {
        self.begun.remove(key);
        self.followed.take_if(|followed| followed == key);
        self.preview.take_if(|preview| preview.key == key);
    }

    fn reply_lines(&self) -> Vec<String> {
        let previewed = self
            .preview
            .iter()
            .flat_map(Preview::lines)
            .map(|line| format!("{MARGIN}{line}"));
        self.outlet
            .iter()
            .flat_map(Outlet::preview)
            .chain(previewed)
            .collect()
    }

    fn lines(&self, elapsed: Duration, room: Room) -> Vec<String> {
        let mut reply = self.reply_lines();
        let most = if self.outlet.is_some() {
            room.height
        } else {
            PREVIEW_LINES.min(room.height / 2)
        };
        reply.drain(..reply.len().saturating_sub(most));
        let left = Room {
            height: room.height - reply.len(),
            ..room
        };
        let mut lines =
            Vec::from_iter(self.view.iter().flat_map(|view| view::drawn(&**view, left)));
        if !lines.is_empty() && !reply.is_empty() {
            lines.push(String::new());
        }
        lines.extend(
            reply.iter().map(|line| {
                truncate_str(&line.replace('\t', "    "), room.width, "…").into_owned()
            }),
        );
        if let Some(status) = &self.status {
            let spinner =
                SPINNER[(elapsed.as_millis() / FRAME.as_millis()) as usize % SPINNER.len()];
            lines.push(format!(
                "{} {}",
                aside().cyan().apply_to(spinner),
                status.render(elapsed, room.width - 2)
            ));
        }
        lines
    }
}
