//! The commands that a model runs by itself.

use crate::check::{Job, Sandbox, Tree};
use crate::repo::Patch;
use crate::run::journal::Found;
use crate::run::tree_entry::TreeEntry;
use crate::run::{Flow, Run};
use crate::text;
use crate::tool::{ToolCall, ToolResult};

impl Run {
    /// The first answer stands, so that a run which is resumed under other conditions keeps its prompts.
    pub(crate) async fn offers_shell(&self) -> Flow<bool> {
        let key = self.key("shell");
        if let Some(Found::Tree(TreeEntry::Shell { is_offered })) = self.recorded(&key, "") {
            return Ok(is_offered);
        }
        let Some(tree) = self.tree_unless_replay().await? else {
            return Ok(false);
        };
        let is_offered = self.sandbox_for_model(&tree).is_some();
        let entry = Found::Tree(TreeEntry::Shell { is_offered });
        self.write_down(&key, String::new(), entry).await;
        Ok(is_offered)
    }

    fn sandbox_for_model(&self, tree: &Tree<'_>) -> Option<Sandbox> {
        let services = self.services();
        (tree.sandbox_for_model(&services.sandbox)).filter(|_| services.may_name_commands)
    }

    pub(super) async fn run_for_model(
        &self,
        key: &str,
        call: ToolCall,
        patch: &Patch,
    ) -> Flow<ToolResult> {
        let (key, hash) = (
            format!("{key}/command"),
            text::digest(&[&call.input, &patch.digest()]),
        );
        let job = self.tree_unless_replay().await?.and_then(|tree| {
            let sandbox = self
                .sandbox_for_model(&tree)
                .filter(|_| call.is_command_line())?;
            Some(Job::ModelsCommand(tree, patch, &call.input, sandbox))
        });
        let output = match job {
            None if self.recorded(&key, &hash).is_some() => {
                Ok(self.result_of(key, hash, None).await?.output)
            }
            None if call.is_command_line() => Err("no command can be run here any more".into()),
            None => Err("that is too long for a command line, or holds a NUL".into()),
            job => Ok(self.result_of(key, hash, job).await?.output),
        };
        Ok(ToolResult::new(call, output))
    }
}
