//! The functions and types at the top level of a file, as far as they can be told without knowing its language.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::pattern::{Pattern, pattern};

static DEFINITION: Pattern = pattern!(
    r"(?m)^(?:(?:pub(?:\([a-z]+\))?|export|default|async|public) )*",
    r"(?:def|class|fn|func|function|struct|enum|trait|interface) +([A-Za-z_][A-Za-z0-9_]*)",
);

struct Definition<'a> {
    name: &'a str,
    /// In bytes, of whole lines.
    range: Range<usize>,
}

pub(super) fn names(code: &str) -> BTreeSet<&str> {
    definitions(code)
        .into_iter()
        .map(|definition| definition.name)
        .collect()
}

/// One goes on over indented lines, and over those that close a bracket.
fn definitions(code: &str) -> Vec<Definition<'_>> {
    let mut found = Vec::new();
    for captures in DEFINITION.captures_iter(code) {
        let (Some(name), start) = (captures.get(1), captures.get_match().start()) else {
            continue;
        };
        let (mut end, mut at) = (start, start);
        for line in code[start..].split_inclusive('\n') {
            let is_within = line.starts_with([' ', '\t', '{', '}', ')', ']'])
                || ["end", "where"].contains(&line.trim_end());
            if at > start && !is_within && !line.trim().is_empty() {
                break;
            }
            at += line.len();
            if !line.trim().is_empty() {
                end = at;
            }
        }
        found.push(Definition {
            name: name.as_str(),
            range: start..end,
        });
    }
    found
}

/// `old` with each definition of `block` in place of its namesake, and all else kept. None unless the block is nothing but
/// definitions, each of which `old` has once.
pub(super) fn replaced(old: &str, block: &str) -> Option<String> {
    let (olds, news) = (definitions(old), definitions(block));
    let visible = |text: &str| text.split_whitespace().count();
    let covered: usize = news
        .iter()
        .map(|new| visible(&block[new.range.clone()]))
        .sum();
    if news.is_empty() || covered != visible(block) || names(block).len() != news.len() {
        return None;
    }
    let mut replacements = Vec::new();
    for new in &news {
        let mut namesakes = olds.iter().filter(|own| own.name == new.name);
        let (Some(own), None) = (namesakes.next(), namesakes.next()) else {
            return None;
        };
        replacements.push((own.range.clone(), &block[new.range.clone()]));
    }
    replacements.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = old.to_owned();
    for (range, new) in replacements {
        text.replace_range(range, &super::with_endings_of(old, new));
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_takes_its_namesakes_place_and_nothing_else_is_lost() {
        let python = "import os\n\n@cached\ndef f(\n    a,\n):\n    x = 1\n\n    return x\n\n\ndef g():\n    pass\n\nprint(f(1))\n";
        assert_eq!(
            replaced(python, "def f(a):\n    return 2\n\n").unwrap(),
            "import os\n\n@cached\ndef f(a):\n    return 2\n\n\ndef g():\n    pass\n\nprint(f(1))\n"
        );
        assert_eq!(
            replaced(
                "fn a() {\r\n    1\r\n}\r\n// b\r\nfn b() {}\r\n",
                "fn a() {\n    2\n}\n"
            )
            .unwrap(),
            "fn a() {\r\n    2\r\n}\r\n// b\r\nfn b() {}\r\n"
        );
        for block in [
            "import sys\ndef f(a):\n    pass\n",
            "def h():\n    pass\n",
            "def g():\n    1\ndef g():\n    2\n",
            "x = 1\n",
            "",
        ] {
            assert_eq!(replaced(python, block), None, "{block}");
        }
    }
}
