//! The tools that a model can call. A new one implements [`Tool`], and joins the list in [`registry`].

mod address;
mod calculator;
mod code_exec;
mod registry;
#[cfg(target_os = "linux")]
mod sandbox;
mod string_ops;
mod tree;
mod web_fetch;

use std::borrow::Cow;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) use self::registry::{ToolId, Toolbox, keys};
use crate::config::{Config, Key};
use crate::model::message::Parameter;
use crate::{Result, text};

const MAX_INPUT_CHARS: usize = 100_000;
/// Each has its own room, so that a long input cannot push its result out.
const SHOWN_INPUT_CHARS: usize = 4000;
const SHOWN_OUTPUT_CHARS: usize = 12_000;

/// What a tool gives the model, or what it tells the model went wrong.
type Output = Result<String, String>;

/// What a call can do beyond giving its result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    None,
    /// It runs the model's code, confined.
    RunsCode,
    /// It sends the model's words to other machines, and brings back text that anyone may have written.
    ReachesNetwork,
    /// It shows the model the sources of the project that a run works on.
    ReadsTree,
}

trait Tool: Send + Sync + Sized + 'static {
    const NAME: &'static str;
    /// What a model is told about it.
    const DESCRIPTION: &'static str;
    /// The one text that it takes.
    const INPUT: Parameter;
    const EFFECT: Effect;
    /// A variable that switches it on or off, besides its config key.
    const SWITCH_VARIABLE: Option<&'static str> = None;

    /// Read from the one text that a model writes. The error is shown to the model.
    type Arguments: FromStr<Err: ToString> + Send;

    /// Its own settings.
    fn keys() -> Vec<Key> {
        Vec::new()
    }

    fn new(config: &Config) -> Result<Self>;

    /// Why it cannot be used on this machine, if it cannot.
    fn unavailable(&self) -> impl Future<Output = Option<String>> + Send {
        async { None }
    }

    fn call(&self, arguments: Self::Arguments) -> impl Future<Output = Output> + Send;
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
    fn new(call: ToolCall, output: Output) -> Self {
        match output {
            Ok(output) => Self {
                call,
                output,
                success: true,
                error: None,
            },
            Err(error) => Self {
                call,
                output: String::new(),
                success: false,
                error: Some(error),
            },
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
