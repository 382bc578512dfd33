//! What an agent's client says when the agent begins or wants to stop, and what it is told.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Error, Result, text};

/// Claude Code cuts a longer text.
const MAX_REASON_CHARS: usize = 9000;

/// The fields of all clients. Cursor also runs Claude Code's hooks, so these say who is asking, and no flag does.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    pub(super) transcript_path: Option<PathBuf>,
    pub(super) stop_hook_active: Option<bool>,
    /// This and the rest are Cursor's.
    conversation_id: Option<String>,
    workspace_roots: Option<Vec<PathBuf>>,
    status: Option<String>,
    pub(super) loop_count: Option<u32>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Decision {
    /// With what the user is to be told, if anything.
    Allow(Vec<String>),
    /// With what the agent is told.
    Block(String),
}

impl Input {
    pub(crate) fn parse(input: &str) -> Result<Self> {
        let fields = serde_json::from_str::<serde_json::Map<String, Value>>(input);
        fields.and_then(Self::deserialize).map_err(|error| {
            Error::usage(
                format!("the hook's input is not what an agent sends: {error}"),
                "`rtk hook install` has an agent run it",
            )
        })
    }

    pub(crate) fn folder(&self) -> Option<&PathBuf> {
        let named = self.cwd.iter().chain(self.workspace_roots.iter().flatten());
        named
            .into_iter()
            .find(|folder| !folder.as_os_str().is_empty())
    }

    pub(super) fn conversation(&self) -> &str {
        (self.conversation_id.as_ref().or(self.session_id.as_ref())).map_or("", String::as_str)
    }

    /// By the user, or by an error.
    pub(super) fn is_cut_short(&self) -> bool {
        self.status
            .as_ref()
            .is_some_and(|status| status != "completed")
    }

    fn is_from_cursor(&self) -> bool {
        self.loop_count.is_some() || self.conversation_id.is_some()
    }

    /// It never holds up a prompt.
    pub(crate) fn reply_to_start(&self) -> Value {
        match self.is_from_cursor() {
            true => json!({"continue": true}),
            false => json!({}),
        }
    }

    /// Codex refuses any field that it does not know.
    pub(crate) fn reply(&self, decision: &Decision) -> Value {
        let is_cursor = self.is_from_cursor();
        let fitted =
            |text: &str| text::clip_middle(&text::printable(text), MAX_REASON_CHARS).into_owned();
        match decision {
            Decision::Block(reason) if is_cursor => json!({"followup_message": fitted(reason)}),
            Decision::Block(reason) => json!({"decision": "block", "reason": fitted(reason)}),
            Decision::Allow(news) if is_cursor || news.is_empty() => json!({}),
            Decision::Allow(news) => {
                json!({"systemMessage": fitted(&format!("rtk: {}", news.join("\n")))})
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const FIELD: &str = r#""(session_id|cwd|transcript_path|conversation_id|workspace_roots|status|loop_count|other)": ?(null|0|-1|1e99|true|""|"a\\u0000思"|\["/a"\]|\[\]|\{\})"#;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn any_input_is_refused_or_gets_a_reply_that_its_client_takes(
            fields in prop::collection::vec(FIELD, 0..5),
            (reason, times) in (r"x[\x1b\n思 ]{0,9}", 1..2000_usize),
        ) {
            let Ok(stop) = Input::parse(&format!("{{{}}}", fields.join(","))) else { return Ok(()) };
            prop_assert_eq!(stop.reply(&Decision::Allow(Vec::new())), json!({}));
            let block = stop.reply(&Decision::Block(reason.repeat(times)));
            let said = block.get("reason").xor(block.get("followup_message")).and_then(Value::as_str).unwrap();
            prop_assert!((1..10_000).contains(&said.chars().count()) && !said.contains('\x1b'));
        }
    }
}
