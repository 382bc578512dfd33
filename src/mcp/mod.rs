//! The MCP door: tool calls in, results out.

mod arguments;
mod catalog;
mod forge;
mod guard;
mod link;
mod network;
mod reason;
mod results;
mod runs;
mod sse;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    ListToolsResult, PaginatedRequestParams, Prompt, PromptArgument, PromptMessage, Role,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use self::catalog::{Action, Entry};
pub(crate) use self::link::serve_stdio;
pub(crate) use self::network::{Network, serve_network};
use crate::engine::Engine;
use crate::forge::library::Query;
use crate::{Error, Result, text};

/// Room for the largest input with JSON's escapes.
const MAX_MESSAGE_BYTES: usize = 8 << 20;
/// How long runs get to store their state when the server stops.
const FAREWELL: Duration = Duration::from_millis(1200);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Toolset {
    Reason,
    Think,
    Forge,
}

pub(crate) struct Options {
    pub(crate) toolsets: Vec<Toolset>,
    pub(crate) max_wait: Duration,
    pub(crate) max_runs: usize,
    pub(crate) stop: CancellationToken,
    /// Writes a line to stderr.
    pub(crate) log: Arc<dyn Fn(&str) + Send + Sync>,
}

#[derive(Clone)]
pub(crate) struct Server(Arc<Shared>);

struct Shared {
    engine: Engine,
    options: Options,
    tools: Vec<Entry>,
    runs: runs::Registry,
}

type Call = RequestContext<RoleServer>;

impl Server {
    pub(crate) fn new(engine: Engine, options: Options) -> Self {
        let mut tools = catalog::all(&engine.check_names());
        tools.retain(|tool| {
            tool.toolsets
                .iter()
                .any(|set| options.toolsets.contains(set))
        });
        Self(Arc::new(Shared {
            engine,
            options,
            tools,
            runs: runs::Registry::default(),
        }))
    }

    fn offers(&self, toolset: Toolset) -> bool {
        self.0.options.toolsets.contains(&toolset)
    }

    async fn call(&self, request: CallToolRequestParams, call: &Call) -> Result<results::Reply> {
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
        let (engine, arguments) = (
            &self.0.engine,
            arguments::read(tool, request.arguments.unwrap_or_default())?,
        );
        Ok(match tool.action {
            Action::Reason(algorithm) => return self.reason(algorithm, arguments, call).await,
            Action::RunResult => return self.run_result(&arguments, call).await,
            Action::Forge(verb) => return self.forge(verb, &arguments, call).await,
            Action::Providers => json!(engine.provider_states().await).into(),
            Action::MemoryStats => json!(engine.memory_stats()?).into(),
            Action::Think => {
                let thought: String = arguments.get("thought").unwrap_or_default();
                if !thought.trim().is_empty() {
                    engine.think(&thought, arguments.get::<String>("topic").as_deref())?;
                }
                results::Reply::text("Noted.")
            }
        })
    }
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
        _: Call,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools =
            ListToolsResult::with_all_items(self.0.tools.iter().map(Entry::advertised).collect());
        Ok(ListToolsResult {
            ttl_ms: Some(0),
            cache_scope: Some(CacheScope::Private),
            ..tools
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: Call,
    ) -> Result<CallToolResponse, ErrorData> {
        let reply = self
            .call(request, &call)
            .await
            .unwrap_or_else(|error| results::Reply::failure(&error));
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
        _: Call,
    ) -> Result<ListPromptsResult, ErrorData> {
        let sops = if self.offers(Toolset::Forge) {
            self.0.engine.library().list(&Query::default()).0
        } else {
            Vec::new()
        };
        let prompts = sops.into_iter().map(|found| {
            let description = if found.sop.description.is_empty() {
                "A saved procedure".into()
            } else {
                found.sop.description
            };
            Prompt::new(
                found.sop.name,
                Some(description),
                Some(vec![
                    PromptArgument::new("task").with_description("What to work on"),
                ]),
            )
        });
        Ok(ListPromptsResult {
            ttl_ms: Some(0),
            cache_scope: Some(CacheScope::Private),
            ..ListPromptsResult::with_all_items(prompts.collect())
        })
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Call,
    ) -> Result<GetPromptResponse, ErrorData> {
        let sop = self
            .0
            .engine
            .sop(&request.name)
            .map_err(|error| ErrorData::invalid_params(format!("{error}; {}", error.hint), None))?
            .sop;
        let task = request
            .arguments
            .as_ref()
            .and_then(|given| given.get("task")?.as_str())
            .filter(|task| !task.trim().is_empty());
        let lenses = sop
            .lenses
            .iter()
            .map(|lens| format!("{}: {}", lens.role, lens.instruction));
        let steps: String = sop
            .steps
            .iter()
            .cloned()
            .chain(lenses)
            .zip(1..)
            .map(|(step, number)| format!("\n{number}. {step}"))
            .collect();
        let text = format!(
            "Follow the procedure `{}`. Call forge_start with {}, then do one step at a time and submit each through forge_step.\n\nIts steps:{steps}",
            sop.name,
            json!({"task": task.unwrap_or("<the task at hand>"), "sop": sop.name}),
        );
        Ok(
            GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
                .with_description(sop.description)
                .into(),
        )
    }
}
