//! The tools that a model can call: one text in, one text out.

mod address;
mod calculator;
mod code_exec;
#[cfg(target_os = "linux")]
mod sandbox;
mod string_ops;
mod web_fetch;

use serde::{Deserialize, Serialize};

use self::code_exec::Python;
use self::web_fetch::Fetcher;
use crate::config::Config;
use crate::{Error, Result, text};

pub(crate) const MAX_INPUT_CHARS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tool {
    Calculator,
    StringOps,
    CodeExec,
    WebFetch,
}

impl Tool {
    pub(crate) const ALL: [Self; 4] = [
        Self::Calculator,
        Self::StringOps,
        Self::CodeExec,
        Self::WebFetch,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Calculator => "calculator",
            Self::StringOps => "string_ops",
            Self::CodeExec => "code_exec",
            Self::WebFetch => "web_fetch",
        }
    }

    /// What a model is told about it.
    pub(crate) fn usage(self) -> &'static str {
        match self {
            Self::Calculator => {
                "exact arithmetic on one expression, with ^ % ! sqrt log gcd and the like"
            }
            Self::StringOps => {
                "length:TEXT, upper:, lower:, reverse:, count:PART,TEXT, split:SEP,TEXT or replace:OLD,NEW,TEXT"
            }
            Self::CodeExec => "runs Python, standard library only; print the result",
            Self::WebFetch => "reads a URL, or search:WORDS",
        }
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        let wanted = name.trim().to_lowercase().replace('-', "_");
        Self::ALL
            .into_iter()
            .find(|tool| tool.name() == wanted)
            .ok_or_else(|| {
                Error::usage(
                    format!("there is no tool `{}`", text::clip(name, 40)),
                    format!("choose from {}", Self::ALL.map(Self::name).join(", ")),
                )
            })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolCall {
    pub(crate) tool: Tool,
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
    /// The call and what came of it, as people and models read it.
    pub(crate) fn line(&self) -> String {
        let ToolCall { tool, input } = &self.call;
        match &self.error {
            Some(error) => format!("{}({input}) failed: {error}", tool.name()),
            None => format!("{}({input}) → {}", tool.name(), self.output),
        }
    }
}

pub(crate) struct Toolbox {
    python: Python,
    fetcher: Fetcher,
    switched_off: Vec<Tool>,
}

impl Toolbox {
    pub(crate) fn new(config: &Config) -> Self {
        let switched_off = Tool::ALL
            .into_iter()
            .filter(|tool| config.get(&format!("tools.{}", tool.name())) == Some(false));
        Self {
            python: Python::new(config),
            fetcher: Fetcher::new(config),
            switched_off: switched_off.collect(),
        }
    }

    pub(crate) fn is_switched_off(&self, tool: Tool) -> bool {
        self.switched_off.contains(&tool)
    }

    /// Why the tool cannot be used here, if it cannot.
    pub(crate) async fn unavailable(&self, tool: Tool) -> Option<String> {
        match tool {
            _ if self.is_switched_off(tool) => {
                Some(format!("`tools.{}` is false in the config", tool.name()))
            }
            Tool::CodeExec => self.python.unavailable().await,
            _ => None,
        }
    }

    pub(crate) async fn call(&self, call: ToolCall) -> ToolResult {
        let input = &call.input;
        let result = match (self.unavailable(call.tool).await, call.tool) {
            (Some(reason), _) => Err(format!("the tool is off: {reason}")),
            _ if input.chars().count() > MAX_INPUT_CHARS => {
                Err(format!("the input is over {MAX_INPUT_CHARS} characters"))
            }
            (_, Tool::Calculator) => calculator::evaluate(input),
            (_, Tool::StringOps) => string_ops::apply(input),
            (_, Tool::CodeExec) => self.python.run(input).await,
            (_, Tool::WebFetch) => self.fetcher.fetch(input).await,
        };
        match result {
            Ok(output) => ToolResult {
                call,
                output,
                success: true,
                error: None,
            },
            Err(error) => ToolResult {
                call,
                output: String::new(),
                success: false,
                error: Some(error),
            },
        }
    }
}
