//! The MCP front end: tool calls in, results out.

mod arguments;
mod catalog;
mod connections;
mod evidence;
mod forge;
mod guard;
mod link;
mod network;
mod numbered_thoughts;
mod peer;
mod prompts;
mod reason;
mod results;
mod roots;
mod sessions;
mod tasks;
mod tool_spec;
mod waiting;
mod wording;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub(crate) use self::link::serve_stdio;
pub(crate) use self::network::{Network, serve_network};

pub(crate) use self::roots::Roots;
use self::tool_spec::{Action, ToolSpec, Verb};
use crate::engine::Engine;
use crate::forge::library::Query;
use crate::task::{Policy, ProjectScope, Wording};
use crate::{Error, Result, notice, text};

/// Room for the largest input with JSON's escapes.
const MAX_MESSAGE_BYTES: usize = 8 << 20;
/// Calls that are being worked on hold their arguments in memory.
const MAX_OPEN_CALLS: usize = 1024;
/// How long a server that is told to stop leaves for its last replies.
const LAST_REPLIES: Duration = Duration::from_millis(500);

const NO_CHECK: &str = "verify, fix and improve are offered once the user has named a check under `checks` in rtk's config.";

/// A client is a program that other people's text may steer, so it is allowed nothing beyond its runs.
pub(crate) fn policy(max_runs: usize) -> Policy {
    let wording = Wording {
        submit: |id, index, output| {
            format!(
                "call forge_step with {{\"session_id\": \"{id}\", \"index\": {index}, \"output\": \"<{output}>\"}}"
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
    Sequential,
}

pub(crate) struct Options {
    pub(crate) toolsets: Vec<Toolset>,
    pub(crate) max_wait: Duration,
    pub(crate) roots: Roots,
    pub(crate) stop: CancellationToken,
    /// Writes a line to stderr, without blocking.
    pub(crate) log: Arc<dyn Fn(&str) + Send + Sync>,
}

#[derive(Clone)]
pub(crate) struct Server {
    engine: Arc<Engine>,
    options: Arc<Options>,
    tools: Arc<[ToolSpec]>,
    room_for_calls: Arc<Semaphore>,
    /// These two are the client's own. All else is shared.
    thoughts: Arc<Mutex<numbered_thoughts::History>>,
    last_run: Arc<Mutex<Option<String>>>,
}

type CallContext = RequestContext<RoleServer>;

impl Server {
    pub(crate) fn new(engine: Engine, options: Options) -> Self {
        text::encoding::withhold_flag();
        let mut tools = catalog::all(&engine.check_names());
        let is_wanted = |set| options.toolsets.contains(set);
        tools.retain(|tool| tool.toolsets().iter().any(is_wanted));
        Self {
            engine: Arc::new(engine),
            options: Arc::new(options),
            tools: tools.into(),
            room_for_calls: Arc::new(Semaphore::new(MAX_OPEN_CALLS)),
            thoughts: Arc::default(),
            last_run: Arc::default(),
        }
    }

    fn for_new_client(&self) -> Self {
        Self {
            thoughts: Arc::default(),
            last_run: Arc::default(),
            ..self.clone()
        }
    }

    /// Serves until that ends, or a moment after the server is told to stop. Its runs are left resumable.
    async fn until_stopped(&self, serving: impl Future) {
        let engine = &self.engine;
        let told_to_stop = async {
            self.options.stop.cancelled().await;
            tokio::join!(engine.stop_runs(), tokio::time::sleep(LAST_REPLIES));
        };
        tokio::select! {
            _ = serving => engine.stop_runs().await,
            () = told_to_stop => {}
        }
    }

    fn offers(&self, toolset: Toolset) -> bool {
        self.options.toolsets.contains(&toolset)
    }

    fn tool(&self, name: &str, pointer: Option<&str>) -> Result<&ToolSpec> {
        let tools = &self.tools;
        let needs_check = self.offers(Toolset::Reason)
            && tasks::NEED_CHECK
                .iter()
                .any(|task| task.tool_name() == name);
        tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
            let hint = pointer
                .or(needs_check.then_some(NO_CHECK))
                .map(String::from)
                .or_else(|| text::suggestion(name, tools.iter().map(|tool| tool.name)))
                .unwrap_or_else(|| "list the tools".into());
            Error::usage(format!("there is no tool `{}`", text::clip(name, 60)), hint)
        })
    }

    /// `pointer` says which other tool a call of this form belongs to.
    async fn call(
        &self,
        tool: &ToolSpec,
        request: CallToolRequestParams,
        pointer: Option<&str>,
        call: &CallContext,
    ) -> Result<CallToolResponse> {
        let given = request.arguments.unwrap_or_default();
        let pointing = |error: Error| Error {
            hint: pointer.map_or(error.hint, String::from),
            ..error
        };
        let Ok(_room) = self.room_for_calls.try_acquire() else {
            let message = format!("the server is busy: it works on {MAX_OPEN_CALLS} calls at once");
            return Err(Error::usage(message, "call again when one has ended"));
        };
        let mut arguments = arguments::read(tool, given).map_err(pointing)?;
        arguments.warnings.extend(pointer.map(String::from));

        let names_files = arguments
            .get::<Vec<String>>("files")
            .is_some_and(|files| !files.is_empty());
        let tree = self.tree_to_drive(tool, &arguments).await?;
        let reads_project = names_files || tool.reads_project || tree.is_some();
        let seeks_sop = arguments.values.contains_key("sop")
            || matches!(
                tool.action,
                Action::Forge(Verb::SopList | Verb::SopGet | Verb::SopDelete)
            );
        let mut scope = ProjectScope::Nowhere;
        // A run is kept under its project, which is worth a question only where it bears on the run itself.
        let notes_project = matches!(tool.action, Action::Reason(algorithm)
            if !self.has_roots(call) || algorithm.uses_memory() || arguments.values.contains_key("continue"));
        let starts_session =
            matches!(tool.action, Action::Forge(Verb::Start)) && !self.has_roots(call);
        if reads_project || seeks_sop || notes_project || starts_session {
            let answers = request.input_responses.as_ref();
            if let Some(question) = self.question_for_roots(answers, call) {
                return Ok(question.into());
            }
            match self.project_scope(answers, call).await {
                Ok(found) => scope = found,
                Err(error) if reads_project => return Err(error),
                // The rest can do without a project.
                Err(_) => {}
            }
        }
        if let Some(root) = tree {
            self.ensure_is_clients(&root, &scope)?;
        }
        let engine = &self.engine;
        let output = match tool.action {
            Action::Reason(algorithm) => self.reason(algorithm, arguments, scope, call).await?,
            Action::RunResult => self.run_result(arguments, call).await?,
            Action::Forge(verb) => self.forge(verb, arguments, scope, call).await?,
            // One client makes structured content of any JSON text, and then refuses it unless it is an object.
            Action::Providers => {
                let providers = json!(engine.provider_states().await);
                results::structured(&providers, json!({"providers": providers}))
            }
            Action::MemoryStats => results::success(json!(engine.memory_stats().await?)),
            Action::NumberedThought => self.note_numbered_thought(&arguments).await?,
            Action::Think => {
                let thought: String = arguments.get("thought").unwrap_or_default();
                if !thought.trim().is_empty() {
                    engine.think(thought, arguments.get("topic"), None).await?;
                }
                results::success(pointer.map_or("Noted.".into(), |pointer| {
                    format!("Noted, without its number: {pointer}.")
                }))
            }
        };
        Ok(output.into())
    }

    /// Some clients show their model only the first 250 characters, so the choice of tool comes first.
    fn instructions(&self) -> String {
        let lines = [
            (
                Toolset::Reason,
                "Second opinion: ask. Faults in a change: review. Hard problem: auto_reason. \
                Another model does these, and sees only the problem, context and files you give.",
            ),
            (
                Toolset::Forge,
                "To follow a procedure yourself: forge_start.",
            ),
            (Toolset::Think, "To note a thought: think."),
            (
                Toolset::Sequential,
                "To think in numbered steps yourself: sequentialthinking.",
            ),
            (
                Toolset::Reason,
                "Trust `status`: only `verified` rests on an outside check. On `running` call run_result; \
                on `waiting` answer the question yourself through forge_step.",
            ),
            (
                Toolset::Reason,
                match self.engine.check_names().is_empty() {
                    true => NO_CHECK,
                    false => "Before you call a change done: verify.",
                },
            ),
            (Toolset::Forge, "forge_help explains procedures."),
        ];
        let offered = lines.into_iter().filter(|(set, _)| self.offers(*set));
        offered.map(|(_, line)| line).collect::<Vec<_>>().join(" ")
    }
}

fn protocol_error(error: Error) -> ErrorData {
    let error = wording::for_agent(&error);
    ErrorData::invalid_params(format!("{error}; {}", error.hint), None)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_prompts();
        let program = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ServerConfig::new(capabilities.build())
            .with_server_info(program)
            .with_instructions(self.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: CallContext,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.tools.iter().map(ToolSpec::advertised);
        Ok(ListToolsResult {
            ttl_ms: Some(0),
            cache_scope: Some(CacheScope::Private),
            ..ListToolsResult::with_all_items(tools.collect())
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: CallContext,
    ) -> Result<CallToolResponse, ErrorData> {
        let pointer = self.pointer_for(&request);
        let tool = self.tool(&request.name, pointer).map_err(protocol_error)?;
        let calling = Box::pin(self.call(tool, request, pointer, &call));
        let (response, notices) = notice::gathered(calling).await;
        let mut response = response.unwrap_or_else(|error| {
            results::failure(json!({"success": false, "error": wording::for_agent(&error)})).into()
        });
        if let CallToolResponse::Complete(result) = &mut response {
            notices
                .iter()
                .for_each(|notice| results::warn(result, notice));
        }
        Ok(response)
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: CallContext,
    ) -> Result<ListPromptsResult, ErrorData> {
        let mut sops = Vec::new();
        if self.offers(Toolset::Forge) {
            let listing = self
                .engine
                .with_library(|library| Ok(library.list(&Query::default())));
            (sops, _) = listing.await.map_err(protocol_error)?;
        }
        let prompts = sops.into_iter().map(|found| prompts::advertised(found.sop));
        Ok(ListPromptsResult {
            ttl_ms: Some(0),
            cache_scope: Some(CacheScope::Private),
            ..ListPromptsResult::with_all_items(prompts.collect())
        })
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: CallContext,
    ) -> Result<GetPromptResponse, ErrorData> {
        let scope = ProjectScope::default();
        let found = self.engine.sop_to_share(&scope, &request.name).await;
        let given = request.arguments.unwrap_or_default();
        let prompt = found.and_then(|found| prompts::filled_in(found.sop, &given));
        Ok(prompt.map_err(protocol_error)?.into())
    }
}
