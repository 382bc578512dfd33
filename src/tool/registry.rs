//! The list of tools, and the set of them that a process has made ready.

use std::collections::BTreeMap;
use std::fmt;

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::calculator::Calculator;
use super::code_exec::CodeExec;
use super::string_ops::StringOps;
use super::web_fetch::WebFetch;
use super::{Effect, MAX_INPUT_CHARS, Output, Tool, ToolCall, ToolResult, tree};
use crate::config::{Access, Config, Key, Kind};
use crate::model::message::{Parameter, ToolSpec};
use crate::repo::Sources;
use crate::{Error, Result, text};

/// In the order in which models and users are shown them.
const TOOLS: &[Registration] = &[
    Registration::of::<Calculator>(),
    Registration::of::<StringOps>(),
    Registration::of::<CodeExec>(),
    Registration::of::<WebFetch>(),
    Registration::on_tree(
        "list_files",
        "Lists the files in a folder of the project.",
        Parameter {
            name: "folder",
            description: "Its path; . is the whole project",
        },
        tree::list,
    ),
    Registration::on_tree(
        "search_files",
        "Gives the lines of the project that hold a text.",
        Parameter {
            name: "text",
            description: "The exact text",
        },
        tree::search,
    ),
    Registration::on_tree(
        "read_file",
        "Reads a file of the project.",
        Parameter {
            name: "path",
            description: "PATH, or PATH:FIRST-LAST for some of its lines",
        },
        tree::read,
    ),
];

struct Registration {
    name: &'static str,
    description: &'static str,
    input: Parameter,
    effect: Effect,
    switch_variable: Option<&'static str>,
    keys: fn() -> Vec<Key>,
    body: Body,
}

enum Body {
    /// It is made once, from the config.
    Configured(fn(&Config) -> Result<Box<dyn AnyTool>>),
    /// It needs a run's tree, so no user can ask for it or switch it off.
    OnTree(fn(&Sources, &str) -> Output),
}

impl Registration {
    const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            input: T::INPUT,
            effect: T::EFFECT,
            switch_variable: T::SWITCH_VARIABLE,
            keys: T::keys,
            body: Body::Configured(|config| Ok(Box::new(T::new(config)?))),
        }
    }

    const fn on_tree(
        name: &'static str,
        description: &'static str,
        input: Parameter,
        call: fn(&Sources, &str) -> Output,
    ) -> Self {
        Self {
            name,
            description,
            input,
            effect: Effect::ReadsTree,
            switch_variable: None,
            keys: Vec::new,
            body: Body::OnTree(call),
        }
    }
}

/// A [`Tool`] without its types, so that different ones can share a list.
trait AnyTool: Send + Sync {
    fn obstacle(&self) -> BoxFuture<'_, Option<String>>;
    fn call_with_text<'a>(&'a self, input: &'a str) -> BoxFuture<'a, Output>;
}

impl<T: Tool> AnyTool for T {
    fn obstacle(&self) -> BoxFuture<'_, Option<String>> {
        Box::pin(self.unavailable())
    }

    fn call_with_text<'a>(&'a self, input: &'a str) -> BoxFuture<'a, Output> {
        let arguments = input
            .parse::<T::Arguments>()
            .map_err(|fault| fault.to_string());
        Box::pin(async { self.call(arguments?).await })
    }
}

/// One of the registered tools. It is stored by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct ToolId(usize);

impl ToolId {
    /// Those that a user can ask for.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..TOOLS.len())
            .map(Self)
            .filter(|tool| tool.effect() != Effect::ReadsTree)
    }

    pub(crate) fn for_tree() -> impl Iterator<Item = Self> {
        (0..TOOLS.len())
            .map(Self)
            .filter(|tool| tool.effect() == Effect::ReadsTree)
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        let wanted = name.trim().to_lowercase().replace('-', "_");
        Self::all()
            .find(|tool| tool.name() == wanted)
            .ok_or_else(|| {
                Error::usage(
                    format!("there is no tool `{}`", text::clip(name, 40)),
                    format!("choose from {}", Self::listed()),
                )
            })
    }

    /// Every tool's name, with commas.
    pub(crate) fn listed() -> String {
        Self::all().map(Self::name).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn name(self) -> &'static str {
        TOOLS[self.0].name
    }

    /// What its input is to be.
    pub(crate) fn usage(self) -> &'static str {
        TOOLS[self.0].input.description
    }

    pub(crate) fn spec(self) -> ToolSpec {
        let tool = &TOOLS[self.0];
        ToolSpec {
            name: tool.name,
            description: tool.description,
            parameters: std::slice::from_ref(&tool.input),
        }
    }

    pub(crate) fn effect(self) -> Effect {
        TOOLS[self.0].effect
    }
}

impl fmt::Display for ToolId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl TryFrom<String> for ToolId {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        Self::for_tree()
            .find(|tool| tool.name() == name)
            .map_or_else(|| Self::named(&name), Ok)
    }
}

impl From<ToolId> for String {
    fn from(tool: ToolId) -> Self {
        tool.name().into()
    }
}

impl ToolCall {
    /// None unless its tool is one for trees. This blocks.
    pub(crate) fn on_tree(self, sources: &Sources) -> Option<ToolResult> {
        let Body::OnTree(call) = TOOLS[self.tool.0].body else {
            return None;
        };
        let output = call(sources, &self.input);
        Some(ToolResult::new(self, output))
    }
}

/// Each tool's switch, and then their own settings.
pub(crate) fn keys() -> Vec<Key> {
    let mut keys = Vec::new();
    for tool in ToolId::all().map(|id| &TOOLS[id.0]) {
        let switch = Key::new(
            format!("tools.{}", tool.name),
            Kind::Switch,
            "Whether a run may be given this tool",
        );
        keys.push(
            switch
                .default(true)
                .access(Access::Narrow)
                .variables(tool.switch_variable),
        );
    }
    keys.extend(TOOLS.iter().flat_map(|tool| (tool.keys)()));
    keys
}

/// The tools that the config leaves switched on.
pub(crate) struct Toolbox(BTreeMap<ToolId, Box<dyn AnyTool>>);

impl Toolbox {
    pub(crate) fn new(config: &Config) -> Result<Self> {
        let switches: BTreeMap<ToolId, bool> = config.section("tools")?;
        let mut tools = BTreeMap::new();
        for (id, is_on) in switches {
            if let (true, Body::Configured(new)) = (is_on, &TOOLS[id.0].body) {
                tools.insert(id, new(config)?);
            }
        }
        Ok(Self(tools))
    }

    pub(crate) fn switched_on(&self) -> impl Iterator<Item = ToolId> {
        self.0.keys().copied()
    }

    /// Why the tool cannot be used here, if it cannot.
    pub(crate) async fn unavailable(&self, id: ToolId) -> Option<String> {
        self.ready(id).await.err()
    }

    async fn ready(&self, id: ToolId) -> Result<&dyn AnyTool, String> {
        let Some(tool) = self.0.get(&id) else {
            return Err(format!("`tools.{id}` is false in the config"));
        };
        match tool.obstacle().await {
            Some(reason) => Err(reason),
            None => Ok(tool.as_ref()),
        }
    }

    pub(crate) async fn call(&self, call: ToolCall) -> ToolResult {
        let output = match self.ready(call.tool).await {
            Err(reason) => Err(format!("the tool is off: {reason}")),
            Ok(_) if call.input.chars().count() > MAX_INPUT_CHARS => {
                Err(format!("the input is over {MAX_INPUT_CHARS} characters"))
            }
            Ok(tool) => tool.call_with_text(&call.input).await,
        };
        ToolResult::new(call, output)
    }
}
