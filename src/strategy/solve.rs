//! The plainest question, which several strategies share: solve the problem.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::tool_loop::MayUseTools;
use crate::model::ModelChoice;
use crate::run::{Prompt, Question};

/// The length that a model is asked to keep one thought to.
pub(super) const THOUGHT_CHARS: usize = 1000;

#[derive(Default)]
pub(super) struct Solve {
    /// What earlier attempts have taught.
    pub(super) notes: String,
    /// It should not come out as an earlier attempt did.
    pub(super) is_retry: bool,
    /// It is one of many independent samples.
    pub(super) is_sample: bool,
    pub(super) model: Option<ModelChoice>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Solution {
    #[schemars(length(min = 1, max = 12), inner(length(max = THOUGHT_CHARS)))]
    pub(super) thoughts: Vec<String>,
    pub(super) answer: String,
}

impl Question for Solve {
    const KIND: &str = "solve";
    const VERSION: u32 = 1;
    type Reply = Solution;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "solver".into(),
            notes: self.notes.clone(),
            instruction:
                "Work the problem out step by step, then put only the final result in `answer`."
                    .into(),
            size: 3072,
            is_varied: self.is_retry || self.is_sample,
            is_dispensable: self.is_sample,
            model: self.model.clone(),
            ..Prompt::default()
        }
    }
}

impl MayUseTools for Solve {
    fn example_thought(text: &str) -> Option<Value> {
        Some(text.into())
    }
}
