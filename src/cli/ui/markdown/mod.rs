//! Markdown for a terminal, laid out as it arrives. A block is rendered once, when the next begins, and code line by line.

mod code;
mod page;
mod table;
#[cfg(test)]
mod tests;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use self::code::Highlighter;
use crate::text::{self, markdown};

/// Text that stays open is parsed again with each line, so a longer paragraph is set in pieces of this size.
const OPEN_BYTES: usize = 4096;

pub(super) fn render(source: &str, width: usize) -> String {
    let mut stream = Stream::new(width);
    let mut lines = stream.push(source);
    lines.extend(stream.finish());
    lines.join("\n")
}

#[derive(Default)]
pub(super) struct Stream {
    width: usize,
    /// The whole lines of the block that may still go on.
    open: String,
    /// It is parsed again only after a blank line, since it stays open however long it grows.
    is_long_table: bool,
    /// What has come of the next line.
    partial: String,
    /// While inside a block of code: its fence.
    code: Option<(String, Highlighter)>,
    owes_blank_line: bool,
    has_begun: bool,
    settled: Vec<String>,
}

/// The last block of a text, or the last item of its last list.
struct Last {
    start: usize,
    /// If it is fenced code.
    language: Option<String>,
    is_table: bool,
}

impl Stream {
    pub(super) fn new(width: usize) -> Self {
        Self {
            width,
            ..Self::default()
        }
    }

    /// For the lines that are not yet settled.
    pub(super) fn resize(&mut self, width: usize) {
        self.width = width;
    }

    /// Gives the lines that nothing can change any more.
    pub(super) fn push(&mut self, more: &str) -> Vec<String> {
        for piece in more.split_inclusive('\n') {
            self.partial += piece;
            let is_endless = self.partial.len() > OPEN_BYTES && self.code.is_none();
            let last_space = piece.rfind(' ').filter(|_| is_endless);
            if piece.ends_with('\n') {
                let line = std::mem::take(&mut self.partial);
                self.take_line(&line);
            } else if let Some(at) = last_space {
                let rest = self
                    .partial
                    .split_off(self.partial.len() - piece.len() + at + 1);
                let line = std::mem::replace(&mut self.partial, rest);
                self.take_line(&(line + "\n"));
            }
        }
        std::mem::take(&mut self.settled)
    }

    /// Gives the rest.
    pub(super) fn finish(mut self) -> Vec<String> {
        if !self.partial.is_empty() {
            let line = std::mem::take(&mut self.partial);
            self.take_line(&(line + "\n"));
        }
        if !self.has_begun && markdown::is_literal(&self.open) {
            return super::wrap::wrap(self.open.trim_end(), self.width);
        }
        self.settle(self.open.len());
        self.settled
    }

    /// How the end of the rest looks for now.
    pub(super) fn preview(&self) -> Vec<String> {
        let end = |text: &str| {
            text[text.ceil_char_boundary(text.len().saturating_sub(OPEN_BYTES))..].to_owned()
        };
        let partial = text::printable(&end(&self.partial)).into_owned();
        let lines = match self.code {
            Some(_) => {
                Vec::from_iter((!partial.is_empty()).then(|| format!("{}{partial}", code::MARGIN)))
            }
            None => page::lines(&(end(&self.open) + &partial), self.width),
        };
        let gap = self.owes_blank_line && self.has_begun && !lines.is_empty();
        gap.then(String::new).into_iter().chain(lines).collect()
    }

    fn take_line(&mut self, line: &str) {
        let line = &*text::printable(line);
        if let Some((fence, highlighter)) = &mut self.code {
            let marks = line.trim();
            if marks.starts_with(&**fence)
                && marks.chars().all(|c| fence.starts_with(c))
                && !line.starts_with("    ")
            {
                self.code = None;
            } else {
                let coloured = highlighter.line(line);
                self.emit(vec![coloured]);
            }
            return;
        }
        if self.open.is_empty() && line.trim().is_empty() {
            self.owes_blank_line = true;
            return;
        }
        let previous = self.open.lines().next_back();
        let goes_on = previous.is_some_and(|previous| {
            line.starts_with("  ")
                || line.trim().is_empty()
                || (self.is_long_table && !previous.trim().is_empty())
                || (line.starts_with('|') && previous.starts_with('|'))
        });
        self.open += line;
        if goes_on {
            return;
        }
        let last = Last::of(&self.open);
        self.settle(last.start);
        self.is_long_table = last.is_table && self.open.len() > OPEN_BYTES;
        if let Some(language) = last.language {
            let block = std::mem::take(&mut self.open);
            let (first, rest) = block.split_once('\n').unwrap_or_default();
            let fence = first.trim_start().chars().take_while(|c| "`~".contains(*c));
            self.code = Some((fence.collect(), Highlighter::of(&language)));
            rest.split_inclusive('\n')
                .for_each(|line| self.take_line(line));
        } else if self.open.len() > OPEN_BYTES && !last.is_table {
            self.settle(self.open.len());
        }
    }

    fn settle(&mut self, end: usize) {
        if end > 0 {
            let source = String::from_iter(self.open.drain(..end));
            self.emit(page::lines(&source, self.width));
            self.owes_blank_line = source
                .lines()
                .next_back()
                .is_some_and(|line| line.trim().is_empty());
        }
    }

    fn emit(&mut self, lines: Vec<String>) {
        if std::mem::take(&mut self.owes_blank_line) && self.has_begun {
            self.settled.push(String::new());
        }
        self.has_begun = true;
        self.settled.extend(lines);
    }
}

impl Last {
    fn of(source: &str) -> Self {
        let (mut depth, mut start, mut last) = (0, 0, None);
        for (event, range) in markdown::parser(source).into_offset_iter() {
            match event {
                Event::Start(tag) => {
                    if depth == 0
                        || (depth == 1 && matches!((&last, &tag), (Some(Tag::List(_)), Tag::Item)))
                    {
                        start = range.start;
                    }
                    if depth == 0 {
                        last = Some(tag);
                    }
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                Event::Rule if depth == 0 => (start, last) = (range.start, None),
                _ => {}
            }
        }
        Self {
            start: source[..start].rfind('\n').map_or(0, |at| at + 1),
            is_table: matches!(last, Some(Tag::Table(_))),
            language: match last {
                Some(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    Some(language.into_string())
                }
                _ => None,
            },
        }
    }
}
