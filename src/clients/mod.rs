//! The agents and editors that rtk is added to, and their files.

pub(crate) mod hooks;
mod server;
mod settings;

use std::path::{Path, PathBuf};

pub(crate) use self::server::skill;
use crate::config::{Config, Environment, Places};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Client {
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

fn is_rtk(program: &str) -> bool {
    (Path::new(program).file_stem()).is_some_and(|name| name == "rtk" || name == "reasoning-tools")
}

/// Where clients look for their files.
pub(crate) struct Folders<'a> {
    places: &'a Places,
    env: &'a Environment,
}

impl<'a> Folders<'a> {
    pub(crate) fn of(config: &'a Config) -> Self {
        Self {
            places: &config.places,
            env: &config.env,
        }
    }

    /// The folder that `variable` names, or else `usual` in the home folder.
    fn moved_by(&self, variable: &str, usual: &str) -> PathBuf {
        (self.env.path(variable)).map_or(self.places.home.join(usual), PathBuf::from)
    }

    fn claude(&self) -> PathBuf {
        self.moved_by("CLAUDE_CONFIG_DIR", ".claude")
    }

    fn codex(&self) -> PathBuf {
        self.moved_by("CODEX_HOME", ".codex")
    }

    fn gemini(&self) -> PathBuf {
        self.moved_by("GEMINI_CLI_HOME", "").join(".gemini")
    }

    fn cursor(&self) -> PathBuf {
        self.places.home.join(".cursor")
    }
}
