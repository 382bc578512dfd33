//! The files that a folder or a glob stands for.

use std::ffi::OsString;
use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::scope::{Cover, Scope};
use crate::{Error, Result, files, secrets};

const MAX_ENTRIES: usize = 500_000;

/// Paths begin as the folder or the glob was written, and are in order.
#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) files: Vec<PathBuf>,
    /// Files and folders that are no part of it: those that are ignored, the command's own output, and links to what it holds anyway.
    pub(crate) skipped: Vec<PathBuf>,
    /// Those that are part of it, and are read only when they are named.
    pub(crate) withheld: Vec<(PathBuf, Unread)>,
}

/// Why something in a folder is not read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unread {
    Ignored,
    /// And git does not track it.
    Hidden,
    Secret,
    Link,
    Binary,
    Media,
    Doubtful,
}

impl Unread {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Ignored => "ignored",
            Self::Hidden => "hidden",
            Self::Secret => "secret",
            Self::Link => "a link",
            Self::Binary => "binary, or UTF-16 with no byte-order mark",
            Self::Media => "a picture or a PDF, which is taken only by its own path",
            Self::Doubtful => "not UTF-8, with too few other characters to tell the encoding by",
        }
    }
}

/// None for a path that is neither a folder nor a glob. A relative one starts at `base`. This blocks.
pub(crate) fn gather(base: &Path, path: &Path) -> Result<Option<Gathered>> {
    let whole = base.join(path);
    if whole.is_dir() {
        return walk(base, path, None).map(Some);
    }
    if whole.exists() || !has_wildcards(path) {
        return Ok(None);
    }
    let written = path.to_string_lossy();
    let refused = |cause: String| {
        Error::usage(
            cause,
            "give a file, a folder, or a glob such as 'docs/**/*.md'",
        )
    };
    let glob = GlobBuilder::new(written.trim_start_matches("./"))
        .literal_separator(true)
        .build();
    let folder = before_wildcards(path);
    let glob = Glob {
        matcher: glob
            .map_err(|error| refused(error.to_string()))?
            .compile_matcher(),
        depth: (!written.contains("**")).then(|| path.iter().count() - folder.iter().count()),
    };
    let found = match base.join(".").join(&folder).is_dir() {
        true => walk(base, &folder, Some(&glob))?,
        false => Gathered::default(),
    };
    if found.files.is_empty() && found.skipped.is_empty() && found.withheld.is_empty() {
        return Err(refused(format!("no file matches {written}")));
    }
    Ok(Some(found))
}

struct Glob {
    matcher: GlobMatcher,
    /// How far below its folder the matches lie, unless they may lie anywhere.
    depth: Option<usize>,
}

pub(crate) fn is_glob(path: &Path) -> bool {
    !path.exists() && has_wildcards(path)
}

fn has_wildcards(path: impl AsRef<Path>) -> bool {
    path.as_ref()
        .to_string_lossy()
        .contains(['*', '?', '[', '{'])
}

pub(crate) fn before_wildcards(path: &Path) -> PathBuf {
    path.iter()
        .take_while(|part| !has_wildcards(part))
        .collect()
}

fn walk(base: &Path, folder: &Path, glob: Option<&Glob>) -> Result<Gathered> {
    let real = files::resolved(&base.join(".").join(folder));
    let mut scope = Scope::of(&real);
    let mut found = Gathered::default();
    let mut entries = 0;
    let mut candidates = Vec::new();
    let mut pending = vec![(PathBuf::new(), Cover::None)];
    while let Some((inner, above)) = pending.pop() {
        for (name, kind) in listing(&real.join(&inner), &folder.join(&inner))? {
            entries += 1;
            if entries > MAX_ENTRIES {
                return Err(Error::usage(
                    format!("{} holds over {MAX_ENTRIES} files", real.display()),
                    "name a folder within it",
                ));
            }
            let within = inner.join(name);
            let whole = real.join(&within);
            let path = folder.strip_prefix(".").unwrap_or(folder).join(&within);
            let (cover, is_tracked) = scope.cover(&within, kind.is_dir(), above);
            let is_open = is_tracked || cover == Cover::None;
            let depth = glob.and_then(|glob| glob.depth);
            if kind.is_dir() && is_open {
                if depth != Some(within.iter().count()) {
                    scope.enter(&within);
                    pending.push((within, cover));
                }
                continue;
            }
            let may_hold_match = depth.is_none() && whole.is_dir();
            if glob.is_some_and(|glob| !glob.matcher.is_match(&path) && !may_hold_match) {
                continue;
            }
            let leads_out = || glob.is_some() || !files::resolved(&whole).starts_with(&real);
            match cover {
                _ if files::is_own_output(&whole) => found.skipped.push(path),
                Cover::Ignored if !is_open => found.skipped.push(path),
                _ if kind.is_file() => candidates.push((path, whole, is_open)),
                Cover::Hidden if !is_open => found.withheld.push((path, Unread::Hidden)),
                _ if kind.is_symlink() && leads_out() => found.withheld.push((path, Unread::Link)),
                _ => found.skipped.push(path),
            }
        }
    }
    let secret = secrets::secret_among(candidates.iter().map(|(_, whole, _)| whole.as_path()));
    for (path, whole, is_open) in &candidates {
        match (secret.contains(whole.as_path()), is_open) {
            (true, _) => found.withheld.push((path.clone(), Unread::Secret)),
            (false, false) => found.withheld.push((path.clone(), Unread::Hidden)),
            (false, true) => found.files.push(path.clone()),
        }
    }
    found.files.sort();
    found.skipped.sort();
    found.withheld.sort();
    Ok(found)
}

/// Without git's own folder.
fn listing(folder: &Path, shown: &Path) -> Result<Vec<(OsString, FileType)>> {
    let list = || -> io::Result<_> {
        let mut entries = Vec::new();
        for entry in folder.read_dir()?.take(MAX_ENTRIES + 2) {
            let entry = entry?;
            if entry.file_name() != ".git" {
                entries.push((entry.file_name(), entry.file_type()?));
            }
        }
        Ok(entries)
    };
    list().map_err(|error| unreadable(shown, &error))
}

/// Of something in a folder, which the answer would otherwise go without.
pub(super) fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::usage(
        format!("cannot read {}: {error}", path.display()),
        "leave it out with a narrower glob, or with a line in `.ignore`",
    )
}
