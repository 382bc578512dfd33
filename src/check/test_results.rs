//! What came of each test in one run of a check.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::config::Seconds;
use crate::stored::is_default;

const REPEAT: &str = "[repeat ";

/// A runner that found no test leaves them empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TestResults {
    /// By a name that stays the same when lines move, as in `tests/test_a.py::Suite::test_b[case]`. The cases of one
    /// test differ only in the brackets at the end.
    pub(crate) tests: BTreeMap<String, TestResult>,
    /// The files or packages whose tests could not be loaded or compiled.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) unloaded: BTreeMap<String, TestResult>,
    /// How often a runner has started.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) starts: usize,
    /// A runner has hung or crashed, so it may have left tests out.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_cut: bool,
    /// The check has exited with 0, whatever came of its tests.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) has_ended_well: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TestResult {
    pub(crate) status: TestStatus,
    /// Where it is defined, from the root, if the runner tells.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) line: Option<u64>,
    /// A failure's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) message: String,
    /// Of a failure: whether each has passed, by a digest. They are no cases, since their names may differ in each run.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) subtests: BTreeMap<String, bool>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TestStatus {
    Passed,
    /// Or it failed, as it was expected to.
    Skipped,
    /// Or it began, and never ended.
    #[default]
    Failed,
}

/// What is wanted of one run of the check.
#[derive(Clone, Debug, Default)]
pub(crate) struct Focus {
    /// The only tests that need to run, or none for all. A runner that cannot choose runs more. Their
    /// failures do not keep the check from its next command.
    pub(crate) only: BTreeSet<String>,
    /// Once tests have begun, one that takes so long has hung. With a report, it is for the whole check.
    pub(crate) patience: Option<Seconds>,
    /// Files of tests that were written for another source. Where the runner allows, a name that one of them cannot
    /// import fails only the tests that use it.
    pub(crate) foreign_tests: BTreeSet<String>,
}

impl TestResults {
    pub(crate) fn get(&self, name: &str) -> Option<&TestResult> {
        self.tests.get(name).or(self.unloaded.get(name))
    }

    /// What was not loaded comes first.
    pub(crate) fn failures(&self) -> impl Iterator<Item = (&String, &TestResult)> {
        let all = self.unloaded.iter().chain(&self.tests);
        all.filter(|(_, result)| result.status == TestStatus::Failed)
    }

    /// The name of the test of which `name` is a case.
    pub(crate) fn without_case(name: &str) -> &str {
        // A file's name may have brackets too.
        let title = name.find("::").unwrap_or_default();
        let case = name[title..].find('[').filter(|_| name.ends_with(']'));
        case.map_or(name, |start| &name[..title + start])
    }

    /// Without its file, class and case.
    pub(crate) fn last_name(name: &str) -> &str {
        Self::without_case(name).rsplit("::").next().unwrap_or(name)
    }

    /// The name of the first test that has the same name as this one.
    pub(crate) fn without_repeat(name: &str) -> &str {
        let is_number = |rest: &str| {
            rest.strip_suffix(']')
                .is_some_and(|it| it.parse::<usize>().is_ok())
        };
        let split = name.rsplit_once(REPEAT).filter(|(_, rest)| is_number(rest));
        split.map_or(name, |(first, _)| first)
    }

    /// Tests with one name become cases, in this order.
    pub(super) fn of(tests: impl IntoIterator<Item = (String, TestResult)>) -> Self {
        let (mut results, mut counts) = (Self::default(), BTreeMap::<_, usize>::new());
        for (mut name, result) in tests {
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                name += &format!("{REPEAT}{count}]");
            }
            keep_gravest(&mut results.tests, name, result);
        }
        results
    }

    pub(super) fn add_unloaded(&mut self, name: String, result: TestResult) {
        keep_gravest(&mut self.unloaded, name, result);
    }

    /// Puts each name, file and message through `edit`, always in the same order.
    pub(super) fn edit_texts(&mut self, mut edit: impl FnMut(&str) -> String) {
        for results in [&mut self.unloaded, &mut self.tests] {
            for (name, mut result) in std::mem::take(results) {
                result.file = result.file.as_deref().map(&mut edit);
                result.message = edit(&result.message);
                keep_gravest(results, edit(&name), result);
            }
        }
    }
}

impl TestResult {
    /// Whether a subtest fails that has passed `before`.
    pub(crate) fn is_worse_than(&self, before: &Self) -> bool {
        (self.subtests.iter())
            .any(|(name, passes)| !passes && before.subtests.get(name) == Some(&true))
    }
}

fn keep_gravest(results: &mut BTreeMap<String, TestResult>, name: String, result: TestResult) {
    let gravity = |result: &TestResult| (result.status, !result.message.is_empty());
    if (results.get(&name)).is_none_or(|known| gravity(known) < gravity(&result)) {
        results.insert(name, result);
    }
}
