//! The patch that takes a working tree back to a commit, and to what was not committed then.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::patch::{Change, Patch};
use super::{Sources, TemporaryFolder, Uncommitted, Workspace, disk};
use crate::Result;
use crate::git;

/// Of the changed files, before and after.
const MAX_BYTES: u64 = 512 << 20;
const SUBMODULE_MODE: &[u8] = b"160000";

pub(crate) struct Undo {
    /// From the working tree to the commit.
    pub(crate) patch: Patch,
    /// They have changed, and stay as they are.
    pub(crate) submodules: Vec<String>,
}

impl Workspace {
    /// It must be open.
    pub(crate) async fn undo(
        self: &Arc<Self>,
        commit: &str,
        besides: &Uncommitted,
    ) -> Result<Undo> {
        let (commit, besides) = (commit.to_owned(), besides.clone());
        self.on_disk(move |workspace| {
            undo(
                &workspace.config.root,
                &workspace.opened()?.sources,
                &commit,
                &besides,
            )
        })
        .await
    }
}

fn undo(root: &Path, sources: &Sources, commit: &str, besides: &Uncommitted) -> io::Result<Undo> {
    let ask = |arguments: &[&str]| git::output(root, arguments).map_err(io::Error::other);
    let listed = ask(&["ls-tree", "-r", "-z", commit])?;
    let mut modes = BTreeMap::new();
    for entry in git::names_in(&listed) {
        let mut fields = entry.splitn(2, |byte| *byte == b'\t');
        modes.extend(
            fields
                .next()
                .zip(fields.next())
                .map(|(facts, name)| (git::path_of(name), facts)),
        );
    }
    let is_submodule = |path: &Path| {
        modes
            .get(path)
            .is_some_and(|facts| facts.starts_with(SUBMODULE_MODE))
            || (path != Path::new("")
                && sources.original.listing.folders.contains(path)
                && crate::files::is_repository(&root.join(path)))
    };
    let differing = ask(&[
        "diff",
        "--name-only",
        "-z",
        "--no-renames",
        "--no-ext-diff",
        commit,
        "--",
    ])?;
    let (mut submodules, mut changed): (BTreeSet<PathBuf>, _) =
        (git::names_in(&differing).map(git::path_of)).partition(|path| is_submodule(path));
    let files = sources.original.listing.files.keys();
    let new = files
        .filter(|path| !modes.contains_key(*path) && !disk::folders_of(path).any(is_submodule));
    changed.extend(new.cloned());
    changed.extend(besides.copies.keys().map(PathBuf::from));
    for path in besides.uncopied.iter().map(Path::new) {
        changed.remove(path);
        submodules.remove(path);
    }

    let old = check_out(
        root,
        commit,
        changed.iter().filter(|path| modes.contains_key(*path)),
    )?;
    let (mut patch, mut bytes) = (Patch::default(), 0);
    for path in &changed {
        let unfit = |fault| io::Error::other(format!("{} {fault}", path.display()));
        let then = old.path.join("tree").join(path);
        bytes +=
            sources.original.size_of(path) + then.symlink_metadata().map_or(0, |found| found.len());
        if bytes > MAX_BYTES {
            return Err(unfit(&*format!(
                "takes the changed files over {} MiB",
                MAX_BYTES >> 20
            )));
        }
        let name = disk::tree_path(path).map_err(unfit)?;
        let after = match besides.copies.get(&name) {
            Some(copy) => copy.clone(),
            None if modes.contains_key(path) => disk::read(&then)?,
            None => None,
        };
        let before = sources.original.file(path)?;
        patch.set(&name, Change { before, after });
    }
    Ok(Undo {
        patch,
        submodules: submodules
            .iter()
            .map(|path| path.display().to_string())
            .collect(),
    })
}

/// Has git write them into `tree`, through the repository's filters and with an index of its own.
pub(super) fn check_out<'a>(
    root: &Path,
    commit: &str,
    paths: impl Iterator<Item = &'a PathBuf>,
) -> io::Result<TemporaryFolder> {
    let folder = TemporaryFolder::new()?;
    let command = |arguments: &[&str]| {
        let settings = [
            "-c",
            "core.splitIndex=false",
            "-c",
            "core.sparseCheckout=false",
            "-c",
            "core.hooksPath=/dev/null",
        ];
        let mut command = git::command(root, &[&settings, arguments].concat());
        command.env("GIT_INDEX_FILE", folder.path.join("index"));
        command
    };
    git::output_of(&mut command(&["read-tree", commit])).map_err(io::Error::other)?;
    let prefix = format!("--prefix={}/tree/", folder.path.display());
    let names = Vec::from_iter(paths.map(|path| path.as_os_str().as_encoded_bytes()));
    git::output_for(
        command(&["checkout-index", &prefix, "-z", "--stdin"]),
        &names,
    )
    .map_err(io::Error::other)?;
    Ok(folder)
}
