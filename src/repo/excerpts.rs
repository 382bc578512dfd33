//! The files that a model is shown unasked: those that a failure names, and those that they name in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Patched;

/// A project of so few bytes is shown whole.
const SMALL_PROJECT_BYTES: u64 = 12_000;
const SHOWN_BYTES: usize = 48_000;
const WHOLE_FILE_BYTES: usize = 24_000;
const LINES_AROUND: usize = 60;
const LISTED_PATHS: usize = 200;
/// A name that so many files have says little about which is meant.
const MOST_NAMESAKES: usize = 3;
const IMPORT_WORDS: [&str; 6] = ["import", "from", "use", "mod", "require", "include"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpts {
    pub(crate) files: Vec<Excerpt>,
    /// The first of the files that are not shown whole.
    pub(crate) others: Vec<String>,
    /// How many of those there are in all.
    pub(crate) other_count: usize,
    /// The secret files that would have been shown.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) withheld: BTreeSet<String>,
    /// Where commands run, from the root.
    pub(crate) working: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub(crate) path: String,
    /// The first and the last, from 1, unless it is the whole file.
    pub(crate) lines: Option<(usize, usize)>,
    pub(crate) text: String,
}

impl Patched<'_> {
    /// `clues` is what the user and the check have said.
    pub(crate) fn excerpts(&self, clues: &str) -> Excerpts {
        let paths: Vec<String> = self.paths();
        let mut shown = Shown {
            sources: *self,
            files: Vec::new(),
            withheld: BTreeSet::new(),
            room: SHOWN_BYTES,
        };
        for (path, line) in named_in(clues, &paths) {
            shown.add(path, line);
        }
        // A failing test names only itself, and the fault is in what it imports.
        for _ in 0..2 {
            let texts: Vec<String> = shown.files.iter().map(|file| file.text.clone()).collect();
            for path in texts.iter().flat_map(|text| imported_by(text, &paths)) {
                shown.add(path, None);
            }
        }
        let mut bytes = 0;
        let is_small = paths.iter().all(|path| {
            bytes += self.size_of(path);
            bytes <= SMALL_PROJECT_BYTES
        });
        let is_hidden = |path: &str| path.split('/').any(|part| part.starts_with('.'));
        if is_small {
            for path in paths.iter().filter(|path| !is_hidden(path)) {
                shown.add(path, None);
            }
        }
        let is_shown = |path: &str| {
            shown
                .files
                .iter()
                .any(|file| file.path == path && file.lines.is_none())
        };
        let mut others: Vec<String> = paths
            .iter()
            .filter(|path| !is_shown(path) && !is_hidden(path) && !shown.withheld.contains(*path))
            .cloned()
            .collect();
        let other_count = others.len();
        others.sort_by_key(|path| path.matches('/').count());
        others.truncate(LISTED_PATHS);
        others.sort();
        Excerpts {
            files: shown.files,
            others,
            other_count,
            withheld: shown.withheld,
            working: self.sources.working.to_string_lossy().into(),
        }
    }
}

struct Shown<'a> {
    sources: Patched<'a>,
    files: Vec<Excerpt>,
    withheld: BTreeSet<String>,
    room: usize,
}

impl Shown<'_> {
    /// Of a long file, only the lines around `line` are added, and nothing if no line is named.
    fn add(&mut self, path: &str, line: Option<usize>) {
        if self.files.iter().any(|file| file.path == path) {
            return;
        }
        let mut text = match self.sources.text(path) {
            Ok(text) => text,
            Err(error) => {
                return self
                    .withheld
                    .extend(Patched::is_withheld(&error).then(|| path.into()));
            }
        };
        let mut lines = None;
        if text.len() > WHOLE_FILE_BYTES.min(self.room) {
            let Some(line) = line else { return };
            let skipped = line.saturating_sub(LINES_AROUND);
            text = text
                .split_inclusive('\n')
                .skip(skipped)
                .take(2 * LINES_AROUND)
                .collect();
            lines = Some((skipped + 1, skipped + text.lines().count()));
        }
        if text.len() <= self.room && (lines.is_none() || !text.is_empty()) {
            self.room -= text.len();
            self.files.push(Excerpt {
                path: path.into(),
                lines,
                text,
            });
        }
    }
}

/// In the order in which `text` names them, each with the number that follows it, as in `a.py:3` or `"a.py", line 3`.
fn named_in<'a>(text: &str, paths: &'a [String]) -> Vec<(&'a str, Option<usize>)> {
    let mut by_name = BTreeMap::<&str, Vec<&str>>::new();
    for path in paths {
        by_name
            .entry(path.rsplit('/').next().unwrap_or(path))
            .or_default()
            .push(path);
    }
    let is_in_path = |c: char| c.is_alphanumeric() || "._-/+@".contains(c);
    let words: Vec<&str> = text
        .split(|c| !is_in_path(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut named = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let word = word.trim_end_matches('.').trim_start_matches(['.', '/']);
        let namesakes = by_name
            .get(word.rsplit('/').next().unwrap_or(word))
            .into_iter()
            .flatten();
        let meant: Vec<&str> = namesakes
            .copied()
            .filter(|path| Path::new(path).ends_with(word))
            .collect();
        let after = words[index + 1..].iter().find(|word| **word != "line");
        let line = after.and_then(|number| number.parse().ok());
        match meant.iter().find(|path| **path == word) {
            Some(exact) => named.push((*exact, line)),
            None if meant.len() <= MOST_NAMESAKES => {
                named.extend(meant.into_iter().map(|path| (path, line)))
            }
            None => {}
        }
    }
    // A mention with a line shows more of a long file than one without.
    named.sort_by_key(|(_, line)| line.is_none());
    named
}

/// The files whose names, without their endings, stand in a line of `source` that imports something.
fn imported_by<'a>(source: &str, paths: &'a [String]) -> Vec<&'a str> {
    let mut imported = BTreeSet::new();
    for line in source.lines() {
        let words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        if words.clone().any(|word| IMPORT_WORDS.contains(&word)) {
            imported.extend(words);
        }
    }
    let mut by_module = BTreeMap::<&str, Vec<&str>>::new();
    for path in paths {
        let mut parts = path.rsplit('/');
        let stem = parts
            .next()
            .and_then(|name| name.split('.').next())
            .unwrap_or_default();
        // These stand for their folder.
        let module = if ["__init__", "mod", "index"].contains(&stem) {
            parts.next().unwrap_or(stem)
        } else {
            stem
        };
        if !module.is_empty() && imported.contains(module) {
            by_module.entry(module).or_default().push(path);
        }
    }
    by_module
        .into_values()
        .filter(|files| files.len() <= MOST_NAMESAKES)
        .flatten()
        .collect()
}
