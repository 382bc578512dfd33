//! Markdown for a terminal. Answers are often code or arithmetic, so nothing is rendered in a way that loses a character of those.

use std::ops::Range;

use console::{Style, style};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::wrap::wrap;
use crate::text;

pub(super) fn render(source: &str, width: usize) -> String {
    let source = text::printable(source);
    let events: Vec<_> = Parser::new_ext(&source, Options::ENABLE_MATH)
        .into_offset_iter()
        .collect();
    if events
        .iter()
        .any(|(event, range)| is_meant_as_markdown(event, &source, range))
    {
        let mut page = Page {
            width,
            ..Page::default()
        };
        for (event, range) in events {
            page.take(event, &source, range);
        }
        page.flush();
        return page.lines.join("\n").trim_end().into();
    }
    // One long line is prose; several may be code, whose lines must stay as they are.
    if source.trim().contains('\n') || !source.contains(' ') {
        source.trim_end().into()
    } else {
        wrap(source.trim(), width).join("\n")
    }
}

/// Much else parses as Markdown by chance: `42.` is a list, and a comment in code is a heading.
fn is_meant_as_markdown(event: &Event<'_>, source: &str, range: &Range<usize>) -> bool {
    match event {
        Event::Start(Tag::Strong) => is_emphasis(source, range),
        Event::Start(Tag::List(_) | Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
            source.contains('\n')
        }
        Event::Start(Tag::Heading { .. }) => source[range.clone()].starts_with("## "),
        _ => false,
    }
}

/// The stars in `2*3*4` and the underscores in `__init__` are not emphasis.
fn is_emphasis(source: &str, range: &Range<usize>) -> bool {
    source[range.clone()].starts_with('*')
        && !source[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')')
}

#[derive(Default)]
struct Page {
    width: usize,
    lines: Vec<String>,
    pending: String,
    /// The next number of each open list, or none for bullets.
    lists: Vec<Option<u64>>,
    marker: String,
    links: Vec<String>,
    bold: usize,
    in_code: bool,
}

impl Page {
    fn take(&mut self, event: Event<'_>, source: &str, range: Range<usize>) {
        let written = &source[range.clone()];
        match event {
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if !is_emphasis(source, &range) =>
            {
                self.add(&written[..2], Style::new())
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if !is_emphasis(source, &range) =>
            {
                self.add(&written[..1], Style::new())
            }
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(code) if self.in_code => {
                for line in code.lines() {
                    self.lines
                        .push(style(format!("  {line}")).cyan().to_string());
                }
            }
            Event::Code(code) => self.add(&code, Style::new().cyan()),
            // The source, not the parsed text: an entity could stand for a control character, and a backslash may be meant.
            Event::Text(_) if source[..range.start].ends_with('\\') => {
                self.add(&format!("\\{written}"), Style::new())
            }
            Event::Text(_)
            | Event::Html(_)
            | Event::InlineHtml(_)
            | Event::InlineMath(_)
            | Event::DisplayMath(_) => self.add(written, Style::new()),
            Event::SoftBreak | Event::HardBreak => self.pending.push('\n'),
            Event::Rule => self
                .lines
                .extend(["─".repeat(self.width.min(40)), String::new()]),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Strong | Tag::Emphasis | Tag::Heading { .. } => self.bold += 1,
            Tag::List(first) => {
                self.flush();
                self.lists.push(first);
            }
            Tag::Item => self.start_item(),
            Tag::CodeBlock(_) => {
                self.flush();
                self.in_code = true;
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push(dest_url.into_string())
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis => self.bold -= 1,
            TagEnd::Heading(_) => {
                self.bold -= 1;
                self.end_block();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_block();
            }
            TagEnd::Item => self.flush(),
            TagEnd::CodeBlock | TagEnd::Paragraph | TagEnd::HtmlBlock => {
                self.in_code = false;
                self.end_block();
            }
            TagEnd::Link | TagEnd::Image => {
                let address = self.links.pop().unwrap_or_default();
                self.add(&format!(" ({address})"), Style::new().dim());
            }
            _ => {}
        }
    }

    fn add(&mut self, text: &str, style: Style) {
        let style = if self.bold > 0 { style.bold() } else { style };
        self.pending += &style.apply_to(text::printable(text)).to_string();
    }

    fn start_item(&mut self) {
        if let Some(Some(number)) = self.lists.last_mut() {
            self.marker = format!("{number}. ");
            *number += 1;
        } else {
            self.marker = "• ".into();
        }
    }

    fn flush(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        let indent = 3 * self.lists.len();
        let room = self.width.saturating_sub(indent + 2).max(10);
        for line in wrap(&self.pending, room) {
            self.lines.push(format!("{:>indent$}{line}", self.marker));
            self.marker.clear();
        }
        self.pending.clear();
    }

    fn end_block(&mut self) {
        self.flush();
        if self.lists.is_empty() {
            self.lines.push(String::new());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(source: &str) -> String {
        console::strip_ansi_codes(&render(source, 40)).into_owned()
    }

    #[test]
    fn renders_structure() {
        assert_eq!(
            plain("## Plan\n\n1. **Do** `x`\n2. Then\n   - more\n\n```\nlet a;\n```"),
            "Plan\n\n1. Do x\n2. Then\n    • more\n\n  let a;"
        );
    }

    #[test]
    fn loses_nothing_of_code_or_arithmetic() {
        for source in [
            "2*3*4",
            r"^\d{4}\.\d+$",
            "# add\ndef __init__():\n    pass",
            "42.",
        ] {
            assert_eq!(plain(source), source);
        }
        assert_eq!(
            plain(r"**So** 2*3*4 and __x__ \. &#27;[2J"),
            r"So 2*3*4 and __x__ \. &#27;[2J"
        );
    }
}
