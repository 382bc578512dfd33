//! Results that one run keeps for the next, for as long as nothing has changed that could sway the check.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::repo::Patch;
use crate::run::{Flow, Run};
use crate::store::runs::ItemKind;
use crate::text;

/// They differ from one call to the next, or tell only of the terminal.
const PASSING_VARIABLES: &str = "_= SHLVL= OLDPWD= PWD= TERM= TERM_ COLUMNS= LINES= SSH_ TMUX";

impl Run {
    /// A digest of the tree with `patch`, its ignored files, the check, the environment and the day.
    pub(crate) async fn conditions_with(&self, patch: &Patch) -> Flow<String> {
        let tree = self.tree_at_hand().await?;
        let variables = std::env::vars_os()
            .map(|(name, value)| format!("{}={}", name.display(), value.display()));
        let lasting = variables.filter(|variable| {
            !PASSING_VARIABLES
                .split(' ')
                .any(|start| variable.starts_with(start))
        });
        let mut parts = Vec::from_iter(itertools::sorted(lasting));
        parts.extend([
            tree.sources.fingerprint_with(patch),
            self.unless_stopped(tree.workspace.state_of_ignored())
                .await??,
            serde_json::json!([tree.check, self.services().sandbox.permissions()]).to_string(),
            format!(
                "{} {}",
                env!("CARGO_PKG_VERSION"),
                chrono::Utc::now().date_naive()
            ),
        ]);
        Ok(text::digest(&Vec::from_iter(
            parts.iter().map(String::as_str),
        )))
    }

    pub(crate) async fn kept<T: DeserializeOwned + Send + 'static>(
        &self,
        key: &str,
        is_wanted: bool,
    ) -> Flow<Option<T>> {
        if !is_wanted {
            return Ok(None);
        }
        self.unless_stopped(self.services().writer.of_any_run(ItemKind::Reusable, key))
            .await
    }

    pub(crate) async fn keep(&self, key: &str, value: impl Serialize + Send + 'static) {
        let mut changes = self.services().writer.changes();
        changes.replace(ItemKind::Reusable, key, value);
        changes.commit(&self.services().stop).await;
    }
}
