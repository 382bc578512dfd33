//! The folders in which a caller may name files, when it is not the user. All of it blocks.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::walk::{self, Gathered};
use crate::git;
use crate::repo::ignored::Rules;
use crate::{Error, Result, files, secrets, text};

#[derive(Clone, Debug)]
pub(crate) struct Project {
    /// With links resolved. There is at least one.
    roots: Vec<PathBuf>,
    home: PathBuf,
}

impl Project {
    /// None unless one of `folders` exists. A whole disk is no project.
    pub(crate) fn of(folders: &[PathBuf], home: &Path) -> Option<Self> {
        let real = folders
            .iter()
            .filter_map(|folder| dunce::canonicalize(folder).ok());
        let roots: Vec<PathBuf> = real
            .filter(|root| root.is_dir() && root.parent().is_some())
            .collect();
        let home = files::resolved(home);
        (!roots.is_empty()).then_some(Self { roots, home })
    }

    pub(crate) fn main_root(&self) -> &Path {
        &self.roots[0]
    }

    /// `path` has its links resolved.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    /// How a file is called towards a model.
    pub(crate) fn name_of<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.main_root()).unwrap_or(path)
    }

    /// The whole paths that a file's, a folder's or a glob's name stands for. A relative one is sought in each root.
    pub(crate) fn gather(&self, name: &str) -> Result<Gathered> {
        let path = Path::new(name.trim());
        let mut refusal = None;
        for root in &self.roots {
            match self.gather_from(root, path) {
                Ok(Some(found)) => return Ok(found),
                Ok(None) => {}
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        // The same words for what is missing and what lies outside, so that they tell nothing about the rest of the disk.
        let roots = Vec::from_iter(self.roots.iter().map(|root| root.display().to_string()));
        Err(refusal.unwrap_or_else(|| {
            Error::usage(
                format!(
                    "`{}` is no file or folder inside the project",
                    text::clip(name, 200)
                ),
                format!(
                    "give a path within {}, or send the text as `context`",
                    text::some_of(&roots, 5)
                ),
            )
        }))
    }

    fn gather_from(&self, root: &Path, path: &Path) -> Result<Option<Gathered>> {
        let plain = if root.join(path).exists() {
            path.into()
        } else {
            walk::before_wildcards(path)
        };
        let Some(start) = dunce::canonicalize(root.join(&plain))
            .ok()
            .filter(|start| self.holds(start))
        else {
            return Ok(None);
        };
        let glob = path.strip_prefix(&plain).unwrap_or(path);
        let mut found = Gathered::default();
        if start.is_file() && plain == path {
            if secrets::is_secret_file(&root.join(path)) {
                return Err(Error::usage(
                    format!("`{}` is a secret file, so it is not read", path.display()),
                    "send what may be shared as `context`",
                ));
            }
            found.files.push(start);
        } else if let Some(within) = walk::gather(&start, glob)? {
            let whole = |path: &PathBuf| start.join(path);
            found.files.extend(within.files.iter().map(whole));
            found.skipped.extend(within.skipped.iter().map(whole));
            found.withheld.extend(
                within
                    .withheld
                    .iter()
                    .map(|(path, why)| (whole(path), *why)),
            );
        } else {
            return Ok(None);
        }
        Ok(Some(self.without_ignored(found)))
    }

    fn without_ignored(&self, mut found: Gathered) -> Gathered {
        let mut trees = BTreeMap::new();
        let left_out = found.files.extract_if(.., |file| {
            let root = self.roots.iter().find(|root| file.starts_with(root));
            root.is_none_or(|root| {
                self.is_private(root, file)
                    || tops(root, file).any(|top| {
                        let tree = trees.entry(top.to_owned());
                        tree.or_insert_with(|| Tree::at(top)).ignores(file)
                    })
            })
        });
        found.skipped.extend(left_out);
        found
    }

    /// Git's own files; and where a root holds the home folder, the hidden ones there, among which programs keep keys.
    fn is_private(&self, root: &Path, file: &Path) -> bool {
        let in_home = file
            .strip_prefix(&self.home)
            .ok()
            .filter(|_| self.home.starts_with(root));
        file.iter().any(|part| part.eq_ignore_ascii_case(".git"))
            || in_home.is_some_and(|path| path.as_os_str().as_encoded_bytes().starts_with(b"."))
    }
}

/// Whose rules count for `file`: those of each repository within `root`, and of the one that holds it, or else its own.
fn tops<'a>(root: &'a Path, file: &'a Path) -> impl Iterator<Item = &'a Path> {
    let is_top = |folder: &&Path| files::is_repository(folder);
    let within = file
        .ancestors()
        .skip(1)
        .take_while(move |folder| *folder != root);
    within
        .filter(is_top)
        .chain([files::repository_around(root).unwrap_or(root)])
}

/// What one repository ignores. Its rules are read as they are needed.
struct Tree {
    top: PathBuf,
    rules: Rules,
    tracked: OnceCell<BTreeSet<PathBuf>>,
    entered: BTreeSet<PathBuf>,
    generated: BTreeSet<PathBuf>,
}

impl Tree {
    fn at(top: &Path) -> Self {
        Self {
            top: top.into(),
            rules: Rules::for_tree(top),
            tracked: OnceCell::new(),
            entered: BTreeSet::new(),
            generated: BTreeSet::new(),
        }
    }

    fn ignores(&mut self, file: &Path) -> bool {
        let within = file.strip_prefix(&self.top).unwrap_or(file);
        for folder in within.ancestors().skip(1) {
            if self.entered.insert(folder.into()) {
                self.rules
                    .enter(&self.top, folder, &[".gitignore", ".ignore"]);
                if files::is_generated(&self.top.join(folder)) {
                    self.generated.insert(folder.into());
                }
            }
        }
        let is_named = self.rules.ignore(within, false)
            || within
                .ancestors()
                .any(|folder| self.generated.contains(folder));
        let tracked = || BTreeSet::from_iter(git::tracked_files(&self.top));
        is_named && !self.tracked.get_or_init(tracked).contains(within)
    }
}
