//! The text of a test without the names that a change may have replaced.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;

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

/// The changed files, on one side of the change.
#[derive(Default)]
struct Tree<'a> {
    lines: HashMap<&'a str, Vec<String>>,
    /// The file and the line of each word that occurs once.
    places: HashMap<String, Option<(&'a str, usize)>>,
}

impl<'a> Shapes<'a> {
    pub(super) fn in_change(whole: &'a Patch, source: &'a Patch) -> Self {
        Self {
            patches: Some((whole, source)),
            ..Self::default()
        }
    }

    /// None if the test is not found in a changed file. `run` is that on the tree of this `age`.
    pub(super) fn of(&self, test: &str, run: &CheckResult, age: Age) -> Option<String> {
        let index = self.index()?;
        let tree = match age {
            Age::Old => &index.old,
            Age::New => &index.new,
        };
        let (result, name) = (
            run.test_results.as_ref()?.tests.get(test)?,
            TestResults::last_name(test),
        );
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
            let mut gains: HashMap<String, i64> = HashMap::new();
            for (_, change) in source.changes() {
                for (text, gain) in change.texts().iter().zip([-1, 1]) {
                    for word in tokens(text).filter(|token| is_name(token)) {
                        *gains.entry(word.into()).or_default() += gain;
                    }
                }
            }
            gains.retain(|_, gain| *gain != 0);
            index.replaced.extend(gains.into_keys());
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
    let start = (lines.iter().take(MAX_LINES)).position(|line| line.contains(name));
    // A title may be written with escapes.
    let start = start.or(lines.first().map(|_| 0))?;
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

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}
