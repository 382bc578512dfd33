//! The list of tools, and the set of them that a process has made ready.

use std::collections::BTreeMap;
use std::fmt;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use super::{
    Body, Definition, Effect, Function, MAX_INPUT_CHARS, Output, Tool, ToolCall, ToolResult,
    Workbench, calculator, check_output, code_exec, string_ops, tree, web_fetch,
};
use crate::config::{Access, Config, Key, Kind};
use crate::model::message::ToolSpec;
use crate::repo::Sources;
use crate::sync::blocking;
use crate::{Error, Result, text};

/// In the order in which models and users are shown them.
const TOOLS: &[Definition] = &[
    calculator::DEFINITION,
    string_ops::DEFINITION,
    code_exec::DEFINITION,
    web_fetch::DEFINITION,
    tree::LIST,
    tree::SEARCH,
    tree::READ,
    check_output::DEFINITION,
    tree::RUN,
];

#[async_trait]
impl Tool for Function {
    async fn call(&self, input: &str) -> Output {
        let (function, input) = (*self, input.to_owned());
        // Fractions of 10,000 digits take a while.
        let output = blocking(move || Ok(function(&input))).await;
        output.map_err(|error| error.message)?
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

    /// Those that read its sources.
    pub(crate) fn for_tree() -> impl Iterator<Item = Self> {
        Self::with_body(|body| matches!(body, Body::OnTree(_)))
    }

    pub(crate) fn is_calculator(self) -> bool {
        self.name() == calculator::DEFINITION.name
    }

    pub(crate) fn check_output() -> Self {
        let mut all = Self::with_body(|body| matches!(body, Body::OnCheckOutput(_)));
        all.next().expect("it is in the list")
    }

    pub(crate) fn command() -> Self {
        let mut all = Self::with_body(|body| matches!(body, Body::Command));
        all.next().expect("it is in the list")
    }

    fn with_body(is_meant: fn(&Body) -> bool) -> impl Iterator<Item = Self> {
        (0..TOOLS.len())
            .filter(move |index| is_meant(&TOOLS[*index].body))
            .map(Self)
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
        match TOOLS[self.0].body {
            Body::Pure(_) => Effect::None,
            Body::OnTree(_) | Body::OnCheckOutput(_) | Body::Command => Effect::ReadsTree,
            Body::Configured { effect, .. } => effect,
        }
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
        Self::with_body(|_| true)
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
    pub(crate) fn on_tree(self, sources: &Sources, bench: &Workbench) -> Option<ToolResult> {
        let output = match TOOLS[self.tool.0].body {
            Body::OnTree(call) => call(sources.with(&bench.patch), &self.input),
            Body::OnCheckOutput(call) => call(&bench.check_output, &self.input),
            _ => return None,
        };
        Some(ToolResult::new(self, output))
    }

    /// Whether a shell can be started with its input.
    pub(crate) fn is_command_line(&self) -> bool {
        self.input.len() <= MAX_INPUT_CHARS && !self.input.contains('\0')
    }
}

/// Each tool's switch, and then their own settings.
pub(crate) fn keys() -> Vec<Key> {
    let (mut switches, mut settings) = (Vec::new(), Vec::new());
    for id in ToolId::all() {
        let help = "Whether a run may be given this tool";
        let mut switch = Key::new(format!("tools.{id}"), Kind::Switch, help);
        if let Body::Configured {
            switch_variable,
            keys,
            ..
        } = TOOLS[id.0].body
        {
            switch = switch.variables(switch_variable);
            settings.extend(keys());
        }
        switches.push(switch.default(true).access(Access::Narrow));
    }
    [switches, settings].concat()
}

/// The tools that the config leaves switched on.
pub(crate) struct Toolbox(BTreeMap<ToolId, Box<dyn Tool>>);

impl Toolbox {
    pub(crate) fn new(config: &Config) -> Result<Self> {
        let switches: BTreeMap<ToolId, bool> = config.section("tools")?;
        let mut tools = BTreeMap::<_, Box<dyn Tool>>::new();
        for (id, is_on) in switches {
            match TOOLS[id.0].body {
                Body::Pure(function) if is_on => tools.insert(id, Box::new(function)),
                Body::Configured { new, .. } if is_on => tools.insert(id, new(config)?),
                _ => continue,
            };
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

    async fn ready(&self, id: ToolId) -> Result<&dyn Tool, String> {
        let Some(tool) = self.0.get(&id) else {
            return Err(format!("`tools.{id}` is false in the config"));
        };
        tool.unavailable().await.map_or(Ok(tool.as_ref()), Err)
    }

    pub(crate) async fn call(&self, call: ToolCall) -> ToolResult {
        let output = match self.ready(call.tool).await {
            Err(reason) => Err(format!("the tool is off: {reason}")),
            Ok(_) if call.input.chars().count() > MAX_INPUT_CHARS => {
                Err(format!("the input is over {MAX_INPUT_CHARS} characters"))
            }
            Ok(tool) => tool.call(&call.input).await,
        };
        ToolResult::new(call, output)
    }
}
