//! A standard operating procedure.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::variables;
use super::{Lens, Outline, Variables};
use crate::config::Kind;
use crate::{Error, Result, secrets, text};

/// Of two files with the same name, the earlier wins.
pub(super) const ENDINGS: [&str; 5] = ["toml", "json", "yaml", "yml", "md"];
const MAX_NAME_BYTES: usize = 200;
/// Stands where the path of an SOP's file would.
pub(super) const BUILT_IN: &str = "built in";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sop {
    #[serde(deserialize_with = "or_default")]
    pub(crate) name: String,
    #[serde(deserialize_with = "or_default")]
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
    /// Rules, and what to do if something fails. They are shown with every step.
    #[serde(deserialize_with = "lines", skip_serializing_if = "String::is_empty")]
    pub(crate) notes: String,
    /// For the variables that need not be given.
    #[serde(
        deserialize_with = "values",
        skip_serializing_if = "Variables::is_empty"
    )]
    pub(crate) defaults: Variables,
    #[serde(deserialize_with = "or_default")]
    pub(crate) steps: Vec<SopStep>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) baseline_role: Option<String>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub(crate) lenses: Vec<Lens>,
}

/// With no check, it is written as a plain string.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct SopStep {
    pub(crate) instruction: String,
    /// A command, or the name of a check in the config.
    pub(crate) check: Option<String>,
    /// The check is a name, and never a command.
    pub(crate) is_check_named: bool,
}

impl From<String> for SopStep {
    fn from(instruction: String) -> Self {
        Self {
            instruction,
            check: None,
            is_check_named: false,
        }
    }
}

impl TryFrom<Value> for SopStep {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        let text = |value: &Value| Some(Kind::Text.coerce(value).ok()?.as_str()?.to_owned());
        let Some(instruction) = text(written.get("instruction").unwrap_or(&written)) else {
            return Err(
                "a step is a text, or has an `instruction` and a `check`; in YAML, quote a text that holds a colon",
            );
        };
        // A check that has gone missing must not turn into no check.
        let check = written.get("check").map(|check| {
            text(check)
                .filter(|check| !check.trim().is_empty())
                .ok_or("a step's `check` must be one command, or a check's name")
        });
        Ok(Self {
            instruction,
            check: check.transpose()?,
            is_check_named: written["named"] == true,
        })
    }
}

impl Serialize for SopStep {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.check {
            Some(check) => {
                let mut step = json!({"instruction": self.instruction, "check": check});
                if self.is_check_named {
                    step["named"] = true.into();
                }
                step.serialize(serializer)
            }
            None => self.instruction.serialize(serializer),
        }
    }
}

/// In YAML, a key with nothing after it is null.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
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

/// A text, or a list of them.
fn lines<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Array(lines) => {
            Vec::<String>::deserialize(Value::Array(lines)).map(|lines| lines.join("\n"))
        }
        text => or_default(text),
    }
    .map_err(serde::de::Error::custom)
}

/// A number with a point could lose a nought, as a version does, so it needs quotes.
pub(crate) fn values<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Variables, D::Error> {
    let written: serde_json::Map<String, Value> = or_default(deserializer)?;
    let as_text = |(name, value)| match value {
        Value::String(text) => Ok((name, text)),
        plain if plain.is_i64() || plain.is_boolean() => Ok((name, plain.to_string())),
        _ => Err(serde::de::Error::custom(format!(
            "the value of `{name}` must be a text in quotes"
        ))),
    };
    written.into_iter().map(as_text).collect()
}

/// TOML has a type of its own for a time without quotes, which arrives as a table of one entry.
fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let written = Value::deserialize(deserializer)?;
    let entry = written.as_object().and_then(|table| table.values().next());
    Ok(entry.unwrap_or(&written).as_str().map(Into::into))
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
    /// About keys in its file that mean nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
    /// It may have come with a repository, and the user has not accepted it as it is now.
    #[serde(skip)]
    pub(crate) is_untrusted: bool,
}

fn lossy<S: serde::Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref()
        .map(|path| path.to_string_lossy())
        .serialize(serializer)
}

impl FoundSop {
    pub(super) fn new(sop: Sop, scope: Scope, path: Option<PathBuf>) -> Self {
        Self {
            sop,
            scope,
            path,
            warnings: Vec::new(),
            is_untrusted: false,
        }
    }

    pub(crate) fn listing(all: &[Self]) -> Value {
        let entry = |Self { sop, scope, .. }: &Self| {
            let mut entry = json!({
                "name": sop.name,
                "description": sop.description,
                "category": sop.category,
                "tags": sop.tags,
                "steps_count": sop.steps_count(),
                "updated": sop.updated,
                "scope": scope,
            });
            if let variables @ [_, ..] = &sop.variables()[..] {
                entry["variables"] = variables.into();
            }
            entry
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
            "variables": self.sop.variables(),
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
    let has_ending = ENDINGS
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
    pub(crate) fn check(&self) -> Result<()> {
        if self.steps.is_empty() == self.lenses.is_empty() {
            return Err(Error::usage(
                "an SOP needs either `steps` or `lenses`",
                "give at least one step, or at least one lens, but not both",
            ));
        }
        let instructions = self.steps.iter().map(|step| step.instruction.clone());
        let outline = Outline {
            steps: instructions.collect(),
            lenses: self.lenses.clone(),
            ..Outline::default()
        };
        self.ensure_none_is_in_a_command(&Variables::new())?;
        text::check_size("the notes", self.notes.len())?;
        outline.into_plan().map(drop)
    }

    pub(crate) fn steps_count(&self) -> usize {
        self.steps.len() + self.lenses.len()
    }

    pub(crate) fn checks(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.check.as_deref())
    }

    pub(crate) fn hide_secrets(&mut self) {
        self.checks().for_each(secrets::protect_command);
        self.defaults = variables::shown(&self.defaults);
        let steps = (self.steps.iter_mut())
            .flat_map(|step| step.check.iter_mut().chain([&mut step.instruction]));
        let lenses = self.lenses.iter_mut().map(|lens| &mut lens.instruction);
        for text in steps
            .chain(lenses)
            .chain([&mut self.notes, &mut self.description])
        {
            secrets::find_and_hide_in(text);
        }
    }
}
