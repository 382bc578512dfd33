//! The files that a folder or a glob stands for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use ignore::WalkBuilder;

use crate::repo::ignored;
use crate::{Error, Result};

const MAX_ENTRIES: usize = 500_000;

/// Paths begin as the folder or the glob was written, and are in order.
#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) files: Vec<PathBuf>,
    /// Files and folders that are hidden, ignored or links.
    pub(crate) skipped: Vec<PathBuf>,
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
    let glob = glob
        .map_err(|error| refused(error.to_string()))?
        .compile_matcher();
    let folder = before_wildcards(path);
    let depth = (!written.contains("**")).then(|| path.iter().count() - folder.iter().count());
    let folder = if folder == Path::new("") {
        Path::new(".")
    } else {
        &folder
    };
    let mut found = walk(base, folder, depth)?;
    let may_hold_match = |path: &PathBuf| depth.is_none() && base.join(path).is_dir();
    found.files.retain(|path| glob.is_match(path));
    (found.skipped).retain(|path| glob.is_match(path) || may_hold_match(path));
    if found.files.is_empty() && found.skipped.is_empty() {
        return Err(refused(format!("no file matches {written}")));
    }
    Ok(Some(found))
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

fn walk(base: &Path, folder: &Path, depth: Option<usize>) -> Result<Gathered> {
    let always = ignored::always();
    let walker = WalkBuilder::new(base.join(folder))
        .require_git(false)
        .max_depth(depth)
        .filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !(always.matched(entry.file_name(), is_folder).is_ignore()
                || (is_folder && ignored::is_generated(entry.path())))
        })
        .build();
    let (mut files, mut skipped) = (BTreeSet::new(), BTreeSet::new());
    for (entry, count) in walker.flatten().zip(1..) {
        if count > MAX_ENTRIES {
            return Err(Error::usage(
                format!("{} holds over {MAX_ENTRIES} files", folder.display()),
                "name a folder within it",
            ));
        }
        // A folder's entries count as skipped until the walk reaches them.
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            skipped.remove(entry.path());
            files.insert(entry.into_path());
        } else if entry.file_type().is_some_and(|kind| kind.is_dir())
            && let Ok(within) = entry.path().read_dir()
        {
            skipped.remove(entry.path());
            if Some(entry.depth()) != depth {
                let inner = within.flatten().filter(|inner| inner.file_name() != ".git");
                skipped.extend(inner.map(|inner| inner.path()));
            }
        }
    }
    let tidy = |path: PathBuf| {
        let path = path.strip_prefix(base).unwrap_or(&path);
        path.strip_prefix(".").unwrap_or(path).to_owned()
    };
    Ok(Gathered {
        files: files.into_iter().map(tidy).collect(),
        skipped: skipped.into_iter().map(tidy).collect(),
    })
}
