//! The files of a working tree that git does not track.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{ChangeKind, ChangeSet, ChangedFile, MAX_FILE_BYTES, Mark, Skip};
use crate::git;
use crate::repo::{ignored, patterns};
use crate::secrets;
use crate::text::encoding;

const LIST: [&str; 4] = ["ls-files", "-z", "--others", "--exclude-standard"];

/// Those that are not ignored.
#[derive(Default)]
pub(super) struct Untracked {
    /// As git has named them.
    pub(super) to_read: Vec<Vec<u8>>,
    pub(super) skipped: Vec<ChangedFile>,
}

impl Untracked {
    /// `own` is rtk's folder, from the root.
    pub(super) fn list(
        root: &Path,
        excluded: &Gitignore,
        own: Option<&Path>,
    ) -> Result<Self, String> {
        let always_ignored = ignored::always();
        let mut strays = BTreeSet::<PathBuf>::new();
        let mut untracked = Self::default();
        for name in git::names_in(&git::output(root, &LIST)?) {
            let on_disk = git::path_of(name);
            let is_stray = |path: &&Path| {
                *path != Path::new("")
                    && (Some(*path) == own
                        || always_ignored.matched(path, *path != on_disk).is_ignore())
            };
            if let Some(outermost) = on_disk.ancestors().filter(is_stray).last() {
                strays.insert(outermost.into());
                continue;
            }
            let whole = root.join(&on_disk);
            let mut file = added(name);
            if patterns::cover(excluded, &file.path) {
                file.skip(Skip::Excluded);
            } else if name.ends_with(b"/") {
                // Git lists a folder only if that is a repository of its own.
                file.skip(Skip::Stray);
            } else if file.is_secret("") && secrets::is_secret_file(&whole) {
                file.skip(Skip::Stray);
            } else if whole
                .symlink_metadata()
                .is_ok_and(|found| found.len() > MAX_FILE_BYTES)
            {
                file.skip_for_size();
            }
            match file.skipped {
                Some(_) => untracked.skipped.push(file),
                None => untracked.to_read.push(name.into()),
            }
        }
        for stray in strays {
            let mut file = added(stray.as_os_str().as_encoded_bytes());
            let is_excluded =
                excluded.matched_path_or_any_parents(&stray, root.join(&stray).is_dir());
            file.skip(if is_excluded.is_ignore() {
                Skip::Excluded
            } else {
                Skip::Stray
            });
            untracked.skipped.push(file);
        }
        Ok(untracked)
    }
}

/// What the lines that `change` adds to its `.gitignore` files keep out of it.
pub(super) fn newly_ignored(root: &Path, change: &ChangeSet) -> Result<Vec<ChangedFile>, String> {
    let ignore_files = change
        .files
        .iter()
        .filter(|file| file.name() == ".gitignore");
    let new_rules = Vec::from_iter(ignore_files.filter_map(|file| {
        let mut rules = GitignoreBuilder::new("");
        for line in file.lines().filter(|line| line.mark == Mark::Added) {
            // Git too passes over a pattern that it cannot read.
            let _ = rules.add_line(None, line.text);
        }
        Some((file.path.strip_suffix(".gitignore")?, rules.build().ok()?))
    }));
    if new_rules.is_empty() {
        return Ok(Vec::new());
    }
    let listed = git::output(root, &[&LIST[..], &["--ignored", "--directory"]].concat())?;
    let mut files = Vec::from_iter(git::names_in(&listed).map(added));
    files.retain(|file| {
        new_rules.iter().any(|(folder, rules)| {
            file.path.strip_prefix(folder).is_some_and(|within| {
                let found = rules.matched_path_or_any_parents(
                    within.trim_end_matches('/'),
                    within.ends_with('/'),
                );
                found.is_ignore()
            })
        })
    });
    files.iter_mut().for_each(|file| file.skip(Skip::Ignored));
    Ok(files)
}

fn added(name: &[u8]) -> ChangedFile {
    ChangedFile {
        path: encoding::text_of(name),
        kind: ChangeKind::Added,
        ..ChangedFile::default()
    }
}
