//! The tools that a model can call. A new one has a [`Definition`], and joins the list in [`registry`].

mod address;
mod calculator;
mod check_output;
mod code_exec;
mod registry;
#[cfg(target_os = "linux")]
mod sandbox;
mod string_ops;
mod tree;
mod web_fetch;

use std::borrow::Cow;
use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

pub(crate) use self::registry::{ToolId, Toolbox, keys};
pub(crate) use self::web_fetch::fetch_for_user;
use crate::config::{Config, Key};
use crate::model::message::Parameter;
use crate::repo::{Patch, Patched};
use crate::{Result, text};

const MAX_INPUT_CHARS: usize = 100_000;
/// Each has its own room, so that a long input cannot push its result out.
const SHOWN_INPUT_CHARS: usize = 4000;
const SHOWN_OUTPUT_CHARS: usize = 12_000;
/// It leaves room to say what was cut.
const ROOM: usize = SHOWN_OUTPUT_CHARS - 200;

/// What a tool gives the model, or what it tells the model went wrong.
type Output = Result<String, String>;
/// A tool whose result follows from its input alone.
type Function = fn(&str) -> Output;

/// What a call can do beyond giving its result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    None,
    /// It runs the model's code, confined.
    RunsCode,
    /// It sends the model's words to other machines, and brings back text that anyone may have written.
    ReachesNetwork,
    /// It shows the model something of the project that a run works on.
    ReadsTree,
}

struct Definition {
    name: &'static str,
    /// What a model is told about it.
    description: &'static str,
    /// The one text that it takes.
    input: Parameter,
    body: Body,
}

enum Body {
    Pure(Function),
    /// It needs a run's tree, so no user can ask for it or switch it off.
    OnTree(fn(Patched<'_>, &str) -> Output),
    /// The same, for all that the check has printed.
    OnCheckOutput(fn(&str, &str) -> Output),
    /// The run has it made as it has the check, and its input is the command.
    Command,
    /// It is made once, from the config.
    Configured {
        effect: Effect,
        /// A variable that switches it on or off, besides its config key.
        switch_variable: Option<&'static str>,
        keys: fn() -> Vec<Key>,
        new: fn(&Config) -> Result<Box<dyn Tool>>,
    },
}

/// What the tools for a tree have before them.
#[derive(Clone, Default)]
pub(crate) struct Workbench {
    pub(crate) patch: Patch,
    pub(crate) check_output: Arc<str>,
}

#[async_trait]
trait Tool: Send + Sync {
    /// Why it cannot be used on this machine, if it cannot.
    async fn unavailable(&self) -> Option<String> {
        None
    }

    async fn call(&self, input: &str) -> Output;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolCall {
    pub(crate) tool: ToolId,
    pub(crate) input: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolResult {
    #[serde(flatten)]
    pub(crate) call: ToolCall,
    pub(crate) output: String,
    pub(crate) success: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) error: Option<String>,
}

impl ToolResult {
    pub(crate) fn new(call: ToolCall, output: Output) -> Self {
        Self {
            call,
            success: output.is_ok(),
            error: output.as_ref().err().cloned(),
            output: output.unwrap_or_default(),
        }
    }

    /// Its output or its error, as a model is given it.
    pub(crate) fn said(&self) -> Cow<'_, str> {
        text::clip_middle(
            self.error.as_ref().unwrap_or(&self.output),
            SHOWN_OUTPUT_CHARS,
        )
    }

    /// The call and what came of it, as people and models read it.
    pub(crate) fn line(&self) -> String {
        let tool = self.call.tool;
        let input = text::clip_middle(&self.call.input, SHOWN_INPUT_CHARS);
        let said = self.said();
        match self.error {
            Some(_) => format!("{tool}({input}) failed: {said}"),
            None => format!("{tool}({input}) → {said}"),
        }
    }
}
