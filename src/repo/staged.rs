//! What the user has staged or committed since some time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::git;
use serde::{Deserialize, Serialize};

/// The entries of git's index.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Staged(BTreeSet<String>);

impl Staged {
    pub(super) fn in_tree(root: &Path) -> Self {
        let arguments = ["ls-files", "--stage", "-z", "--recurse-submodules"];
        let listed = crate::files::is_repository(root).then(|| git::text(root, &arguments));
        let listed = listed.flatten().unwrap_or_default();
        Self(listed.split_terminator('\0').map(String::from).collect())
    }

    /// The paths whose entries differ now.
    pub(super) fn changed_since(&self, root: &Path) -> BTreeSet<PathBuf> {
        let now = Self::in_tree(root);
        let entries = self.0.symmetric_difference(&now.0);
        entries
            .filter_map(|entry| Some(entry.split_once('\t')?.1.into()))
            .collect()
    }
}
