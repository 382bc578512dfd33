//! What the journal keeps of each step on the user's tree.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::check::CheckResult;
use crate::config::Seconds;
use crate::repo::{Excerpts, Lookup, Neighbourhood, Patch};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(super) enum TreeEntry {
    Excerpts(Excerpts),
    Lookups {
        lookups: BTreeMap<String, Lookup>,
    },
    Neighbourhood(Neighbourhood),
    Command(CheckResult),
    /// Whether a model is told that it may run commands.
    Shell {
        is_offered: bool,
    },
    // Older journals hold a command's result in one of these forms.
    Trial {
        #[serde(flatten)]
        result: CheckResult,
        conditions: Option<Conditions>,
    },
    Work {
        output: String,
        patch: Result<Patch, String>,
        conditions: Option<Conditions>,
    },
    Reading {
        value: Result<f64, String>,
        conditions: Option<Conditions>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Conditions {
    digest: String,
    timed_out_after: Option<Seconds>,
}

impl TreeEntry {
    pub(super) fn into_result(self) -> Option<CheckResult> {
        let mut result = CheckResult::default();
        let conditions = match self {
            Self::Excerpts(_)
            | Self::Neighbourhood(_)
            | Self::Lookups { .. }
            | Self::Shell { .. } => return None,
            Self::Command(result) => return Some(result),
            Self::Trial {
                result: stored,
                conditions,
            } => {
                result = stored;
                conditions
            }
            Self::Work {
                output,
                patch,
                conditions,
            } => {
                result.output = output;
                result.fault = patch.map(|patch| result.patch = patch).err();
                conditions
            }
            Self::Reading { value, conditions } => {
                result.fault = value.map(|value| result.score = Some(value)).err();
                conditions
            }
        };
        if let Some(conditions) = conditions {
            (result.fingerprint, result.timed_out_after) =
                (Some(conditions.digest), conditions.timed_out_after);
        }
        Some(result)
    }

    pub(super) fn forget_conditions(&mut self) {
        if let Some(result) = self.clone().into_result() {
            *self = Self::Command(CheckResult {
                fingerprint: None,
                ..result
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn each_older_form_gives_its_result() {
        let patch = json!({"a": {"before": null, "after": {"mode": "plain", "content": "x"}}});
        for (mut older, mut expected) in [
            (
                json!({"step": "trial", "passed": true, "output": "ok", "tests": 2, "patch": patch}),
                json!({"passed": true, "output": "ok", "patch": patch}),
            ),
            (
                json!({"step": "work", "output": "done", "patch": {"Ok": patch}}),
                json!({"output": "done", "patch": patch}),
            ),
            (
                json!({"step": "reading", "value": {"Ok": 3.0}}),
                json!({"score": 3.0}),
            ),
            (
                json!({"step": "reading", "value": {"Err": "it failed"}}),
                json!({"fault": "it failed"}),
            ),
        ] {
            older["conditions"] = json!({"digest": "d"});
            expected["command"] = Value::from("d");
            let entry: TreeEntry = serde_json::from_value(older).unwrap();
            assert_eq!(
                entry.into_result(),
                Some(serde_json::from_value(expected).unwrap())
            );
        }
    }
}
