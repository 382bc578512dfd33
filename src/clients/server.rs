//! The entry that has a client start `rtk serve`, and the skill that tells its agent when to use it.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::settings::{self, Json, Source};
use super::{Client, Folders};
use crate::{Error, Result, forge, text};

const NAME: &str = "rtk";
const ARGUMENTS: [&str; 3] = ["serve", "--transport", "stdio"];

/// Its name and its file.
pub(crate) fn skill() -> (&'static str, String) {
    let description = "Check work by running tests, get a second model's opinion, or follow a saved procedure, with \
        rtk's MCP tools. Use it before you call a change done, when an answer must be right, and when the user names a procedure or SOP.";
    (
        NAME,
        forge::skill::with_front_matter(NAME, description, include_str!("skill.md")),
    )
}

impl Client {
    pub(crate) fn file(self, folders: &Folders<'_>) -> PathBuf {
        let (places, xdg) = (
            folders.places,
            folders.moved_by("XDG_CONFIG_HOME", ".config"),
        );
        let of_apps =
            directories::BaseDirs::new().map_or(xdg.clone(), |base| base.config_dir().into());
        match self {
            Self::ClaudeCode => folders
                .moved_by("CLAUDE_CONFIG_DIR", "")
                .join(".claude.json"),
            Self::ClaudeDesktop => of_apps.join("Claude/claude_desktop_config.json"),
            Self::Codex => folders.codex().join("config.toml"),
            Self::Cursor => folders.cursor().join("mcp.json"),
            Self::GeminiCli => folders.gemini().join("settings.json"),
            Self::Opencode if xdg.join("opencode/opencode.jsonc").exists() => {
                xdg.join("opencode/opencode.jsonc")
            }
            Self::Opencode => xdg.join("opencode/opencode.json"),
            Self::Cline => places
                .home
                .join(".cline/data/settings/cline_mcp_settings.json"),
            Self::Vscode => places.project().join(".vscode/mcp.json"),
            Self::Zed if cfg!(windows) => of_apps.join("Zed/settings.json"),
            Self::Zed => xdg.join("zed/settings.json"),
        }
    }

    /// None if it reads no skills from a folder.
    pub(crate) fn skills(self, folders: &Folders<'_>) -> Option<PathBuf> {
        match self {
            Self::ClaudeDesktop => None,
            Self::ClaudeCode => Some(folders.claude().join("skills")),
            Self::Cline => Some(folders.places.home.join(".cline/skills")),
            _ => Some(folders.places.home.join(".agents/skills")),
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
    pub(crate) fn key_and_approval(self) -> Option<(&'static str, &'static str)> {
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

    /// The key of its servers, and rtk's entry among them. No key is ever in that. Where one cannot be referred to, its
    /// value is left empty, which counts as unset.
    fn entry(self, program: &str, variables: &[&str]) -> (&'static str, Value) {
        let reference = self.reference().unwrap_or_default();
        let mut env = Map::new();
        // Zed passes on its own variables, and an empty value would blank one that works.
        for name in variables.iter().filter(|_| self != Self::Zed) {
            env.insert((*name).into(), reference.replace("NAME", name).into());
        }
        let usual = json!({"command": program, "args": ARGUMENTS, "env": env});
        match self {
            Self::Codex => (
                "mcp_servers",
                json!({"command": program, "args": ARGUMENTS, "env_vars": variables}),
            ),
            Self::Opencode => {
                let command = [&[program], &ARGUMENTS[..]].concat();
                (
                    "mcp",
                    json!({"type": "local", "command": command, "environment": env}),
                )
            }
            Self::Vscode => (
                "servers",
                json!({"type": "stdio", "command": program, "args": ARGUMENTS, "env": env}),
            ),
            Self::Zed => ("context_servers", usual),
            _ => ("mcpServers", usual),
        }
    }

    pub(crate) fn printed_entry(self, program: &str, variables: &[&str]) -> Result<String> {
        let (servers, entry) = self.entry(program, variables);
        let whole = json!({servers: {NAME: entry}});
        match self {
            Self::Codex => toml::to_string(&whole).map_err(Error::internal),
            _ => Ok(text::pretty_json(&whole)),
        }
    }

    /// What the user has set in an earlier entry stays. Gives whether the file has changed.
    pub(crate) fn install(self, file: &Path, program: &str, variables: &[&str]) -> Result<bool> {
        let (servers, fresh) = self.entry(program, variables);
        if self == Self::Codex {
            return install_in_toml(&Source::read(file)?, servers, fresh);
        }
        let file = Json::read(file)?;
        let entry = file.object(&[servers, NAME])?;
        ensure_is_ours(&entry.to_serde_value().unwrap_or_default(), &file.source)?;
        for (key, value) in merged(&entry.to_serde_value().unwrap_or_default(), fresh) {
            match (value, entry.object_value(&key)) {
                (Value::Object(more), Some(own)) => more
                    .iter()
                    .for_each(|(name, value)| settings::set(&own, name, value)),
                (value, _) => settings::set(&entry, &key, &value),
            }
        }
        file.save()
    }
}

/// The user may reach rtk through a container or a network.
fn ensure_is_ours(earlier: &Value, source: &Source) -> Result<()> {
    let program = earlier["command"]
        .as_str()
        .or(earlier["command"][0].as_str());
    match program.map_or(earlier.as_object().is_none_or(Map::is_empty), super::is_rtk) {
        true => Ok(()),
        false => Err(source.unfit(format!(
            "its server `{NAME}` is reached in another way; rename or remove that entry"
        ))),
    }
}

/// The fields of `fresh` as they are to be set: with the earlier flags of the server, variables and their values.
fn merged(earlier: &Value, fresh: Value) -> Vec<(String, Value)> {
    let fields = fresh.as_object().cloned().unwrap_or_default();
    let merge = |(key, fresh): (String, Value)| {
        let value = match (&*key, fresh, earlier[&key].clone()) {
            ("args", _, Value::Array(own)) if own.contains(&"serve".into()) => own.into(),
            ("command", Value::Array(fresh), Value::Array(own))
                if own.get(1).is_some_and(|word| word == "serve") =>
            {
                fresh
                    .into_iter()
                    .take(1)
                    .chain(own.into_iter().skip(1))
                    .collect()
            }
            ("env_vars", Value::Array(fresh), Value::Array(own)) => {
                let added = fresh.into_iter().filter(|name| !own.contains(name));
                own.iter().cloned().chain(added).collect()
            }
            (_, Value::Object(fresh), Value::Object(own)) => fresh.into_iter().chain(own).collect(),
            (_, fresh, _) => fresh,
        };
        (key, value)
    };
    fields.into_iter().map(merge).collect()
}

fn install_in_toml(source: &Source, servers: &str, fresh: Value) -> Result<bool> {
    let earlier: Value =
        toml::from_str(&source.text).map_err(|error| source.unfit(error.message()))?;
    let mut document: toml_edit::DocumentMut =
        source.text.parse().map_err(|error| source.unfit(error))?;
    let mut table: &mut dyn toml_edit::TableLike = document.as_table_mut();
    for key in [servers, NAME] {
        let mut new = toml_edit::Table::new();
        new.set_implicit(true);
        let inner = table.entry(key).or_insert(new.into()).as_table_like_mut();
        table = inner.ok_or_else(|| source.unfit(format!("`{key}` is no table")))?;
    }
    let earlier = &earlier[servers][NAME];
    ensure_is_ours(earlier, source)?;
    for (key, value) in merged(earlier, fresh)
        .into_iter()
        .filter(|(key, value)| earlier[key] != *value)
    {
        let written = toml::Value::try_from(value)
            .map_err(Error::internal)?
            .to_string();
        table.insert(
            &key,
            toml_edit::Item::Value(written.parse().map_err(Error::internal)?),
        );
    }
    source.replace(&document.to_string())
}
