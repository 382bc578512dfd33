//! A reply while it is written.

use std::collections::VecDeque;

use console::Term;

use super::markdown::Stream;
use super::{WIDEST_TEXT, width_of};

/// So much of a reply is in view.
pub(super) const PREVIEW_LINES: usize = 16;

/// The end of one that may not be the answer. It is in view only until the next.
pub(super) struct Preview {
    pub(super) key: String,
    stream: Stream,
    settled: VecDeque<String>,
}

impl Preview {
    pub(super) fn new(key: &str, width: usize) -> Self {
        Self {
            key: key.into(),
            stream: Stream::new(width.min(WIDEST_TEXT)),
            settled: VecDeque::new(),
        }
    }

    pub(super) fn push(&mut self, delta: &str) {
        self.settled.extend(self.stream.push(delta));
        self.settled
            .drain(..self.settled.len().saturating_sub(PREVIEW_LINES));
    }

    pub(super) fn lines(&self) -> Vec<String> {
        self.settled
            .iter()
            .cloned()
            .chain(self.stream.preview())
            .collect()
    }
}

/// One that is the answer, on its way to stdout: rendered on a terminal, and untouched in a pipe.
pub(super) struct Outlet {
    /// None in a pipe.
    stream: Option<Stream>,
    passed_on: String,
}

impl Outlet {
    pub(super) fn new() -> Self {
        Self {
            stream: room_on_stdout().map(Stream::new),
            passed_on: String::new(),
        }
    }

    pub(super) fn is_pipe(&self) -> bool {
        self.stream.is_none()
    }

    pub(super) fn has_begun(&self) -> bool {
        !self.passed_on.is_empty()
    }

    /// Gives what is to be written now.
    pub(super) fn push(&mut self, delta: &str) -> String {
        self.passed_on += delta;
        match &mut self.stream {
            Some(stream) => {
                if let Some(width) = room_on_stdout() {
                    stream.resize(width);
                }
                ended(stream.push(delta))
            }
            None => delta.into(),
        }
    }

    pub(super) fn preview(&self) -> Vec<String> {
        self.stream
            .as_ref()
            .map(Stream::preview)
            .unwrap_or_default()
    }

    /// Gives the rest that is to be written, and whether what went before it is a part of `answer`.
    pub(super) fn finish(mut self, answer: Option<&str>) -> (String, bool) {
        let rest = answer.map_or(Some(""), |answer| answer.strip_prefix(&self.passed_on));
        let mut text = self.push(rest.unwrap_or_default());
        let has_begun = self.has_begun();
        text += &match self.stream {
            Some(stream) => ended(stream.finish()),
            None => "\n".repeat(has_begun.into()),
        };
        if rest.is_none() {
            text += "\n";
            text += &Self::new().finish(answer).0;
        }
        (text, rest.is_some())
    }
}

/// One column stays free, as it does in the preview.
fn room_on_stdout() -> Option<usize> {
    width_of(&Term::stdout()).map(|width| (width - 1).min(WIDEST_TEXT))
}

fn ended(lines: Vec<String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}
