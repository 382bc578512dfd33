//! The process's surroundings: its variables, and the folders that rtk uses.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

const FOLDER: &str = "reasoning-tools";

/// A snapshot of the environment variables. An empty value counts as unset.
#[derive(Clone, Default)]
pub(crate) struct Environment(BTreeMap<String, String>);

impl Environment {
    pub(crate) fn of_process() -> Self {
        std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0
            .get(name)
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }

    /// The variable exists but holds nothing, as a CI secret does when it has gone missing.
    pub(crate) fn is_blank(&self, name: &str) -> bool {
        self.0.contains_key(name) && self.get(name).is_none()
    }
}

impl FromIterator<(String, String)> for Environment {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Places {
    pub(crate) home: PathBuf,
    pub(crate) working: PathBuf,
    pub(crate) config: PathBuf,
    pub(crate) data: PathBuf,
    /// Downloaded models. They stay here even under `REASONING_TOOLS_HOME`.
    pub(crate) cache: PathBuf,
    /// Where else the user's config file may be, on systems whose own folder is not `~/.config`.
    pub(crate) other_config: Option<PathBuf>,
}

impl Places {
    pub(crate) fn find(env: &Environment) -> Result<Self> {
        let working = std::env::current_dir().map_err(|error| {
            Error::setup(
                format!("cannot use the working folder: {error}"),
                "change to a folder that exists",
            )
        })?;
        let own = env
            .get("REASONING_TOOLS_HOME")
            .map(|folder| working.join(folder));
        let Some(base) = directories::BaseDirs::new() else {
            let own = own.ok_or_else(|| {
                Error::setup("there is no home folder", "set REASONING_TOOLS_HOME")
            })?;
            let cache = own.join("cache");
            return Ok(Self {
                home: own.clone(),
                working,
                config: own.clone(),
                data: own,
                cache,
                other_config: None,
            });
        };
        let config = own
            .clone()
            .unwrap_or_else(|| base.config_dir().join(FOLDER));
        let dot_config = base.home_dir().join(".config").join(FOLDER);
        Ok(Self {
            home: base.home_dir().into(),
            working,
            other_config: (own.is_none() && !cfg!(target_os = "linux")).then_some(dot_config),
            config,
            data: own.unwrap_or_else(|| base.data_local_dir().join(FOLDER)),
            cache: base.cache_dir().join(FOLDER),
        })
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.data.join("reasoning-tools.db")
    }

    /// Evaluations keep their runs apart, so that they do not flood the user's own.
    pub(crate) fn evaluations(&self) -> PathBuf {
        self.data.join("evaluations.db")
    }

    /// A path from a setting, where a leading `~` is the home folder and a relative path starts at `base`.
    pub(crate) fn expand(&self, path: &str, base: &Path) -> PathBuf {
        Path::new(path)
            .strip_prefix("~")
            .map_or_else(|_| base.join(path), |rest| self.home.join(rest))
    }
}
