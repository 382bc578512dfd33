//! The functions, types and constants in a file, as far as they can be told without knowing its language.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::pattern::{Pattern, pattern};

static DEFINITION: Pattern = pattern!(
    r"(?m)^([ \t]*)(?:(?:pub(?:\([a-z]+\))?|export|default|async|public) )*",
    r"(?:(def|fn|func|function)|class|struct|enum|trait|interface) +([A-Za-z_][A-Za-z0-9_]*)",
);
/// A name at the top level that is given a value.
static BINDING: Pattern = pattern!(
    r"(?m)^(?:(?:pub(?:\([a-z]+\))?|export) )?(?:(?:const|let|var|static) )?",
    r"([A-Za-z_][A-Za-z0-9_]*)(?:: [^=\n]+)? = ",
);
/// Of one line.
pub(super) static IMPORT: Pattern =
    pattern!(r"^(?:import |from \S+ import |use |#include )[^({]*(?:[({].*[)}][^({]*)?$");
pub(super) static COMMENT: Pattern = pattern!(r"^\s*(?:#(?:\s|$)|//)");
const HEAD_MARKS: [&str; 3] = ["@", "#[", "///"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Function,
    Type,
    Value,
}

/// One at the top level. Its places are in bytes, of whole lines.
pub(super) struct Definition<'a> {
    pub(super) name: &'a str,
    pub(super) kind: Kind,
    /// Its decorators, attributes and doc comment.
    pub(super) head: Range<usize>,
    pub(super) body: Range<usize>,
}

/// Those of the functions and types at the top level.
pub(super) fn names(code: &str) -> BTreeSet<&str> {
    let named = top_level(code)
        .into_iter()
        .filter(|definition| definition.kind != Kind::Value);
    named.map(|definition| definition.name).collect()
}

pub(super) fn top_level(code: &str) -> Vec<Definition<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    for line in code.split_inclusive('\n') {
        if let Some((name, kind)) = defined_by(line) {
            let lines_before = code[..start].split_inclusive('\n').rev();
            let head = lines_before
                .take_while(|line| HEAD_MARKS.iter().any(|mark| line.starts_with(mark)));
            found.push(Definition {
                name,
                kind,
                head: start - head.map(str::len).sum::<usize>()..start,
                body: start..start + body_length(&code[start..]),
            });
        }
        start += line.len();
    }
    found
}

fn defined_by(line: &str) -> Option<(&str, Kind)> {
    if let Some(captures) = DEFINITION
        .captures(line)
        .filter(|captures| captures[1].is_empty())
    {
        let kind = captures.get(2).map_or(Kind::Type, |_| Kind::Function);
        return Some((captures.get(3)?.as_str(), kind));
    }
    Some((BINDING.captures(line)?.get(1)?.as_str(), Kind::Value))
}

/// A body goes on over indented lines, and over those that close a bracket.
fn body_length(code: &str) -> usize {
    let (mut length, mut at) = (0, 0);
    for line in code.split_inclusive('\n') {
        let is_within = at == 0
            || line.starts_with([' ', '\t', '{', '}', ')', ']'])
            || ["end", "where"].contains(&line.trim_end());
        let is_blank = line.trim().is_empty();
        at += line.len();
        if is_within && !is_blank {
            length = at;
        } else if !is_blank && !COMMENT.is_match(line) {
            break;
        }
    }
    length
}

/// Whether `new` defines all that `old` does, or imports it instead. Methods count, but what a function defines within
/// itself is its own affair.
pub(super) fn are_all_kept(old: &str, new: &str) -> bool {
    let mut rest = old.to_owned();
    for definition in replaced_by_imports(old, new).into_iter().rev() {
        rest.replace_range(definition.body, "");
    }
    let kept = census(new);
    census(&rest)
        .iter()
        .all(|(name, count)| kept.get(name) >= Some(count))
}

/// The definitions of `old` whose names `new` newly imports, and does not define.
pub(super) fn replaced_by_imports<'a>(old: &'a str, new: &str) -> Vec<Definition<'a>> {
    let newly_imported = &(&imported(new) - &imported(old)) - &names(new);
    let mut replaced = top_level(old);
    replaced.retain(|definition| newly_imported.contains(definition.name));
    replaced
}

/// The names that the imports bind: the last word of each item in their lists.
fn imported(code: &str) -> BTreeSet<&str> {
    let imports = code.lines().filter(|line| IMPORT.is_match(line));
    let lists = imports.filter_map(|line| {
        let line = line.split(['#', ';']).next()?;
        let list = line.split_once(" import ").map_or(line, |(_, list)| list);
        list.split(" from ").next()
    });
    let items = lists.flat_map(|list| list.split(','));
    items.filter_map(|item| words(item).last()).collect()
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// How often each name is defined.
fn census(code: &str) -> BTreeMap<&str, usize> {
    let definitions = top_level(code);
    let functions = definitions
        .iter()
        .filter(|definition| definition.kind == Kind::Function);
    let is_local = |at: usize| {
        functions
            .clone()
            .any(|function| function.body.contains(&at))
    };
    let methods = DEFINITION
        .captures_iter(code)
        .filter(|captures| !captures[1].is_empty() && !is_local(captures.get_match().start()))
        .filter_map(|captures| Some(captures.get(3)?.as_str()));
    let mut census = BTreeMap::new();
    for name in definitions
        .iter()
        .map(|definition| definition.name)
        .chain(methods)
    {
        *census.entry(name).or_default() += 1;
    }
    census
}

/// The lines that are in no definition, and are not blank.
pub(super) fn surroundings(code: &str) -> Vec<&str> {
    let mut between = Vec::new();
    let mut at = 0;
    for definition in top_level(code) {
        between.push(&code[at..definition.head.start]);
        at = definition.body.end;
    }
    between.push(&code[at..]);
    let lines = between.into_iter().flat_map(str::lines);
    lines
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect()
}
