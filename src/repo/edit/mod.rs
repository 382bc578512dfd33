//! A model's edits: reading them from a reply, and making a patch of them, whole or not at all.

mod definitions;
mod merge;
mod read;
mod replace;
#[cfg(test)]
mod tests;
mod whole;

use std::collections::{BTreeMap, BTreeSet};

use super::patch::{Change, File, Patch};
use super::{Lookup, MAX_FILE_BYTES};

const MAX_EDITS: usize = 1000;
const NAMES_NO_FILE: &str = "its code names no file, and is no whole function of one that may be changed. \
    Put the path on a line of its own before it";

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Edits {
    edits: Vec<Edit>,
    /// Fenced code that names no file, or a file in the frame of a prompt. It counts only where there is nothing else.
    loose_blocks: Vec<String>,
}

#[derive(Debug, PartialEq)]
struct Edit {
    /// What may be the file's name, the likeliest first. Only the first can name a new file.
    names: Vec<String>,
    action: Action,
}

#[derive(Debug, PartialEq)]
enum Action {
    Replace(replace::Replacement),
    Write(String),
    Delete,
}

/// What edits are applied to.
pub(crate) struct Basis<'a> {
    /// For each of [`Edits::names`] and of `shown`.
    pub(crate) lookups: &'a BTreeMap<String, Lookup>,
    /// The files that the model has before it and may edit. An edit that names no file is of one of these.
    pub(crate) shown: &'a [String],
    pub(crate) parent: &'a Patch,
}

impl Edits {
    /// The error says what is wrong with the reply.
    pub(crate) fn read(reply: &str) -> Result<Self, String> {
        let edits = read::edits_in(reply)?;
        if edits.edits.len() > MAX_EDITS {
            return Err(format!("it holds over {MAX_EDITS} edits"));
        }
        Ok(edits)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.loose_blocks.is_empty()
    }

    pub(crate) fn names(&self) -> BTreeSet<String> {
        self.edits
            .iter()
            .flat_map(|edit| edit.names.clone())
            .collect()
    }

    /// The parent with these edits. The error says what to mend.
    pub(crate) fn apply(&self, basis: &Basis<'_>) -> Result<Patch, String> {
        let mut draft = Draft {
            basis,
            patch: basis.parent.clone(),
        };
        if self.edits.is_empty() {
            draft.take_loose(&self.loose_blocks)?;
        }
        for edit in &self.edits {
            let path = draft.path_for(edit)?;
            draft
                .change(&path, &edit.action)
                .map_err(|fault| format!("{path}: {fault}"))?;
        }
        Ok(draft.patch)
    }
}

struct Draft<'a> {
    basis: &'a Basis<'a>,
    patch: Patch,
}

impl Draft<'_> {
    fn before(&self, path: &str) -> Option<File> {
        self.basis.lookups.values().find_map(|lookup| match lookup {
            Lookup::Found { path: found, file } if found == path => Some(file.clone()),
            _ => None,
        })
    }

    fn current(&self, path: &str) -> Option<File> {
        match self.patch.get(path) {
            Some(change) => change.after.clone(),
            None => self.before(path),
        }
    }

    fn text(&self, path: &str) -> String {
        self.current(path)
            .and_then(|file| file.content.readable())
            .unwrap_or_default()
    }

    fn path_for(&self, edit: &Edit) -> Result<String, String> {
        let lookups: Vec<&Lookup> = edit
            .names
            .iter()
            .filter_map(|name| self.basis.lookups.get(name))
            .collect();
        let existing = lookups.iter().find_map(|lookup| match lookup {
            Lookup::Found { path, .. } | Lookup::Free { path } => {
                self.current(path).map(|_| path.clone())
            }
            Lookup::Refused(_) => None,
        });
        let search = match &edit.action {
            Action::Replace(replacement) => replacement.search.trim(),
            Action::Write(_) | Action::Delete => "",
        };
        let mut holders = self
            .basis
            .shown
            .iter()
            .filter(|path| !search.is_empty() && self.text(path).contains(search));
        match (existing, lookups.first()) {
            (_, Some(Lookup::Refused(cause))) => Err(cause.clone()),
            (Some(path), _) => Ok(path),
            (None, Some(Lookup::Found { path, .. } | Lookup::Free { path })) => Ok(path.clone()),
            (None, None) => match (holders.next(), holders.next(), self.basis.shown) {
                (Some(path), None, _) | (None, _, [path]) => Ok(path.clone()),
                _ => {
                    Err("an edit names no file. Put the path on a line of its own before it".into())
                }
            },
        }
    }

    fn change(&mut self, path: &str, action: &Action) -> Result<(), String> {
        let current = self.current(path);
        let after = match (action, current) {
            (Action::Delete, Some(_)) => None,
            (Action::Write(text), None) => Some(File::plain(text)),
            (Action::Replace(new), None) if new.search.trim().is_empty() => {
                Some(File::plain(&new.replacement))
            }
            (_, None) => {
                return Err("there is no such file. To make one, leave SEARCH empty".into());
            }
            (Action::Replace(replacement), Some(file)) => {
                Some(rewritten(&file, |old| replacement.apply(old))?)
            }
            (Action::Write(text), Some(file)) => {
                Some(rewritten(&file, |old| whole::in_place_of(old, text))?)
            }
        };
        let is_in_the_way = |other: &str| {
            let lies_in = |inner: &str, outer: &str| {
                inner
                    .strip_prefix(outer)
                    .is_some_and(|rest| rest.starts_with('/'))
            };
            lies_in(path, other) || lies_in(other, path)
        };
        if let Some((other, _)) = self
            .patch
            .changes()
            .find(|(other, change)| change.after.is_some() && is_in_the_way(other))
        {
            return Err(format!("it and {other} cannot both be files"));
        }
        let before = self
            .patch
            .get(path)
            .map_or_else(|| self.before(path), |change| change.before.clone());
        self.patch.set(path, Change { before, after });
        Ok(())
    }

    /// Each block that is plainly a new version of one shown file, or of definitions in it, takes its place. A reply may
    /// quote and sketch before it comes to the point, so only the last such block has to fit.
    fn take_loose(&mut self, blocks: &[String]) -> Result<(), String> {
        let shown: Vec<(&String, String)> = self
            .basis
            .shown
            .iter()
            .map(|path| (path, self.text(path)))
            .collect();
        let mut outcome = None;
        for block in blocks {
            let mut meant = shown
                .iter()
                .filter(|(_, old)| whole::is_version_of(old, block));
            let (Some((path, old)), None) = (meant.next(), meant.next()) else {
                continue;
            };
            let is_same = |new: String| new.trim().lines().eq(old.trim().lines());
            if whole::in_place_of(old, block).is_ok_and(is_same) {
                outcome.get_or_insert(Ok(()));
            } else {
                let changed = self.change(path, &Action::Write(block.clone()));
                outcome = Some(changed.map_err(|fault| format!("{path}: {fault}")));
            }
        }
        outcome.unwrap_or_else(|| Err(NAMES_NO_FILE.into()))
    }
}

fn rewritten(
    file: &File,
    change: impl FnOnce(&str) -> Result<String, String>,
) -> Result<File, String> {
    let new = change(&file.content.readable().ok_or("it is not text")?)?;
    if new.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("it would be over {} MiB", MAX_FILE_BYTES >> 20));
    }
    let content = file
        .content
        .rewritten(new)
        .ok_or("it is not UTF-8, and cannot hold those characters")?;
    Ok(File {
        mode: file.mode,
        content,
    })
}

/// `text` with the line endings that `model` begins with.
fn with_endings_of(model: &str, text: &str) -> String {
    match model.split_inclusive('\n').next() {
        Some(first) if first.ends_with("\r\n") => text.replace("\r\n", "\n").replace('\n', "\r\n"),
        _ => text.into(),
    }
}
