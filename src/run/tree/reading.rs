//! Reading the tree's sources.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::Tree;
use crate::repo::{Clues, Excerpts, Lookup, Patch, Roles, Sources};
use crate::run::journal::Found;
use crate::run::tree_entry::TreeEntry;
use crate::run::{Activity, Flow, Halt, Run};
use crate::sync::blocking;
use crate::text;
use crate::tool::{ToolCall, ToolId, ToolResult, Workbench};

impl Run {
    /// The files to show unasked, given what the user and the check have said.
    pub(crate) async fn excerpts(
        &self,
        patch: &Patch,
        mut clues: Clues,
        roles: &Roles,
    ) -> Flow<Excerpts> {
        // A replay may have no commands.
        let hash = text::digest(&[&clues.problem, &clues.output, &clues.failures]);
        let services = self.services();
        let measure = services
            .workspace
            .iter()
            .flat_map(|workspace| &workspace.config.measure);
        clues.commands = itertools::join(
            services
                .check
                .iter()
                .map(|check| &check.command)
                .chain(measure),
            "\n",
        );
        let (patch, roles) = (patch.clone(), roles.clone());
        let read = move |sources: &Sources| {
            TreeEntry::Excerpts(sources.with(&patch).excerpts(&clues, &roles))
        };
        match self.read_tree("excerpts", hash, read).await? {
            TreeEntry::Excerpts(excerpts) => Ok(excerpts),
            _ => Err(not_recorded(self.key("excerpts"))),
        }
    }

    /// Whether a command gives the tree a score.
    pub(crate) fn measures_tree(&self) -> bool {
        (self.services().workspace.as_ref())
            .is_some_and(|workspace| workspace.config.measure.is_some())
    }

    /// What each of `names` stands for.
    pub(crate) async fn look_up(
        &self,
        name: &str,
        names: BTreeSet<String>,
    ) -> Flow<BTreeMap<String, Lookup>> {
        let hash = text::digest(&names.iter().map(String::as_str).collect::<Vec<_>>());
        let look = move |sources: &Sources| {
            let lookups = names
                .into_iter()
                .map(|name| (name.clone(), sources.look_up(&name)));
            TreeEntry::Lookups {
                lookups: lookups.collect(),
            }
        };
        match self.read_tree(name, hash, look).await? {
            TreeEntry::Lookups { lookups } => Ok(lookups),
            _ => Err(not_recorded(self.key(name))),
        }
    }

    /// For work on sources that may take long, which must not keep the run from being stopped.
    pub(crate) async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Flow<T> {
        Ok(self.unless_stopped(blocking(move || Ok(work()))).await??)
    }

    /// Reading costs nothing, so a resumed run reads again and notices what has changed.
    pub(super) async fn read_tree(
        &self,
        name: &str,
        hash: String,
        read: impl FnOnce(&Sources) -> TreeEntry + Send + 'static,
    ) -> Flow<TreeEntry> {
        let key = self.key(name);
        let recorded = match self.recorded(&key, &hash) {
            Some(Found::Tree(entry)) => Some(entry),
            _ => None,
        };
        let Some(Tree { sources, .. }) = self.tree_unless_replay().await? else {
            return recorded.ok_or(not_recorded(key));
        };
        let reading = blocking(move || Ok(read(&sources)));
        let entry = self.unless_stopped(reading).await??;
        if recorded.as_ref() != Some(&entry) {
            self.write_down(&key, hash, Found::Tree(entry.clone()))
                .await;
        }
        Ok(entry)
    }

    /// None in a replay, or for a tool of another kind.
    pub(in crate::run) async fn use_tree_tool(
        &self,
        key: &str,
        call: ToolCall,
        bench: &Workbench,
    ) -> Flow<Option<ToolResult>> {
        if call.tool == ToolId::command() && !self.is_replay() {
            return self.run_for_model(key, call, &bench.patch).await.map(Some);
        }
        let of_workspace = self.tree_unless_replay().await?.map(|tree| tree.sources);
        // A review's own sources withhold more.
        let Some(sources) = self.services().sources.clone().or(of_workspace) else {
            return Ok(None);
        };
        let (activity, bench) = (Activity::UsingTool(call.tool), bench.clone());
        let reading = blocking(move || Ok(call.on_tree(&sources, &bench)));
        Ok(self.perform(key, activity, reading).await??)
    }
}

fn not_recorded(key: String) -> Halt {
    Halt::not_recorded(key, "this step")
}
