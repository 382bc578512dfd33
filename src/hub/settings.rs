//! The variables and files by which the hub's own client is set up. They hold for rtk too.

use std::fs;
use std::path::PathBuf;

use super::pins::Pin;
use crate::config::Config;
use crate::secrets;

#[derive(Clone)]
pub(super) struct Settings {
    pub(super) endpoint: String,
    pub(super) is_offline: bool,
    /// That client's cache. rtk only reads it.
    pub(super) cache: PathBuf,
    pub(super) token: Option<String>,
    /// Where `hf auth login` keeps one.
    pub(super) token_file: Option<PathBuf>,
}

pub(super) struct Token {
    pub(super) secret: String,
    pub(super) origin: String,
}

impl Settings {
    pub(super) fn of(config: &Config) -> Self {
        let (env, places) = (&config.env, &config.places);
        let path = |name: &str| Some(places.expand(env.path(name)?, &places.working));
        let is_on = |name: &str| {
            let value = env.get(name).unwrap_or_default().to_lowercase();
            matches!(value.as_str(), "1" | "on" | "yes" | "true")
        };
        // It is the same on every system.
        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| places.home.join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let token_file = path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
        let endpoint = env.get("HF_ENDPOINT").unwrap_or("https://huggingface.co");
        Self {
            endpoint: endpoint.trim_end_matches('/').into(),
            is_offline: is_on("HF_HUB_OFFLINE"),
            cache: path("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")),
            token: env.get("HF_TOKEN").map(Into::into),
            token_file: (!is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")).then_some(token_file),
        }
    }

    pub(super) fn token(&self) -> Option<Token> {
        let of_login = |path: &PathBuf| {
            let secret = fs::read_to_string(path).ok()?.trim().to_owned();
            Some((secret, path.display().to_string())).filter(|(secret, _)| !secret.is_empty())
        };
        let of_variable = self.token.clone().map(|secret| (secret, "HF_TOKEN".into()));
        let (secret, origin) = of_variable.or_else(|| of_login(self.token_file.as_ref()?))?;
        secrets::protect(&secret);
        Some(Token { secret, origin })
    }

    /// Where that client has put the file. A large one is also found by its checksum, whichever revision brought it.
    pub(super) fn cached(
        &self,
        repository: &str,
        revision: &str,
        file: &str,
        pin: Option<&Pin>,
    ) -> Option<PathBuf> {
        let folder = self
            .cache
            .join(format!("models--{}", repository.replace('/', "--")));
        let commit = fs::read_to_string(folder.join("refs").join(revision));
        let commit = commit.as_deref().map_or(revision, str::trim);
        let by_name = folder.join("snapshots").join(commit).join(file);
        let by_content = pin.map(|pin| folder.join("blobs").join(pin.sha256));
        let mut paths = [Some(by_name), by_content].into_iter().flatten();
        paths.find(|path| path.is_file())
    }
}
