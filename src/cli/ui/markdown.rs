//! Markdown for a terminal. Answers are often code or arithmetic, so nothing is rendered in a way that loses a character of those.

use console::{Style, style};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::wrap::wrap;
use crate::text;

pub(super) fn render(source: &str, width: usize) -> String {
    let source = text::printable(source);
    let events: Vec<_> = Parser::new_ext(&source, Options::ENABLE_MATH)
        .into_offset_iter()
        .collect();
    let is_markdown = events.iter().any(|(event, range)| match event {
        Event::Start(Tag::Strong) => is_emphasis(&source, range),
        Event::Start(Tag::List(_) | Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
            source.contains('\n')
        }
        Event::Start(Tag::Heading { .. }) => source[range.clone()].starts_with("## "),
        _ => false,
    });
    if !is_markdown {
        // One long line is prose; several may be code, whose lines must stay as they are.
        return if source.trim().contains('\n') || !source.contains(' ') {
            source.trim_end().into()
        } else {
            wrap(source.trim(), width).join("\n")
        };
    }
    let mut page = Page {
        width,
        ..Page::default()
    };
    for (event, range) in events {
        let written = &source[range.clone()];
        match event {
            Event::Start(Tag::Strong | Tag::Emphasis)
            | Event::End(TagEnd::Strong | TagEnd::Emphasis)
                if !is_emphasis(&source, &range) =>
            {
                page.add(
                    &written[..if matches!(
                        event,
                        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                    ) {
                        2
                    } else {
                        1
                    }],
                    Style::new(),
                );
            }
            Event::Start(Tag::Strong | Tag::Emphasis | Tag::Heading { .. }) => page.bold += 1,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => page.bold -= 1,
            Event::End(TagEnd::Heading(_)) => {
                page.bold -= 1;
                page.end_block();
            }
            Event::Start(Tag::List(first)) => {
                page.flush();
                page.lists.push(first);
            }
            Event::End(TagEnd::List(_)) => {
                page.lists.pop();
                page.end_block();
            }
            Event::Start(Tag::Item) => page.start_item(),
            Event::End(TagEnd::Item) => page.flush(),
            Event::Start(Tag::CodeBlock(_)) => {
                page.flush();
                page.in_code = true;
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Paragraph | TagEnd::HtmlBlock) => {
                page.in_code = false;
                page.end_block();
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.links.push(dest_url.into_string())
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let address = page.links.pop().unwrap_or_default();
                page.add(&format!(" ({address})"), Style::new().dim());
            }
            Event::Text(code) if page.in_code => page.lines.extend(
                code.lines()
                    .map(|line| style(format!("  {line}")).cyan().to_string()),
            ),
            Event::Code(code) => page.add(&code, Style::new().cyan()),
            // The source, not the parsed text: an entity could stand for a control character, and a backslash may be meant.
            Event::Text(_) if source[..range.start].ends_with('\\') => {
                page.add(&format!("\\{written}"), Style::new())
            }
            Event::Text(_)
            | Event::Html(_)
            | Event::InlineHtml(_)
            | Event::InlineMath(_)
            | Event::DisplayMath(_) => page.add(written, Style::new()),
            Event::SoftBreak | Event::HardBreak => page.pending.push('\n'),
            Event::Rule => page
                .lines
                .extend(["─".repeat(width.min(40)), String::new()]),
            _ => {}
        }
    }
    page.flush();
    page.lines.join("\n").trim_end().into()
}

/// The stars in `2*3*4` and the underscores in `__init__` are not emphasis.
fn is_emphasis(source: &str, range: &std::ops::Range<usize>) -> bool {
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
    fn add(&mut self, text: &str, style: Style) {
        let style = if self.bold > 0 { style.bold() } else { style };
        self.pending += &style.apply_to(text::printable(text)).to_string();
    }

    fn start_item(&mut self) {
        self.marker = match self.lists.last_mut() {
            Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
            _ => "• ".into(),
        };
    }

    fn flush(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        let indent = 3 * self.lists.len();
        for line in wrap(
            &std::mem::take(&mut self.pending),
            self.width.saturating_sub(indent + 2).max(10),
        ) {
            self.lines.push(format!(
                "{:>indent$}{line}",
                std::mem::take(&mut self.marker)
            ));
        }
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
