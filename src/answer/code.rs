//! Which of the code or JSON in a reply is its answer.

use std::collections::BTreeSet;

use serde::de::IgnoredAny;

use super::fences::{Block, blocks};
use super::{Found, stated};
use crate::pattern::{Pattern, pattern};

static DEFINITION: Pattern = pattern!(
    r"(?m)^(?:(?:pub|async|export|default|public|static) )*",
    r"(?:def|fn|func|function|class|struct|enum|interface|const) +([A-Za-z_][A-Za-z0-9_]*)",
);
static COUNTER_EXAMPLE: Pattern =
    pattern!(r"(?i)do not do|don't do|to avoid|avoid this|common mistake|wrong way|bad example");
static INSTALLS: Pattern =
    pattern!(r"^(?:\$ |sudo )*(?:pip3?|npm|apt|apt-get|brew|cargo|go) (?:install|add|get) [^\n]*$");
/// With one of these in the problem, code that only uses the rest may be wanted too.
static WANTS_MORE: Pattern = pattern!(
    r"(?i)(?:^|[^a-z])(?:script|program|and [a-z ]{0,20}(?:tests?|examples?|usage))(?:[^a-z]|$)"
);

impl Block {
    fn defines(&self) -> BTreeSet<&str> {
        let names = DEFINITION
            .captures_iter(&self.code)
            .filter_map(|found| found.get(1));
        names.map(|name| name.as_str()).collect()
    }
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
