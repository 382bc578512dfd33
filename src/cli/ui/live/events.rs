//! An event that no view takes, as lines on a terminal.

use console::{Style, measure_text_width};

use crate::cli::ui::view::score_style;
use crate::cli::ui::wrap::wrap;
use crate::cli::ui::{WIDEST_TEXT, aside, markdown};
use crate::run::{Event, EventKind};
use crate::{report, text};

const MOST_LINES: usize = 8;
/// As wide as an icon and its space.
const MARGIN: &str = "   ";
/// After a wider heading, a model's text begins on a line of its own.
const WIDEST_HEADING: usize = 8;

pub(super) fn lines(event: &Event, width: usize, is_whole: bool) -> String {
    let (icon, heading) = report::event_heading(event);
    let heading = score_style(event.score).apply_to(text::printable(&heading));
    let heading = event.node_id.is_some().then(|| heading.to_string());
    let most_chars = match is_whole {
        true => usize::MAX,
        false => width * (MOST_LINES + 1),
    };
    let content = text::clip(&event.content, most_chars);
    let room = width - 2 * MARGIN.len();
    let mut lines = match event.kind {
        EventKind::Thought | EventKind::Lesson => rendered(heading, &content, room),
        kind => literal(heading, &content, style_of(kind), room),
    };
    if lines.len() > MOST_LINES && !is_whole {
        lines.truncate(MOST_LINES);
        // The code that ended the style was in the part that is cut.
        lines[MOST_LINES - 1] += if console::colors_enabled_stderr() {
            "…\x1b[0m"
        } else {
            "…"
        };
    }
    format!("{icon} {}", lines.join(&format!("\n{MARGIN}")))
}

/// A model's Markdown, in a column beside its heading.
fn rendered(heading: Option<String>, content: &str, room: usize) -> Vec<String> {
    let (above, lead) = match heading {
        Some(own) if measure_text_width(&own) <= WIDEST_HEADING => (None, own + " "),
        heading => (heading, String::new()),
    };
    let indent = " ".repeat(measure_text_width(&lead));
    let page = markdown::render(content, room.min(WIDEST_TEXT) - indent.len());
    let leads = [&lead].into_iter().chain(std::iter::repeat(&indent));
    let lines = leads.zip(page.split('\n'));
    (above.into_iter())
        .chain(lines.map(|(lead, line)| format!("{lead}{line}")))
        .collect()
}

fn literal(heading: Option<String>, content: &str, style: Style, room: usize) -> Vec<String> {
    let content = text::printable(content).replace('\t', "    ");
    // Code keeps its indentation only if it starts on a line of its own.
    let gap = if content.contains("\n ") { "\n" } else { " " };
    let lead = heading.map(|own| own + gap).unwrap_or_default();
    wrap(&format!("{lead}{}", style.apply_to(content)), room)
}

fn style_of(kind: EventKind) -> Style {
    match kind {
        EventKind::Solution | EventKind::Progress => aside().bold(),
        EventKind::Merge => aside().magenta(),
        EventKind::Evaluation | EventKind::Error => aside().dim(),
        EventKind::Thought | EventKind::Tool | EventKind::Check | EventKind::Lesson => Style::new(),
    }
}
