//! Which paths are no part of a project's sources. No model sees them, and no patch holds them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};
use sha2::{Digest, Sha256};

use super::{disk, patterns};
use crate::git;

/// These two are ignored unless git tracks them.
const REMADE: &str = "node_modules .venv __pycache__/ *.pyc *.egg-info/ .tox/ .coverage .DS_Store";
const PRIVATE: &str = ".env .aider* .hg/ .svn/ .jj/";

/// Read once from the user's tree, so that a worker cannot hide a file by changing them.
#[derive(Default)]
pub(crate) struct Rules {
    by_folder: HashMap<PathBuf, Gitignore>,
    /// In falling order of rank.
    general: Vec<Gitignore>,
}

impl Rules {
    pub(crate) fn for_tree(root: &Path) -> Self {
        let excluded = git::exclude_files(root).into_iter();
        let mut general = Vec::from_iter(excluded.filter_map(|file| read([file])));
        general.push(GitignoreBuilder::new("").build_global().0);
        general.push(always());
        Self {
            by_folder: HashMap::new(),
            general,
        }
    }

    /// Only what is ignored even where no file says so.
    pub(crate) fn only_usual() -> Self {
        Self {
            general: vec![always()],
            ..Self::default()
        }
    }

    /// Takes in these files of `folder`, which is given from the root. The later of `names` outranks the earlier.
    pub(crate) fn enter(&mut self, root: &Path, folder: &Path, names: &[&str]) {
        if let Some(rules) = read(names.iter().map(|name| root.join(folder).join(name))) {
            self.by_folder.insert(folder.into(), rules);
        }
    }

    /// Whether it, or a folder that it lies in, is ignored.
    pub(crate) fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut folders = disk::folders_of(path);
        self.name(path, is_folder) || folders.any(|folder| self.name(folder, true))
    }

    /// Whether a rule names `path` itself.
    pub(super) fn name(&self, path: &Path, is_folder: bool) -> bool {
        self.rule_for(path, is_folder)
            .is_some_and(|rule| !rule.is_whitelist())
    }

    /// The one that decides on `path` itself, for or against. It is from the nearest file of rules.
    pub(crate) fn rule_for(&self, path: &Path, is_folder: bool) -> Option<&Glob> {
        let own = path.ancestors().skip(1).filter_map(|folder| {
            let rules = self.by_folder.get(folder)?;
            Some(rules.matched(path.strip_prefix(folder).ok()?, is_folder))
        });
        let general = self
            .general
            .iter()
            .map(|rules| rules.matched(path, is_folder));
        own.chain(general).find_map(|found| found.inner().copied())
    }
}

/// What is ignored even where no file says so.
pub(crate) fn always() -> Gitignore {
    let both = [REMADE, PRIVATE]
        .into_iter()
        .flat_map(str::split_whitespace);
    patterns::of(both).unwrap_or_else(|_| Gitignore::empty())
}

/// What tools make again when it is gone.
#[cfg(target_os = "linux")]
pub(crate) fn remade() -> Gitignore {
    patterns::of(REMADE.split(' ')).unwrap_or_else(|_| Gitignore::empty())
}

fn read(files: impl IntoIterator<Item = PathBuf>) -> Option<Gitignore> {
    let mut existing = files.into_iter().filter(|file| file.is_file()).peekable();
    existing.peek()?;
    let mut builder = GitignoreBuilder::new("");
    for file in existing {
        builder.add(file);
    }
    builder.build().ok()
}

/// A digest of the names, sizes and times of all within `paths`, but for caches and what lies in `own`.
pub(super) fn state_of(paths: impl Iterator<Item = PathBuf>, own: &Path) -> String {
    let (mut to_visit, mut state) = (Vec::from_iter(paths), Sha256::new());
    while let Some(path) = to_visit.pop() {
        let Ok(found) = path.symlink_metadata() else {
            continue;
        };
        if !found.is_dir() {
            state.update(format!(
                "{path:?} {} {:?}",
                found.len(),
                found.modified().ok()
            ));
        } else if path != own && !path.ends_with("__pycache__") && !crate::files::is_cache(&path) {
            to_visit.extend(itertools::sorted(
                disk::entries(&path).map(|entry| entry.path()),
            ));
        }
    }
    crate::text::hex(&state.finalize())
}
