//! Files that hold both source and what judges it: Rust's and Python's own tests and examples, and a manifest's tables.

use std::ops::Range;

use super::{Age, Role};
use crate::repo::patch::{Change, File};
use crate::text;

/// The tables of `Cargo.toml` and `pyproject.toml` without which the source is not built.
const TABLES_OF_SOURCE: &str = "package dependencies dev-dependencies dependency-groups build-dependencies target features lib bin workspace] workspace.dependencies \
    workspace.package patch project build-system tool.poetry tool.setuptools tool.hatch.build tool.uv";

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Source,
    /// It stands by itself.
    Test,
    /// It is in the documentation of something, and cannot outlive that.
    Example,
}

/// The file with its source at this age, and its tests at the other. None if it is all of one part.
pub(super) fn file(path: &str, change: &Change, role: Role, source: Age) -> Option<File> {
    let name = path.rsplit('/').next()?;
    let parts_of: fn(&[&str]) -> Vec<Part> = match (role, name.rsplit('.').next()?) {
        (Role::Source, "rs") => rust_parts,
        (Role::Source, "py") => python_parts,
        _ if ["Cargo.toml", "pyproject.toml"].contains(&name) => manifest_parts,
        _ => return None,
    };
    let (before, after) = (change.before.as_ref()?, change.after.as_ref()?);
    let (giver, other) = match source {
        Age::Old => (before, after),
        Age::New => (after, before),
    };
    let mixed = mix(
        &giver.content.readable()?,
        &other.content.readable()?,
        parts_of,
    );
    Some(File {
        mode: giver.mode,
        content: giver.content.rewritten(mixed)?,
    })
}

/// `source` with the tests of `tests`.
fn mix(source: &str, tests: &str, parts_of: fn(&[&str]) -> Vec<Part>) -> String {
    let lines = [source, tests].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let parts = lines.each_ref().map(|lines| parts_of(lines));
    // A brace of a test must not be taken for the same line as a brace of the source.
    let marked = [0, 1].map(|side| {
        let mark = |(line, part): (&&str, &Part)| format!("{}{line}", *part as u8);
        Vec::from_iter(lines[side].iter().zip(&parts[side]).map(mark))
    });
    let [from, to] = (marked.each_ref()).map(|all| Vec::from_iter(all.iter().map(String::as_str)));
    let stretch = |side: usize, range: Range<usize>| {
        (lines[side][range.clone()].iter().copied()).zip(parts[side][range].iter().copied())
    };
    let (mut mixed, mut next) = (String::new(), 0);
    for (own, others) in text::changed_ranges(&from, &to) {
        mixed.extend(lines[0][next..own.start].iter().copied());
        next = own.end;
        let (own, others) = (stretch(0, own), stretch(1, others));
        let is_code = |(line, part): (&str, Part)| part == Part::Source && !line.trim().is_empty();
        let changes_code = own.clone().chain(others.clone()).any(is_code);
        let is_swapped = |part| part == Part::Test || (part == Part::Example && !changes_code);
        let kept = own.filter(|(_, part)| !is_swapped(*part));
        for (line, _) in kept.chain(others.filter(|(_, part)| is_swapped(*part))) {
            if !mixed.is_empty() && !mixed.ends_with('\n') {
                mixed.push('\n');
            }
            mixed += line;
        }
    }
    mixed + &lines[0][next..].concat()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn rust_parts(lines: &[&str]) -> Vec<Part> {
    let mut parts = vec![Part::Source; lines.len()];
    let is_attribute = |line: &str| line.trim_start().starts_with("#[");
    let is_comment = |line: &&&str| {
        ["///", "//!"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    let marks = ["#[test]", "::test]", "::test(", "cfg(test)", "cfg(all(test"];
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let comment = &lines[at..at + lines[at..].iter().take_while(is_comment).count()];
        let mut end = at + comment.len().max(1);
        if comment.iter().any(|line| line.contains("```")) {
            parts[at..end].fill(Part::Example);
        } else if is_attribute(line) && marks.iter().any(|mark| line.contains(mark)) {
            let above = lines[..at].iter().rev();
            let start = at
                - above
                    .take_while(|line| is_attribute(line) || is_comment(line))
                    .count();
            end = at + length_of_item(&lines[at..]);
            parts[start..end].fill(Part::Test);
        }
        at = end;
    }
    parts
}

/// It ends at the first closing line that is indented as its first is, and is in no raw string.
fn length_of_item(lines: &[&str]) -> usize {
    let mut is_in_string = false;
    let ends_item = |line: &&str| {
        let was_in_string = is_in_string;
        is_in_string = match (line.rfind("r#\""), line.rfind("\"#")) {
            (None, None) => is_in_string,
            (opened, closed) => opened.map(|at| at + 2) >= closed,
        };
        !was_in_string
            && !is_in_string
            && indent(line) == indent(lines[0])
            && line.trim_end().ends_with(['}', ';'])
    };
    lines
        .iter()
        .position(ends_item)
        .map_or(lines.len(), |last| last + 1)
}

fn python_parts(lines: &[&str]) -> Vec<Part> {
    let mut parts = vec![Part::Source; lines.len()];
    let is_test = |line: &str| {
        ["def test_", "async def test_"]
            .iter()
            .any(|start| line.starts_with(start))
            || (line.starts_with("class ") && line.contains("TestCase"))
    };
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let rest = &lines[at + 1..];
        let mut end = at + 1;
        if is_test(line) {
            let start = at
                - lines[..at]
                    .iter()
                    .rev()
                    .take_while(|line| line.starts_with('@'))
                    .count();
            end += rest
                .iter()
                .take_while(|line| line.starts_with([' ', '\t', '\r', '\n', ')']))
                .count();
            parts[start..end].fill(Part::Test);
        } else if let Some(quote) = ["\"\"\"", "'''"]
            .into_iter()
            .find(|quote| line.matches(quote).count() == 1)
        {
            end += rest
                .iter()
                .position(|line| line.contains(quote))
                .map_or(0, |last| last + 1);
            if lines[at..end]
                .iter()
                .any(|line| line.trim_start().starts_with(">>>"))
            {
                parts[at..end].fill(Part::Example);
            }
        }
        at = end;
    }
    parts
}

fn manifest_parts(lines: &[&str]) -> Vec<Part> {
    let mut part = Part::Source;
    let part_of = |line: &&str| {
        if line.starts_with('[') {
            let name = line.trim_start_matches('[');
            let is_of_source = TABLES_OF_SOURCE
                .split_whitespace()
                .any(|table| name.starts_with(table));
            part = if is_of_source {
                Part::Source
            } else {
                Part::Test
            };
        }
        part
    };
    lines.iter().map(part_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUST: &str = "/// ```\n/// assert!(one() < TEST);\n/// ```\nfn one() -> u8 {\n    CODE\n}\n\n\
        #[cfg(test)]\nmod tests {\n    #[test]\n    fn is_one() {\n        let _ = r#\"\n}\n\"#;\n        assert_eq!(super::one(), TEST);\n    }\n}\n";
    const PYTHON: &str = "def one():\n    \"\"\"Gives one.\n    >>> one()\n    TEST\n    \"\"\"\n    return CODE\n\n\
        @mark(TEST)\ndef test_one():\n    assert one() == TEST\n\nTWO = CODE\n";
    const MANIFEST: &str = "[dependencies]\na = \"CODE\"\n\n[lints.rust]\nunused = \"TEST\"\n";

    #[test]
    fn each_part_comes_from_its_own_version() {
        for (template, parts_of) in [
            (RUST, rust_parts as fn(&[&str]) -> _),
            (PYTHON, python_parts),
            (MANIFEST, manifest_parts),
        ] {
            let version = |code, test| template.replace("CODE", code).replace("TEST", test);
            assert_eq!(
                mix(&version("1", "2"), &version("3", "4"), parts_of),
                version("1", "4")
            );
        }
    }

    #[test]
    fn an_example_goes_with_its_function_and_a_test_stays() {
        let (without, example) = ("ZERO = 0\n", PYTHON.split('@').next().unwrap());
        assert_eq!(
            mix(without, &format!("{without}{example}"), python_parts),
            without
        );
        let mixed = mix(
            "fn zero() {}",
            &format!("fn zero() {{}}\n{RUST}"),
            rust_parts,
        );
        assert_eq!(
            mixed,
            format!("fn zero() {{}}\n{}", &RUST[RUST.find('#').unwrap()..])
        );
    }
}
