//! A model's edits: reading them from a reply, and making a patch of them. Each is exact, or all are refused.

mod functions;
mod read;
mod replace;
#[cfg(test)]
mod tests;
mod whole;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::patch::{Change, File, Patch};
use super::{Lookup, MAX_FILE_BYTES};
use crate::text;

const MAX_EDITS: usize = 1000;
const NAMES_NO_FILE: &str = "an edit names no file. Put the path alone on the line before it";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Edits(Vec<Edit>);

#[derive(Clone, Debug, PartialEq)]
struct Edit {
    name: String,
    /// The name may be a line of prose, and so counts only if there is such a file.
    must_exist: bool,
    action: Action,
}

/// Its texts have no carriage returns at the ends of their lines.
#[derive(Clone, Debug, PartialEq)]
enum Action {
    Lines(replace::Lines),
    /// Any text that is in the file once.
    Substring {
        old: String,
        new: String,
    },
    Whole {
        text: String,
        /// The fence that closed it may be one of the file's own.
        may_be_cut: bool,
    },
    /// New versions of some of the file's functions.
    Functions(String),
    Delete,
}

/// What edits are applied to.
pub(crate) struct Basis<'a> {
    /// For each of [`Edits::names`].
    pub(crate) lookups: &'a BTreeMap<String, Lookup>,
    /// The files that the model has before it and may edit.
    pub(crate) shown: &'a [String],
    pub(crate) parent: &'a Patch,
}

impl Edits {
    /// The error says what is wrong with the reply.
    pub(crate) fn read(reply: &str) -> Result<Self, String> {
        read::edits_in(reply).map(Self)
    }

    /// From `(path, old, new)`. `old` is any text that is in the file once, or is empty to make the file.
    pub(crate) fn replacing<'a>(
        replacements: impl IntoIterator<Item = (&'a str, &'a str, &'a str)>,
    ) -> Self {
        let edits = replacements.into_iter().map(|(path, old, new)| Edit {
            name: path.into(),
            must_exist: false,
            action: Action::Substring {
                old: old.replace("\r\n", "\n"),
                new: new.replace("\r\n", "\n"),
            },
        });
        Self(edits.collect())
    }

    /// For the one of the shown files that has these functions. Where several have, `words` must name one. None if none has.
    pub(crate) fn of_functions(
        code: &str,
        words: &str,
        basis: &Basis<'_>,
    ) -> Option<Result<Self, String>> {
        let has_them = |path: &&String| match basis.lookups.get(*path) {
            Some(Lookup::Found { file, .. }) => {
                (file.content.readable()).is_some_and(|text| functions::is_meant_for(code, &text))
            }
            _ => false,
        };
        let all = Vec::from_iter(basis.shown.iter().filter(has_them));
        let meant = all
            .iter()
            .filter(|path| all.len() == 1 || words.contains(path.as_str()));
        match Vec::from_iter(meant)[..] {
            _ if all.is_empty() => None,
            [path] => Some(Ok(Self(vec![Edit {
                name: path.to_string(),
                must_exist: true,
                action: Action::Functions(code.replace("\r\n", "\n")),
            }]))),
            _ => Some(Err(format!(
                "say which file it is for: {}",
                itertools::join(all, " or ")
            ))),
        }
    }

    pub(crate) fn followed_by(mut self, later: Self) -> Self {
        self.0.extend(later.0);
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn names(&self) -> BTreeSet<String> {
        self.0.iter().map(|edit| edit.name.clone()).collect()
    }

    /// The parent with these edits. The error says what to mend.
    pub(crate) fn apply(&self, basis: &Basis<'_>) -> Result<Patch, String> {
        if self.0.len() > MAX_EDITS {
            return Err(too_many_edits());
        }
        let mut patch = basis.parent.clone();
        for edit in &self.0 {
            let (path, original) = match basis.lookups.get(&edit.name) {
                Some(Lookup::Found { path, file }) => (path, Some(file)),
                Some(Lookup::Free { path }) if !edit.must_exist || patch.get(path).is_some() => {
                    (path, None)
                }
                Some(Lookup::Refused(cause)) => return Err(cause.clone()),
                _ => {
                    let example = basis.shown.first().map(|path| format!(", such as {path}"));
                    return Err(format!("{NAMES_NO_FILE}{}", example.unwrap_or_default()));
                }
            };
            let (before, current) = match patch.get(path) {
                Some(change) => (change.before.as_ref(), change.after.as_ref()),
                None => (original, original),
            };
            let change = Change {
                before: before.cloned(),
                after: (edit.action.apply(path, current))
                    .map_err(|fault| format!("{path}: {fault}"))?,
            };
            if let Some(other) = in_the_way_of(path, &patch) {
                return Err(format!("{path} and {other} cannot both be files"));
            }
            patch.set(path, change);
        }
        Ok(patch)
    }
}

impl Action {
    /// None stands for no file.
    fn apply(&self, path: &str, current: Option<&File>) -> Result<Option<File>, String> {
        let is_missing = current.is_none();
        let empty = File::plain("");
        let file = current.unwrap_or(&empty);
        let edited = match self {
            Self::Delete if !is_missing => return Ok(None),
            Self::Lines(lines) if !is_missing || lines.search.trim().is_empty() => {
                rewritten(file, |text| lines.apply(text))
            }
            Self::Substring { old, new } if !is_missing || old.is_empty() => {
                rewritten(file, |text| replace::substring(text, old, new))
            }
            Self::Whole { may_be_cut: true, .. } if is_missing || path.ends_with(".md") => Err(
                "it is unclear which fence ends the file. Put the file in a fence of more backticks".into(),
            ),
            Self::Functions(code) if !is_missing => rewritten(file, |old| functions::merged(code, old)),
            Self::Whole { text, .. } => rewritten(file, |old| whole::in_place_of(old, text)),
            _ => Err("there is no such file. To make one, leave the old text empty".into()),
        };
        edited.map(Some)
    }
}

fn too_many_edits() -> String {
    format!("it holds over {MAX_EDITS} edits")
}

/// A file of `patch` that would be a folder of `path`, or lie in it.
fn in_the_way_of<'a>(path: &str, patch: &'a Patch) -> Option<&'a str> {
    let mut files = patch.changes().filter(|(_, change)| change.after.is_some());
    let nests = |other: &str| {
        other != path && (Path::new(path).starts_with(other) || Path::new(other).starts_with(path))
    };
    files.find_map(|(other, _)| nests(other).then_some(other))
}

/// `change` sees line feeds and no byte order mark. The file keeps its encoding, its mark and its line endings.
fn rewritten(
    file: &File,
    change: impl FnOnce(&str) -> Result<String, String>,
) -> Result<File, String> {
    let text = file.content.readable().ok_or("it is not text")?;
    let old = text.trim_start_matches('\u{feff}');
    let mark = &text[..text.len() - old.len()];
    let new = change(&old.replace("\r\n", "\n"))?;
    if new.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("it would be over {} MiB", MAX_FILE_BYTES >> 20));
    }
    let new = mark.to_owned() + &with_endings_of(old, new.trim_start_matches('\u{feff}'));
    let content = file.content.rewritten(new);
    Ok(File {
        mode: file.mode,
        content: content.ok_or("it is not UTF-8, and cannot hold those characters")?,
    })
}

/// A line of `new` that `old` has too ends as it does there, and any other as the first line of `old` does.
fn with_endings_of(old: &str, new: &str) -> String {
    if !old.contains("\r\n") {
        return new.into();
    }
    let plain = old.replace("\r\n", "\n");
    let [old, plain, new] =
        [old, &plain, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let is_crlf = old.first().is_some_and(|line| line.ends_with("\r\n"));
    let (mut text, mut next) = (String::new(), 0);
    for (removed, added) in text::changed_ranges(&plain, &new) {
        text += &old[next..removed.start].concat();
        text += &new[added]
            .concat()
            .replace('\n', if is_crlf { "\r\n" } else { "\n" });
        next = removed.end;
    }
    text + &old[next..].concat()
}
