//! Markdown as a model writes it. Answers are often code or arithmetic, so no character of those is taken for markup, and
//! HTML is only text.

use std::ops::Range;

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};

pub(crate) fn parser(source: &str) -> Parser<'_> {
    Parser::new_ext(source, Options::ENABLE_MATH | Options::ENABLE_TABLES)
}

/// Each with its place in `source`. A line that the source ends is ended, and the next keeps its indentation.
pub(crate) fn events(source: &str) -> Vec<(Event<'_>, Range<usize>)> {
    let mut events = Vec::new();
    let (mut is_in_code, mut depth, mut text_end) = (false, 0, 0);
    let mut cell_end = 0;
    for (event, range) in parser(source).into_offset_iter() {
        match event {
            Event::End(TagEnd::TableCell) => cell_end = range.end,
            // The parser drops the cells for which the heading has no column, as after the bars of `a || b`.
            Event::End(TagEnd::TableRow) => {
                let rest = source.get(cell_end..range.end).unwrap_or_default();
                let rest = rest.trim_end().trim_end_matches('|').trim_end();
                let in_last_cell = events.len().saturating_sub(1);
                events.insert(in_last_cell, (Event::Text(rest.into()), range.clone()));
            }
            _ => {}
        }
        let written = &source[range.clone()];
        let mut add = |event| events.push((event, range.clone()));
        let text = |text| Event::Text(CowStr::Borrowed(text));
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_in_code = !is_in_code
            }
            Event::Start(Tag::Item | Tag::BlockQuote(_)) => depth += 1,
            Event::End(TagEnd::Item | TagEnd::BlockQuote(_)) => depth -= 1,
            _ => {}
        }
        match event {
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if !is_emphasis(source, &range) =>
            {
                add(text(&written[..2]))
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if !is_emphasis(source, &range) =>
            {
                add(text(&written[..1]))
            }
            Event::Start(Tag::HtmlBlock) => add(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => add(Event::End(TagEnd::Paragraph)),
            // The source, not the parsed text: an entity could stand for a control character, and a backslash may be meant.
            Event::Text(_) if !is_in_code => {
                let is_escaped = range.start > text_end && source[..range.start].ends_with('\\');
                add(text(
                    &source[range.start - usize::from(is_escaped)..range.end],
                ));
                text_end = range.end;
            }
            Event::Html(_) => {
                add(text(written.trim_end()));
                add(Event::HardBreak);
            }
            Event::InlineHtml(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {
                add(text(written))
            }
            Event::SoftBreak | Event::HardBreak => {
                add(text(written.trim()));
                add(Event::HardBreak);
                let next = &source[range.end..];
                if depth == 0 {
                    add(text(
                        &next[..next.len() - next.trim_start_matches([' ', '\t']).len()],
                    ));
                }
            }
            event => add(event),
        }
    }
    events
}

/// A text of one line, such as `> 5`, `- 3` or `# 1`, is an answer, and no quotation, list or title.
pub(crate) fn is_literal(source: &str) -> bool {
    let begins = |event| {
        matches!(event, Event::Start(Tag::Paragraph | Tag::Heading { .. }))
            && !source.starts_with("# ")
    };
    !source.trim().contains('\n') && parser(source).next().is_some_and(|first| !begins(first))
}

/// The start of its words on one line, without their marks, in at most `limit` characters.
pub(crate) fn excerpt(source: &str, limit: usize) -> String {
    let source = super::clip(source, 2 * limit);
    if is_literal(&source) {
        return super::one_line(&source, limit);
    }
    let mut words = String::new();
    for (event, range) in events(&source) {
        match event {
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::Start(Tag::Item) => words.extend(
                source[range]
                    .split_whitespace()
                    .next()
                    .map(|mark| format!(" {mark} ")),
            ),
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link) => {}
            Event::End(_) | Event::HardBreak => words += " ",
            _ => {}
        }
    }
    super::one_line(&words, limit)
}

/// The stars in `2*3*4` and the underscores in `__init__` are not emphasis.
fn is_emphasis(source: &str, range: &Range<usize>) -> bool {
    source[range.clone()].starts_with('*')
        && !source[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_loses_only_marks() {
        for (source, words) in [
            (
                "## Plan\n\nUse **one** `db`:\n- a\n- b",
                "Plan Use one db: - a - b",
            ),
            ("2*3*4 and __init__", "2*3*4 and __init__"),
            ("1984.", "1984."),
            ("> 5", "> 5"),
        ] {
            assert_eq!(excerpt(source, 80), words);
        }
    }
}
