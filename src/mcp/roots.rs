//! Which folders a client may name files in.

// The protocol has deprecated roots, and editors still send them.
#![allow(deprecated)]

use std::path::{Path, PathBuf};
use std::time::Duration;

use rmcp::model::{
    InputRequest, InputRequiredResult, InputResponses, ListRootsRequest, ListRootsResult,
};
use serde::Deserialize;
use url::Url;

use super::arguments::Arguments;
use super::tool_spec::{Action, ToolSpec, Verb};
use super::{CallContext, Server};
use crate::input::Project;
use crate::store::runs::Among;
use crate::sync::blocking;
use crate::task::{Policy, ProjectScope};
use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(5);
const REQUEST: &str = "roots";
/// From this version on, a server asks by answering the call with its question.
const ASKS_IN_REPLY_SINCE: &str = "2026-07-28";

#[derive(Clone)]
pub(crate) enum Roots {
    /// The client's, or else the server's folder.
    OfClient,
    /// Just these. With none, no file is read.
    Given(Vec<PathBuf>),
}

impl Server {
    /// The question that the client must answer before a call that reads files can go on, if any.
    pub(super) fn question_for_roots(
        &self,
        answers: Option<&InputResponses>,
        call: &CallContext,
    ) -> Option<InputRequiredResult> {
        let request = InputRequest::ListRoots(ListRootsRequest::default());
        (self.has_roots(call) && asks_in_reply(call) && answers.is_none())
            .then(|| InputRequiredResult::from_input_requests([(REQUEST.into(), request)].into()))
    }

    pub(super) fn has_roots(&self, call: &CallContext) -> bool {
        matches!(self.options.roots, Roots::OfClient)
            && call
                .client_capabilities()
                .is_some_and(|can| can.roots.is_some())
    }

    /// They are asked for at each call, since they may change.
    pub(super) async fn project_scope(
        &self,
        answers: Option<&InputResponses>,
        call: &CallContext,
    ) -> Result<ProjectScope> {
        let places = &self.engine.config.places;
        let (folders, scope): (_, fn(Project) -> ProjectScope) = match &self.options.roots {
            Roots::Given(folders) => (folders.clone(), ProjectScope::Within),
            Roots::OfClient => {
                let listed = self.clients_roots(answers, call).await?;
                let folders = listed.unwrap_or_else(|| vec![places.working.clone()]);
                (folders, ProjectScope::Around)
            }
        };
        let home = places.home.clone();
        blocking(move || Ok(Project::of(&folders, &home).map_or(ProjectScope::Nowhere, scope)))
            .await
    }

    /// The root of the tree that a stored run would go on to work on.
    pub(super) async fn tree_to_drive(
        &self,
        tool: &ToolSpec,
        arguments: &Arguments,
    ) -> Result<Option<PathBuf>> {
        let id: Option<String> = match tool.action {
            Action::RunResult if !arguments.values.contains_key("field") => arguments.get("run_id"),
            Action::Forge(Verb::Step) => arguments.get("session_id"),
            _ => None,
        };
        let Some(id) = id else { return Ok(None) };
        let among = match tool.action {
            Action::RunResult => Among::StrategyRuns,
            _ => Among::Sessions,
        };
        let head = self.engine.find(&id, among).await?;
        let is_changed = arguments.values.len() > 1;
        if head.status.is_final() && !is_changed {
            return Ok(None);
        }
        self.engine.tree_of(head).await
    }

    /// Whoever drives a run can read its tree.
    pub(super) fn ensure_is_clients(&self, root: &Path, scope: &ProjectScope) -> Result<()> {
        let own = scope.tree(&self.engine.config.places);
        match own.is_ok_and(|tree| tree.root == root || scope.holds(root)) {
            true => Ok(()),
            false => Err(Policy::only_in_shell("works on another project")),
        }
    }

    /// None if it has no roots. The server's folder may be any other, so it never stands in for roots that are not known.
    async fn clients_roots(
        &self,
        answers: Option<&InputResponses>,
        call: &CallContext,
    ) -> Result<Option<Vec<PathBuf>>> {
        if !self.has_roots(call) {
            return Ok(None);
        }
        let listed = if asks_in_reply(call) {
            answers.and_then(|answers| ListRootsResult::deserialize(answers.get(REQUEST)?).ok())
        } else {
            let asked = tokio::time::timeout(PATIENCE, call.peer.list_roots()).await;
            asked.ok().and_then(Result::ok)
        };
        let Some(ListRootsResult { roots, .. }) = listed else {
            return Err(Error::usage(
                "the client did not say which folders are its roots",
                "call again, send the text as `context`, or have the user give the server a root",
            ));
        };
        let folders = roots.iter().filter_map(|root| folder_of(&root.uri));
        Ok((!roots.is_empty()).then(|| folders.collect()))
    }
}

fn folder_of(uri: &str) -> Option<PathBuf> {
    let url = Url::parse(uri).ok().filter(|url| url.scheme() == "file")?;
    url.to_file_path().ok()
}

fn asks_in_reply(call: &CallContext) -> bool {
    call.protocol_version()
        .is_some_and(|version| version.as_str() >= ASKS_IN_REPLY_SINCE)
}

pub(super) fn project(scope: &ProjectScope) -> Result<Project> {
    match scope {
        ProjectScope::Around(project) | ProjectScope::Within(project) => Ok(project.clone()),
        ProjectScope::AroundWorkingFolder | ProjectScope::Nowhere => Err(Error::usage(
            "`files` is off, since this server has been given no root folder",
            "send the text as `context`, or have the user give the server a root",
        )),
    }
}
