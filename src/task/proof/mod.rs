//! What a check proves about a change. The old and the new tests are run on the old and the new source.

mod comparison;
mod doubts;
mod lists;
mod luck;
mod moved;
mod reading;
mod shapes;
mod trees;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use self::comparison::Comparison;
pub(crate) use self::doubts::Doubt;
pub(crate) use self::lists::{CHECK, Seen, TestLists};
pub(crate) use self::luck::{Odds, Rerun, focus_on, weed_out_lucky};
pub(crate) use self::trees::{Trees, set_unlucky_apart};
use crate::check::TestResult;
use crate::stored::is_default;
use crate::text;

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

impl Proof {
    /// What speaks against the change, a line for each kind.
    pub(crate) fn objections(&self) -> Vec<String> {
        let tests = &self.tests;
        let removed = &tests.removed - &tests.weakened;
        let kinds = [
            (&tests.broken, "broken"),
            (&tests.weakened, "no longer able to fail as before"),
            (
                &tests.changed,
                "failing in the old form, passing in the new",
            ),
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
