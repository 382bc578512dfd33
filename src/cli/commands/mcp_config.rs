//! `rtk mcp-config`.

use std::collections::BTreeSet;

use serde_json::json;

use super::Exit;
use crate::cli::{Context, examples};
use crate::clients::{self, Client, Folders};
use crate::config::Origin;
use crate::engine::Engine;
use crate::forge::skill;
use crate::model::catalog::ROWS;
use crate::model::endpoint::KeySource;
use crate::model::{ProviderName, callers};
use crate::{Error, Result, mcp};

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

/// Add rtk to an editor or agent, or print the entry that does
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk mcp-config claude-code --install"]))]
pub(in crate::cli) struct Args {
    /// The client
    #[arg(ignore_case = true)]
    client: Client,
    /// Merge the entry into its settings, and add a skill that says when to use rtk
    #[arg(long)]
    install: bool,
}

pub(super) async fn run(Args { client, install }: Args, context: &Context) -> Exit {
    let engine = context.engine_with(mcp::policy(0))?;
    let program = std::env::current_exe().map_err(Error::internal)?;
    let program = program.to_string_lossy();
    let variables = Vec::from_iter(variables_to_pass(&engine, client));
    let folders = Folders::of(&engine.config);
    let file = client.file(&folders);
    let mut advice = Vec::new();
    if install {
        let is_changed = client.install(&file, &program, &variables)?;
        let state = if is_changed { "is now" } else { "was already" };
        let mut line = format!("rtk {state} in {}", file.display());
        let skill = add_skill(client, &folders).unwrap_or_else(|error| {
            context.ui.warn(&format!("no skill was added: {error}"));
            None
        });
        line.extend(
            skill
                .iter()
                .map(|path| format!(", and its skill in {path}")),
        );
        context.ui.confirm(
            &json!({"settings": file.display().to_string(), "skill": skill}),
            &line,
        );
        advice.push("Start the client again to have it read that.".into());
    } else {
        context
            .ui
            .print(&client.printed_entry(&program, &variables)?);
        advice.push(format!(
            "Merge this into {}, as --install does.",
            file.display()
        ));
    }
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

fn add_skill(client: Client, folders: &Folders<'_>) -> Result<Option<String>> {
    let (name, content) = clients::skill();
    let written = client
        .skills(folders)
        .map(|folder| skill::write(&folder, name, &content));
    Ok(written.transpose()?.map(|path| path.display().to_string()))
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
