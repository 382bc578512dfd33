//! Answers in code fences.

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde::de::IgnoredAny;

use super::{Found, stated};
use crate::pattern::{Pattern, pattern};

static DEFINITION: Pattern = pattern!(
    r"(?m)^(?:(?:pub|async|export|default|public|static) )*",
    r"(?:def|fn|func|function|class|struct|enum|interface|const) +([A-Za-z_][A-Za-z0-9_]*)",
);
static LEAD_IN: Pattern =
    pattern!(r"(?i)^(?:(?:here|sure|certainly|of course|below|ok)[^\n]{0,100}|[^\n#]{0,30}:)?$");
static COUNTER_EXAMPLE: Pattern =
    pattern!(r"(?i)do not do|don't do|to avoid|avoid this|common mistake|wrong way|bad example");
static INSTALLS: Pattern =
    pattern!(r"^(?:\$ |sudo )*(?:pip3?|npm|apt|apt-get|brew|cargo|go) (?:install|add|get) [^\n]*$");
/// With one of these in the problem, code that only uses the rest may be wanted too.
static WANTS_MORE: Pattern = pattern!(
    r"(?i)(?:^|[^a-z])(?:script|program|and [a-z ]{0,20}(?:tests?|examples?|usage))(?:[^a-z]|$)"
);
/// A lead-in and a closing line take no more than this.
const WORDS_AROUND_BYTES: usize = 300;

struct Block {
    language: String,
    code: String,
    span: Range<usize>,
}

impl Block {
    fn defines(&self) -> BTreeSet<&str> {
        let names = DEFINITION
            .captures_iter(&self.code)
            .filter_map(|found| found.get(1));
        names.map(|name| name.as_str()).collect()
    }

    fn found(&self) -> Found {
        Found {
            answer: self.code.clone(),
            span: self.span.clone(),
        }
    }
}

fn blocks(reply: &str) -> Vec<Block> {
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

/// The code that was asked for, among drafts, examples of its use and what they print. None where several blocks may
/// all belong to the answer, unless one has to be chosen.
pub(super) fn main_block(reply: &str, problem: &str, must_choose: bool) -> Option<Found> {
    let mut blocks = blocks(reply);
    if let Some(label) = stated::labelled_end(reply)
        && blocks
            .iter()
            .any(|block| block.span.start > label.span.start)
    {
        blocks.retain(|block| block.span.start > label.span.start);
    }
    let is_aside = |block: &Block| {
        let introduction = reply[..block.span.start]
            .trim_end()
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        COUNTER_EXAMPLE.is_match(introduction) || INSTALLS.is_match(&block.code)
    };
    if !blocks.iter().all(is_aside) {
        blocks.retain(|block| !is_aside(block));
    }
    if blocks.len() > 1 && !must_choose && WANTS_MORE.is_match(problem) {
        return None;
    }
    // A later version takes a draft's place.
    let mut defined = BTreeSet::new();
    let mut defining: Vec<&Block> = Vec::new();
    for block in blocks.iter().rev() {
        let known = defined.len();
        defined.extend(block.defines());
        if defined.len() > known {
            defining.insert(0, block);
        }
    }
    let is_asked_for = |block: &&Block| block.defines().iter().any(|name| names(problem, name));
    let named = defining.iter().copied().rfind(is_asked_for);
    let main = match (named, &defining[..], &blocks[..]) {
        (_, _, [only]) => only,
        (Some(named), all, _) if must_choose || all.len() == 1 => named,
        (None, [only], _) => only,
        (None, all, _) if must_choose => all.first().copied().or(blocks.first())?,
        _ => return None,
    };
    Some(with_what_it_needs(main, &blocks, &defining))
}

/// Imports and helpers may stand in blocks of their own.
fn with_what_it_needs(main: &Block, all: &[Block], defining: &[&Block]) -> Found {
    let own = main.defines();
    let is_import = |line: &str| {
        ["import ", "from ", "use ", "#include"]
            .iter()
            .any(|word| line.starts_with(word))
    };
    let mut parts = Vec::new();
    for block in all.iter().filter(|block| block.language == main.language) {
        let is_current = defining.iter().any(|current| current.span == block.span);
        let is_helper = is_current
            && block
                .defines()
                .iter()
                .any(|name| !own.contains(name) && names(&main.code, name));
        let is_imports = block.span.start < main.span.start && block.code.lines().all(is_import);
        let is_entry_point =
            block.code.starts_with("if __name__") && !main.code.contains("__name__");
        if block.span == main.span || is_helper || is_imports || is_entry_point {
            parts.push(block.code.as_str());
        }
    }
    Found {
        answer: parts.join("\n\n"),
        span: main.span.clone(),
    }
}

/// Whether the text uses `name` as an identifier, and not merely as a word.
fn names(text: &str, name: &str) -> bool {
    text.contains(&format!("{name}("))
        || text.contains(&format!("`{name}`"))
        || (name.contains('_') && text.contains(name))
}

/// The reply's JSON, whatever stands around it.
pub(super) fn json(reply: &str) -> Option<Found> {
    let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    if is_json(reply) {
        return None;
    }
    let blocks = blocks(reply);
    let fenced = blocks
        .iter()
        .rfind(|block| is_json(&block.code))
        .map(Block::found);
    let labelled = || stated::labelled_end(reply).filter(|found| is_json(&found.answer));
    let bracketed = |(open, close): (char, char)| {
        let span = reply.find(open)?..reply.rfind(close)? + 1;
        let answer = reply.get(span.clone()).filter(|text| is_json(text))?.into();
        Some(Found { answer, span })
    };
    let outermost = || {
        let found = [('{', '}'), ('[', ']')].into_iter().filter_map(bracketed);
        found.max_by_key(|found| found.answer.len())
    };
    // JSON that is broken is still what the model meant, and the schema's complaint should be about it.
    fenced
        .or_else(labelled)
        .or_else(outermost)
        .or_else(|| blocks.last().map(Block::found))
}
