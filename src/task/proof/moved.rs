//! Tests that go by another name after a change.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::lists::Seen::{Failed, Missing};
use super::lists::{Class, Four, Seen, Setting, class_of};
use super::shapes::Shapes;
use crate::check::{CheckResult, TestResults, telling_line};
use crate::repo::Age;

type Test<'a> = (&'a str, Four<Seen>);
/// By both names of each test.
type Classes<'a> = BTreeMap<&'a str, Option<Class>>;

/// What one test has under both its names, from the surest down.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    NameWithinFile,
    LastName,
    /// Its text, but for its own name and those that the source has replaced.
    Shape,
    /// It fails on both sources, in the same words.
    Failure,
}

/// A test that has left the tests' files and one that has come into them are one, if only they are alike. Where that
/// would harm the change or prove it, each is judged alone.
pub(super) fn classes<'a>(
    tests: impl Iterator<Item = Test<'a>>,
    runs: Four<&CheckResult>,
    shapes: &Shapes<'_>,
) -> Classes<'a> {
    let is_gone = |seen: &Four<Seen>| seen.new == Missing && !seen.new_tests.has_run();
    let has_come = |seen: &Four<Seen>| seen.old == Missing && !seen.old_tests.has_run();
    let tests = Vec::from_iter(tests.filter(|(_, seen)| is_gone(seen) != has_come(seen)));
    let mut classes = Classes::new();
    if tests.iter().map(|(_, seen)| is_gone(seen)).all_equal() {
        return classes;
    }
    let shape = |(name, seen): &Test<'_>| match is_gone(seen) {
        true => shapes.of(name, runs.old, Age::Old),
        false => shapes.of(name, runs.new, Age::New),
    };
    for likeness in [
        Likeness::NameWithinFile,
        Likeness::LastName,
        Likeness::Shape,
        Likeness::Failure,
    ] {
        let unpaired = tests.iter().filter(|(name, _)| !classes.contains_key(name));
        let marked = unpaired.filter_map(|test| Some((likeness.of(test, runs, shape)?, *test)));
        for alike in marked.into_group_map().into_values() {
            let (gone, come): (Vec<_>, Vec<_>) =
                alike.into_iter().partition(|(_, seen)| is_gone(seen));
            let ([old @ (old_name, before)], [new @ (new_name, after)]) = (&gone[..], &come[..])
            else {
                continue;
            };
            // Two tests can have one name. One that moves with all its file may well be edited on the way.
            let differs = (shape(old).zip(shape(new))).is_some_and(|(old, new)| old != new);
            let is_by_name = matches!(likeness, Likeness::NameWithinFile | Likeness::LastName);
            if differs && is_by_name && !shapes.has_lost_file(old_name, runs.old) {
                continue;
            }
            let joined = Four {
                old: before.old,
                old_tests: before.old_tests,
                ..*after
            };
            let (old_class, new_class) = match class_of(joined, Setting::default()) {
                // Two tests can fail in the same words, so the user is told.
                class if likeness == Likeness::Failure => (Some(Class::Removed), class),
                class @ (None | Some(Class::Fixed | Class::StillFailing)) => (None, class),
                Some(Class::Changed) => (Some(Class::Changed), None),
                Some(_) => continue,
            };
            classes.extend([(*old_name, old_class), (*new_name, new_class)]);
        }
    }
    classes
}

impl Likeness {
    fn of(
        self,
        test: &Test<'_>,
        runs: Four<&CheckResult>,
        shape: impl Fn(&Test<'_>) -> Option<String>,
    ) -> Option<String> {
        match self {
            Self::NameWithinFile => Some(test.0.split_once("::")?.1.into()),
            Self::LastName => Some(TestResults::last_name(test.0).into()),
            Self::Shape => shape(test),
            Self::Failure => failure_of(test, runs),
        }
    }
}

fn failure_of((name, seen): &Test<'_>, runs: Four<&CheckResult>) -> Option<String> {
    let run = match (seen.old, seen.old_tests, seen.new_tests, seen.new) {
        (Failed, Failed, ..) => runs.old,
        (.., Failed, Failed) => runs.new,
        _ => return None,
    };
    let message = &run.test_results.as_ref()?.tests.get(*name)?.message;
    Some(telling_line(message)).filter(|line| !line.is_empty())
}

/// Whether the file or package `unit` had tests in the `old` run, and all of them are now elsewhere.
pub(super) fn has_left(unit: &str, old: &CheckResult, moved: &Classes<'_>) -> bool {
    let is_own = |name: &&str| {
        name.strip_prefix(unit)
            .is_some_and(|rest| rest.starts_with("::"))
    };
    let names = old.test_results.iter().flat_map(|all| all.tests.keys());
    let mut own = names.map(String::as_str).filter(is_own).peekable();
    own.peek().is_some() && own.all(|name| moved.contains_key(name))
}
