//! The MCP door: tool calls in, results out.

mod arguments;
mod catalog;
mod connections;
mod forge;
mod guard;
mod link;
mod network;
mod prompts;
mod reason;
mod results;
mod sessions;
mod sse;
mod tool_spec;
mod waiting;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub(crate) use self::link::serve_stdio;
pub(crate) use self::network::{Network, serve_network};
use self::results::ToolOutput;
use self::tool_spec::{Action, ToolSpec};
use crate::engine::{Engine, Policy, Wording};
use crate::forge::library::Query;
use crate::{Error, Result, text};

/// Room for the largest input with JSON's escapes.
const MAX_MESSAGE_BYTES: usize = 8 << 20;
/// Calls that are being worked on hold their arguments in memory.
const MAX_OPEN_CALLS: usize = 1024;
/// How long a server that is told to stop leaves for its last replies.
const LAST_REPLIES: Duration = Duration::from_millis(500);

/// A client is a program that other people's text may steer, so it is allowed nothing beyond its runs.
pub(crate) fn policy(max_runs: usize) -> Policy {
    let wording = Wording {
        submit: |id, index, output| {
            format!(
                "call forge_step with {{\"session_id\": \"{id}\", \"index\": {index}, \"output\": <{output}>}}"
            )
        },
        conclude: |_| ". Call forge_stop when you have a conclusion.".into(),
        ..Wording::default()
    };
    Policy {
        background_runs: max_runs,
        wording,
        ..Policy::default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Toolset {
    Reason,
    Think,
    Forge,
}

pub(crate) struct Options {
    pub(crate) toolsets: Vec<Toolset>,
    pub(crate) max_wait: Duration,

    pub(crate) stop: CancellationToken,
    /// Writes a line to stderr, without blocking.
    pub(crate) log: Arc<dyn Fn(&str) + Send + Sync>,
}

#[derive(Clone)]
pub(crate) struct Server(Arc<Shared>);

struct Shared {
    engine: Arc<Engine>,
    options: Options,
    tools: Vec<ToolSpec>,
    room_for_calls: Semaphore,
}

type CallContext = RequestContext<RoleServer>;

impl Server {
    pub(crate) fn new(engine: Engine, options: Options) -> Self {
        let mut tools = catalog::all(&engine.check_names());
        tools.retain(|tool| {
            tool.toolsets()
                .iter()
                .any(|set| options.toolsets.contains(set))
        });
        Self(Arc::new(Shared {
            engine: Arc::new(engine),
            options,
            tools,
            room_for_calls: Semaphore::new(MAX_OPEN_CALLS),
        }))
    }

    /// Serves until that ends, or a moment after the server is told to stop. Its runs are left resumable.
    async fn until_stopped(&self, serving: impl Future) {
        let Shared {
            engine, options, ..
        } = &*self.0;
        let told_to_stop = async {
            options.stop.cancelled().await;
            tokio::join!(engine.stop_runs(), tokio::time::sleep(LAST_REPLIES));
        };
        tokio::select! {
            _ = serving => engine.stop_runs().await,
            () = told_to_stop => {}
        }
    }

    fn offers(&self, toolset: Toolset) -> bool {
        self.0.options.toolsets.contains(&toolset)
    }

    async fn call(&self, request: CallToolRequestParams, call: &CallContext) -> Result<ToolOutput> {
        let Some(tool) = self.0.tools.iter().find(|tool| tool.name == request.name) else {
            let near = text::nearest(&request.name, self.0.tools.iter().map(|tool| tool.name));
            let hint = near.map_or("list the tools".into(), |near| {
                format!("did you mean `{near}`?")
            });
            return Err(Error::usage(
                format!("there is no tool `{}`", text::clip(&request.name, 60)),
                hint,
            ));
        };
        let Ok(_room) = self.0.room_for_calls.try_acquire() else {
            let message = format!("the server is busy: it works on {MAX_OPEN_CALLS} calls at once");
            return Err(Error::usage(message, "call again when one has ended"));
        };
        let engine = &self.0.engine;
        let arguments = arguments::read(tool, request.arguments.unwrap_or_default())?;
        match tool.action {
            Action::Reason(algorithm) => self.reason(algorithm, arguments, call).await,
            Action::RunResult => self.run_result(arguments, call).await,
            Action::Forge(verb) => self.forge(verb, arguments, call).await,
            Action::Providers => Ok(json!(engine.provider_states().await).into()),
            Action::MemoryStats => Ok(json!(engine.memory_stats().await?).into()),
            Action::Think => {
                let thought: String = arguments.get("thought").unwrap_or_default();
                if !thought.trim().is_empty() {
                    engine.think(thought, arguments.get("topic")).await?;
                }
                Ok(ToolOutput::text("Noted."))
            }
        }
    }
}

fn protocol_error(error: Error) -> ErrorData {
    ErrorData::invalid_params(format!("{error}; {}", error.hint), None)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let lines = [
            (
                Toolset::Reason,
                "For a hard problem call auto_reason. Trust `status`: only `verified` rests on an outside check. \
                On `running` call run_result; on `waiting` answer the question yourself through forge_step.",
            ),
            (
                Toolset::Forge,
                "The forge tools hold you to a procedure, one step at a time; forge_help explains them.",
            ),
            (Toolset::Think, "think is a scratchpad."),
        ];
        let instructions: Vec<_> = lines
            .into_iter()
            .filter(|(set, _)| self.offers(*set))
            .map(|(_, line)| line)
            .collect();
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_prompts()
                .build(),
        )
        .with_server_info(Implementation::new(
            env!("CARGO_PKG_NAME"),
            env!("CARGO_PKG_VERSION"),
        ))
        .with_instructions(instructions.join(" "))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: CallContext,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = ListToolsResult::with_all_items(
            self.0.tools.iter().map(ToolSpec::advertised).collect(),
        );
        Ok(ListToolsResult {
            ttl_ms: Some(0),
            cache_scope: Some(CacheScope::Private),
            ..tools
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: CallContext,
    ) -> Result<CallToolResponse, ErrorData> {
        let reply = self
            .call(request, &call)
            .await
            .unwrap_or_else(|error| ToolOutput::failure(&error));
        // Text alone: clients disagree on which half they show when there are two.
        let content = vec![ContentBlock::text(reply.text)];
        Ok(if reply.is_error {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        }
        .into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: CallContext,
    ) -> Result<ListPromptsResult, ErrorData> {
        let mut sops = Vec::new();
        if self.offers(Toolset::Forge) {
            let listing = self
                .0
                .engine
                .with_library(|library| Ok(library.list(&Query::default())))
                .await;
            (sops, _) = listing.map_err(protocol_error)?;
        }
        let prompts = sops
            .into_iter()
            .map(|found| prompts::advertised(found.sop))
            .collect();
        Ok(ListPromptsResult {
            ttl_ms: Some(0),
            cache_scope: Some(CacheScope::Private),
            ..ListPromptsResult::with_all_items(prompts)
        })
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: CallContext,
    ) -> Result<GetPromptResponse, ErrorData> {
        let found = self
            .0
            .engine
            .sop(&request.name)
            .await
            .map_err(protocol_error)?;
        let task = request
            .arguments
            .as_ref()
            .and_then(|given| given.get("task")?.as_str());
        Ok(prompts::filled_in(found.sop, task).into())
    }
}
