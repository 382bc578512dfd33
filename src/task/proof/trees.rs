//! The four trees of a change, and running the check on them.

use std::collections::BTreeSet;

use super::lists::{CHECK, Four, Seen, TestLists, loads_less};
use super::luck::{self, Again, MOST_RERUN, Rerun};
use super::shapes::Shapes;
use super::{Comparison, Doubt, Grain, Proof};
use crate::check::{CheckResult, Focus, TestResult};
use crate::repo::{Age, Patch, Purpose, Role, Roles};
use crate::run::{Flow, Run};

const MOST_DETAILS: usize = 200;
/// Each may cost the wait for a test that hangs.
const RERUNS_OF_UNREACHED: usize = 3;

/// The four trees of a change, each as a patch on the workspace.
pub(crate) struct Trees<'a> {
    pub(super) run: &'a Run,
    pub(super) roles: &'a Roles,
    /// From the old tree to the new, and the same without what it does to the tests.
    pub(super) whole: Patch,
    pub(super) source: Patch,
    pub(crate) old: Patch,
    old_tests: Patch,
    pub(super) new_tests: Patch,
    pub(super) new: Patch,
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
        let mut focus = Self::focus_after(&new);
        focus.patience = luck::at_least(focus.patience, old);
        let old_tests = self.mixed(&self.old_tests, old, &new, &focus).await?;
        let new_tests = self.mixed(&self.new_tests, old, &new, &focus).await?;
        let runs = Four {
            old,
            old_tests: &old_tests,
            new_tests: &new_tests,
            new: &new,
        };
        let mut proof = Proof {
            tests: TestLists::of(runs, &Shapes::in_change(&self.whole, &self.source)),
            ..Proof::default()
        };
        // A linter reads the tests too. Whether that is all, running cannot tell.
        if Seen::of(CHECK, old) == Seen::Failed
            && new.test_names().next().is_some()
            && !self.touches_settings()
        {
            let tests = &mut proof.tests;
            tests.changed.extend(tests.weakened.take(CHECK));
        }
        self.rerun_unreached(&mut proof.tests, runs, &focus).await?;
        self.rerun_failures(&mut proof, runs, &focus).await?;
        let allowed = self.allowed_among(&mut proof.tests, runs);
        for test in proof.tests.adverse().take(MOST_DETAILS) {
            let found = [&new, &old_tests, old].map(|run| result_of(test, run));
            let told = found
                .into_iter()
                .flatten()
                .min_by_key(|found| found.message.is_empty());
            if let Some(mut told) = told {
                told.subtests.clear();
                proof.failures.insert(test.clone(), told);
            }
        }
        if [old, &new].iter().any(|run| run.test_results.is_some()) {
            proof.judged_by = Grain::Tests;
        }
        let mut comparison = Comparison {
            trees: self,
            new_tests,
            new,
            allowed,
            witnesses: BTreeSet::new(),
            proof,
        };
        comparison.read_change().await?;
        Ok(comparison)
    }

    /// An old test that fails now, and that the old run has not come to, is broken unless it is seen to fail there too.
    async fn rerun_unreached(
        &self,
        tests: &mut TestLists,
        runs: Four<&CheckResult>,
        focus: &Focus,
    ) -> Flow<()> {
        let is_unreached = |test: &&String| {
            *test != CHECK
                && !runs.old.passed
                && has_failed(test, runs.new)
                && Seen::of(test, runs.old_tests).has_run()
                && !Seen::of(test, runs.old).has_run()
        };
        let failing = tests.broken.union(&tests.still_failing);
        let mut left = BTreeSet::from_iter(failing.filter(is_unreached).cloned());
        tests.still_failing.retain(|test| !left.contains(test));
        tests.broken.extend(left.iter().cloned());
        let old = Again(self.run, &self.old, "unreached".into());
        for number in 1..=RERUNS_OF_UNREACHED {
            let count = left.len();
            if count == 0 {
                break;
            }
            let result = old
                .again(number, &luck::focus_on(&left, focus.patience))
                .await?;
            // What one runner could not load is no excuse for the tests of the next.
            let starts = |run: &CheckResult| run.test_results.as_ref().map(|all| all.starts);
            let may_be_unloaded =
                loads_less(&result, runs.new) && starts(&result) >= starts(runs.new);
            left.retain(|test| {
                let seen = Seen::of(test, &result);
                let is_unloaded = seen == Seen::Unloaded && may_be_unloaded;
                if seen == Seen::Failed || is_unloaded {
                    tests.still_failing.extend(tests.broken.take(test));
                }
                !seen.has_run() && !is_unloaded
            });
            if left.len() == count {
                break;
            }
        }
        Ok(())
    }

    /// A test that fails now and then on the new source may have caught a race.
    async fn rerun_failures(
        &self,
        proof: &mut Proof,
        runs: Four<&CheckResult>,
        focus: &Focus,
    ) -> Flow<()> {
        let tests = &mut proof.tests;
        let mut on_new_source = set_unlucky_apart(self.run, tests, &self.new, runs.new).await?;
        let mut altered = &tests.changed | &tests.weakened;
        for (tree, result) in [(&self.old_tests, runs.old_tests), (&self.old, runs.old)] {
            let failed =
                BTreeSet::from_iter(altered.extract_if(.., |test| has_failed(test, result)));
            if failed.len() > MOST_RERUN || result.timed_out_after.is_some() {
                continue;
            }
            let again = Again(self.run, tree, "altered".into());
            for test in luck::unlucky(&failed, &again, focus.patience).await? {
                tests.set_apart_as_flaky(&test);
                on_new_source.extend((*tree != self.old).then_some(test));
            }
        }
        let doubt = |test| Doubt::of_all(format!("{test} fails now and then with the change"));
        proof.doubts.extend(on_new_source.into_iter().map(doubt));
        Ok(())
    }

    /// The tests that the user has allowed the change to alter. One that has gone with its source is then only removed.
    fn allowed_among(&self, tests: &mut TestLists, runs: Four<&CheckResult>) -> BTreeSet<String> {
        let touches_tests = |(path, change): &(&str, _)| self.source.get(path) != Some(*change);
        let touched = Vec::from_iter(
            self.whole
                .changes()
                .filter(touches_tests)
                .map(|(path, _)| self.roles.allows(path)),
        );
        let are_all_allowed = touched.contains(&true) && !touched.contains(&false);
        let is_any_allowed = self
            .whole
            .changes()
            .any(|(path, _)| self.roles.allows(path));
        let is_allowed =
            |test: &&String| match result_of(test, runs.old).and_then(|found| found.file) {
                Some(file) => self.roles.allows(&file),
                None => is_any_allowed && *test != CHECK,
            };
        let mut allowed = BTreeSet::from_iter(tests.adverse().filter(is_allowed).cloned());
        let is_gone = |test: &String| runs.new.passed && result_of(test, runs.new).is_none();
        tests.removed.extend(
            tests
                .broken
                .extract_if(.., |test| allowed.contains(test) && is_gone(test)),
        );
        allowed.extend(tests.adverse().filter(|_| are_all_allowed).cloned());
        allowed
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
                let focus = Focus {
                    foreign_tests: self.changed_tests(),
                    ..focus.clone()
                };
                (self.run.try_tests("mixed", tree, Purpose::Attempt, &focus)).await
            }
        }
    }

    pub(super) fn changed_tests(&self) -> BTreeSet<String> {
        let paths = self.whole.changes().map(|(path, _)| path);
        let tests = paths.filter(|path| self.source.get(path).is_none());
        tests.map(String::from).collect()
    }

    /// Or the check's scripts.
    fn touches_settings(&self) -> bool {
        self.whole.changes().any(|(path, change)| {
            let is_script = self.roles.scripts().any(|script| script == path);
            self.source.get(path) != Some(change)
                && (is_script || self.roles.of(path) == Role::Setting)
        })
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
