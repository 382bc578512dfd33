//! The fenced blocks of a reply.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::Found;

pub(super) fn blocks(reply: &str) -> Vec<Found> {
    if !reply.contains("```") && !reply.contains("~~~") {
        return Vec::new();
    }
    let mut blocks = Vec::new();
    let mut open = None;
    for (event, span) in Parser::new(reply).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))), _) => {
                let answer = String::new();
                open = Some(Found { answer, span });
            }
            (Event::Text(text), Some(block)) => block.answer += &text,
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    for block in &mut blocks {
        block.answer.truncate(block.answer.trim_end().len());
    }
    blocks
}

pub(crate) fn contents(reply: &str) -> Vec<String> {
    Vec::from_iter(blocks(reply).into_iter().map(|block| block.answer))
}

/// Where a reply's code blocks lie.
pub(crate) struct Spans(Vec<Range<usize>>);

pub(crate) fn spans(reply: &str) -> Spans {
    Spans(blocks(reply).into_iter().map(|block| block.span).collect())
}

impl Spans {
    pub(crate) fn hold(&self, position: usize) -> bool {
        let index = self.0.partition_point(|span| span.end <= position);
        self.0
            .get(index)
            .is_some_and(|span| span.contains(&position))
    }
}
