//! Running tests again until chance is ruled out.

use std::collections::BTreeSet;

use super::lists::{CHECK, Seen, loads_less};
use crate::check::{CheckResult, Focus};
use crate::config::Seconds;
use crate::repo::{Patch, Purpose};
use crate::run::{Flow, Run};
use crate::text;

/// A test that fails by chance, however often, fails so many times and passes so many with a probability of at most 4⁻⁴.
const LEAST_RUNS: usize = 4;
/// How often a failure is run again before it is believed: alone, and in the whole check.
const RERUNS_ALONE: usize = 5;
const WHOLE_RERUNS: usize = 2;
/// So many tests are run again. Where more have failed, chance is not to blame.
pub(super) const MOST_RERUN: usize = 50;

type Names = BTreeSet<String>;

/// One tree, on which the check can be run any number of times.
pub(crate) trait Rerun: Sync {
    fn again(&self, number: usize, focus: &Focus)
    -> impl Future<Output = Flow<CheckResult>> + Send;
}

/// One tree, for one purpose.
pub(super) struct Again<'a>(pub(super) &'a Run, pub(super) &'a Patch, pub(super) String);

/// A tree that is run again as it first was. What has come to an end in that run gets as much time again.
pub(super) struct AsAtFirst<'a> {
    pub(super) tree: Again<'a>,
    pub(super) first: &'a CheckResult,
    pub(super) foreign_tests: Names,
}

impl Rerun for AsAtFirst<'_> {
    async fn again(&self, number: usize, focus: &Focus) -> Flow<CheckResult> {
        let focus = Focus {
            only: focus.only.clone(),
            patience: at_least(focus.patience, self.first),
            foreign_tests: self.foreign_tests.clone(),
        };
        self.tree.again(number, &focus).await
    }
}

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

/// What the check has shown so far.
#[derive(Clone, Copy)]
pub(crate) struct Odds {
    /// How many changes have had their chance to pass, with this one.
    pub(crate) tries: usize,
    /// How often the tests have passed with this one.
    pub(crate) passes: usize,
}

/// On each side. A try's chance falls with the square of its number, so that all together have under 0.6%.
fn runs_needed(tries: usize) -> usize {
    LEAST_RUNS + tries.next_power_of_two().ilog2() as usize
}

/// For the trees that may hang where `sound` has not.
pub(super) fn patience_after(sound: &CheckResult) -> Option<Seconds> {
    Some(Seconds(10.0 + 3.0 * sound.took_ms as f64 / 1000.0))
}

/// No less than `run` calls for, unless that has hung.
pub(super) fn at_least(patience: Option<Seconds>, run: &CheckResult) -> Option<Seconds> {
    let least = patience_after(run).filter(|_| run.timed_out_after.is_none());
    Some(Seconds(patience?.0.max(least.map_or(0.0, |least| least.0))))
}

pub(crate) fn focus_on(tests: &Names, patience: Option<Seconds>) -> Focus {
    let only = if tests.contains(CHECK) {
        Names::new()
    } else {
        tests.clone()
    };
    Focus {
        only,
        patience,
        ..Focus::default()
    }
}

/// `tests` have failed once without the change, and passed with it. Takes out, and gives, those that do not always.
/// One that gets no result, as behind another that hangs, is only taken out.
pub(crate) async fn weed_out_lucky(
    tests: &mut Names,
    without: &impl Rerun,
    with: &impl Rerun,
    odds: Odds,
) -> Flow<Names> {
    let (mut lucky, mut sound) = (Names::new(), CheckResult::default());
    let (mut passes, mut failures) = (odds.passes, 1);
    // Each flaky test has been a try of its own.
    while !tests.is_empty() && failures < runs_needed(odds.tries + lucky.len()) {
        let must_pass = passes < runs_needed(odds.tries + lucky.len());
        let result = if must_pass {
            passes += 1;
            sound = with.again(passes, &focus_on(tests, None)).await?;
            &sound
        } else {
            failures += 1;
            &without
                .again(failures, &focus_on(tests, patience_after(&sound)))
                .await?
        };
        tests.retain(|test| match (Seen::of(test, result), must_pass) {
            (Seen::Passed, true) | (Seen::Failed, false) => true,
            (Seen::Passed, false) | (Seen::Failed, true) => {
                lucky.insert(test.clone());
                false
            }
            (Seen::Unloaded, false) => loads_less(result, &sound),
            _ => false,
        });
    }
    Ok(lucky)
}

/// Those of `failed` that have failed on `tree` by chance. One that always passes alone may fail because of another
/// test, so it must pass among all the others too.
pub(super) async fn unlucky(
    failed: &Names,
    tree: &impl Rerun,
    patience: Option<Seconds>,
) -> Flow<Names> {
    let those = |seen: Seen, result: &CheckResult| {
        let meant = failed.iter().filter(|test| Seen::of(test, result) == seen);
        Names::from_iter(meant.cloned())
    };
    let (alone, whole) = (
        focus_on(failed, patience),
        focus_on(&Names::new(), patience),
    );
    let (mut passing, mut failing) = (Names::new(), Names::new());
    for number in (1..=RERUNS_ALONE).filter(|_| !alone.only.is_empty()) {
        let result = tree.again(number, &alone).await?;
        passing.extend(those(Seen::Passed, &result));
        failing.extend(those(Seen::Failed, &result));
        if &passing & &failing == *failed {
            break;
        }
    }
    let mut unlucky = &passing & &failing;
    let suspects = if alone.only.is_empty() {
        failed
    } else {
        &passing
    };
    for number in 1..=WHOLE_RERUNS {
        if suspects.is_subset(&unlucky) {
            break;
        }
        unlucky.extend(suspects & &those(Seen::Passed, &tree.again(number, &whole).await?));
    }
    Ok(unlucky)
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use futures_util::FutureExt;

    use super::*;
    use crate::sync::lock;

    const RUNS: u64 = 5000;
    const ATTEMPTS: usize = 20;

    /// It fails with this probability.
    struct Coin(f64, Mutex<fastrand::Rng>);

    impl Coin {
        fn passes(&self) -> bool {
            lock(&self.1).f64() >= self.0
        }
    }

    impl Rerun for Coin {
        async fn again(&self, _: usize, _: &Focus) -> Flow<CheckResult> {
            Ok(CheckResult {
                passed: self.passes(),
                ..CheckResult::default()
            })
        }
    }

    fn is_proven(without: &Coin, with: &Coin, tries: usize) -> bool {
        let (mut tests, odds) = (Names::from([CHECK.into()]), Odds { tries, passes: 1 });
        let weeding = weed_out_lucky(&mut tests, without, with, odds);
        weeding.now_or_never().unwrap().unwrap().is_empty()
    }

    impl Rerun for CheckResult {
        async fn again(&self, _: usize, _: &Focus) -> Flow<CheckResult> {
            Ok(self.clone())
        }
    }

    #[test]
    fn a_rerun_without_a_result_neither_proves_nor_is_flaky() {
        use crate::check::TestStatus::{Failed, Passed, Skipped};
        let run = |tests: serde_json::Value| -> CheckResult {
            let results = serde_json::json!({"tests": tests, "unloaded": {"never": {}}});
            serde_json::from_value(serde_json::json!({"test_results": results})).unwrap()
        };
        let [failed, passed, skipped] =
            [Failed, Passed, Skipped].map(|status| serde_json::json!({"status": status}));
        let without = run(serde_json::json!({"a": failed, "b": skipped, "d": failed}));
        let with = run(serde_json::json!({"a": passed, "b": passed, "c": passed}));
        let mut tests = Names::from(["a", "b", "c", "d"].map(String::from));
        let weeding = weed_out_lucky(
            &mut tests,
            &without,
            &with,
            Odds {
                tries: 1,
                passes: 1,
            },
        );
        assert!(weeding.now_or_never().unwrap().unwrap().is_empty());
        assert_eq!(Vec::from_iter(tests), ["a"]);
    }

    /// Its one test fails half of the time.
    struct FlakyTest(Coin);

    impl Rerun for FlakyTest {
        async fn again(&self, _: usize, _: &Focus) -> Flow<CheckResult> {
            let status = if self.0.passes() { "passed" } else { "failed" };
            let run = serde_json::json!({"test_results": {"tests": {"a": {"status": status}}}});
            Ok(serde_json::from_value(run).unwrap())
        }
    }

    #[test]
    fn a_chance_failure_is_seldom_believed() {
        let is_believed = |seed: &u64| {
            let tree = FlakyTest(Coin(0.5, fastrand::Rng::with_seed(*seed).into()));
            let found = unlucky(&["a".into()].into(), &tree, None).now_or_never();
            found.unwrap().unwrap().is_empty()
        };
        assert!((0..RUNS).filter(is_believed).count() as u64 <= RUNS / 20);
    }

    #[test]
    fn of_many_idle_patches_under_a_flaky_check_hardly_any_is_proven() {
        for failing in [0.2, 0.5, 0.8] {
            let is_fooled = |seed: &u64| {
                let coin = Coin(failing, fastrand::Rng::with_seed(*seed).into());
                !coin.passes()
                    && (1..=ATTEMPTS).any(|tries| coin.passes() && is_proven(&coin, &coin, tries))
            };
            let fooled = (0..RUNS).filter(is_fooled).count() as u64;
            assert!(fooled <= RUNS / 100, "{fooled} of {RUNS} at {failing}");
        }
        let [broken, sound] = [1.0, 0.0].map(|failing| Coin(failing, Mutex::default()));
        assert!(is_proven(&broken, &sound, ATTEMPTS));
    }
}
