//! Whether git's own folder has been damaged, or only worked in. Git is asked, since it moves and removes files there itself.

use std::collections::BTreeSet;
use std::path::Path;

use crate::repo::{disk, git};

/// What git keeps for the user, and neither a commit nor a clean-up takes away. From its own folder.
const SETTINGS: [&str; 5] = [
    "config",
    "hooks",
    "info/exclude",
    "info/attributes",
    "lfs/objects",
];
/// What git never removes.
const LASTING: [&str; 2] = ["HEAD", "logs/HEAD"];
/// The name of a loose object lacks two digits of its id.
const SHORTEST_ID: usize = 38;

/// Whether `path`, from git's folder, is put back like any ignored file.
pub(super) fn is_setting(path: &Path) -> bool {
    SETTINGS.iter().any(|setting| path.starts_with(setting))
}

/// A repository's own folder, and its copy from before the run.
pub(super) struct GitFolder<'a> {
    pub(super) now: &'a Path,
    pub(super) kept: &'a Path,
}

impl GitFolder<'_> {
    /// `written` are its files that have gone or have another time or size.
    pub(super) fn is_damaged(&self, written: &[&Path]) -> bool {
        if written.is_empty() {
            return false;
        }
        let is_gone = |path: &Path| !self.now.join(path).exists();
        let is_lasting = |path: &Path| LASTING.iter().any(|name| path == Path::new(name));
        let objects = || written.iter().filter(|path| path.starts_with("objects"));
        // A file that is named for its content never gets another.
        let is_corrupt = |path: &&Path| {
            path.file_name()
                .is_some_and(|name| name.len() >= SHORTEST_ID)
                && !is_gone(path)
                && !disk::are_alike(&self.now.join(path), &self.kept.join(path))
        };
        written.iter().any(|path| is_lasting(path) && is_gone(path))
            || objects().any(is_corrupt)
            || self.has_stopped(&["ls-files", "--unmerged"])
            || !holdings(self.kept).is_subset(&holdings(self.now))
            || (objects().any(|path| is_gone(path))
                && self.has_stopped(&["fsck", "--connectivity-only", "--no-dangling"]))
    }

    /// Whether the command fails, and did not before.
    fn has_stopped(&self, arguments: &[&str]) -> bool {
        ask(self.now, arguments).is_none() && ask(self.kept, arguments).is_some()
    }
}

/// Its refs by name, and its stashes. A fetch may prune those of remotes.
fn holdings(folder: &Path) -> BTreeSet<String> {
    let refs = ask(folder, &["for-each-ref", "--format=%(refname)"]);
    let stashes = ask(folder, &["rev-list", "--walk-reflogs", "refs/stash", "--"]);
    let lines = refs
        .iter()
        .chain(&stashes)
        .flat_map(|listed| listed.lines());
    let own = lines.filter(|line| !line.starts_with("refs/remotes/"));
    own.map(String::from).collect()
}

/// A submodule's settings name a work tree, which its copy lacks.
fn ask(folder: &Path, arguments: &[&str]) -> Option<String> {
    git::text(
        folder,
        &[&["--git-dir=.", "--work-tree=."], arguments].concat(),
    )
}
