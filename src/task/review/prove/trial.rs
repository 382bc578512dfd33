//! What a file of tests shows, when it is run with the change and on the base.

use std::collections::BTreeSet;

use crate::check::{CheckResult, Focus, TestResult};
use crate::repo::patch::{Change, File, Mode};
use crate::repo::{Patch, Purpose};
use crate::run::{Event, Flow, Run};
use crate::task::patching::telling_line;
use crate::task::proof::{self, CHECK, Odds, Rerun, Seen, Trees};
use crate::text;

/// Whatever reads a file with this text fails.
const NO_CODE: &str = ") this is no code (\n";

pub(super) type Names = BTreeSet<String>;

/// The working tree and its base.
pub(super) struct Sides<'a> {
    run: &'a Run,
    way_back: Patch,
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
    /// So many tests have used the code, and passed. Any others fail on the base in the same way.
    Sound { passed: usize },
    /// A test fails like this in code that the base lacks, so either may be wrong.
    FailsInNewCode(String),
    /// A test fails like this, and the base neither bears it out nor explains it.
    Unexplained(String),
    /// Why it tells nothing.
    Void(String),
}

/// A tree with some tests. The name tells it from all others.
struct Tested<'a> {
    run: &'a Run,
    name: String,
    patch: Patch,
}

impl Rerun for Tested<'_> {
    async fn again(&self, number: usize, focus: &Focus) -> Flow<CheckResult> {
        let only = text::short_digest(&Vec::from_iter(focus.only.iter().map(String::as_str)));
        let name = format!("{}/{only}/{number}", self.name);
        self.run.try_unrecorded(&name, &self.patch, focus).await
    }
}

impl<'a> Tested<'a> {
    async fn with(&self, file: &TestFile) -> Flow<Tested<'a>> {
        Ok(Tested {
            run: self.run,
            name: text::short_digest(&[&self.name, &file.path, &file.text]),
            patch: (self.patch.clone()).followed_by(&file.as_patch(self.run).await?),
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
            way_back,
            baseline,
            chances: 0,
        })
    }

    pub(super) fn tells_of_tests(&self) -> bool {
        self.baseline.test_results.is_some()
    }

    fn change(&self) -> Tested<'a> {
        Tested {
            run: self.run,
            name: "change".into(),
            patch: Patch::default(),
        }
    }

    fn base(&self) -> Tested<'a> {
        Tested {
            run: self.run,
            name: "base".into(),
            patch: self.way_back.clone(),
        }
    }

    fn focus_on(&self, tests: &Names) -> Focus {
        proof::focus_on(tests, Trees::focus_after(&self.baseline).patience)
    }

    async fn run_all(&self, tree: &Tested<'_>) -> Flow<CheckResult> {
        tree.again(1, &self.focus_on(&Names::new())).await
    }

    /// Whether the check fails for this file.
    pub(super) async fn notices(&self, file: &TestFile) -> Flow<bool> {
        let result = self.run_all(&self.change().with(file).await?).await?;
        Ok(self.has_new_failure(&result))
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
        let (passing, mut failing) = (
            those(&own, Seen::Passed, &now),
            those(&own, Seen::Failed, &now),
        );
        let is_unloaded = own.is_empty() && self.has_new_failure(&now);
        let then = if is_unloaded {
            // The change may be what keeps it from loading.
            let then = self.run_all(&base).await?;
            failing = self.tests_of(&file.path, &then, &self.run_all(&self.base()).await?);
            then
        } else if failing.is_empty() {
            CheckResult::default()
        } else {
            base.again(1, &self.focus_on(&failing)).await?
        };

        let mut tests = those(&failing, Seen::Passed, &then);
        self.chances += usize::from(!tests.is_empty());
        let odds = Odds {
            tries: self.chances.max(1),
            passes: 1,
        };
        proof::weed_out_lucky(&mut tests, &change, &base, odds).await?;
        let failure_of = |test: &str| failure_of(test, &file.path, &now);
        if let Some(first) = tests.first() {
            return Ok(Trial::Proves {
                failure: failure_of(first),
                is_pure: tests == failing,
                tests,
            });
        }
        if is_unloaded {
            let failure = failure_of(&file.path);
            return Ok(Trial::Void(format!("it could not be loaded: {failure}")));
        }
        if let Some(test) = those(&failing, Seen::Unloaded, &then).first() {
            return Ok(Trial::FailsInNewCode(failure_of(test)));
        }
        let is_unexplained = |test: &&String| {
            let on_base = self::failure_of(test, &file.path, &then);
            Seen::of(test, &then) != Seen::Failed || kind_of(&on_base) != kind_of(&failure_of(test))
        };
        Ok(match failing.iter().find(is_unexplained) {
            Some(test) => Trial::Unexplained(failure_of(test)),
            None if !passing.is_empty() => self.vet(&change, &passing, subject).await?,
            None => Trial::Void(match failing.first() {
                Some(test) => format!(
                    "it fails without the change too ({})",
                    kind_of(&failure_of(test))
                ),
                None => "the check ran no test of it".into(),
            }),
        })
    }

    /// A test that passes while its subject is broken has tested something else, such as a copy.
    async fn vet(&self, tree: &Tested<'_>, passing: &Names, subject: Option<&str>) -> Flow<Trial> {
        let mut passed = passing.len();
        if let Some(subject) = subject {
            let spoiled = tree.with(&TestFile::broken(subject, Mode::Plain)).await?;
            let result = spoiled.again(1, &self.focus_on(passing)).await?;
            passed -= those(passing, Seen::Passed, &result).len();
        }
        Ok(match subject.filter(|_| passed == 0) {
            Some(subject) => Trial::Void(format!("it does not use {subject}")),
            None => Trial::Sound { passed },
        })
    }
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

/// Runners begin with the exception, or with the place of the assertion. The values that follow may differ.
fn kind_of(failure: &str) -> &str {
    let first = failure.split_whitespace().next().unwrap_or_default();
    first.trim_end_matches(':')
}
