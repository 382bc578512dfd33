//! `sequentialthinking`, with the arguments and the result of the official server's tool of that name.

use rmcp::model::{CallToolRequestParams, CallToolResult};
use serde_json::json;

use super::arguments::Arguments;

use super::{Server, Toolset, results};
use crate::store::thoughts::Numbering;
use crate::sync::lock;
use crate::{Error, Result};

pub(super) const TOOL: &str = "sequentialthinking";
const MAX_BRANCHES: usize = 200;
const MAX_BRANCH_ID_BYTES: usize = 200;

/// One client's thoughts so far.
#[derive(Default)]
pub(super) struct History {
    branches: Vec<String>,
    length: usize,
}

impl Server {
    pub(super) async fn note_numbered_thought(
        &self,
        arguments: &Arguments,
    ) -> Result<CallToolResult> {
        let thought_number = arguments.get("thoughtNumber").unwrap_or(1);
        let total_thoughts = arguments.get("totalThoughts").unwrap_or(1);
        let numbering = Numbering {
            thought_number,
            total_thoughts: thought_number.max(total_thoughts),
            next_thought_needed: arguments.get("nextThoughtNeeded").unwrap_or_default(),
            is_revision: arguments.get("isRevision").unwrap_or_default(),
            revises_thought: arguments.get("revisesThought"),
            branch_from_thought: arguments.get("branchFromThought"),
            branch_id: arguments.get("branchId"),
            needs_more_thoughts: arguments.get("needsMoreThoughts").unwrap_or_default(),
        };
        if numbering.branch_id.as_ref().map_or(0, String::len) > MAX_BRANCH_ID_BYTES {
            return Err(Error::usage(
                format!("`branchId` is over {MAX_BRANCH_ID_BYTES} bytes"),
                "give a short name",
            ));
        }
        let thought = arguments.get("thought").unwrap_or_default();
        self.engine
            .think(thought, Some(TOOL.into()), Some(numbering.clone()))
            .await?;

        let mut history = lock(&self.thoughts);
        history.length += 1;
        let branch = numbering.branch_from_thought.and(numbering.branch_id);
        if let Some(branch) = branch.filter(|branch| !history.branches.contains(branch)) {
            history.branches.push(branch);
        }
        // The log keeps the older ones.
        let surplus = history.branches.len().saturating_sub(MAX_BRANCHES);
        history.branches.drain(..surplus);
        let result = json!({
            "thoughtNumber": numbering.thought_number,
            "totalThoughts": numbering.total_thoughts,
            "nextThoughtNeeded": numbering.next_thought_needed,
            "branches": history.branches,
            "thoughtHistoryLength": history.length,
        });
        Ok(results::structured(&result, result.clone()))
    }

    /// Where a call of this form belongs. None if it is not of this form.
    pub(super) fn pointer_for(&self, request: &CallToolRequestParams) -> Option<&'static str> {
        let is_given = |name| request.arguments.iter().any(|all| all.contains_key(name));
        let has_its_form = ["thoughtNumber", "nextThoughtNeeded", "totalThoughts"]
            .into_iter()
            .any(is_given);
        match (self.offers(Toolset::Sequential), request.name == TOOL) {
            (true, false) if has_its_form => {
                Some("numbered thoughts belong to the tool `sequentialthinking`; call that")
            }
            (false, is_meant) if is_meant || has_its_form => Some(
                "numbered thoughts belong to the tool `sequentialthinking`, which is off until the user adds `sequential` \
                to the server's toolsets",
            ),
            _ => None,
        }
    }
}
