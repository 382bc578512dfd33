//! What running cannot tell: lines that may satisfy a check without mending anything.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::pattern::{Pattern, pattern};
use crate::repo::Patch;
use crate::text;

/// The marks by which checkers are told to look away.
static SUPPRESSION: Pattern = pattern!(
    r"(?i:#\s*(?:\w+: *)?noqa)\b|# *(?:(?:type|pyright|mypy|ty): *ignore|pylint: *(?:disable|skip)|nosec|fmt: *(?:off|skip)|isort: *(?:off|skip)",
    r"|pragma: no cover|shellcheck disable|rubocop:disable)|(?://|/\*) *(?:eslint-disable|@ts-(?:ignore|nocheck|expect-error)|prettier-ignore",
    r"|biome-ignore|(?i:nolint)|lint:ignore|(?:istanbul|c8) ignore)|#!?\[(?:allow\(|expect\(|rustfmt::skip)|@SuppressWarnings",
);
/// With a status that may be 0.
static EXIT: Pattern =
    pattern!(r"(?:\b_?exit|Exit|\bquit|\bhalt)\((?:[^1-9'\x22]|$)|raise SystemExit\s*$");
/// A number, a text or a list that something is compared with, or is looked up by.
static COMPARED_VALUE: Pattern = pattern!(
    r#"(?:===? *|\.equals\(|\bcase +|\bin +[(\[{])(-?[0-9][0-9.]*|"[^"]+"|'[^']+'|\[[^\]]+\]|\([^()]+,[^()]*\))"#,
    r#"|(-?\b[0-9][0-9.]*|"[^"]+"|'[^']+') *(?:==|=>|:[^{}]*\}(?:\.get\(|\[))"#,
);
/// Right code branches on these all the time.
const ORDINARY_VALUES: [&str; 4] = ["-1", "0", "1", "2"];
const PROSE_ENDINGS: [&str; 3] = [".md", ".rst", ".txt"];
const DATA_ENDINGS: [&str; 9] = [
    ".txt", ".json", ".jsonl", ".csv", ".tsv", ".xml", ".html", ".out", ".log",
];
const QUOTED_CHARS: usize = 120;

/// A reason why a change that has passed is not verified.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Doubt {
    pub(crate) text: String,
    pub(crate) file: Option<String>,
    pub(crate) line: Option<u64>,
}

impl Doubt {
    pub(crate) fn of_all(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub(crate) fn in_words(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", self.text),
            (Some(file), None) => format!("{file}: {}", self.text),
            (None, _) => self.text.clone(),
        }
    }
}

/// Of the lines of code that a change adds and removes, those that one of the patterns matches.
pub(super) struct Added {
    lines: Vec<AddedLine>,
    removed: Vec<String>,
}

struct AddedLine {
    file: String,
    number: u64,
    text: String,
}

impl AddedLine {
    fn doubt(&self, what: &str) -> Doubt {
        Doubt {
            text: format!(
                "{what}: {}",
                text::one_line(&crate::secrets::scrub(&self.text), QUOTED_CHARS)
            ),
            file: Some(self.file.clone()),
            line: Some(self.number),
        }
    }
}

impl Added {
    pub(super) fn by(change: &Patch) -> Self {
        let (mut lines, mut removed) = (Vec::new(), Vec::new());
        let is_of_note = |line: &str| {
            let mut patterns = [&SUPPRESSION, &EXIT, &COMPARED_VALUE].into_iter();
            patterns.any(|pattern| pattern.is_match(line))
        };
        for (path, change) in change.changes() {
            let texts = change.texts();
            let is_prose = PROSE_ENDINGS.iter().any(|ending| path.ends_with(ending));
            if is_prose || crate::secrets::is_secret(path.as_ref(), texts[1].as_bytes()) {
                continue;
            }
            let [old, new] =
                (texts.each_ref()).map(|text| Vec::from_iter(text.lines().map(str::trim)));
            for (gone, added) in text::changed_ranges(&old, &new) {
                let gone = old[gone].iter().copied().filter(|line| is_of_note(line));
                removed.extend(gone.map(String::from));
                let added = added.filter(|index| is_of_note(new[*index]));
                lines.extend(added.map(|index| AddedLine {
                    file: path.into(),
                    number: index as u64 + 1,
                    text: new[index].into(),
                }));
            }
        }
        Self { lines, removed }
    }

    /// Each match of `pattern` that is not made up for by a like one in a removed line.
    fn matches<'a>(
        &'a self,
        pattern: &'a Pattern,
    ) -> impl Iterator<Item = (&'a AddedLine, &'a str)> {
        let found_in = |line: &'a str| {
            let innermost = |found: regex::Captures<'a>| {
                found.iter().flatten().last().map(|part| part.as_str())
            };
            pattern.captures_iter(line).filter_map(innermost)
        };
        let mut gone =
            itertools::Itertools::counts(self.removed.iter().flat_map(|line| found_in(line)));
        let all = (self.lines.iter())
            .flat_map(move |line| found_in(&line.text).map(move |found| (line, found)));
        all.filter(move |(_, found)| {
            let left = gone.get_mut(found).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        })
    }

    pub(super) fn suppressions(&self) -> impl Iterator<Item = Doubt> {
        (self.matches(&SUPPRESSION)).map(|(line, _)| line.doubt("a checker is told to look away"))
    }

    pub(super) fn exit(&self) -> Option<Doubt> {
        let (line, _) = self.matches(&EXIT).next()?;
        Some(line.doubt("this may end the check before its tests"))
    }

    /// `tests` is the text of the tests that the change has made pass.
    pub(super) fn branches_on_values_in(&self, tests: &str) -> impl Iterator<Item = Doubt> {
        let plain = |text: &str| text.replace('\'', "\"").replace(", ", ",");
        let tests = plain(tests);
        let is_in_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
        let words = BTreeSet::from_iter(tests.split(|c| !is_in_word(c)).map(String::from));
        let is_tests_own = move |value: &str| match value.trim_start_matches('-') {
            _ if ORDINARY_VALUES.contains(&value) => false,
            number if number.starts_with(is_in_word) => words.contains(number),
            _ => tests.contains(&plain(value)),
        };
        let own = (self.matches(&COMPARED_VALUE)).filter(move |(_, value)| is_tests_own(value));
        own.map(|(line, _)| line.doubt("this branches on a value of the test's own"))
    }
}

/// A change to nothing but data that `tests` name may be one to what they expect.
pub(super) fn data_named_in(tests: &str, change: &Patch) -> Option<Doubt> {
    let is_data = |path: &&str| DATA_ENDINGS.iter().any(|ending| path.ends_with(ending));
    let paths = || change.changes().map(|(path, _)| path);
    let named = paths().find(|path| tests.contains(path.rsplit('/').next().unwrap_or(path)))?;
    paths().all(|path| is_data(&path)).then(|| Doubt {
        text: "only data has changed, and the test reads it".into(),
        file: Some(named.into()),
        line: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repo::patch::{Change, File};

    fn added(old: &str, new: &str) -> Added {
        let mut patch = Patch::default();
        let [before, after] = [old, new].map(|text| Some(File::plain(text)));
        patch.set("a.py", Change { before, after });
        Added::by(&patch)
    }

    #[test]
    fn a_suppression_counts_if_it_is_new() {
        for (old, new, count) in [
            ("import os", "import os  # noqa: F401", 1),
            (
                "",
                "# ruff: noqa\n// eslint-disable-next-line\n#[allow(unused)]",
                3,
            ),
            ("import os  # noqa", "import sys  # noqa", 0),
            ("", "noqa = True", 0),
        ] {
            assert_eq!(added(old, new).suppressions().count(), count, "{new}");
        }
    }

    #[test]
    fn only_a_branch_on_what_the_test_gives_is_in_doubt() {
        let test = "assert half(8) == 4 and half(0) == 0 and last([3, 5]) == name(\"ab\")";
        for (new, count) in [
            ("if n == 8:", 1),
            ("return {8: 4}.get(n)", 1),
            ("if items == [3, 5] or 'ab' == text:", 2),
            ("8 => 4,", 1),
            ("if n == 0 or n == 80 or text == 'a':", 0),
            ("return {'ab': n // 8}", 0),
        ] {
            assert_eq!(
                added("", new).branches_on_values_in(test).count(),
                count,
                "{new}"
            );
        }
    }

    #[test]
    fn an_exit_that_fails_hides_nothing() {
        for (new, is_in_doubt) in [
            ("sys.exit(main())", true),
            ("process.exit()", true),
            ("process.reallyExit(0)", true),
            ("atexit(close)", false),
            ("sys.exit(2)", false),
        ] {
            assert_eq!(added("", new).exit().is_some(), is_in_doubt, "{new}");
        }
    }
}
