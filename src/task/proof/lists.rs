//! What the runs of a check on four trees say of each test.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::moved;
use super::shapes::Shapes;
use crate::check::{CheckResult, TestResults, TestStatus};

/// The name of all that a check does besides its tests, which only its exit code tells of.
pub(crate) const CHECK: &str = "(the check)";

type Names = BTreeSet<String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TestLists {
    pub(crate) fixed: Names,
    pub(crate) broken: Names,
    pub(crate) still_failing: Names,
    /// New or extended, and failing without the change.
    pub(crate) proving: Names,
    /// New, and passing without the change.
    pub(crate) idle: Names,
    /// The old form fails on the new source, and the new form on the old.
    pub(crate) changed: Names,
    /// The old form fails, and the new form catches nothing.
    pub(crate) weakened: Names,
    /// Or skipped. Those whose old form fails are weakened too.
    pub(crate) removed: Names,
    /// It has both passed and failed on one tree.
    pub(crate) flaky: Names,
}

/// One value for each tree.
#[derive(Clone, Copy)]
pub(super) struct Four<T> {
    pub(super) old: T,
    /// On the new source.
    pub(super) old_tests: T,
    /// On the old source.
    pub(super) new_tests: T,
    pub(super) new: T,
}

/// What one run says of one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Seen {
    Passed,
    Failed,
    Skipped,
    /// It is missing where tests could not be loaded.
    Unloaded,
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    Fixed,
    Broken,
    StillFailing,
    Proving,
    Idle,
    Changed,
    Weakened,
    Removed,
    /// Both removed and weakened.
    Silenced,
}

use Seen::{Failed, Missing, Passed, Skipped, Unloaded};

impl Seen {
    pub(crate) fn of(test: &str, run: &CheckResult) -> Self {
        let results = run.test_results.as_ref();
        if test == CHECK {
            let is_explained = |results: &TestResults| {
                results.tests.is_empty() || results.failures().next().is_some()
            };
            return match run.passed {
                true => Passed,
                false if results.is_some_and(is_explained) => Missing,
                false => Failed,
            };
        }
        match results
            .and_then(|results| results.get(test))
            .map(|found| found.status)
        {
            Some(TestStatus::Passed) => Passed,
            Some(TestStatus::Failed) => Failed,
            Some(TestStatus::Skipped) => Skipped,
            None if results.is_some_and(|results| !results.unloaded.is_empty()) => Unloaded,
            None => Missing,
        }
    }

    /// For a file or a package, which passes by being loaded.
    fn of_unit(unit: &str, run: &CheckResult) -> Self {
        match &run.test_results {
            Some(results) if results.unloaded.contains_key(unit) => Failed,
            Some(results) if !results.tests.is_empty() => Passed,
            _ => Missing,
        }
    }

    pub(super) fn has_run(self) -> bool {
        matches!(self, Passed | Failed | Skipped)
    }
}

impl<T> Four<T> {
    fn map<U>(self, mut change: impl FnMut(T) -> U) -> Four<U> {
        Four {
            old: change(self.old),
            old_tests: change(self.old_tests),
            new_tests: change(self.new_tests),
            new: change(self.new),
        }
    }
}

/// What else bears on a test's class.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    /// That run ended before all its tests had run. What may have failed there unseen, only a rerun can tell.
    is_old_cut: bool,
    is_new_cut: bool,
    /// Another case of the same test passes.
    has_other_case: bool,
    /// One that is new, and fails on the old source.
    has_proving_case: bool,
    /// The source has brought a passing test of the same name, as when a file with its tests is renamed.
    has_moved: bool,
    /// A subtest fails that has passed.
    is_worse: bool,
}

pub(super) fn class_of(seen: Four<Seen>, setting: Setting) -> Option<Class> {
    let Four {
        old,
        old_tests,
        new_tests,
        new,
    } = seen;
    let is_new = !old.has_run() && !old_tests.has_run();
    let is_unreached = new == Unloaded || (new == Missing && setting.is_new_cut);
    Some(match (old, old_tests, new_tests, new) {
        (.., Passed, Passed) if is_new => Class::Idle,
        (.., Failed | Unloaded, Passed) if is_new => Class::Proving,
        (_, Failed, Passed, Passed) | (Failed, _, Passed, Passed) => Class::Weakened,
        (Skipped, _, Failed, Passed) => Class::Proving,
        (_, Failed, _, Passed) => Class::Changed,
        (Failed | Unloaded, _, Failed | Unloaded, Passed) => Class::Fixed,
        (.., Failed, Passed) => Class::Proving,
        (.., Passed) => return None,

        (Failed, .., Failed) if !setting.is_worse => Class::StillFailing,
        (Unloaded, .., Failed) if !is_new => Class::StillFailing,
        (Missing, .., Failed) if !is_new && setting.is_old_cut => Class::StillFailing,
        (.., Failed) => Class::Broken,

        // With the change, it has not run.
        (Failed, ..) if is_unreached => Class::StillFailing,
        (Passed, ..) if is_unreached => Class::Broken,
        _ if is_new || is_unreached => return None,
        (_, Failed, _, Missing) if setting.has_proving_case => Class::Changed,
        (Failed, Passed, ..) => Class::Removed,
        (Failed, ..) | (_, Failed, ..) | (Passed, Unloaded, ..) => Class::Silenced,
        (Passed, Missing, _, Missing) if setting.has_moved => return None,
        (Passed, Missing, _, Missing) if setting.has_other_case => Class::Removed,
        (Passed, Missing | Skipped, ..) => Class::Broken,
        (Passed, ..) | (Skipped, .., Missing) => Class::Removed,
        _ => return None,
    })
}

/// A test's failure hides what else a check would have said, so that is then taken for the worse.
fn class_of_check(seen: Four<Seen>) -> Option<Class> {
    Some(match (seen.old, seen.old_tests, seen.new_tests, seen.new) {
        (_, Failed, Failed, Passed) => Class::Changed,
        (_, Failed, _, Passed) | (Failed, _, Passed, Passed) => Class::Weakened,
        (Failed, .., Passed) => Class::Fixed,
        (.., Failed, Passed) => Class::Proving,
        (Failed, .., Failed) => Class::StillFailing,
        (.., Failed) => Class::Broken,
        _ => return None,
    })
}

impl TestLists {
    pub(super) fn of(runs: Four<&CheckResult>, shapes: &Shapes<'_>) -> Self {
        let all = [runs.old, runs.old_tests, runs.new_tests, runs.new];
        let all = || all.iter().filter_map(|run| run.test_results.as_ref());
        // What never loads does not explain why a test is missing from only some trees.
        let never_loads = |unit: &String| all().all(|results| results.unloaded.contains_key(unit));
        let has_lost_unit = |run: &CheckResult| {
            run.test_results
                .iter()
                .any(|results| !results.unloaded.keys().all(never_loads))
        };
        let seen = |test: &str| {
            // A failure may have been repeated only because the check tries it again.
            let may_be_retry = Seen::of(test, runs.old).has_run();
            let in_run = |run| match Seen::of(test, run) {
                Missing | Unloaded if may_be_retry => {
                    Seen::of(TestResults::without_repeat(test), run)
                }
                seen => seen,
            };
            runs.map(|run| match in_run(run) {
                Unloaded if !has_lost_unit(run) => Missing,
                seen => seen,
            })
        };
        let tests = BTreeSet::from_iter(all().flat_map(|results| results.tests.keys()));
        let with_case = |is_meant: fn(Four<Seen>) -> bool| {
            let meant = tests.iter().filter(|test| is_meant(seen(test)));
            BTreeSet::from_iter(meant.map(|test| TestResults::without_case(test)))
        };
        let passing = with_case(|seen| seen.new == Passed);
        let proving =
            with_case(|seen| (seen.old, seen.new_tests, seen.new) == (Missing, Failed, Passed));
        let arrived = tests.iter().filter(|test| {
            matches!(
                seen(test),
                Four {
                    old: Missing,
                    old_tests: Passed,
                    new: Passed,
                    ..
                }
            )
        });
        let arrived = BTreeSet::from_iter(arrived.map(|test| TestResults::last_name(test)));
        let all_seen = tests.iter().map(|test| (test.as_str(), seen(test)));
        let moved = moved::classes(all_seen, runs, shapes);
        let mut lists = Self::default();
        let [old, new] = [runs.old, runs.new].map(|run| run.test_results.as_ref());
        let is_old_cut = is_cut(runs.old)
            || (old.zip(new)).is_some_and(|(old, new)| {
                old.is_cut || (!runs.old.passed && old.starts < new.starts)
            });
        for test in &tests {
            let [before, after] = [old, new].map(|results| results?.tests.get(*test));
            let setting = Setting {
                is_old_cut,
                is_worse: (before.zip(after))
                    .is_some_and(|(before, after)| after.is_worse_than(before)),
                is_new_cut: is_cut(runs.new),
                has_other_case: passing.contains(TestResults::without_case(test)),
                has_proving_case: proving.contains(TestResults::without_case(test)),
                has_moved: arrived.contains(TestResults::last_name(test)),
            };
            let class = moved.get(test.as_str()).copied();
            lists.add(test, class.unwrap_or_else(|| class_of(seen(test), setting)));
        }
        for unit in BTreeSet::from_iter(all().flat_map(|results| results.unloaded.keys())) {
            let class = class_of_check(runs.map(|run| Seen::of_unit(unit, run)));
            let class = match class {
                Some(Class::Proving) => None,
                Some(Class::Weakened) if moved::has_left(unit, runs.old, &moved) => {
                    Some(Class::Changed)
                }
                class => class,
            };
            lists.add(unit, class);
        }
        lists.add(CHECK, class_of_check(seen(CHECK)));
        lists
    }

    /// Where the tests are taken to be the same in both.
    pub(crate) fn between(old: &CheckResult, new: &CheckResult) -> Self {
        let runs = Four {
            old,
            old_tests: new,
            new_tests: old,
            new,
        };
        Self::of(runs, &Shapes::default())
    }

    fn add(&mut self, test: &str, class: Option<Class>) {
        let list = match class {
            None => return,
            Some(Class::Fixed) => &mut self.fixed,
            Some(Class::Broken) => &mut self.broken,
            Some(Class::StillFailing) => &mut self.still_failing,
            Some(Class::Proving) => &mut self.proving,
            Some(Class::Idle) => &mut self.idle,
            Some(Class::Changed) => &mut self.changed,
            Some(Class::Weakened) => &mut self.weakened,
            Some(Class::Removed) => &mut self.removed,
            Some(Class::Silenced) => {
                self.removed.insert(test.into());
                &mut self.weakened
            }
        };
        list.insert(test.into());
    }

    pub(super) fn set_apart_as_flaky(&mut self, test: &str) {
        for list in [
            &mut self.fixed,
            &mut self.broken,
            &mut self.proving,
            &mut self.changed,
            &mut self.weakened,
        ] {
            list.remove(test);
        }
        self.flaky.insert(test.into());
    }

    /// Those that may speak against the change.
    pub(super) fn adverse(&self) -> impl Iterator<Item = &String> {
        [&self.broken, &self.weakened, &self.changed, &self.removed]
            .into_iter()
            .flatten()
    }

    /// Each list with its name, the gravest first.
    pub(crate) fn named(&self) -> [(&'static str, &Names); 9] {
        [
            ("broken", &self.broken),
            ("weakened", &self.weakened),
            ("changed", &self.changed),
            ("removed", &self.removed),
            ("flaky", &self.flaky),
            ("fixed", &self.fixed),
            ("proving", &self.proving),
            ("idle", &self.idle),
            ("still failing", &self.still_failing),
        ]
    }

    /// As in `fixed 2, broke 0, 1 was already failing`.
    pub(crate) fn tally(&self) -> String {
        let mut tally = format!("fixed {}, broke {}", self.fixed.len(), self.broken.len());
        match self.still_failing.len() {
            0 => {}
            1 => tally += ", 1 was already failing",
            count => tally += &format!(", {count} were already failing"),
        }
        let said = ["fixed", "broken", "still failing"];
        for (name, list) in self.named() {
            if !list.is_empty() && !said.contains(&name) {
                tally += &format!(", {} {name}", list.len());
            }
        }
        tally
    }
}

/// Whether `run` could not load something that `other` could.
pub(super) fn loads_less(run: &CheckResult, other: &CheckResult) -> bool {
    let mut units = run.test_results.iter().flat_map(|all| all.unloaded.keys());
    units.any(|unit| Seen::of(unit, other) != Failed)
}

fn is_cut(run: &CheckResult) -> bool {
    let has_begun = run
        .test_results
        .as_ref()
        .is_some_and(|results| !results.tests.is_empty());
    run.timed_out_after.is_some() || (!run.passed && !has_begun)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The old tree, the old tests on the new source, the new tests on the old source, and the new tree.
    fn seen(letters: &str) -> Four<Seen> {
        let at = |index| match letters.as_bytes()[index] {
            b'P' => Passed,
            b'F' => Failed,
            b'S' => Skipped,
            b'U' => Unloaded,
            _ => Missing,
        };
        let places = Four {
            old: 0,
            old_tests: 1,
            new_tests: 2,
            new: 3,
        };
        places.map(at)
    }

    #[test]
    fn each_test_is_told_by_its_four_results() {
        use Class::*;
        for (class, cases) in [
            (Some(Fixed), "FPFP UPUP"),
            (Some(Proving), "--FP --UP PPFP SPFP SFFP"),
            (Some(Idle), "--PP"),
            (Some(Changed), "PFFP FFFP PFUP"),
            (Some(Weakened), "PFPP FFPP FPPP"),
            (Some(Silenced), "PF-- PFSS FF-- F-F- FSFS PU--"),
            (Some(Removed), "PP-- PPSS SS-- FP--"),
            (Some(Broken), "PFPF --FF --PF P-P- PSPS PUPU SFSF"),
            (Some(StillFailing), "FFFF UFUF FUFU"),
            (None, "PPPP SSSS ---P PPUP --SS"),
        ] {
            for letters in cases.split(' ') {
                assert_eq!(
                    class_of(seen(letters), Setting::default()),
                    class,
                    "{letters}"
                );
            }
        }
    }

    #[test]
    fn a_case_whose_values_have_changed_is_not_taken_for_a_lost_test() {
        let setting = Setting {
            has_other_case: true,
            has_proving_case: true,
            ..Setting::default()
        };
        assert_eq!(class_of(seen("PF--"), setting), Some(Class::Changed));
        assert_eq!(class_of(seen("P-P-"), setting), Some(Class::Removed));
    }

    #[test]
    fn a_file_that_never_loads_hides_no_removal_and_a_move_is_none() {
        let run = |tests: &[(&str, TestStatus)]| {
            let result = |status| crate::check::TestResult {
                status,
                ..Default::default()
            };
            let results = TestResults {
                tests: tests
                    .iter()
                    .map(|(name, status)| (name.to_string(), result(*status)))
                    .collect(),
                unloaded: [("never".into(), result(TestStatus::Failed))].into(),
                ..TestResults::default()
            };
            CheckResult {
                test_results: Some(results),
                ..CheckResult::default()
            }
        };
        let old = run(&[
            ("a::failing", TestStatus::Failed),
            ("a::moved", TestStatus::Passed),
        ]);
        let lists = TestLists::between(&old, &run(&[("b::moved", TestStatus::Passed)]));
        assert_eq!(Vec::from_iter(lists.adverse()), ["a::failing"; 2]);
    }
}
