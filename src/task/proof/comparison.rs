//! From the results on a change's four trees to its status.

use std::collections::BTreeSet;

use super::lists::{self, CHECK, Seen};
use super::luck::{self, Again, AsAtFirst, MOST_RERUN, Odds, Rerun};
use super::{Doubt, Proof, Trees};
use crate::check::CheckResult;
use crate::run::Flow;
use crate::store::Status;

/// A change whose four trees have been checked.
pub(crate) struct Comparison<'a> {
    pub(super) trees: Trees<'a>,
    pub(super) new_tests: CheckResult,
    pub(super) new: CheckResult,
    /// The tests that the user has allowed it to alter.
    pub(super) allowed: BTreeSet<String>,
    /// Once it is concluded: the tests that pass with it and not without, by no chance.
    pub(super) witnesses: BTreeSet<String>,
    pub(crate) proof: Proof,
}

impl Comparison<'_> {
    pub(crate) fn does_harm(&self) -> bool {
        !self.proof.tests.broken.is_empty() || self.weakens()
    }

    /// Whether it disarms a test that the user has not allowed it to.
    pub(crate) fn weakens(&self) -> bool {
        !self.proof.tests.weakened.is_subset(&self.allowed)
    }

    /// Whether it alters or drops a test that the user has not allowed it to.
    pub(crate) fn rewrites_tests(&self) -> bool {
        let tests = &self.proof.tests;
        !(&tests.changed | &tests.removed).is_subset(&self.allowed)
    }

    /// Whether a witness is an old test, or has run on the old source. A new one shows little by being unable to load.
    pub(crate) fn has_firm_witness(&self) -> bool {
        let is_firm = |test: &String| {
            self.proof.tests.fixed.contains(test) || Seen::of(test, &self.new_tests) == Seen::Failed
        };
        self.witnesses.iter().any(is_firm)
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
        let without = AsAtFirst {
            tree: Again(run, new_tests, format!("without/{}", whole.digest())),
            first: &self.new_tests,
            foreign_tests: self.trees.changed_tests(),
        };
        let with = Again(run, new, "with".into());
        let first = witnesses.first().cloned();
        if !self.new.passed && first.is_some() {
            // It is also the first of the reruns.
            let alone = with
                .again(odds.passes + 1, &luck::focus_on(&witnesses, None))
                .await?;
            self.proof.doubts.extend(hidden_part(&self.new, &alone));
        }
        for test in luck::weed_out_lucky(&mut witnesses, &without, &with, odds).await? {
            tests.set_apart_as_flaky(&test);
        }
        if let Some(test) = first.filter(|test| witnesses.is_empty() && !tests.flaky.contains(test))
        {
            let text = format!("{test} gave no result when it was run again");
            self.proof.doubts.push(Doubt::of_all(text));
        }
        let is_intact = tests.changed.is_empty() && tests.weakened.is_empty();
        let is_verified = !witnesses.is_empty() && is_intact && self.proof.doubts.is_empty();
        self.witnesses = witnesses;
        Ok(if is_verified {
            Status::Verified
        } else {
            Status::Answered
        })
    }
}

/// A failure that was there before may end the check early. In a run of passing tests `alone`, the rest has its turn.
fn hidden_part(whole: &CheckResult, alone: &CheckResult) -> Option<Doubt> {
    let all = whole.test_results.as_ref()?;
    let shows_no_more = alone.test_results.as_ref().is_some_and(|few| {
        let is_known = |(test, _): (&String, _)| Seen::of(test, whole) == Seen::Failed;
        few.has_ended_well
            && few.starts <= all.starts
            && few.failures().all(is_known)
            && !lists::loads_less(alone, whole)
    });
    let text = if all.is_cut || whole.timed_out_after.is_some() {
        "a test hangs or crashes with and without the change, so those after it may not have run"
    } else if shows_no_more {
        return None;
    } else {
        "the check still fails, so a part of it may not have run, or may fail unseen"
    };
    Some(Doubt::of_all(text.into()))
}
