//! Whole blocks of Markdown as lines.

use std::ops::Range;

use console::{Style, measure_text_width, style};
use pulldown_cmark::{Alignment, CodeBlockKind, Event, Tag, TagEnd};

use super::code::Highlighter;
use super::table;
use crate::cli::ui::wrap::wrap;
use crate::text::{self, markdown};

const LEAST_ROOM: usize = 10;
const LONGEST_RULE: usize = 40;

pub(super) fn lines(source: &str, width: usize) -> Vec<String> {
    let mut page = Page {
        source,
        width,
        ..Page::default()
    };
    let (mut depth, mut end) = (0, 0);
    for (event, range) in markdown::events(source) {
        if depth == 0 {
            page.set_unparsed(end..range.start);
            end = range.end;
        }
        depth += usize::from(matches!(event, Event::Start(_)));
        depth -= usize::from(matches!(event, Event::End(_)));
        page.take(event, range);
    }
    page.set_unparsed(end..source.len());
    page.lines
}

#[derive(Default)]
struct Page<'a> {
    source: &'a str,
    width: usize,
    lines: Vec<String>,
    /// The styled text of the block so far.
    pending: String,
    /// Of each open item and quote: what goes before its next line, and before the later ones.
    margins: Vec<[String; 2]>,
    /// Each address, and where its text begins in `pending`.
    links: Vec<(String, usize)>,
    bold: usize,
    italic: usize,
    code: Option<Code>,
    table: Option<(Vec<Alignment>, Vec<Vec<String>>)>,
}

struct Code {
    highlighter: Highlighter,
    /// Code that only its indentation marks keeps that.
    indent: &'static str,
}

impl Page<'_> {
    fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag),
            Event::Text(code) if self.code.is_some() => self.pending += &code,
            Event::Text(text) => self.add(&text, Style::new()),
            Event::Code(code) => self.add(&code, Style::new().cyan()),
            Event::HardBreak => self.pending.push('\n'),
            Event::Rule => {
                self.begin_block(range.start);
                self.set(
                    style("─".repeat(self.room().min(LONGEST_RULE)))
                        .dim()
                        .to_string(),
                );
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, range: Range<usize>) {
        if matches!(
            tag,
            Tag::Paragraph
                | Tag::Heading { .. }
                | Tag::Item
                | Tag::BlockQuote(_)
                | Tag::CodeBlock(_)
                | Tag::Table(_)
        ) {
            self.begin_block(range.start);
        }
        let written = self.source[range].trim_start();
        match tag {
            Tag::Strong | Tag::TableHead => self.bold += 1,
            Tag::Emphasis => self.italic += 1,
            Tag::Heading { .. } => {
                self.bold += 1;
                // A comment in code looks just the same.
                if written.starts_with("# ") {
                    self.add("# ", Style::new());
                }
            }
            Tag::Item => {
                let marker = match written.split_whitespace().next() {
                    Some("-" | "*") | None => "•",
                    Some(own) => own,
                };
                self.margins.push([
                    format!("{marker} "),
                    " ".repeat(measure_text_width(marker) + 1),
                ]);
            }
            Tag::BlockQuote(_) => self
                .margins
                .push([(); 2].map(|()| style("> ").dim().to_string())),
            Tag::CodeBlock(kind) => {
                let (language, indent) = match &kind {
                    CodeBlockKind::Fenced(language) => (&**language, ""),
                    CodeBlockKind::Indented => ("", "  "),
                };
                self.code = Some(Code {
                    highlighter: Highlighter::of(language),
                    indent,
                });
            }
            Tag::Table(alignments) => self.table = Some((alignments, vec![Vec::new()])),
            Tag::TableRow => self
                .table
                .iter_mut()
                .for_each(|(_, rows)| rows.push(Vec::new())),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => self
                .links
                .push((dest_url.into_string(), self.pending.len())),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::TableHead => self.bold -= 1,
            TagEnd::Emphasis => self.italic -= 1,
            TagEnd::Heading(_) => {
                self.bold -= 1;
                self.flush();
            }
            TagEnd::Paragraph | TagEnd::CodeBlock => self.flush(),
            TagEnd::Item | TagEnd::BlockQuote(_) => {
                self.flush();
                // Such as `42.`, which is an item with nothing in it.
                if self
                    .margins
                    .last()
                    .is_some_and(|[next, later]| next != later)
                {
                    self.set(String::new());
                }
                self.margins.pop();
            }
            TagEnd::TableCell => {
                let row = self.table.as_mut().and_then(|(_, rows)| rows.last_mut());
                let cell = std::mem::take(&mut self.pending)
                    .replace("<br>", "\n")
                    .replace("\\|", "|");
                row.into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Table => {
                let (alignments, rows) = self.table.take().unwrap_or_default();
                table::lines(&rows, &alignments, self.room())
                    .into_iter()
                    .for_each(|line| self.set(line));
            }
            TagEnd::Link | TagEnd::Image => {
                let (address, start) = self.links.pop().unwrap_or_default();
                if !self
                    .pending
                    .get(start..)
                    .is_some_and(|shown| shown.contains(&address))
                {
                    self.add(&format!(" ({address})"), Style::new().dim());
                }
            }
            _ => {}
        }
    }

    /// Each word has its own codes, so that no style runs on into a margin or another cell.
    fn add(&mut self, text: &str, mut style: Style) {
        if self.bold > 0 {
            style = style.bold();
        }
        if self.italic > 0 {
            style = style.italic();
        }
        for piece in text::printable(text)
            .replace('\t', "    ")
            .split_inclusive([' ', '\n'])
        {
            let word = piece.trim_end();
            if !word.is_empty() {
                self.pending += &style.apply_to(word).to_string();
            }
            self.pending += &piece[word.len()..];
        }
    }

    /// There is a blank line before it where the source has one.
    fn begin_block(&mut self, start: usize) {
        self.flush();
        let is_margin = |c: char| " \t>".contains(c);
        let above = self.source[..start]
            .trim_end_matches(is_margin)
            .strip_suffix('\n');
        let follows_blank =
            above.is_some_and(|above| above.trim_end_matches(is_margin).ends_with('\n'));
        if follows_blank && self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.lines.push(String::new());
        }
    }

    /// The parser keeps the definitions of links to itself.
    fn set_unparsed(&mut self, range: Range<usize>) {
        if let Some(text) = self
            .source
            .get(range)
            .map(str::trim)
            .filter(|text| !text.is_empty())
        {
            self.add(text, Style::new());
            self.flush();
        }
    }

    fn room(&self) -> usize {
        let margins: usize = self
            .margins
            .iter()
            .map(|[_, later]| measure_text_width(later))
            .sum();
        self.width.saturating_sub(margins).max(LEAST_ROOM)
    }

    fn flush(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        let lines = match self.code.take() {
            Some(Code {
                mut highlighter,
                indent,
            }) => {
                let coloured = |line| format!("{indent}{}", highlighter.line(line));
                pending.split_inclusive('\n').map(coloured).collect()
            }
            None if pending.trim().is_empty() => Vec::new(),
            None => wrap(pending.trim_end(), self.room()),
        };
        lines.into_iter().for_each(|line| self.set(line));
    }

    fn set(&mut self, line: String) {
        let margins =
            (self.margins.iter_mut()).map(|[next, later]| std::mem::replace(next, later.clone()));
        let line = String::from_iter(margins) + &line;
        self.lines.push(line.trim_end().into());
    }
}
