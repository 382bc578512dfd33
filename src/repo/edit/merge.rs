//! Putting definitions that are given alone into their file.

use std::collections::BTreeSet;
use std::ops::Range;

use super::definitions::{self, COMMENT, Definition, IMPORT, Kind, words};
use super::with_endings_of;
use crate::pattern::{Pattern, pattern};

/// How a reply shows its function at work.
static DEMONSTRATION: Pattern = pattern!(r"(?m)^\s*(?:print(?:ln!)?\(|console\.log\(|assert )");

/// Bytes of the old file, and what takes their place.
type Splice = (Range<usize>, String);

/// `old` with each definition of `block` in place of its namesake, and all else kept. The block's other definitions and
/// its imports are added. None if it has no namesake, imports what `old` defines, or has other code that `old` lacks and that
/// is no example of use.
pub(super) fn merged(old: &str, block: &str) -> Option<String> {
    let old_lines = definitions::surroundings(old);
    let block = without_example(block, old);
    let (imports, others): (Vec<&str>, Vec<&str>) = definitions::surroundings(block)
        .into_iter()
        .filter(|line| !old_lines.contains(line) && !COMMENT.is_match(line))
        .partition(|line| IMPORT.is_match(line));
    if !others.is_empty() || !definitions::replaced_by_imports(old, block).is_empty() {
        return None;
    }
    let top = &old[..definitions::top_level(old).first()?.head.start];
    let mut splices = for_imports(top, imports);
    splices.extend(for_definitions(old, block)?);
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let mut text = old.to_owned();
    for (range, new) in splices.into_iter().rev() {
        text.replace_range(range, &with_endings_of(old, &new));
    }
    Some(text)
}

/// An example follows the last function or type, may be a `main` of its own, and has nothing in common with `old`.
fn without_example<'a>(block: &'a str, old: &str) -> &'a str {
    let is_code =
        |definition: &&Definition<'_>| definition.kind != Kind::Value && definition.name != "main";
    let given = definitions::top_level(block);
    let end = given
        .iter()
        .rfind(is_code)
        .map_or(block.len(), |last| last.body.end);
    let (code, rest) = block.split_at(end);
    let (old_names, old_lines) = (all_names(old), definitions::surroundings(old));
    let is_new = all_names(rest).is_disjoint(&old_names)
        && rest.lines().all(|line| !old_lines.contains(&line));
    if is_new && DEMONSTRATION.is_match(rest) {
        code
    } else {
        block
    }
}

fn all_names(code: &str) -> BTreeSet<&str> {
    definitions::top_level(code)
        .iter()
        .map(|definition| definition.name)
        .collect()
}

/// A new definition stays beside the one that it stands beside in the block, since it may have to come first.
fn for_definitions(old: &str, block: &str) -> Option<Vec<Splice>> {
    let (olds, news) = (definitions::top_level(old), definitions::top_level(block));
    if all_names(block).len() != news.len() {
        return None;
    }
    let mut splices = Vec::new();
    let mut helpers = Vec::new();
    for new in news {
        let mut namesakes = olds.iter().filter(|own| own.name == new.name);
        match (namesakes.next(), namesakes.next()) {
            (Some(own), None) => {
                let head = if new.head.is_empty() {
                    &old[own.head.clone()]
                } else {
                    &block[new.head]
                };
                let before: String = helpers
                    .drain(..)
                    .map(|helper| format!("{helper}\n"))
                    .collect();
                splices.push((
                    own.head.start..own.body.end,
                    before + head + &block[new.body],
                ));
            }
            (None, _) => helpers.push(&block[new.head.start..new.body.end]),
            (Some(_), Some(_)) => return None,
        }
    }
    let (_, last) = splices.last_mut()?;
    last.extend(helpers.iter().map(|helper| format!("\n{helper}")));
    Some(splices)
}

/// `top` is all that stands before the first definition. An import replaces one that it takes in. The others go after the
/// last import, or else after the file's own description.
fn for_imports(top: &str, mut imports: Vec<&str>) -> Vec<Splice> {
    let mut splices = Vec::new();
    let (mut after_import, mut after_description, mut is_in_string, mut at) = (None, 0, false, 0);
    for line in top.split_inclusive('\n') {
        at += line.len();
        let quotes = line.matches("\"\"\"").count();
        is_in_string ^= quotes % 2 == 1;
        if is_in_string {
            continue;
        }
        if IMPORT.is_match(line.trim_end()) {
            after_import = Some(at);
            imports.retain(|new| !takes_in(line, new));
            if let Some(wider) = imports.iter().position(|new| takes_in(new, line)) {
                splices.push((at - line.len()..at, format!("{}\n", imports.remove(wider))));
            }
        } else if quotes > 0 || line.trim().is_empty() || line.starts_with("#!") {
            after_description = at;
        }
    }
    if !imports.is_empty() {
        let (at, gap) = after_import.map_or((after_description, "\n"), |at| (at, ""));
        splices.push((at..at, format!("{}\n{gap}", imports.join("\n"))));
    }
    splices
}

/// Whether `wide` is a list of imports from one place that has all of `narrow`'s.
fn takes_in(wide: &str, narrow: &str) -> bool {
    let is_same_form = wide.split(' ').next() == narrow.split(' ').next();
    wide.contains(',')
        && is_same_form
        && words(narrow).all(|word| words(wide).any(|own| own == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_takes_its_namesakes_place_and_nothing_else_is_lost() {
        let python = "import os\n\n@cached\ndef f(\n    a,\n):\n    x = 1\n# Note\n\n    return x\n\n\ndef g():\n    pass\n\nN = 1\n";
        assert_eq!(
            merged(
                python,
                "def f(a):\n    return 2\n\n@cached\ndef g():\n    pass\n"
            )
            .unwrap(),
            "import os\n\n@cached\ndef f(a):\n    return 2\n\n\n@cached\ndef g():\n    pass\n\nN = 1\n"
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
            "set_up()\ndef f(a):\n    pass\n",
            "def f(a):\n    pass\nN = 2\nassert N\n",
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
        let block = "# a.py\nfrom s import a, b\n\ndef h():\n    1\n\ndef f():\n    h()\n\n# Try it\nx = f()\nprint(x)\n";
        for (top, new_top) in [
            ("", "from s import a, b\n\n"),
            ("from s import a\n", "from s import a, b\n"),
            ("from s import a, b, c\n", "from s import a, b, c\n"),
            ("import s\n\n", "import s\nfrom s import a, b\n\n"),
            (
                "\"\"\"Title.\n\nMore.\n\"\"\"\n",
                "\"\"\"Title.\n\nMore.\n\"\"\"\nfrom s import a, b\n\n",
            ),
        ] {
            assert_eq!(
                merged(&format!("{top}def f():\n    0\n\nEND = 1\n"), block).unwrap(),
                format!("{new_top}def h():\n    1\n\ndef f():\n    h()\n\nEND = 1\n")
            );
        }
    }
}
