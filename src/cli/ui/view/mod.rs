//! A run in the shape of its strategy, drawn from its events. Drawing takes time by the room, and not by the run's size.

mod attempts;
mod debate;
mod files;
mod opinions;
mod tally;
mod tree;

use console::{Style, truncate_str};

use super::aside;
use super::wrap::wrap;
use crate::run::Event;
use crate::strategy::cards::Cards;
use crate::task::Algorithm;
use crate::text;

const SHOWN_CHARS: usize = 600;

#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) width: usize,
    pub(super) height: usize,
}

pub(super) trait View: Send {
    /// False for an event that has no place in it.
    fn take(&mut self, event: &Event) -> bool;

    fn lines(&self, room: Room) -> Vec<String>;

    /// From now on it stands above the result, and leaves out what that says.
    fn conclude(&mut self, _result: &Cards) {}
}

pub(super) fn of(algorithm: Algorithm, problem: &str) -> Option<Box<dyn View>> {
    Some(match algorithm {
        Algorithm::GraphOfThoughts => Box::<tree::Tree>::default(),
        Algorithm::Vote | Algorithm::Auto => Box::new(tally::Tally::new(problem)),
        Algorithm::Dialectic => Box::<debate::Debate>::default(),
        Algorithm::Reflexion | Algorithm::Fix | Algorithm::Improve => {
            Box::<attempts::Attempts>::default()
        }
        Algorithm::Review => Box::<files::Files>::default(),
        Algorithm::Direct => Box::new(opinions::Opinions::new(problem)),
        _ => return None,
    })
}

/// Its lines within `room`: the last ones, each cut to the width.
pub(super) fn drawn(view: &dyn View, room: Room) -> Vec<String> {
    let mut lines = view.lines(room);
    if lines.len() > room.height.max(1) {
        let left_out = lines.len() + 1 - room.height.max(1);
        lines.splice(
            ..left_out,
            [dim(&format!("… {} above", text::counted(left_out, "line")))],
        );
    }
    lines
        .iter()
        .map(|line| truncate_str(line, room.width, "…").into_owned())
        .collect()
}

pub(super) fn score_style(score: Option<f64>) -> Style {
    match score {
        Some(0.7..) => aside().green(),
        Some(0.4..) => aside().yellow(),
        Some(_) => aside().red(),
        None => aside().cyan(),
    }
}

/// With a space after it, unless there is none.
fn score(score: Option<f64>) -> String {
    score.map_or(String::new(), |own| {
        format!("{} ", score_style(score).apply_to(format!("{own:.2}")))
    })
}

fn mark(passed: Option<bool>) -> String {
    match passed {
        Some(true) => aside().green().apply_to("✓"),
        Some(false) => aside().red().apply_to("✗"),
        None => aside().dim().apply_to("·"),
    }
    .to_string()
}

fn dim(text: &str) -> String {
    aside().dim().apply_to(text).to_string()
}

fn bold(text: &str) -> String {
    aside().bold().apply_to(text).to_string()
}

/// The start of an answer, a name or a program's output, on one line and safe to print.
fn words(text: &str) -> String {
    let text = text::one_line(text::unfenced(text), SHOWN_CHARS);
    text::printable(&text).into_owned()
}

/// The same of a model's Markdown, without its marks.
fn prose(source: &str) -> String {
    text::printable(&text::markdown::excerpt(source, SHOWN_CHARS)).into_owned()
}

/// In at most so many lines of `width`.
fn clipped(words: &str, width: usize, most: usize) -> Vec<String> {
    let mut lines = wrap(words, width.saturating_sub(1).max(8));
    if lines.len() > most {
        lines.truncate(most);
        lines
            .iter_mut()
            .last()
            .into_iter()
            .for_each(|last| last.push('…'));
    }
    lines
}

/// `words` after `lead`, going on in the same column.
fn hanging(lead: &str, words: &str, width: usize, most: usize) -> Vec<String> {
    let indent = console::measure_text_width(lead);
    let lines = clipped(words, width.saturating_sub(indent), most).into_iter();
    let leads = [lead.to_owned()]
        .into_iter()
        .chain(std::iter::repeat(" ".repeat(indent)));
    leads.zip(lines).map(|(lead, line)| lead + &line).collect()
}

/// The number in a node's name, such as `a2`.
fn number_in(event: &Event, letter: char) -> Option<usize> {
    let name = event.node_id.as_ref()?.split(' ').next()?;
    name.strip_prefix(letter)?.parse().ok()
}
