//! A standard operating procedure, and its file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::{Lens, Outline};
use crate::config::{Kind, Syntax};
use crate::{Error, Result, text};

const FORMAT: u32 = 1;
const MAX_NAME_BYTES: usize = 200;
/// Stands where the path of an SOP's file would.
pub(super) const BUILT_IN: &str = "built in";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sop {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) category: Option<String>,
    #[serde(deserialize_with = "names")]
    pub(crate) tags: Vec<String>,
    pub(crate) project: Option<String>,
    pub(crate) source: Option<String>,
    #[serde(deserialize_with = "time")]
    pub(crate) created: Option<String>,
    #[serde(deserialize_with = "time")]
    pub(crate) updated: Option<String>,
    pub(crate) steps: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) baseline_role: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lenses: Vec<Lens>,
}

fn names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let Some(written) = Option::<Value>::deserialize(deserializer)? else {
        return Ok(Vec::new());
    };
    let names = Kind::Names
        .coerce(&written)
        .map_err(serde::de::Error::custom)?;
    Vec::deserialize(names).map_err(serde::de::Error::custom)
}

/// TOML has a type of its own for a time without quotes, which arrives as a table of one entry.
fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let written = Value::deserialize(deserializer)?;
    Ok(written
        .as_object()
        .and_then(|table| table.values().next())
        .unwrap_or(&written)
        .as_str()
        .map(Into::into))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Scope {
    Project,
    User,
    Builtin,
    /// A file that was named by its path.
    File,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FoundSop {
    #[serde(flatten)]
    pub(crate) sop: Sop,
    pub(crate) scope: Scope,
    #[serde(serialize_with = "lossy")]
    pub(crate) path: Option<PathBuf>,
}

fn lossy<S: serde::Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref()
        .map(|path| path.to_string_lossy())
        .serialize(serializer)
}

impl FoundSop {
    pub(crate) fn listing(all: &[Self]) -> Value {
        let entry = |Self { sop, scope, .. }: &Self| {
            json!({
                "name": sop.name,
                "description": sop.description,
                "category": sop.category,
                "tags": sop.tags,
                "steps_count": sop.steps_count(),
                "updated": sop.updated,
                "scope": scope,
            })
        };
        json!({"count": all.len(), "sops": all.iter().map(entry).collect::<Vec<_>>()})
    }

    pub(crate) fn saved(&self, is_new: bool) -> Value {
        json!({
            "action": if is_new { "created" } else { "updated" },
            "name": self.sop.name,
            "steps_count": self.sop.steps_count(),
            "category": self.sop.category,
            "tags": self.sop.tags,
            "note": format!("Saved as {}.", self.describe()),
        })
    }

    pub(crate) fn describe(&self) -> String {
        match &self.path {
            Some(path) => format!("{} ({})", self.sop.name, path.display()),
            None => format!("{} ({BUILT_IN})", self.sop.name),
        }
    }
}

/// Whether the user has given an SOP by its file, and not by its name.
pub(crate) fn is_path(given: &str) -> bool {
    let path = Path::new(given);
    let has_ending = ["toml", "json", "yaml", "yml"]
        .iter()
        .any(|ending| path.extension().is_some_and(|own| own == *ending));
    path.components().count() > 1 || has_ending
}

/// A name becomes a file name, so it may hold nothing that leads out of a folder on any platform.
pub(super) fn check_name(name: &str) -> Result<&str> {
    let name = name.trim();
    let is_unsafe = |c: char| c.is_control() || text::is_control(c) || "/\\:*?\"<>|".contains(c);
    if name.is_empty()
        || name.starts_with('.')
        || name.len() > MAX_NAME_BYTES
        || name.contains(is_unsafe)
    {
        let hint = format!(
            "use up to {MAX_NAME_BYTES} bytes, with none of / \\ : * ? \" < > | and no dot at the start"
        );
        return Err(Error::usage(
            format!("{:?} cannot be an SOP's name", text::clip(name, 60)),
            hint,
        ));
    }
    Ok(name)
}

impl Sop {
    /// Reads TOML, YAML or the old JSON. The name is the file's.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &text::read_file(path)?)
    }

    pub(crate) fn parse(path: &Path, source: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Option<u32>,
        }
        let broken = |cause: String| {
            Error::usage(
                format!("{}: {cause}", path.display()),
                "correct the file, or save the SOP again",
            )
        };
        let syntax = Syntax::of(path, source);
        if let Ok(Versioned {
            format: Some(format),
        }) = syntax.parse(source)
            && format > FORMAT
        {
            return Err(Error::usage(
                format!(
                    "{} was written by a newer rtk (format {format})",
                    path.display()
                ),
                "upgrade rtk",
            ));
        }
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let sop = Self {
            name,
            ..syntax.parse(source).map_err(broken)?
        };
        sop.check().map_err(|error| broken(error.message))?;
        Ok(sop)
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.steps.is_empty() == self.lenses.is_empty() {
            return Err(Error::usage(
                "an SOP needs either `steps` or `lenses`",
                "give at least one step, or at least one lens, but not both",
            ));
        }
        Outline {
            steps: self.steps.clone(),
            lenses: self.lenses.clone(),
            ..Outline::default()
        }
        .into_plan()
        .map(drop)
    }

    pub(crate) fn steps_count(&self) -> usize {
        self.steps.len() + self.lenses.len()
    }

    pub(crate) fn to_toml(&self) -> Result<String> {
        Ok(format!(
            "format = {FORMAT}\n{}",
            toml::to_string_pretty(self).map_err(Error::internal)?
        ))
    }
}
