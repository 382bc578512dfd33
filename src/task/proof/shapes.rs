//! The text and the name of a test, without the names that a change may have replaced.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::lists::Four;
use super::moved::last_name;
use crate::check::{CheckResult, TestResults};
use crate::pattern::{Pattern, pattern};
use crate::repo::{Age, Patch};

/// Longer tests are told by their names alone.
const MAX_LINES: usize = 500;

#[derive(Default)]
pub(super) struct Shapes<'a> {
    /// The change, and the same without what it does to the tests.
    patches: Option<(&'a Patch, &'a Patch)>,
    index: OnceCell<Index<'a>>,
}

#[derive(Default)]
struct Index<'a> {
    /// The words that the source has more or less often than before.
    replaced: HashSet<String>,
    old: Tree<'a>,
    new: Tree<'a>,
}

impl<'a> Index<'a> {
    fn tree(&self, age: Age) -> &Tree<'a> {
        match age {
            Age::Old => &self.old,
            Age::New => &self.new,
        }
    }
}

/// The changed files, on one side of the change.
#[derive(Default)]
struct Tree<'a> {
    lines: HashMap<&'a str, Vec<String>>,
    /// The file and the line of each word that occurs once.
    places: HashMap<String, Option<(&'a str, usize)>>,
    /// The parts of the words that the source has only on this side.
    own_parts: HashSet<String>,
}

impl<'a> Shapes<'a> {
    pub(super) fn in_change(whole: &'a Patch, source: &'a Patch) -> Self {
        Self {
            patches: Some((whole, source)),
            ..Self::default()
        }
    }

    /// None if the test is not found in a changed file.
    pub(super) fn of(&self, test: &str, runs: Four<&CheckResult>, age: Age) -> Option<String> {
        let run = if age == Age::Old { runs.old } else { runs.new };
        let index = self.index()?;
        let tree = index.tree(age);
        let (result, name) = (run.test_results.as_ref()?.tests.get(test)?, last_name(test));
        let name = name.rsplit(" > ").next()?;
        let (file, line) = match (&result.file, result.line) {
            (Some(file), Some(line)) => (file.as_str(), (line as usize).saturating_sub(1)),
            _ => (*tree.places.get(name)?)?,
        };
        let block = definition_of(name, tree.lines.get(file)?.get(line..)?)?;
        let mut own_name = Vec::from_iter(tokens(name).filter(|token| is_name(token)));
        let masked = block.iter().flat_map(|line| tokens(line)).map(|token| {
            let own = own_name.iter().position(|word| *word == token);
            match own.map(|place| own_name.remove(place)) {
                Some(_) => "",
                None if index.replaced.contains(token) => "_",
                None => token,
            }
        });
        let case = &test[TestResults::without_case(test).len()..];
        Some(masked.filter(|token| !token.is_empty()).join(" ") + case)
    }

    /// With the numbers in its text. None unless it is named after a word that the source has only in the tree of this `age`.
    pub(super) fn name_of(&self, test: &str, runs: Four<&CheckResult>, age: Age) -> Option<String> {
        let index = self.index()?;
        let name = test.split_once("::").map_or(test, |(_, name)| name);
        let is_own = |part: &String, age| index.tree(age).own_parts.contains(part);
        parts(name).find(|part| is_own(part, age))?;
        let others = parts(name).filter(|part| !is_own(part, Age::Old) && !is_own(part, Age::New));
        let shape = self.of(test, runs, age).unwrap_or_default();
        let numbers = tokens(&shape).filter(|token| token.starts_with(char::is_numeric));
        Some(others.chain(numbers.map(String::from)).join(" "))
    }

    /// Whether the change removes the file that `test` has in the `old` run.
    pub(super) fn has_lost_file(&self, test: &str, old: &CheckResult) -> bool {
        let change = || {
            let file = old.test_results.as_ref()?.tests.get(test)?.file.as_ref()?;
            self.patches?.0.get(file)
        };
        change().is_some_and(|change| change.after.is_none())
    }

    fn index(&self) -> Option<&Index<'a>> {
        let (whole, source) = self.patches?;
        Some(self.index.get_or_init(|| {
            let mut index = Index::default();
            let mut counts: HashMap<String, [usize; 2]> = HashMap::new();
            for (_, change) in source.changes() {
                for (side, text) in change.texts().iter().enumerate() {
                    for word in tokens(text).filter(|token| is_name(token)) {
                        counts.entry(word.into()).or_default()[side] += 1;
                    }
                }
            }
            for (word, counts) in counts.into_iter().filter(|(_, [old, new])| old != new) {
                match counts {
                    [_, 0] => index.old.own_parts.extend(parts(&word)),
                    [0, _] => index.new.own_parts.extend(parts(&word)),
                    _ => {}
                }
                index.replaced.insert(word);
            }
            for (path, change) in whole.changes() {
                let [old, new] = change.texts();
                index.old.add(path, &old);
                index.new.add(path, &new);
            }
            index
        }))
    }
}

impl<'a> Tree<'a> {
    fn add(&mut self, path: &'a str, text: &str) {
        for (number, line) in text.lines().enumerate() {
            for word in tokens(line).filter(|token| is_name(token)) {
                (self.places.entry(word.into()))
                    .and_modify(|place| *place = None)
                    .or_insert(Some((path, number)));
            }
        }
        (self.lines).insert(path, text.lines().map(String::from).collect());
    }
}

/// From the first line that has the `name`, as far as the lines are indented further or close a bracket.
fn definition_of<'a>(name: &str, lines: &'a [String]) -> Option<&'a [String]> {
    let start = (lines.iter().take(MAX_LINES)).position(|line| line.contains(name))?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_within = |line: &&String| match line.trim_start().chars().next() {
        None => true,
        Some(')' | '{' | '}') => indent(line) >= indent(&lines[start]),
        Some(_) => indent(line) > indent(&lines[start]),
    };
    let body = lines[start + 1..].iter().take(MAX_LINES);
    let length = body.take_while(is_within).count();
    (length < MAX_LINES).then(|| &lines[start..=start + length])
}

/// Words, numbers and single signs.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    static TOKEN: Pattern = pattern!(r"\w+|\S");
    TOKEN.find_iter(text).map(|found| found.as_str())
}

/// In small letters, of `get_user` as of `GetUser`.
fn parts(name: &str) -> impl Iterator<Item = String> {
    static PART: Pattern = pattern!(r"\p{Lu}*[\p{L}--\p{Lu}]+|\p{Lu}+|\d+");
    PART.find_iter(name)
        .map(|found| found.as_str().to_lowercase())
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}
