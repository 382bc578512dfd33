//! What a file of tests shows, when it is run with the change and on the base.

use std::collections::BTreeSet;

use crate::check::{CheckResult, Focus, TestResult, telling_line};
use crate::repo::patch::{Change, File, Mode};
use crate::repo::{self, Patch, Purpose};
use crate::run::{Event, Flow, Run};
use crate::task::proof::{self, CHECK, Odds, Rerun, Seen, TestLists, Trees};
use crate::text;

/// Whatever reads a file with this text fails.
const NO_CODE: &str = ") this is no code (\n";

pub(super) type Names = BTreeSet<String>;

/// The working tree and its base.
pub(super) struct Sides<'a> {
    run: &'a Run,
    way_back: Patch,
    /// Of the definitions and modules that the change renames, moves or removes.
    gone_names: Names,
    /// Of the change, with only the project's own tests.
    pub(super) baseline: CheckResult,
    /// How many files have had their chance to prove something.
    chances: usize,
}

#[derive(Clone)]
pub(super) struct TestFile {
    pub(super) path: String,
    pub(super) text: String,
    pub(super) mode: Mode,
}

pub(super) enum Trial {
    /// These tests pass on the base and fail with the change, every time.
    Proves {
        tests: Names,
        failure: String,
        /// No other test fails with the change, so a right fix can pass the whole file.
        is_pure: bool,
    },
    /// A line for each test that passes only on the base, where as many others pass only with the change. It may just
    /// as well have mended a fault that these happen to expect.
    Contested(Vec<String>),
    /// So many tests have used the code, and passed. The others, a line for each, fail on the base too or cannot run there.
    Unproven {
        passed: usize,
        failures: Vec<String>,
    },
    /// This test's results disagree on one tree.
    Flaky(String),
    /// Why it tells nothing.
    Void(String),
}

/// A tree with some tests. The name tells it from all others.
struct Tested<'a> {
    run: &'a Run,
    name: String,
    patch: Patch,
    /// On the base: the files of tests, which were written for the change.
    foreign_tests: Option<Names>,
}

impl Rerun for Tested<'_> {
    async fn again(&self, number: usize, focus: &Focus) -> Flow<CheckResult> {
        let only = text::short_digest(&Vec::from_iter(focus.only.iter().map(String::as_str)));
        let name = format!("{}/{only}/{number}", self.name);
        let focus = Focus {
            foreign_tests: self.foreign_tests.clone().unwrap_or_default(),
            ..focus.clone()
        };
        self.run.try_unrecorded(&name, &self.patch, &focus).await
    }
}

impl<'a> Tested<'a> {
    async fn with(&self, file: &TestFile) -> Flow<Tested<'a>> {
        Ok(Tested {
            run: self.run,
            name: text::short_digest(&[&self.name, &file.path, &file.text]),
            patch: (self.patch.clone()).followed_by(&file.as_patch(self.run).await?),
            foreign_tests: (self.foreign_tests.as_ref()).map(|_| [file.path.clone()].into()),
        })
    }
}

impl TestFile {
    pub(super) fn broken(path: &str, mode: Mode) -> Self {
        Self {
            path: path.into(),
            text: NO_CODE.into(),
            mode,
        }
    }

    pub(super) async fn as_patch(&self, run: &Run) -> Flow<Patch> {
        let before = run.file_in_tree(&self.path).await?;
        let after = Some(File {
            mode: self.mode,
            ..File::plain(&self.text)
        });
        let mut patch = Patch::default();
        patch.set(&self.path, Change { before, after });
        Ok(patch)
    }
}

impl<'a> Sides<'a> {
    /// Runs the check, so that no call is paid for where it cannot be run.
    pub(super) async fn open(run: &'a Run, base: &str) -> Flow<Self> {
        let way_back = run.way_back_to(base).await?;
        let baseline = (run.try_patch("before", &Patch::default(), Purpose::Baseline)).await?;
        let failure = (!baseline.passed).then(|| telling_line(&baseline.output));
        let event = Event::check("with the change", failure.as_deref());
        run.report("check/before", event);
        Ok(Self {
            run,
            gone_names: names_brought_back_by(&way_back),
            way_back,
            baseline,
            chances: 0,
        })
    }

    pub(super) fn tells_of_tests(&self) -> bool {
        self.baseline.test_results.is_some()
    }

    /// Those in which the check has found tests.
    pub(super) fn test_files(&self) -> impl Iterator<Item = &str> {
        let results = self.baseline.test_results.iter();
        results.flat_map(|results| {
            results
                .tests
                .values()
                .filter_map(|test| test.file.as_deref())
        })
    }

    fn change(&self) -> Tested<'a> {
        Tested {
            run: self.run,
            name: "change".into(),
            patch: Patch::default(),
            foreign_tests: None,
        }
    }

    fn base(&self) -> Tested<'a> {
        Tested {
            run: self.run,
            name: "base".into(),
            patch: self.way_back.clone(),
            foreign_tests: Some(Names::new()),
        }
    }

    fn focus_on(&self, tests: &Names) -> Focus {
        proof::focus_on(tests, Trees::focus_after(&self.baseline).patience)
    }

    async fn run_all(&self, tree: &Tested<'_>) -> Flow<CheckResult> {
        tree.again(1, &self.focus_on(&Names::new())).await
    }

    /// Whether the check fails for this file, on both sides.
    pub(super) async fn notices(&self, file: &TestFile) -> Flow<bool> {
        let result = self.run_all(&self.change().with(file).await?).await?;
        if self.tells_of_tests() || result.passed {
            return Ok(self.has_new_failure(&result));
        }
        // An exit code of 0 does not tell whether the base has run the file.
        Ok(!self.run_all(&self.base().with(file).await?).await?.passed)
    }

    /// Whether the base passes with these tests too, and still runs all of its own. If not, no fix could be accepted.
    pub(super) async fn base_passes(&self, tests: &Patch) -> Flow<bool> {
        let with = Tested {
            name: format!("base/{}", tests.digest()),
            patch: self.way_back.clone().followed_by(tests),
            ..self.change()
        };
        let without = self.run_all(&self.base()).await?;
        let since = TestLists::between(&without, &self.run_all(&with).await?);
        Ok(since.broken.is_empty() && since.removed.is_empty())
    }

    fn has_new_failure(&self, result: &CheckResult) -> bool {
        let mut failures = result.test_results.iter().flat_map(|all| all.failures());
        (self.baseline.passed && !result.passed)
            || failures.any(|(name, _)| Seen::of(name, &self.baseline) != Seen::Failed)
    }

    /// Those that the file at `path` has added to a tree.
    fn tests_of(&self, path: &str, with: &CheckResult, without: &CheckResult) -> Names {
        if !self.tells_of_tests() {
            return [CHECK.into()].into();
        }
        let known = BTreeSet::from_iter(without.test_names());
        let is_own = |(name, result): &(&String, &TestResult)| match &result.file {
            Some(file) => file == path || name.starts_with(&format!("{path}::")),
            None => !known.contains(name.as_str()),
        };
        let all = with.test_results.iter().flat_map(|all| &all.tests);
        all.filter(is_own).map(|(name, _)| name.clone()).collect()
    }

    /// `subject` is the file that it is to test, unless that is gone.
    pub(super) async fn judge(&mut self, file: &TestFile, subject: Option<&str>) -> Flow<Trial> {
        let change = self.change().with(file).await?;
        let base = self.base().with(file).await?;
        let now = self.run_all(&change).await?;
        let own = self.tests_of(&file.path, &now, &self.baseline);
        let failure_of = |test: &str| failure_of(test, &file.path, &now);
        if own.is_empty() {
            // It proves nothing that it would load on the base: the change may rename what it imports.
            return Ok(Trial::Void(match self.has_new_failure(&now) {
                true => format!("it could not be loaded: {}", failure_of(&file.path)),
                false => "the check ran no test of it".into(),
            }));
        }
        let [passing, failing] = [Seen::Passed, Seen::Failed].map(|seen| those(&own, seen, &now));
        if let Some(name) = failing.iter().find_map(|test| {
            let failure = failure_of(test);
            let is_meant = |name: &&String| {
                [&failure, &file.text].map(|text| repo::words(text).any(|word| word == *name))
                    == [true; 2]
            };
            self.gone_names.iter().find(is_meant)
        }) {
            return Ok(Trial::Void(format!(
                "it fails over `{name}`, which the change has taken away"
            )));
        }
        let (mut tests, mut mended) = (Names::new(), Names::new());
        if !failing.is_empty() {
            let then = base.again(1, &self.focus_on(&failing)).await?;
            tests = those(&failing, Seen::Passed, &then);
        }
        if !tests.is_empty() && !passing.is_empty() {
            let then = base.again(1, &self.focus_on(&passing)).await?;
            mended = those(&passing, Seen::Failed, &then);
        }
        self.chances += usize::from(!tests.is_empty());
        let odds = Odds {
            tries: self.chances.max(1),
            passes: 1,
        };
        let lucky = proof::weed_out_lucky(&mut tests, &change, &base, odds).await?;
        let lines = |tests: &Names| {
            Vec::from_iter((tests.iter()).map(|test| format!("{test}: {}", failure_of(test))))
        };
        if (1..=mended.len()).contains(&tests.len()) {
            return Ok(Trial::Contested(lines(&tests)));
        }
        if let Some(first) = tests.first() {
            return Ok(Trial::Proves {
                failure: failure_of(first),
                is_pure: tests == failing,
                tests,
            });
        }
        if let Some(test) = lucky.first() {
            return Ok(Trial::Flaky(failure_of(test)));
        }
        let passed = self.vet(&change, &passing, subject).await?;
        let failures = lines(&failing);
        Ok(match subject {
            _ if passed > 0 || !failures.is_empty() => Trial::Unproven { passed, failures },
            Some(subject) if !passing.is_empty() => {
                Trial::Void(format!("it does not use {subject}"))
            }
            _ => Trial::Void("the check ran no test of it".into()),
        })
    }

    /// How many of `passing` count. One that passes while its subject is broken has tested something else, such as a copy.
    async fn vet(&self, tree: &Tested<'_>, passing: &Names, subject: Option<&str>) -> Flow<usize> {
        let Some(subject) = subject.filter(|_| !passing.is_empty()) else {
            return Ok(passing.len());
        };
        let spoiled = tree.with(&TestFile::broken(subject, Mode::Plain)).await?;
        let result = spoiled.again(1, &self.focus_on(passing)).await?;
        Ok(passing.len() - those(passing, Seen::Passed, &result).len())
    }
}

fn names_brought_back_by(way_back: &Patch) -> Names {
    let mut names = Names::new();
    for (path, change) in way_back.changes() {
        let [now, then] = change.texts();
        let (kept, mut defined) = (
            BTreeSet::from_iter(repo::names_defined_in(&now)),
            Vec::from_iter(repo::names_defined_in(&then)),
        );
        let module = std::path::Path::new(path).file_stem();
        defined.extend(module.and_then(|name| name.to_str().filter(|_| change.before.is_none())));
        names.extend(
            defined
                .into_iter()
                .filter(|name| !kept.contains(name))
                .map(String::from),
        );
    }
    names
}

fn those(tests: &Names, seen: Seen, result: &CheckResult) -> Names {
    let meant = tests.iter().filter(|test| Seen::of(test, result) == seen);
    meant.cloned().collect()
}

/// In one line. For a test that has not run, it is that of its file.
fn failure_of(test: &str, path: &str, result: &CheckResult) -> String {
    let results = result.test_results.as_ref();
    let told = results.and_then(|all| all.get(test).or(all.get(path)));
    let message = told.map(|told| &told.message);
    telling_line((message.filter(|message| !message.is_empty())).unwrap_or(&result.output))
}
