//! The fenced blocks of a reply.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::Found;
use crate::pattern::{Pattern, pattern};

static LEAD_IN: Pattern =
    pattern!(r"(?i)^(?:(?:here|sure|certainly|of course|below|ok)[^\n]{0,100}|[^\n#]{0,30}:)?$");
/// A lead-in and a closing line take no more than this.
const WORDS_AROUND_BYTES: usize = 300;

pub(super) struct Block {
    pub(super) language: String,
    pub(super) code: String,
    pub(super) span: Range<usize>,
}

impl Block {
    pub(super) fn found(&self) -> Found {
        Found {
            answer: self.code.clone(),
            span: self.span.clone(),
        }
    }
}

pub(super) fn blocks(reply: &str) -> Vec<Block> {
    if !reply.contains("```") && !reply.contains("~~~") {
        return Vec::new();
    }
    if let Some(whole) = fenced_markdown(reply) {
        return vec![whole];
    }
    let mut blocks = Vec::new();
    let mut open = None;
    for (event, span) in Parser::new(reply).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), _) => {
                open = Some(Block {
                    language: language.to_lowercase(),
                    code: String::new(),
                    span,
                });
            }
            (Event::Text(text), Some(block)) => block.code += &text,
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    for block in &mut blocks {
        block.code.truncate(block.code.trim_end().len());
    }
    blocks.retain(|block| !block.code.is_empty());
    if blocks.is_empty() {
        blocks.extend(fenced_in_mid_line(reply));
    }
    blocks
}

/// Models put a Markdown file into a fence no longer than those inside it, where a parser would end at the first.
fn fenced_markdown(reply: &str) -> Option<Block> {
    let start = reply
        .find("```")
        .filter(|start| LEAD_IN.is_match(reply[..*start].trim()))?;
    let (opening, rest) = reply[start..].split_once('\n')?;
    let length = rest.rfind("\n```").filter(|_| {
        ["```markdown", "```md"].contains(&opening.trim_end()) && !rest.contains(opening)
    })?;
    Some(Block {
        language: "markdown".into(),
        code: rest[..length].trim_end().into(),
        span: start..start + opening.len() + 1 + length + "\n```".len(),
    })
}

/// As in "Here it is: ```python", which is no fence to a parser.
fn fenced_in_mid_line(reply: &str) -> Option<Block> {
    let start = reply.find("```")?;
    let (opening, rest) = reply[start + 3..].split_once('\n')?;
    let length = rest
        .find("\n```")
        .filter(|_| opening.trim_end().chars().all(char::is_alphanumeric))?;
    Some(Block {
        language: opening.trim_end().into(),
        code: rest[..length].trim_end().into(),
        span: start..start + 3 + opening.len() + 1 + length + "\n```".len(),
    })
}

pub(super) fn has_block(reply: &str) -> bool {
    !blocks(reply).is_empty()
}

pub(super) fn spans(reply: &str) -> Vec<Range<usize>> {
    blocks(reply).into_iter().map(|block| block.span).collect()
}

/// `spans` are in order.
pub(super) fn is_within(spans: &[Range<usize>], position: usize) -> bool {
    let index = spans.partition_point(|span| span.end <= position);
    spans
        .get(index)
        .is_some_and(|span| span.contains(&position))
}

/// The block of a reply that is little else.
pub(super) fn alone(reply: &str) -> Option<Found> {
    let [block]: [Block; 1] = blocks(reply).try_into().ok()?;
    let before = reply[..block.span.start].trim();
    let after = reply[block.span.end..].trim();
    let around = before.len() + after.len();
    let is_slight = LEAD_IN.is_match(before)
        && around <= WORDS_AROUND_BYTES
        && after.len() * 3 <= block.code.len();
    is_slight.then(|| block.found())
}
