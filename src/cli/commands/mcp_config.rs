//! `rtk mcp-config`.

use serde_json::{Map, json};

use super::Exit;
use crate::cli::{Context, examples};
use crate::config::Origin;
use crate::engine::Engine;
use crate::model::catalog::ROWS;
use crate::{Error, Result, report};

/// Print the entry that adds rtk to an editor or agent
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk mcp-config claude-code"]))]
pub(in crate::cli) struct Args {
    /// The client
    #[arg(ignore_case = true)]
    client: Client,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Client {
    #[value(alias = "claude")]
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    #[value(alias = "gemini")]
    GeminiCli,
    Opencode,
    Cline,
    #[value(alias = "vs-code")]
    Vscode,
    Zed,
}

impl Client {
    fn file(self) -> &'static str {
        match self {
            Self::ClaudeCode => ".mcp.json in a project, or ~/.claude.json",
            Self::ClaudeDesktop => "claude_desktop_config.json",
            Self::Codex => "~/.codex/config.toml",
            Self::Cursor => "~/.cursor/mcp.json",
            Self::GeminiCli => "~/.gemini/settings.json",
            Self::Opencode => "~/.config/opencode/opencode.json",
            Self::Cline => "cline_mcp_settings.json",
            Self::Vscode => ".vscode/mcp.json",
            Self::Zed => "~/.config/zed/settings.json",
        }
    }

    /// How its file refers to a variable, if it can.
    fn reference(self) -> Option<&'static str> {
        match self {
            Self::ClaudeCode => Some("${NAME:-}"),
            Self::Codex => Some("NAME"),
            Self::Cursor | Self::Vscode => Some("${env:NAME}"),
            Self::GeminiCli => Some("$NAME"),
            Self::Opencode => Some("{env:NAME}"),
            Self::ClaudeDesktop | Self::Cline | Self::Zed => None,
        }
    }

    /// A key itself is never printed. Where it cannot be referred to, its value is left empty, which counts as unset.
    fn entry(self, program: &str, variables: &[&str]) -> Result<String> {
        let reference = self.reference().unwrap_or_default();
        let mut env = Map::new();
        for name in variables {
            env.insert((*name).into(), reference.replace("NAME", name).into());
        }
        let arguments = ["serve", "--transport", "stdio"];
        let usual = json!({"command": program, "args": arguments, "env": env});
        let entry = match self {
            Self::Codex => {
                let server = json!({"command": program, "args": arguments, "env_vars": variables});
                return toml::to_string(&json!({"mcp_servers": {"rtk": server}}))
                    .map_err(Error::internal);
            }
            Self::Opencode => {
                let command = [&[program], &arguments[..]].concat();
                json!({"mcp": {"rtk": {"type": "local", "command": command, "environment": env}}})
            }
            Self::Vscode => {
                let server =
                    json!({"type": "stdio", "command": program, "args": arguments, "env": env});
                json!({"servers": {"rtk": server}})
            }
            Self::Zed => json!({"context_servers": {"rtk": usual}}),
            Self::ClaudeCode
            | Self::ClaudeDesktop
            | Self::Cursor
            | Self::GeminiCli
            | Self::Cline => json!({"mcpServers": {"rtk": usual}}),
        };
        Ok(report::pretty(&entry))
    }
}

pub(super) fn run(Args { client }: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    let program = std::env::current_exe().map_err(Error::internal)?;
    context
        .ui
        .print(&client.entry(&program.to_string_lossy(), &variables_to_pass(&engine))?);
    let mut advice = format!("Merge this into {}.", client.file());
    if client.reference().is_none() {
        advice += " This client passes on no variables, so fill in the ones that you use.";
    }
    advice += " With no key, the calling agent does the thinking.";
    context.ui.note(&advice);
    Ok(0)
}

/// The variables that are set here. With no key set, the usual one of each provider is added.
fn variables_to_pass(engine: &Engine) -> Vec<&str> {
    let config = &engine.config;
    let mut names: Vec<&str> = ROWS
        .iter()
        .flat_map(|row| row.key_variables)
        .copied()
        .collect();
    names.retain(|name| config.env.get(name).is_some());
    names.extend(engine.settings.providers.own_key_variables());
    if names.is_empty() {
        for row in ROWS.iter().filter(|row| !row.models.is_empty()) {
            names.extend(row.key_variables.first());
        }
    }
    for (_, setting) in config.settings() {
        if let Origin::Variable(name) = &setting.origin {
            names.push(name);
        }
    }
    for name in ["REASONING_TOOLS_HOME", "REASONING_TOOLS_CONFIG"] {
        if config.env.path(name).is_some() {
            names.push(name);
        }
    }
    names
}
