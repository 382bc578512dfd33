//! What came of running a command.

use serde::{Deserialize, Serialize};

use super::sandbox::{Permissions, Refusal};
use super::score::Notation;
use super::{TestResult, TestResults, TestStatus};
use crate::config::Seconds;
use crate::process::Ending;
use crate::repo::Patch;
use crate::stored::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CheckResult {
    /// It exited with 0, and no test failed.
    pub(crate) passed: bool,
    /// Both streams, and for a check how it ended if they do not say. Paths in a copy are given from its root.
    pub(crate) output: String,
    /// All that was read, where `output` is only an excerpt.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) long_output: Option<String>,
    /// The command itself printed nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) was_silent: bool,
    /// It printed more than could be read.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_cut: bool,
    /// For a tree's check, if it has started a runner that tells them.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) test_results: Option<TestResults>,
    /// Why there are none, where there should be.
    #[serde(skip)]
    pub(crate) unread_results: Option<String>,
    /// A tree's check's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) took_ms: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) score: Option<f64>,
    /// The score's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) notation: Notation,
    /// Before any change: the files that the check made or changed. After a worker: those of the patch that it wrote again.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) wrote: Vec<String>,
    /// What a worker made, or what a confirmation was of.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) patch: Patch,
    /// The files in which a worker has undone uncommitted work.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reverted: Vec<String>,
    /// Why a worker gave no patch, or a command no score.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) fault: Option<String>,
    /// The digest of the command, and of a tree's sources. Without one, it is of the command that the run began with.
    #[serde(rename = "command", skip_serializing_if = "is_default")]
    pub(crate) fingerprint: Option<String>,
    /// The time limit that it ran into.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) timed_out_after: Option<Seconds>,
    /// What the sandbox kept it from.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) refusals: Vec<Refusal>,
    /// Those under which that happened.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) permissions: Permissions,
}

impl CheckResult {
    /// With nothing left out that could be read.
    pub(crate) fn whole_output(&self) -> &str {
        self.long_output.as_ref().unwrap_or(&self.output)
    }

    pub(super) fn edit_output(&mut self, edit: impl Fn(&str) -> String) {
        for output in self.long_output.iter_mut().chain([&mut self.output]) {
            *output = edit(output);
        }
    }

    pub(crate) fn test_names(&self) -> impl Iterator<Item = &str> {
        let tests = self
            .test_results
            .iter()
            .flat_map(|results| results.tests.keys());
        tests.map(String::as_str)
    }

    /// The check as a whole, as if it were one test.
    pub(crate) fn as_test(&self) -> TestResult {
        let (status, message) = match self.passed {
            true => (TestStatus::Passed, String::new()),
            false => (TestStatus::Failed, self.output.clone()),
        };
        TestResult {
            status,
            message,
            ..TestResult::default()
        }
    }

    pub(super) fn refusal_behind_failure(&self) -> Option<&Refusal> {
        Refusal::behind(&self.refusals, &self.output).filter(|_| !self.passed)
    }

    /// Adds to the output what the command could not say itself.
    pub(super) fn with_ending(mut self, ending: Ending) -> Self {
        let refusal = (self.refusal_behind_failure())
            .or(Refusal::harmful(&self.refusals, &[]))
            .or(self.refusals.last())
            .filter(|_| !self.passed);
        let refusal = refusal.map(|refusal| format!("The sandbox kept it from {refusal}."));
        let ending = match (ending, self.timed_out_after) {
            (_, Some(limit)) => Some(format!("The check timed out after {limit}.")),
            (Ending::Exited(code), _) if code == 0 || !self.was_silent => None,
            (Ending::Exited(code), _) => Some(format!("The check exited with status {code}.")),
            _ => Some("The check was killed.".into()),
        };
        for note in refusal.iter().chain(&ending) {
            self.edit_output(|output| format!("{output}\n{note}").trim().into());
        }
        self
    }
}
