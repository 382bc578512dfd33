//! What a check proves about a change. The old and the new tests are run on the old and the new source.

mod doubts;
mod lists;
mod luck;
mod reading;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(crate) use self::doubts::Doubt;
pub(crate) use self::lists::{CHECK, TestLists};
use self::lists::{Four, Seen};
pub(crate) use self::luck::Odds;
use self::luck::Rerun;
use crate::check::{CheckResult, Focus, TestResult};
use crate::repo::{Age, Patch, Purpose, Roles};
use crate::run::{Flow, Run};
use crate::store::Status;
use crate::stored::is_default;
use crate::text;

/// So many tests are run again. Where more have failed, chance is not to blame.
const MOST_RERUN: usize = 50;
const MOST_DETAILS: usize = 200;
const NAMED_TESTS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Proof {
    pub(crate) tests: TestLists,
    pub(crate) judged_by: Grain,
    /// What keeps it from being verified, though the tests would have it so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) doubts: Vec<Doubt>,
    /// Where the tests are that speak against the change, and how they have failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) failures: BTreeMap<String, TestResult>,
}

/// How much a check tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grain {
    #[default]
    ExitCode,
    Tests,
}

/// The four trees of a change, each as a patch on the workspace.
pub(crate) struct Trees<'a> {
    run: &'a Run,
    roles: &'a Roles,
    /// From the old tree to the new, and the same without what it does to the tests.
    whole: Patch,
    source: Patch,
    old: Patch,
    old_tests: Patch,
    new_tests: Patch,
    new: Patch,
}

/// A change whose four trees have been checked.
pub(crate) struct Comparison<'a> {
    trees: Trees<'a>,
    new_tests: CheckResult,
    new: CheckResult,
    /// Every test or setting that it touches is one that the user has allowed.
    is_allowed: bool,
    pub(crate) proof: Proof,
}

/// One tree, for one purpose.
struct Again<'a>(&'a Run, &'a Patch, String);

impl Rerun for Again<'_> {
    async fn again(&self, number: usize, focus: &Focus) -> Flow<CheckResult> {
        let Self(run, patch, name) = self;
        let only = text::short_digest(&Vec::from_iter(focus.only.iter().map(String::as_str)));
        (run.try_tests(
            &format!("{name}/{only}/{number}"),
            patch,
            Purpose::Attempt,
            focus,
        ))
        .await
    }
}

impl<'a> Trees<'a> {
    /// `held` is the age of the tree that the workspace holds.
    pub(crate) fn of(run: &'a Run, roles: &'a Roles, change: &Patch, held: Age) -> Self {
        let part = |source, tests| roles.part_of(change, source, tests);
        let on_workspace = |part: Patch| match held {
            Age::Old => part,
            Age::New => change.reversed().followed_by(&part),
        };
        let source = part(Age::New, Age::Old);
        Self {
            run,
            roles,
            whole: change.clone(),
            old: on_workspace(part(Age::Old, Age::Old)),
            old_tests: on_workspace(source.clone()),
            new_tests: on_workspace(part(Age::Old, Age::New)),
            new: on_workspace(change.clone()),
            source,
        }
    }

    /// What a tree may take that can hang where the new one has not.
    pub(crate) fn focus_after(new: &CheckResult) -> Focus {
        Focus {
            patience: luck::patience_after(new),
            ..Focus::default()
        }
    }

    /// Runs the two mixed trees, unless they are the same as the others, and makes sure of each failure that counts.
    pub(crate) async fn compare(self, old: &CheckResult, new: CheckResult) -> Flow<Comparison<'a>> {
        let focus = Self::focus_after(&new);
        let old_tests = self.mixed(&self.old_tests, old, &new, &focus).await?;
        let new_tests = self.mixed(&self.new_tests, old, &new, &focus).await?;
        let mut tests = TestLists::of(Four {
            old,
            old_tests: &old_tests,
            new_tests: &new_tests,
            new: &new,
        });
        let mut proof = Proof::default();
        for test in set_unlucky_apart(self.run, &mut tests, &self.new, &new).await? {
            proof.doubts.push(Doubt::of_all(format!(
                "{test} fails now and then with the change"
            )));
        }
        let mut altered = &tests.changed | &tests.weakened;
        for (tree, result) in [(&self.old_tests, &old_tests), (&self.old, old)] {
            let failed =
                BTreeSet::from_iter(altered.extract_if(.., |test| has_failed(test, result)));
            let failed = Some(failed)
                .filter(|failed| failed.len() <= MOST_RERUN && result.timed_out_after.is_none())
                .unwrap_or_default();
            let again = Again(self.run, tree, "altered".into());
            for test in luck::unlucky(&failed, &again, focus.patience).await? {
                tests.set_apart_as_flaky(&test);
            }
        }
        let adverse = tests
            .broken
            .iter()
            .chain(&tests.weakened)
            .chain(&tests.changed)
            .chain(&tests.removed);
        for test in adverse.take(MOST_DETAILS) {
            let found = [&new, &old_tests, old].map(|run| result_of(test, run));
            let told = found
                .into_iter()
                .flatten()
                .min_by_key(|found| found.message.is_empty());
            proof.failures.extend(told.map(|told| (test.clone(), told)));
        }
        if [old, &new].iter().any(|run| run.test_results.is_some()) {
            proof.judged_by = Grain::Tests;
        }
        let mut comparison = Comparison {
            is_allowed: self.touches_only_allowed_tests(),
            trees: self,
            new_tests,
            new,
            proof: Proof { tests, ..proof },
        };
        comparison.read_change().await?;
        Ok(comparison)
    }

    async fn mixed(
        &self,
        tree: &Patch,
        old: &CheckResult,
        new: &CheckResult,
        focus: &Focus,
    ) -> Flow<CheckResult> {
        match tree {
            _ if *tree == self.new => Ok(new.clone()),
            _ if *tree == self.old => Ok(old.clone()),
            _ => {
                self.run
                    .try_tests("mixed", tree, Purpose::Attempt, focus)
                    .await
            }
        }
    }

    fn touches_only_allowed_tests(&self) -> bool {
        let touches_tests = |(path, change): &(&str, _)| self.source.get(path) != Some(*change);
        let mut touched = self.whole.changes().filter(touches_tests).peekable();
        touched.peek().is_some() && touched.all(|(path, _)| self.roles.allows(path))
    }

    pub(crate) fn touches_tests(&self) -> bool {
        self.source != self.whole
    }
}

/// Moves the tests that `patch` seems to break, and that have failed only by chance, to the flaky ones. Gives those.
pub(crate) async fn set_unlucky_apart(
    run: &Run,
    tests: &mut TestLists,
    patch: &Patch,
    result: &CheckResult,
) -> Flow<BTreeSet<String>> {
    let failed = BTreeSet::from_iter(
        tests
            .broken
            .iter()
            .filter(|test| has_failed(test, result))
            .cloned(),
    );
    if failed.len() > MOST_RERUN || result.timed_out_after.is_some() {
        return Ok(BTreeSet::new());
    }
    let unlucky = luck::unlucky(&failed, &Again(run, patch, "broken".into()), None).await?;
    unlucky
        .iter()
        .for_each(|test| tests.set_apart_as_flaky(test));
    Ok(unlucky)
}

fn result_of(test: &str, run: &CheckResult) -> Option<TestResult> {
    match test {
        CHECK => Some(run.as_test()),
        _ => run.test_results.as_ref()?.get(test).cloned(),
    }
}

/// What could not be loaded does not fail by chance.
fn has_failed(test: &str, run: &CheckResult) -> bool {
    let is_unit =
        (run.test_results.as_ref()).is_some_and(|results| results.unloaded.contains_key(test));
    Seen::of(test, run) == Seen::Failed && !is_unit
}

impl Comparison<'_> {
    pub(crate) fn does_harm(&self) -> bool {
        !self.proof.tests.broken.is_empty() || self.weakens()
    }

    /// Whether it disarms a test that the user has not allowed it to.
    pub(crate) fn weakens(&self) -> bool {
        !self.proof.tests.weakened.is_empty() && !self.is_allowed
    }

    /// Whether it alters or drops a test that the user has not allowed it to.
    pub(crate) fn rewrites_tests(&self) -> bool {
        let tests = &self.proof.tests;
        !(self.is_allowed || (tests.changed.is_empty() && tests.removed.is_empty()))
    }

    /// Whether `test` has run, and failed, on the old source.
    pub(crate) fn fails_without(&self, test: &str) -> bool {
        Seen::of(test, &self.new_tests) == Seen::Failed
    }

    /// Runs the tests that speak for it until chance is ruled out.
    pub(crate) async fn conclude(&mut self, odds: Odds) -> Flow<Status> {
        let passes = |test: &str| Seen::of(test, &self.new) == Seen::Passed;
        let tells_nothing = !self.new.passed
            && !self.new.test_names().any(passes)
            && self.proof.tests.flaky.is_empty();
        if self.does_harm() || tells_nothing {
            return Ok(Status::Unsettled);
        }
        let tests = &mut self.proof.tests;
        let mut witnesses = Vec::from_iter(
            tests
                .fixed
                .union(&tests.proving)
                .filter(|test| passes(test))
                .cloned(),
        );
        if witnesses.len() > 1 {
            witnesses.retain(|test| test != CHECK);
        }
        let mut witnesses = BTreeSet::from_iter(witnesses.into_iter().take(MOST_RERUN));
        let Trees {
            run,
            whole,
            new_tests,
            new,
            ..
        } = &self.trees;
        // Each change needs failures of its own: the first that came by chance must not serve the next.
        let without = Again(run, new_tests, format!("without/{}", whole.digest()));
        let with = Again(run, new, "with".into());
        for test in luck::weed_out_lucky(&mut witnesses, &without, &with, odds).await? {
            tests.set_apart_as_flaky(&test);
        }
        let is_intact = tests.changed.is_empty() && tests.weakened.is_empty();
        Ok(
            match !witnesses.is_empty() && is_intact && self.proof.doubts.is_empty() {
                true => Status::Verified,
                false => Status::Answered,
            },
        )
    }
}

impl Proof {
    /// What speaks against the change, a line for each kind.
    pub(crate) fn objections(&self) -> Vec<String> {
        let tests = &self.tests;
        let removed = &tests.removed - &tests.weakened;
        let kinds = [
            (&tests.broken, "broken"),
            (&tests.weakened, "no longer able to fail as before"),
            (&tests.changed, "expecting something else than before"),
            (&removed, "removed or skipped"),
            (&tests.flaky, "both passing and failing on one tree"),
        ];
        let listed = kinds
            .into_iter()
            .filter(|(names, _)| !names.is_empty())
            .map(|(names, what)| {
                format!(
                    "{what}: {}",
                    text::some_of(&Vec::from_iter(names.iter().cloned()), NAMED_TESTS)
                )
            });
        listed
            .chain(self.doubts.iter().take(NAMED_TESTS).map(Doubt::in_words))
            .collect()
    }

    /// For a check that tells of no test.
    pub(crate) fn caveat(&self) -> Option<&'static str> {
        (self.judged_by == Grain::ExitCode).then_some("the check gives no results for single tests, so only its exit code counts; --report FILE reads JUnit")
    }
}
