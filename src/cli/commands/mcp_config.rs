//! `rtk mcp-config`.

use serde_json::{Map, Value, json};

use super::Exit;
use crate::cli::{Context, examples};
use crate::model::catalog::ROWS;
use crate::{Error, report};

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
    /// Its file, and how that file refers to a variable, if it can.
    fn facts(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::ClaudeCode => (
                ".mcp.json in a project, or ~/.claude.json",
                Some("${NAME:-}"),
            ),
            Self::ClaudeDesktop => ("claude_desktop_config.json", None),
            Self::Codex => ("~/.codex/config.toml", Some("NAME")),
            Self::Cursor => ("~/.cursor/mcp.json", Some("${env:NAME}")),
            Self::GeminiCli => ("~/.gemini/settings.json", Some("$NAME")),
            Self::Opencode => ("~/.config/opencode/opencode.json", Some("{env:NAME}")),
            Self::Cline => ("cline_mcp_settings.json", None),
            Self::Vscode => (".vscode/mcp.json", Some("${env:NAME}")),
            Self::Zed => ("~/.config/zed/settings.json", None),
        }
    }
}

pub(super) fn run(Args { client }: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    let config = &engine.config;
    let program = std::env::current_exe()
        .map_err(Error::internal)?
        .display()
        .to_string();
    let (file, reference) = client.facts();

    // The variables that are set here; with no key set, the usual one of each provider.
    let named = engine.settings.providers.own_key_variables();
    let mut names: Vec<&str> = ROWS
        .iter()
        .flat_map(|row| row.key_variables)
        .copied()
        .filter(|name| config.env.get(name).is_some())
        .chain(named)
        .collect();
    if names.is_empty() {
        names = ROWS
            .iter()
            .filter(|row| !row.models.is_empty())
            .filter_map(|row| row.key_variables.first().copied())
            .collect();
    }
    let settings = config.settings().filter_map(|(_, set)| {
        if let crate::config::Origin::Variable(name) = &set.origin {
            Some(name.as_str())
        } else {
            None
        }
    });
    names.extend(
        settings.chain(
            ["REASONING_TOOLS_HOME", "REASONING_TOOLS_CONFIG"]
                .into_iter()
                .filter(|name| config.env.path(name).is_some()),
        ),
    );
    // A key itself is never printed. An empty value counts as unset.
    let env: Map<_, _> = names
        .iter()
        .map(|name| {
            (
                (*name).to_owned(),
                reference.unwrap_or_default().replace("NAME", name).into(),
            )
        })
        .collect();

    let arguments = ["serve", "--transport", "stdio"];
    let entry = json!({"command": program, "args": arguments, "env": env});
    let text = match client {
        Client::Codex => {
            let entry = json!({"mcp_servers": {"rtk": {"command": program, "args": arguments, "env_vars": names}}});
            toml::to_string(&entry).map_err(Error::internal)?
        }
        Client::Opencode => {
            let command: Value = [program.as_str()].into_iter().chain(arguments).collect();
            report::pretty(
                &json!({"mcp": {"rtk": {"type": "local", "command": command, "environment": env}}}),
            )
        }
        Client::Vscode => report::pretty(
            &json!({"servers": {"rtk": {"type": "stdio", "command": program, "args": arguments, "env": env}}}),
        ),
        Client::Zed => report::pretty(&json!({"context_servers": {"rtk": entry}})),
        _ => report::pretty(&json!({"mcpServers": {"rtk": entry}})),
    };
    context.ui.print(&text);
    let keys = if reference.is_none() {
        " This client passes on no variables, so fill in the ones that you use."
    } else {
        ""
    };
    context.ui.note(&format!(
        "Merge this into {file}.{keys} With no key, the calling agent does the thinking."
    ));
    Ok(0)
}
