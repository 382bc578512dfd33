//! An SOP's file: TOML, YAML, JSON or a Markdown checklist.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::checklist::Doubt;
use super::page::Lines;
use super::sop::{ENDINGS, Sop};
use super::{checklist, skill};
use crate::config::Syntax;
use crate::pattern::{Pattern, pattern};
use crate::{Error, Result, files, text};

const PLAIN_FORMAT: u32 = 1;
/// An rtk that knows no checks refuses such a file, and so skips none.
const FORMAT_WITH_CHECKS: u32 = 2;
/// With notes or variables, which an rtk that knows none must not pass over.
const LATEST_FORMAT: u32 = 3;
const KEYS: [&str; 14] = [
    "format",
    "name",
    "description",
    "category",
    "tags",
    "project",
    "source",
    "created",
    "updated",
    "notes",
    "defaults",
    "steps",
    "baseline_role",
    "lenses",
];
const KEYS_OF_ITEMS: [(&str, &[&str]); 2] = [
    ("steps", &["instruction", "check", "named"]),
    ("lenses", &["role", "instruction"]),
];
/// As TOML, YAML or JSON writes it. A broken file that has one gets the error of its syntax.
static KEY_OF_ITEMS: Pattern =
    pattern!(r#"(?m)^(?:\[\[)?(?:steps|lenses) *[\]:=]|"(?:steps|lenses)" *:"#);
const MAX_WARNINGS: usize = 10;

pub(crate) struct SopFile {
    pub(crate) sop: Sop,
    /// About keys and lines that mean nothing, or are left out.
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Format {
    Data(Syntax),
    Checklist,
}

impl Format {
    /// What the file's name promises. With no such name, a text that is no table of keys is a checklist.
    pub(super) fn of(path: &Path, source: &str) -> Self {
        let syntax = Syntax::of(path, source);
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_checklist = if ENDINGS.iter().any(|known| ending == *known) {
            ending == "md"
        } else {
            !syntax
                .parse(source)
                .is_ok_and(|keys: Value| keys.get("steps").or(keys.get("lenses")).is_some())
                && (checklist::read(source, &[]).is_ok()
                    || (!KEY_OF_ITEMS.is_match(source) && checklist::may_hold_steps(source)))
        };
        if is_checklist {
            Self::Checklist
        } else {
            Self::Data(syntax)
        }
    }
}

impl SopFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read(path)?)
    }

    /// The SOP's name is the file's, or the skill's.
    pub(crate) fn parse(path: &Path, source: &str) -> Result<Self> {
        Self::parse_with(path, source, &[])
    }

    /// None unless it is a Markdown page that can be read only with its steps picked.
    pub(crate) fn doubt_about(path: &Path, source: &str) -> Option<Doubt> {
        let is_page = matches!(Format::of(path, source), Format::Checklist);
        (is_page && skill::exported_in(source).is_none()).then(|| checklist::doubt_about(source))?
    }

    /// With `picks`, it is a Markdown page whose steps begin on those lines.
    pub(crate) fn parse_with(path: &Path, source: &str, picks: &[Lines]) -> Result<Self> {
        let broken = |cause: String| {
            let hint = match picks {
                [] => "correct the file, or save the SOP again",
                _ => "correct the file, or give other lines",
            };
            Error::usage(format!("{}: {cause}", path.display()), hint)
        };
        let format = Format::of(path, source);
        let exported = matches!(format, Format::Checklist)
            .then(|| skill::exported_in(source))
            .flatten();
        let (format, source) = match &exported {
            Some(toml) => (Format::Data(Syntax::Toml), toml.as_str()),
            None => (format, source),
        };
        let (mut keys, remarks): (Value, _) = match format {
            Format::Data(_) if !picks.is_empty() => {
                Err("it names its steps itself; leave out --lines".into())
            }
            Format::Data(syntax) => syntax.parse(source).map(|keys| (keys, Vec::new())),
            Format::Checklist => checklist::read(source, picks),
        }
        .map_err(broken)?;
        if let Some(version) = keys["format"]
            .as_u64()
            .filter(|version| *version > LATEST_FORMAT.into())
        {
            let message = format!(
                "{} was written by a newer rtk (format {version})",
                path.display()
            );
            return Err(Error::usage(message, "upgrade rtk"));
        }
        // From the source again, so that an error has its line.
        let sop = match format {
            Format::Data(syntax) => syntax.parse(source),
            Format::Checklist => Sop::deserialize(&keys).map_err(|error| error.to_string()),
        };
        let mut sop: Sop = sop.map_err(broken)?;
        if !skill::is_skill(path) || sop.name.is_empty() {
            sop.name = path.file_stem().unwrap_or_default().display().to_string();
        }
        let is_foreign_skill = skill::is_skill(path) && exported.is_none();
        if let Some(keys) = keys.as_object_mut().filter(|_| is_foreign_skill) {
            keys.retain(|key, _| KEYS.contains(&key.as_str()));
            sop.notes += &skill::note_of_files_beside(path);
        }
        // rtk saves one that has variables in the latest format.
        let was_saved_without = sop.updated.is_some()
            && keys["format"]
                .as_u64()
                .is_some_and(|own| own < LATEST_FORMAT.into());
        if is_foreign_skill || was_saved_without {
            sop.make_variables_optional();
        }
        sop.check().map_err(|error| broken(error.message))?;
        let warnings = remarks
            .into_iter()
            .chain(unknown_keys(&keys))
            .take(MAX_WARNINGS);
        Ok(Self {
            sop,
            warnings: warnings
                .map(|warning| format!("{}: {warning}", path.display()))
                .collect(),
        })
    }
}

/// A Markdown page with no list and no numbered headings is somebody's notes, and hides no SOP of its name.
pub(super) fn is_prose(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "md")
        && files::read(path).is_ok_and(|source| !checklist::may_hold_steps(&source))
}

fn unknown_keys(keys: &Value) -> Vec<String> {
    let mut warnings = unknown_among(keys, &KEYS, "");
    for (list, known) in KEYS_OF_ITEMS {
        for (item, number) in keys[list].as_array().into_iter().flatten().zip(1..) {
            let place = format!(" in item {number} of `{list}`");
            warnings.extend(unknown_among(item, known, &place));
        }
    }
    warnings
}

fn unknown_among(table: &Value, known: &[&str], place: &str) -> Vec<String> {
    let warning = |key: &String| {
        let advice = match text::suggestion(key, known.iter().copied()) {
            _ if key == "check" => "; only a step can have a check".into(),
            Some(suggestion) => format!("; {suggestion}"),
            None => String::new(),
        };
        format!(
            "the unknown key `{}`{place} is ignored{advice}",
            text::clip(key, 60)
        )
    };
    let keys = table.as_object().into_iter().flat_map(|table| table.keys());
    keys.filter(|key| !known.contains(&key.as_str()))
        .map(warning)
        .collect()
}

impl Sop {
    pub(crate) fn to_toml(&self) -> Result<String> {
        let mut keys = toml::Table::try_from(self).map_err(Error::internal)?;
        let mut format = PLAIN_FORMAT;
        if self.checks().next().is_some() {
            format = FORMAT_WITH_CHECKS;
            // Only a list of nothing but tables is written as `[[steps]]`.
            let steps = keys.get_mut("steps").and_then(toml::Value::as_array_mut);
            for step in steps.into_iter().flatten().filter(|step| step.is_str()) {
                *step = toml::Table::from_iter([("instruction".into(), step.clone())]).into();
            }
        }
        if !self.notes.is_empty() || !self.variables().is_empty() {
            format = LATEST_FORMAT;
        }
        Ok(format!(
            "format = {format}\n{}",
            toml::to_string_pretty(&keys).map_err(Error::internal)?
        ))
    }
}
