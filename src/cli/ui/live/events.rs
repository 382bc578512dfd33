//! An event that no view takes, as lines on a terminal.

use console::Style;

use crate::cli::ui::aside;
use crate::cli::ui::view::score_style;
use crate::cli::ui::wrap::wrap;
use crate::run::{Event, EventKind};
use crate::{report, text};

const MOST_LINES: usize = 8;

pub(super) fn lines(event: &Event, width: usize, is_whole: bool) -> String {
    let (icon, heading) = report::event_heading(event);
    let heading = score_style(event.score).apply_to(text::printable(&heading));
    let content = text::clip(
        &event.content,
        if is_whole {
            usize::MAX
        } else {
            width * (MOST_LINES + 1)
        },
    );
    let content = text::printable(&content).replace('\t', "    ");
    // Code keeps its indentation only if it starts on a line of its own.
    let gap = if content.contains("\n ") { "\n" } else { " " };
    let content = content_style(event.kind).apply_to(content);
    let line = match event.node_id {
        Some(_) => format!("{heading}{gap}{content}"),
        None => content.to_string(),
    };
    let mut lines = wrap(&line, width - 6);
    if lines.len() > MOST_LINES && !is_whole {
        lines.truncate(MOST_LINES);
        // The code that ended the style was in the part that is cut.
        lines[MOST_LINES - 1] += if console::colors_enabled_stderr() {
            "…\x1b[0m"
        } else {
            "…"
        };
    }
    format!("{icon} {}", lines.join("\n   "))
}

fn content_style(kind: EventKind) -> Style {
    match kind {
        EventKind::Solution | EventKind::Progress => aside().bold(),
        EventKind::Merge => aside().magenta(),
        EventKind::Evaluation | EventKind::Error => aside().dim(),
        EventKind::Thought | EventKind::Tool | EventKind::Check | EventKind::Lesson => Style::new(),
    }
}
