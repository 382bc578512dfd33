//! Which paths are no part of a project's sources. No model sees them, and no patch holds them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{git, patterns};

/// Unless git tracks them.
const ALWAYS: &str = "node_modules .venv __pycache__/ *.pyc *.egg-info/ .tox/ .coverage .env .DS_Store .aider* .hg/ .svn/ .jj/";

const SECRET_FILES: &str = ".env.* *.pem *.key *.p12 *.pfx id_rsa id_ecdsa id_ed25519 .netrc .npmrc .pypirc credentials.json";

/// Read once from the user's tree, so that a worker cannot hide a file by changing them.
pub(super) struct Rules {
    by_folder: HashMap<PathBuf, Gitignore>,
    /// In falling order of rank.
    general: Vec<Gitignore>,
}

impl Rules {
    pub(super) fn for_tree(root: &Path) -> Self {
        let mut general = Vec::from_iter(
            git::exclude_files(root)
                .iter()
                .filter_map(|file| read(&[file])),
        );
        general.push(GitignoreBuilder::new("").build_global().0);
        general.push(always());
        Self {
            by_folder: HashMap::new(),
            general,
        }
    }

    /// Takes in the `.gitignore` of `folder`, which is given from the root.
    pub(super) fn enter(&mut self, root: &Path, folder: &Path) {
        self.enter_files(root, folder, &[".gitignore"]);
    }

    /// The later of `names` outranks the earlier.
    pub(super) fn enter_files(&mut self, root: &Path, folder: &Path, names: &[&str]) {
        let files: Vec<PathBuf> = names
            .iter()
            .map(|name| root.join(folder).join(name))
            .collect();
        if let Some(rules) = read(&files) {
            self.by_folder.insert(folder.into(), rules);
        }
    }

    /// Whether it, or a folder that it lies in, is ignored.
    pub(super) fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut folders = path
            .ancestors()
            .skip(1)
            .filter(|folder| *folder != Path::new(""));
        self.name(path, is_folder) || folders.any(|folder| self.name(folder, true))
    }

    /// Whether a rule names `path` itself. The nearest file of rules decides.
    pub(super) fn name(&self, path: &Path, is_folder: bool) -> bool {
        let own = path.ancestors().skip(1).filter_map(|folder| {
            Some(
                self.by_folder
                    .get(folder)?
                    .matched(path.strip_prefix(folder).ok()?, is_folder),
            )
        });
        let general = self
            .general
            .iter()
            .map(|rules| rules.matched(path, is_folder));
        own.chain(general)
            .find(|found| !found.is_none())
            .is_some_and(|found| found.is_ignore())
    }
}

/// What is ignored even where no file says so.
pub(crate) fn always() -> Gitignore {
    patterns::of(ALWAYS.split(' ')).unwrap_or_else(|_| Gitignore::empty())
}

/// Names that usually hold a secret. Unless git tracks such a file, it is not sent to a model unasked.
pub(crate) fn secret_files() -> Gitignore {
    patterns::of(SECRET_FILES.split(' ')).unwrap_or_else(|_| Gitignore::empty())
}

fn read(files: &[impl AsRef<Path>]) -> Option<Gitignore> {
    let mut existing = files
        .iter()
        .filter(|file| file.as_ref().is_file())
        .peekable();
    existing.peek()?;
    let mut builder = GitignoreBuilder::new("");
    for file in existing {
        builder.add(file);
    }
    builder.build().ok()
}

pub(super) fn is_python_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists()
}

/// Whether a tool has marked it as something that it can make again, as Cargo does its `target`.
pub(super) fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists() && !is_python_environment(folder)
}

/// Whether it says of itself that a tool has made it.
pub(crate) fn is_generated(folder: &Path) -> bool {
    is_cache(folder) || is_python_environment(folder)
}
