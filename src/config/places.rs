//! The process's surroundings: its variables, and the folders that rtk uses.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

const FOLDER: &str = "reasoning-tools";

/// A snapshot of the environment variables. An empty value counts as unset, and so does a reference to a variable that
/// an editor has passed on without expanding it.
#[derive(Clone, Default)]
pub(crate) struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    pub(crate) fn of_process() -> Self {
        Self(std::env::vars_os().collect())
    }

    pub(super) fn add_missing(&mut self, variables: impl IntoIterator<Item = (String, String)>) {
        for (name, value) in variables {
            if self.get(&name).is_none() {
                self.0.insert(name.into(), value.into());
            }
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let value = unquoted(self.0.get(OsStr::new(name))?.to_str()?.trim());
        Some(value).filter(|value| !value.is_empty() && !is_reference(name, value))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        let names = self.0.keys().filter_map(|name| name.to_str());
        names.filter_map(|name| Some((name, self.get(name)?)))
    }

    /// As [`Self::get`], for a path, which need not be UTF-8.
    pub(crate) fn path(&self, name: &str) -> Option<&Path> {
        let value = self.0.get(OsStr::new(name))?;
        match value.to_str() {
            Some(_) => self.get(name).map(Path::new),
            None => Some(Path::new(value)),
        }
    }

    /// The variable exists but holds nothing, as a CI secret does when it has gone missing.
    pub(crate) fn is_blank(&self, name: &str) -> bool {
        self.0.contains_key(OsStr::new(name)) && self.get(name).is_none()
    }
}

/// `docker run --env-file` and its like leave a value's quotes on it.
fn unquoted(value: &str) -> &str {
    let inside = |quote: char| {
        value
            .strip_prefix(quote)?
            .strip_suffix(quote)
            .filter(|inside| !inside.contains(quote))
    };
    inside('"').or(inside('\'')).map_or(value, str::trim)
}

fn is_reference(name: &str, value: &str) -> bool {
    let is_braced = ["${", "{env:"]
        .iter()
        .any(|opening| value.starts_with(opening))
        && value.find('}') == Some(value.len() - 1);
    is_braced || value.strip_prefix('$') == Some(name) || value == format!("%{name}%")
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
    pub(crate) fn models(&self) -> PathBuf {
        self.cache.join("models")
    }

    pub(crate) fn find(env: &Environment) -> Result<Self> {
        let working = std::env::current_dir().map_err(|error| {
            Error::setup(
                format!("cannot use the working folder: {error}"),
                "change to a folder that exists",
            )
        })?;
        let own = env
            .path("REASONING_TOOLS_HOME")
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

    /// Evaluations and batches keep their runs apart, so that they do not flood the user's own.
    pub(crate) fn evaluations(&self) -> PathBuf {
        self.data.join("evaluations.db")
    }

    pub(crate) fn credentials(&self) -> PathBuf {
        self.config.join("credentials.toml")
    }

    pub(crate) fn output_digests(&self) -> PathBuf {
        self.data.join("outputs")
    }

    /// A path from a setting, where a leading `~` is the home folder and a relative path starts at `base`.
    pub(crate) fn expand(&self, path: impl AsRef<Path>, base: &Path) -> PathBuf {
        match path.as_ref().strip_prefix("~") {
            Ok(rest) => self.home.join(rest),
            Err(_) => base.join(path),
        }
    }

    /// The project that holds `folder`, or else that folder.
    pub(crate) fn project_around<'a>(&self, folder: &'a Path) -> &'a Path {
        self.project_of(folder).unwrap_or(folder)
    }

    pub(crate) fn project_of<'a>(&self, folder: &'a Path) -> Option<&'a Path> {
        crate::files::project_around(folder, &self.home)
    }

    /// That of the working folder.
    pub(crate) fn project(&self) -> &Path {
        self.project_around(&self.working)
    }
}
