//! The functions and types at the top level of a file, as far as they can be told without knowing its language.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::pattern::{Pattern, pattern};

static DEFINITION: Pattern = pattern!(
    r"(?m)^(?:(?:pub(?:\([a-z]+\))?|export|default|async|public) )*",
    r"(?:def|class|fn|func|function|struct|enum|trait|interface) +([A-Za-z_][A-Za-z0-9_]*)",
);
/// Of one line.
static IMPORT: Pattern =
    pattern!(r"^(?:import |from \S+ import |use |#include )[^({]*(?:[({].*[)}][^({]*)?$");
static COMMENT: Pattern = pattern!(r"^\s*(?:# |#$|//)");
/// How a reply shows its function at work.
static DEMONSTRATION: Pattern = pattern!(r"(?m)^\s*(?:print\(|console\.log\(|assert )");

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

/// The lines of `code` that are in no definition, and are not blank.
fn surroundings(code: &str) -> Vec<&str> {
    let mut between = Vec::new();
    let mut at = 0;
    for definition in definitions(code) {
        between.push(&code[at..definition.range.start]);
        at = definition.range.end;
    }
    between.push(&code[at..]);
    let lines = between.into_iter().flat_map(str::lines);
    lines
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect()
}

/// Whether `block` has, beside its definitions, a line that `old` has there too.
pub(super) fn repeats_surroundings(old: &str, block: &str) -> bool {
    let (olds, news) = (surroundings(old), surroundings(block));
    let lacks_only_imports = || {
        olds.iter()
            .all(|line| IMPORT.is_match(line) || news.contains(line))
    };
    let has_import = |lines: &[&str]| lines.iter().any(|line| IMPORT.is_match(line));
    news.iter()
        .any(|line| !IMPORT.is_match(line) && olds.contains(line))
        || (has_import(&olds) && has_import(&news) && lacks_only_imports())
}

/// `old` with each definition of `block` in place of its namesake, and all else kept. The block's other definitions and
/// its imports are added. None if it has no namesake, or other code that `old` lacks and that is no example of use.
pub(super) fn merged(old: &str, block: &str) -> Option<String> {
    let old_lines = surroundings(old);
    let block = without_example(block, &old_lines);
    let (olds, news) = (definitions(old), definitions(block));
    let (imports, others): (Vec<&str>, Vec<&str>) = surroundings(block)
        .into_iter()
        .filter(|line| !old_lines.contains(line) && !COMMENT.is_match(line))
        .partition(|line| IMPORT.is_match(line));
    if !others.is_empty() || names(block).len() != news.len() {
        return None;
    }
    let mut replacements = Vec::new();
    let mut helpers = String::new();
    for new in &news {
        let code = &block[new.range.clone()];
        let mut namesakes = olds.iter().filter(|own| own.name == new.name);
        match (namesakes.next(), namesakes.next()) {
            (Some(own), None) => replacements.push((own.range.clone(), code.to_owned())),
            (None, _) => helpers += &format!("\n{code}"),
            (Some(_), Some(_)) => return None,
        }
    }
    replacements.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    replacements.first_mut()?.1 += &helpers;
    if !imports.is_empty() {
        replacements.push(adding(&imports, &old[..olds.first()?.range.start]));
    }
    let mut text = old.to_owned();
    for (range, new) in replacements {
        text.replace_range(range, &super::with_endings_of(old, &new));
    }
    Some(text)
}

fn without_example<'a>(block: &'a str, old_lines: &[&str]) -> &'a str {
    let end = definitions(block).last().map_or(0, |last| last.range.end);
    let (code, rest) = block.split_at(end);
    let is_new = rest
        .lines()
        .all(|line| !old_lines.contains(&line.trim_end()));
    if is_new && DEMONSTRATION.is_match(rest) {
        code
    } else {
        block
    }
}

/// They go after the last import in `head`, which is all that stands before the first definition. With none there, they
/// go before that definition's own comments and decorators.
fn adding(imports: &[&str], head: &str) -> (Range<usize>, String) {
    let (mut after_import, mut after_blank, mut at) = (None, 0, 0);
    for line in head.split_inclusive('\n') {
        at += line.len();
        if IMPORT.is_match(line.trim_end()) {
            after_import = Some(at);
        } else if line.trim().is_empty() || line.starts_with("#!") {
            after_blank = at;
        }
    }
    let lines = imports.join("\n");
    match after_import {
        Some(at) => (at..at, format!("{lines}\n")),
        None => (after_blank..after_blank, format!("{lines}\n\n")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_takes_its_namesakes_place_and_nothing_else_is_lost() {
        let python = "import os\n\n@cached\ndef f(\n    a,\n):\n    x = 1\n\n    return x\n\n\ndef g():\n    pass\n\nprint(f(1))\n";
        assert_eq!(
            merged(python, "def f(a):\n    return 2\n\n").unwrap(),
            "import os\n\n@cached\ndef f(a):\n    return 2\n\n\ndef g():\n    pass\n\nprint(f(1))\n"
        );
        assert_eq!(
            merged(
                "fn a() {\r\n    1\r\n}\r\n// b\r\nfn b() {}\r\n",
                "fn a() {\n    2\n}\n"
            )
            .unwrap(),
            "fn a() {\r\n    2\r\n}\r\n// b\r\nfn b() {}\r\n"
        );
        for block in [
            "LIMIT = 3\ndef f(a):\n    pass\n",
            "@other\ndef f(a):\n    pass\n",
            "def h():\n    pass\n",
            "def g():\n    1\ndef g():\n    2\n",
            "x = 1\n",
            "",
        ] {
            assert_eq!(merged(python, block), None, "{block}");
        }
    }

    #[test]
    fn imports_and_helpers_are_added_and_an_example_of_use_is_not() {
        let block = "# a.py\nimport sys\n\ndef h():\n    1\n\ndef f():\n    h()\n\n# Try it\nx = f()\nprint(x)\n";
        for (head, new_head) in [
            ("", "import sys\n\n"),
            ("import sys\n", "import sys\n"),
            ("import os\n\n", "import os\nimport sys\n\n"),
            (
                "from a import (\n    b,\n)\n\n@c\n",
                "from a import (\n    b,\n)\n\nimport sys\n\n@c\n",
            ),
        ] {
            assert_eq!(
                merged(&format!("{head}def f():\n    0\n\nEND = 1\n"), block).unwrap(),
                format!("{new_head}def f():\n    h()\n\ndef h():\n    1\n\nEND = 1\n")
            );
        }
    }
}
