//! Changing one entry in another program's settings, so that all else stays: other keys, comments and layout.

use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use crate::{Error, Result, files};

/// Claude Code keeps its history in such a file.
const MAX_BYTES: usize = 64 << 20;

/// A file as it was read. One that does not exist is empty.
pub(super) struct Source {
    path: PathBuf,
    pub(super) text: String,
    stamp: Option<files::Stamp>,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let stamp = files::Stamp::at(path);
        let text = stamp.as_ref().map(|_| files::read_up_to(path, MAX_BYTES));
        Ok(Self {
            path: path.into(),
            text: text.transpose()?.unwrap_or_default(),
            stamp,
        })
    }

    pub(super) fn unfit(&self, cause: impl std::fmt::Display) -> Error {
        Error::usage(
            format!("{} is left as it is: {cause}", self.path.display()),
            "correct the file, and try again",
        )
    }

    /// Gives whether that is a change.
    pub(super) fn replace(&self, text: &str) -> Result<bool> {
        if text == self.text {
            return Ok(false);
        }
        if files::Stamp::at(&self.path) != self.stamp {
            return Err(self.unfit("another program is writing it"));
        }
        files::write_with_folders(&self.path, text).map(|()| true)
    }
}

/// JSON, in which comments are allowed.
pub(super) struct Json {
    pub(super) source: Source,
    root: CstRootNode,
}

impl Json {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root =
            CstRootNode::parse(&source.text, &options).map_err(|error| source.unfit(error))?;
        Ok(Self { source, root })
    }

    /// The object that these keys lead to. Those that are missing are added.
    pub(super) fn object(&self, keys: &[&str]) -> Result<CstObject> {
        let top = (self.root.object_value_or_create())
            .ok_or_else(|| self.source.unfit("it is no JSON object"))?;
        keys.iter().try_fold(top, |object, key| {
            (object.object_value_or_create(key))
                .ok_or_else(|| self.source.unfit(format!("`{key}` is no object")))
        })
    }

    pub(super) fn list(&self, keys: &[&str], key: &str) -> Result<CstArray> {
        (self.object(keys)?.array_value_or_create(key))
            .ok_or_else(|| self.source.unfit(format!("`{key}` is no list")))
    }

    pub(super) fn save(&self) -> Result<bool> {
        self.source.replace(&self.root.to_string())
    }
}

pub(super) fn set(object: &CstObject, key: &str, value: &Value) {
    match object.get(key) {
        Some(old) if old.to_serde_value().as_ref() == Some(value) => {}
        Some(old) => old.set_value(input(value)),
        None => drop(object.append(key, input(value))),
    }
}

pub(super) fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}
