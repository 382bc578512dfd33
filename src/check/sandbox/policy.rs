//! What a command may do at each path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Access {
    Hidden,
    Read,
    /// As `Rescue`, but nothing of the user's may be removed. Only the watcher on Linux tells this from `Write`.
    Keep,
    /// Anything may be done, and what is the user's is copied first. That too takes the watcher.
    Rescue,
    Write,
}

/// The rule of the nearest folder holds, and where there is none a file may be read. Paths have no links in them.
#[derive(Default)]
pub(super) struct Policy(BTreeMap<PathBuf, Access>);

impl Policy {
    pub(super) fn hiding_all() -> Self {
        Self([("/".into(), Access::Hidden)].into())
    }

    /// Paths at which there is nothing get no rule.
    pub(super) fn set(&mut self, access: Access, paths: impl IntoIterator<Item: AsRef<Path>>) {
        let existing = paths.into_iter().flat_map(dunce::canonicalize);
        self.0.extend(existing.map(|path| (path, access)));
    }

    /// Makes all of `folder` writable, but for what is hidden or kept deeper within it.
    pub(super) fn open_up(&mut self, folder: &Path) {
        let folder = crate::files::resolved(folder);
        self.0.retain(|path, access| {
            matches!(access, Access::Hidden | Access::Keep) || !path.starts_with(&folder)
        });
        self.set(Access::Write, [folder]);
    }

    pub(super) fn at(&self, path: &Path) -> Access {
        let nearest = path.ancestors().find_map(|folder| self.0.get(folder));
        nearest.copied().unwrap_or(Access::Read)
    }

    /// Each comes after those of the folders around it.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    pub(super) fn rules(&self) -> impl Iterator<Item = (&Path, Access)> {
        self.0.iter().map(|(path, access)| (&**path, *access))
    }
}

/// Landlock can only grant a whole folder, and take nothing within it back.
#[cfg(target_os = "linux")]
impl Policy {
    pub(super) fn writable(&self) -> impl Iterator<Item = &Path> {
        let writable = self.rules().filter(|(_, access)| *access >= Access::Keep);
        writable.map(|(path, _)| path)
    }

    /// The least that is allowed at `folder` and within it.
    pub(super) fn throughout(&self, folder: &Path) -> Access {
        let within = self.within(folder).map(|(_, access)| access);
        within.fold(self.at(folder), |a, b| if b < a { b } else { a })
    }

    /// The files and folders that together hold all to which there is `access` now, and nothing else.
    pub(super) fn cover(&self, access: Access) -> Vec<PathBuf> {
        let mut cover = Vec::new();
        let mut to_visit = vec![PathBuf::from("/")];
        while let Some(path) = to_visit.pop() {
            if self.throughout(&path) >= access {
                cover.push(path);
                continue;
            }
            // A folder that cannot be listed may still be passed through.
            let ruled = self.within(&path).filter_map(|(inner, _)| {
                inner.ancestors().find(|step| step.parent() == Some(&path))
            });
            let mut inner: std::collections::BTreeSet<PathBuf> = ruled.map(Into::into).collect();
            if self.at(&path) >= access {
                let entries = path.read_dir().into_iter().flatten().flatten();
                // A link is judged by where it leads.
                let real =
                    entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
                inner.extend(real.map(|entry| entry.path()));
            }
            to_visit.extend(inner);
        }
        cover
    }

    fn within<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a Path, Access)> {
        use std::ops::Bound;
        let after = self
            .0
            .range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        let within = after.take_while(move |(path, _)| path.starts_with(folder));
        within.map(|(path, access)| (&**path, *access))
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_cover_leaves_out_what_is_hidden_and_the_links_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let home = crate::files::resolved(folder.path());
    for path in ["cache/open", "cache/login", "keys/lent", "notes"] {
        std::fs::create_dir_all(home.join(path)).unwrap();
    }
    std::os::unix::fs::symlink("keys", home.join("shortcut")).unwrap();
    let mut policy = Policy::default();
    policy.set(
        Access::Write,
        ["cache", "keys/lent"].map(|path| home.join(path)),
    );
    policy.set(
        Access::Hidden,
        ["cache/login", "keys"].map(|path| home.join(path)),
    );
    let covered = |access| {
        let cover = policy.cover(access);
        let within = cover
            .iter()
            .filter_map(|path| path.strip_prefix(&home).ok()?.to_str());
        itertools::sorted(within).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(covered(Access::Read), "cache/open keys/lent notes");
    assert_eq!(covered(Access::Write), "cache/open keys/lent");
}
