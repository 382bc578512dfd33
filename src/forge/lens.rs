//! A point of view that rewrites a text, and the ways in which one may be written.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::config::Syntax;
use crate::{Error, Result, files, text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WrittenLens")]
pub(crate) struct Lens {
    pub(crate) role: String,
    pub(crate) instruction: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a lens needs a role and an instruction")]
enum WrittenLens {
    Fields { role: String, instruction: String },
    Line(String),
}

impl TryFrom<WrittenLens> for Lens {
    type Error = String;

    fn try_from(written: WrittenLens) -> Result<Self, String> {
        match written {
            WrittenLens::Line(line) => line.parse(),
            WrittenLens::Fields { role, instruction }
                if role.trim().is_empty() || instruction.trim().is_empty() =>
            {
                Err("a lens needs a role and an instruction".into())
            }
            WrittenLens::Fields { role, instruction } => Ok(Self {
                role: role.trim().into(),
                instruction: instruction.trim().into(),
            }),
        }
    }
}

impl std::str::FromStr for Lens {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let (role, instruction) = line.split_once([':', '：']).ok_or_else(|| {
            format!(
                "write the lens {:?} as \"role: instruction\"",
                text::clip(line, 60)
            )
        })?;
        WrittenLens::Fields {
            role: role.into(),
            instruction: instruction.into(),
        }
        .try_into()
    }
}

#[derive(Default, Deserialize)]
pub(crate) struct LensFile {
    pub(crate) baseline_role: Option<String>,
    pub(crate) lenses: Vec<Lens>,
}

impl LensFile {
    /// TOML, YAML or JSON (a list, or under `lenses`), or lines of `role: instruction`.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let source = files::read(path)?;
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let has_known_ending = ["toml", "yaml", "yml", "json"]
            .iter()
            .any(|known| ending == *known);
        let mut parsed = Self::structured(Syntax::of(path, &source), &source);
        if parsed.is_err() && !has_known_ending {
            parsed = Self::of_lines(&source);
        }
        let cause = match parsed {
            Ok(file) if !file.lenses.is_empty() => return Ok(file),
            Ok(_) => "it holds no lenses".into(),
            Err(cause) => cause,
        };
        Err(Error::usage(
            format!("{}: {cause}", path.display()),
            "give `lenses`, each with a `role` and an `instruction`",
        ))
    }

    fn structured(syntax: Syntax, source: &str) -> Result<Self, String> {
        match syntax.parse(source) {
            Ok(lenses) => Ok(Self {
                baseline_role: None,
                lenses,
            }),
            Err(_) => syntax.parse(source),
        }
    }

    fn of_lines(source: &str) -> Result<Self, String> {
        let mut file = Self::default();
        for line in source.split(['\n', '\r']).map(str::trim) {
            if !line.is_empty() && !line.starts_with('#') {
                file.lenses.push(line.trim_start_matches("- ").parse()?);
            }
        }
        Ok(file)
    }
}
