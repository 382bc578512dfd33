//! Layered settings, each with its origin.

pub(crate) mod credentials;
pub(crate) mod edit;
mod file;
mod key;
mod kind;
mod places;
pub(crate) mod sample;
pub(crate) mod trust;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) use self::file::Syntax;
pub(crate) use self::key::{Access, Key};
pub(crate) use self::kind::{Kind, Seconds};
pub(crate) use self::places::{Environment, Places};
use crate::{Error, Result, files, text};

const MAX_FILE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    Default,
    File { path: PathBuf, line: usize },
    Variable(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::File { path, line } => write!(f, "{}:{line}", path.display()),
            Self::Variable(name) => write!(f, "${name}"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) value: Value,
    pub(crate) origin: Origin,
    /// Later layers are stronger.
    layer: usize,
}

/// Which files to read besides the user's own.
#[derive(Clone, Default)]
pub(crate) struct Sources {
    pub(crate) named: Option<PathBuf>,
    pub(crate) skip_project: bool,
    /// Settings and variables that are tried before they are saved. They go over all others.
    pub(crate) trial_settings: Vec<(String, String)>,
    pub(crate) trial_variables: Vec<(String, String)>,
}

pub(crate) struct Config {
    pub(crate) env: Environment,
    pub(crate) places: Places,
    pub(crate) warnings: Vec<String>,
    /// The file that is trusted because it was named, and so whatever it says.
    pub(crate) named: Option<PathBuf>,
    settings: BTreeMap<String, Setting>,
    layer: usize,
}

/// The config file in `folder`, if it has one.
pub(crate) fn file_in(folder: &Path) -> Option<PathBuf> {
    files_in(folder).next()
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    ["toml", "yaml", "yml"]
        .into_iter()
        .map(|ending| folder.join(format!("reasoning-tools.{ending}")))
        .filter(|path| path.is_file())
}

pub(crate) fn user_file(places: &Places) -> Option<PathBuf> {
    file_in(&places.config).or_else(|| file_in(places.other_config.as_ref()?))
}

/// The file that a change of the settings goes to. It need not exist.
pub(crate) fn file_to_change(sources: &Sources, env: &Environment, places: &Places) -> PathBuf {
    let existing = named_file(sources, env, places).or_else(|| user_file(places));
    existing.unwrap_or_else(|| places.config.join("reasoning-tools.toml"))
}

pub(crate) fn named_file(sources: &Sources, env: &Environment, places: &Places) -> Option<PathBuf> {
    match &sources.named {
        Some(path) => Some(places.working.join(path)),
        None => Some(places.expand(env.path("REASONING_TOOLS_CONFIG")?, &places.working)),
    }
}

impl Config {
    pub(crate) fn load(
        keys: &[Key],
        mut env: Environment,
        places: Places,
        sources: &Sources,
    ) -> Result<Self> {
        env.add_missing(sources.trial_variables.clone());
        env.add_missing(credentials::read(&places)?);
        let user = user_file(&places);
        let named = named_file(sources, &env, &places);
        let project = file_in(&places.working).filter(|path| {
            let is_same =
                |other: &PathBuf| dunce::canonicalize(other).ok() == dunce::canonicalize(path).ok();
            !sources.skip_project && !user.iter().chain(&named).any(is_same)
        });
        let mut config = Self {
            env,
            places,
            warnings: Vec::new(),
            named: named.clone(),
            settings: BTreeMap::new(),
            layer: 0,
        };
        for key in keys.iter().filter(|key| !key.name.contains('*')) {
            if let Some(value) = &key.default {
                config.set(&key.name, value.clone(), Origin::Default);
            }
        }
        for path in user.iter().chain(&project) {
            config.warn_of_unread_files(path, named.as_deref());
        }
        for (path, was_found) in [(user, false), (project, true), (named, false)] {
            if let Some(path) = path {
                config.layer += 1;
                config.read_file(keys, &path, was_found)?;
            }
        }
        config.layer += 1;
        config.read_variables(keys)?;
        for (name, value) in &sources.trial_settings {
            config.set(name, value.as_str().into(), Origin::Default);
        }
        Ok(config)
    }

    /// A folder may hold a file in each syntax, and only the first is read.
    fn warn_of_unread_files(&mut self, read: &Path, named: Option<&Path>) {
        let Some(folder) = read.parent() else { return };
        for other in files_in(folder) {
            if other != read && Some(other.as_path()) != named {
                self.warnings.push(format!(
                    "{} is not read, because {} is",
                    other.display(),
                    read.display()
                ));
            }
        }
    }

    fn set(&mut self, name: &str, value: Value, origin: Origin) {
        self.settings.insert(
            name.to_owned(),
            Setting {
                value,
                origin,
                layer: self.layer,
            },
        );
    }

    /// A file that `was_found` in the working folder may have come with a repository.
    fn read_file(&mut self, keys: &[Key], path: &Path, was_found: bool) -> Result<()> {
        let source = files::read_up_to(path, MAX_FILE_BYTES)?;
        let trusted = !was_found || trust::is_trusted(&self.places, path, &source);
        let mut refused = Vec::new();
        for entry in file::entries(path, &source)? {
            let (name, value) = (entry.key, entry.value);
            let origin = Origin::File {
                path: path.to_owned(),
                line: entry.line,
            };
            let Some(key) = keys.iter().find(|key| key.spelled_for(&name) == name) else {
                self.warnings
                    .push(format!("{origin}: {}", unknown_key(keys, &name)));
                continue;
            };
            if value == "" {
                continue;
            }
            let value = key.kind.coerce(&value).map_err(|cause| {
                Error::setup(
                    format!("{origin}: `{name}` {cause}"),
                    "correct the value, or remove the line",
                )
            })?;
            if trusted || self.untrusted_may_set(key, &name, &value) {
                self.set(&name, value, origin);
            } else {
                refused.push(name);
            }
        }
        if !refused.is_empty() {
            self.warnings.push(format!(
                "ignoring {} in {}: it may have come with a repository. Read it, then run `rtk config trust`",
                refused.join(", "),
                path.display()
            ));
        }
        Ok(())
    }

    fn untrusted_may_set(&self, key: &Key, name: &str, value: &Value) -> bool {
        let Some(current) = self.settings.get(name) else {
            // With nothing set there is no limit to raise, and an empty list names nothing.
            return key.access != Access::Guarded || value.as_array().is_some_and(Vec::is_empty);
        };
        let is_within = key.kind.breadth(value) <= key.kind.breadth(&current.value);
        match key.access {
            Access::Free => true,
            Access::WithinUsersCap => is_within || current.origin == Origin::Default,
            Access::Narrow => is_within,
            Access::Guarded => current.value == *value,
        }
    }

    fn read_variables(&mut self, keys: &[Key]) -> Result<()> {
        for key in keys {
            let Some((variable, value)) = key
                .variables
                .iter()
                .find_map(|name| Some((name, self.env.get(name)?)))
            else {
                continue;
            };
            let value = key.kind.coerce(&value.into()).map_err(|cause| {
                Error::setup(
                    format!("{variable} {cause}"),
                    format!("correct {variable}, or unset it"),
                )
            })?;
            self.set(&key.name, value, Origin::Variable(variable.clone()));
        }
        Ok(())
    }

    pub(crate) fn settings(&self) -> impl Iterator<Item = (&str, &Setting)> {
        self.settings
            .iter()
            .map(|(name, setting)| (name.as_str(), setting))
    }

    /// The settings under `table`, as the struct that their owner declares for them.
    pub(crate) fn section<T: DeserializeOwned>(&self, table: &str) -> Result<T> {
        let prefix = format!("{table}.");
        let mut tree = Map::new();
        for (name, setting) in &self.settings {
            if let Some(path) = name.strip_prefix(&prefix) {
                insert_at(&mut tree, path, setting.value.clone());
            }
        }
        T::deserialize(Value::Object(tree)).map_err(|error| {
            Error::setup(
                format!("the settings under `{table}` cannot be used: {error}"),
                "`rtk config show` lists them",
            )
        })
    }

    /// The one of `names` that the strongest layer sets; within a layer, the earliest.
    pub(crate) fn strongest<T: DeserializeOwned>(&self, names: &[String]) -> Option<T> {
        let set = names
            .iter()
            .rev()
            .filter_map(|name| self.settings.get(name));
        T::deserialize(&set.max_by_key(|setting| setting.layer)?.value).ok()
    }

    /// The folder that a relative path or a command in this setting starts from.
    pub(crate) fn base_of(&self, name: &str) -> &Path {
        match self.settings.get(name).map(|setting| &setting.origin) {
            Some(Origin::File { path, .. }) => path.parent().unwrap_or(&self.places.working),
            _ => &self.places.working,
        }
    }

    /// The path that the setting `name` means by `written`.
    pub(crate) fn path(&self, name: &str, written: &str) -> PathBuf {
        self.places.expand(written, self.base_of(name))
    }
}

fn unknown_key(keys: &[Key], name: &str) -> String {
    let known: Vec<_> = keys.iter().map(|key| key.spelled_for(name)).collect();
    let advice = text::suggestion(name, known.iter().map(String::as_str))
        .unwrap_or_else(|| "`rtk config init` lists the keys".into());
    format!("unknown key `{}`; {advice}", text::clip(name, 80))
}

fn insert_at(table: &mut Map<String, Value>, path: &str, value: Value) {
    let Some((first, rest)) = path.split_once('.') else {
        table.insert(path.into(), value);
        return;
    };
    if let Value::Object(inner) = table.entry(first).or_insert(Map::new().into()) {
        insert_at(inner, rest, value);
    }
}
