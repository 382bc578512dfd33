//! Holds a change's own lines against the tests that it has made pass.

use std::collections::{BTreeMap, BTreeSet};

use super::doubts::{self, Added};
use super::lists::{CHECK, Seen};
use super::luck::focus_on;
use super::{Comparison, Doubt, Trees};
use crate::check::{self, CheckResult, TestResult, TestResults};
use crate::repo::patch::{Change, File};
use crate::repo::{Lookup, Purpose, Role};
use crate::run::Flow;

const MOST_FILES: usize = 20;
/// Lines that fail when a script's work is done. A runner loads its files before it runs their tests, so the end of a
/// file is too early.
const TRIPWIRES: [(&[&str], &str); 2] = [
    (
        &[".py"],
        "\nif __name__ == '__main__': the_check_has_come_to_its_end\n",
    ),
    (
        &[".js", ".mjs", ".cjs"],
        "\n;process.on('beforeExit', () => the_check_has_come_to_its_end)\n",
    ),
];

impl Comparison<'_> {
    pub(super) async fn read_change(&mut self) -> Flow<()> {
        let Trees {
            run, source, whole, ..
        } = &self.trees;
        let (source, whole) = (source.clone(), whole.clone());
        let (in_source, in_whole, source) = run
            .aside(move || (Added::by(&source), Added::by(&whole), source))
            .await?;
        let tests = &self.proof.tests;
        let passing = Vec::from_iter(tests.fixed.union(&tests.proving).map(String::as_str));
        let places = self.places_of(&passing);
        let exit = in_source.exit();
        let scripts = self.scripts_of(&passing);
        let paths = places
            .iter()
            .map(|(path, _)| path)
            .chain(scripts.values().flatten());
        let files = self.trees.files(paths.cloned().collect()).await?;
        let text_at = |(path, line): &(String, Option<u64>)| {
            Some(block_at(&files.get(path)?.content.readable()?, *line))
        };
        let texts = places
            .iter()
            .filter(|_| !passing.is_empty())
            .filter_map(text_at);
        let text = texts.collect::<String>() + &cases_of(&passing);

        let mut found = Vec::from_iter(
            in_whole
                .suppressions()
                .chain(in_source.branches_on_values_in(&text)),
        );
        found.extend(doubts::data_named_in(&text, &source));
        // Tests within other files than these cannot be told from their source.
        let is_mixed = |path: &str| path.ends_with(".py") || path.ends_with(".rs");
        let edited = places
            .iter()
            .filter(|(path, _)| source.get(path).is_some() && !is_mixed(path));
        found.extend(edited.map(|(path, _)| Doubt {
            text: "this file holds a test that now passes, and has changed itself".into(),
            file: Some(path.clone()),
            line: None,
        }));
        found.dedup();
        self.proof.doubts.extend(found);
        if let Some(doubt) = exit {
            self.look_for_early_end(doubt, &scripts, &files).await?;
        }
        Ok(())
    }

    /// Where the runner does not tell, the check's scripts and the tests that its failure names stand in.
    fn places_of(&self, tests: &[&str]) -> Vec<(String, Option<u64>)> {
        let place = |TestResult { file, line, .. }: &TestResult| Some((file.clone()?, *line));
        let results = self.new.test_results.as_ref();
        let mut places = Vec::from_iter(
            tests
                .iter()
                .filter_map(|test| place(results?.tests.get(*test)?)),
        );
        if places.is_empty() {
            places.extend(self.scripts_of_check().map(|path| (path, None)));
        }
        places.truncate(MOST_FILES);
        places
    }

    fn scripts_of_check(&self) -> impl Iterator<Item = String> {
        let roles = self.trees.roles;
        let named = named_in(&self.new_tests).filter(|path| roles.of(path) == Role::Test);
        let paths = BTreeSet::from_iter(roles.scripts().chain(named));
        let own = paths
            .into_iter()
            .filter(|path| roles.of(path) != Role::Source);
        own.map(String::from)
    }

    /// Those of `passing` that only an exit code tells of, the check and whole files, each with its scripts.
    fn scripts_of(&self, passing: &[&str]) -> BTreeMap<String, Vec<String>> {
        let results = self.new.test_results.as_ref();
        let all = results.iter().flat_map(|results| results.tests.values());
        let heard = BTreeSet::from_iter(all.filter_map(|test| test.file.as_deref()));
        let files = passing.iter().filter(|test| heard.contains(**test));
        let mut scripts = BTreeMap::from_iter(
            files
                .take(MOST_FILES)
                .map(|file| (file.to_string(), vec![file.to_string()])),
        );
        if passing.contains(&CHECK) || (self.new.passed && results.is_none()) {
            let unheard = self
                .scripts_of_check()
                .filter(|path| !heard.contains(&**path));
            scripts.insert(CHECK.into(), unheard.take(MOST_FILES).collect());
        }
        scripts
    }

    /// Code under test can end a script with success. If it does, a failing line after the script's last goes unnoticed.
    async fn look_for_early_end(
        &mut self,
        doubt: Doubt,
        scripts: &BTreeMap<String, Vec<String>>,
        files: &BTreeMap<String, File>,
    ) -> Flow<()> {
        let mut is_in_doubt = false;
        for (test, paths) in scripts {
            let mut wired = self.trees.new.clone();
            for path in paths {
                let Some((script, tripwire)) = files.get(path).zip(tripwire_for(path)) else {
                    continue;
                };
                let before = wired
                    .get(path)
                    .map_or(Some(script.clone()), |change| change.before.clone());
                let after = Some(File {
                    mode: script.mode,
                    content: [script.content.bytes(), tripwire.as_bytes()]
                        .concat()
                        .into(),
                });
                wired.set(path, Change { before, after });
            }
            if wired == self.trees.new {
                is_in_doubt = true;
                continue;
            }
            let (run, focus) = (self.trees.run, focus_on(&[test.clone()].into(), None));
            let result = run
                .try_tests("to its end", &wired, Purpose::Attempt, &focus)
                .await?;
            if Seen::of(test, &result) == Seen::Passed {
                let tests = &mut self.proof.tests;
                tests.fixed.remove(test);
                tests.proving.remove(test);
                tests.weakened.insert(test.clone());
                is_in_doubt = true;
            }
        }
        self.proof.doubts.extend(is_in_doubt.then_some(doubt));
        Ok(())
    }
}

impl Trees<'_> {
    /// Those of `paths` that the new tree has.
    async fn files(&self, paths: BTreeSet<String>) -> Flow<BTreeMap<String, File>> {
        let name = format!("tests/{}", self.whole.digest());
        let mut files = BTreeMap::new();
        for (name, lookup) in self.run.look_up(&name, paths).await? {
            let (path, file) = match lookup {
                Lookup::Found { path, file } => (path, Some(file)),
                Lookup::Free { .. } | Lookup::Refused(_) => (name, None),
            };
            let file = self
                .new
                .get(&path)
                .map_or(file, |change| change.after.clone());
            files.extend(file.map(|file| (path, file)));
        }
        Ok(files)
    }
}

fn tripwire_for(path: &str) -> Option<&'static str> {
    let fits = |endings: &[&str]| endings.iter().any(|ending| path.ends_with(ending));
    TRIPWIRES
        .into_iter()
        .find_map(|(endings, lines)| fits(endings).then_some(lines))
}

fn named_in(run: &CheckResult) -> impl Iterator<Item = &str> {
    let words = check::words(&run.output).map(|word| word.trim_start_matches("./"));
    words.filter(|word| word.contains('.') && !word.starts_with('/'))
}

fn cases_of(tests: &[&str]) -> String {
    let cases = tests
        .iter()
        .map(|test| TestResults::without_repeat(test))
        .filter_map(|test| {
            test.strip_prefix(TestResults::without_case(test))?
                .strip_prefix('[')
        });
    itertools::join(cases, "\n")
}

/// From `line` to the next that follows a blank one and is indented no further. All of it, if no line is known.
fn block_at(text: &str, line: Option<u64>) -> String {
    let Some(line) = line else {
        return text.into();
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = Vec::from_iter(text.lines().skip((line as usize).saturating_sub(1)));
    let begins_next = |pair: &[&str]| {
        pair[0].trim().is_empty()
            && !pair[1].trim().is_empty()
            && indent(pair[1]) <= indent(lines[0])
    };
    let end = lines
        .windows(2)
        .position(begins_next)
        .unwrap_or(lines.len());
    lines[..end].join("\n") + "\n"
}
