//! `rtk mcp-config`.

use std::collections::BTreeSet;

use serde_json::{Map, json};

use super::Exit;
use crate::cli::{Context, examples};
use crate::config::Origin;
use crate::engine::Engine;
use crate::model::catalog::ROWS;
use crate::model::endpoint::KeySource;
use crate::model::{ProviderName, callers};
use crate::{Error, Result, mcp, report};

/// Besides the settings' own: where rtk's files are, and how it reaches the network.
const SURROUNDINGS: [&str; 26] = [
    "REASONING_TOOLS_HOME",
    "REASONING_TOOLS_CONFIG",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "HF_ENDPOINT",
    "HF_TOKEN",
    "HF_TOKEN_PATH",
    "HF_HOME",
    "HF_HUB_CACHE",
    "HF_HUB_OFFLINE",
    "HF_HUB_DISABLE_IMPLICIT_TOKEN",
    "LLM_PROVIDER",
    "LLM_MODEL",
    "AZURE_OPENAI_API_VERSION",
    "OPENAI_API_VERSION",
];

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
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    GeminiCli,
    Opencode,
    Cline,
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
            Self::Cursor | Self::Vscode | Self::Cline => Some("${env:NAME}"),
            Self::GeminiCli => Some("$NAME"),
            Self::Opencode => Some("{env:NAME}"),
            Self::ClaudeDesktop | Self::Zed => None,
        }
    }

    /// For an agent: the variable that may hold its own key, and what lets a tool run where nobody is there to approve
    /// it. That is the user's choice, so no entry holds it.
    fn key_and_approval(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            Self::ClaudeCode => ("ANTHROPIC_API_KEY", "start it with --allowedTools mcp__rtk"),
            Self::Codex => (
                "OPENAI_API_KEY",
                r#"add default_tools_approval_mode = "approve" to the entry"#,
            ),
            Self::GeminiCli => ("GEMINI_API_KEY", r#"add "trust": true to the entry"#),
            _ => return None,
        })
    }

    /// A key itself is never printed. Where it cannot be referred to, its value is left empty, which counts as unset.
    fn entry(self, program: &str, variables: &[&str]) -> Result<String> {
        let reference = self.reference().unwrap_or_default();
        let mut env = Map::new();
        // Zed passes on its own variables, and an empty value would blank one that works.
        for name in variables.iter().filter(|_| self != Self::Zed) {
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
            _ => json!({"mcpServers": {"rtk": usual}}),
        };
        Ok(report::pretty(&entry))
    }
}

pub(super) async fn run(Args { client }: Args, context: &Context) -> Exit {
    let engine = context.engine_with(mcp::policy(0))?;
    let program = std::env::current_exe().map_err(Error::internal)?;
    let variables = Vec::from_iter(variables_to_pass(&engine, client));
    context
        .ui
        .print(&client.entry(&program.to_string_lossy(), &variables)?);

    let mut advice = vec![format!("Merge this into {}.", client.file())];
    match client {
        Client::ClaudeDesktop => advice
            .push("This client passes on no variables, so fill in the ones that you use.".into()),
        Client::Zed => advice.push(
            "Zed passes on its own variables; add to `env` only a key that it does not have."
                .into(),
        ),
        _ => {}
    }
    advice.push(who_will_think(&engine).await);
    if let Some((variable, approval)) = client.key_and_approval() {
        let route = engine.usual_route(None, None).await;
        if !route.is_ok_and(|route| route.named) {
            advice.push(format!("If the client runs with {variable}, rtk may use and bill that key too; `providers.default` in the config settles which provider it takes."));
        }
        advice.push(format!(
            "For use with nobody to approve each call, {approval}."
        ));
    }
    context.ui.note(&advice.join("\n"));
    Ok(0)
}

async fn who_will_think(engine: &Engine) -> String {
    let route = match engine.usual_route(None, None).await {
        Ok(route) if route.provider == ProviderName::Host => {
            return "No provider is set up here, so the calling agent will do the thinking (`host`).".into();
        }
        Ok(route) => route,
        Err(error) => return format!("As things are set up here, calls will fail: {error}."),
    };
    let provider = route.provider;
    let endpoint = engine.providers().await.primary(&provider, route.named);
    let key = match endpoint.map(|endpoint| endpoint.key) {
        Ok(KeySource::Variable { name, value }) if value.is_some() => {
            format!(", and the key in {name}")
        }
        _ => String::new(),
    };
    format!("With the variables set here, rtk will use {provider}{key}.")
}

/// The variables that are set here. With no key set, the usual one of each provider is added. A key always comes with
/// its provider's address, so that it goes nowhere else.
fn variables_to_pass(engine: &Engine, client: Client) -> BTreeSet<&str> {
    let config = &engine.config;
    // Codex passes on only what is named, and a name that is not set does no harm there.
    let is_wanted = |name: &&str| client == Client::Codex || config.env.path(name).is_some();
    let mut names: BTreeSet<&str> = ROWS
        .iter()
        .flat_map(|row| row.key_variables)
        .copied()
        .filter(|name| config.env.get(name).is_some())
        .collect();
    names.extend(engine.settings.providers.named_variables());
    if names.is_empty() {
        names.extend(
            ROWS.iter()
                .filter(|row| !row.models.is_empty())
                .filter_map(|row| row.key_variables.first().copied()),
        );
    }
    let addresses = ROWS.iter().flat_map(|row| row.url_variables).copied();
    names.extend(
        addresses
            .chain(["LLM_BASE_URL", callers::VARIABLE])
            .chain(SURROUNDINGS)
            .filter(is_wanted),
    );
    for (_, setting) in config.settings() {
        if let Origin::Variable(name) = &setting.origin {
            names.insert(name);
        }
    }
    names
}
