//! A check that reads an answer works among the user's own files, and may well have to overwrite some. So each is copied
//! just before. What it has removed is then put back, and what it has changed stays in the copy.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::{fs, io};

use ignore::gitignore::Gitignore;

use super::{Access, Policy, Sandbox};
use crate::repo::ignored;
use crate::sync::lock;
use crate::{notice, text};

const NAMED_FILES: usize = 5;

/// For one command.
pub(super) struct Rescue {
    sandbox: Sandbox,
    policy: Arc<Policy>,
    /// Made when it is first needed. A file lies in it under its whole path.
    folder: PathBuf,
    saved: Mutex<Vec<PathBuf>>,
}

impl Rescue {
    pub(super) fn new(sandbox: &Sandbox, policy: &Arc<Policy>) -> Self {
        let time = chrono::Local::now().format("%Y-%m-%d-%H%M%S");
        let name = format!("{time}-{:06x}", fastrand::u32(..1 << 24));
        Self {
            folder: sandbox.owner.displaced.join(name),
            sandbox: sandbox.clone(),
            policy: policy.clone(),
            saved: Mutex::default(),
        }
    }

    /// Whether it neither is a check's own work, nor lies in a folder that a tool makes again.
    pub(super) fn is_users(&self, path: &Path) -> bool {
        static USUAL: LazyLock<Gitignore> = LazyLock::new(ignored::always);
        let is_in_tree = |folder: &&Path| {
            folder
                .parent()
                .is_some_and(|above| self.policy.at(above) == Access::Rescue)
        };
        let is_generated = |folder: &Path| {
            USUAL
                .matched(folder.file_name().unwrap_or_default(), true)
                .is_ignore()
                || ignored::is_generated(folder)
        };
        let made = lock(&self.sandbox.made_by_checks);
        !path.ancestors().any(|path| made.contains(path))
            && !path
                .ancestors()
                .skip(1)
                .take_while(is_in_tree)
                .any(is_generated)
    }

    pub(super) fn note_made(&self, path: &Path) {
        lock(&self.sandbox.made_by_checks).insert(path.into());
    }

    /// For a file or a link, which from now on counts as the check's. One that `is_unlinked` needs no copy of its bytes.
    pub(super) fn save(&self, path: &Path, is_unlinked: bool) -> io::Result<()> {
        let copy = self.copy_of(path);
        let mut builder = fs::DirBuilder::new();
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(copy.parent().unwrap_or(&self.folder))?;
        if !is_unlinked || fs::hard_link(path, &copy).is_err() {
            duplicate(path, &copy)?;
        }
        lock(&self.saved).push(path.into());
        self.note_made(path);
        Ok(())
    }

    /// Once the command has ended. This blocks.
    pub(super) fn finish(&self) {
        let (mut put_back, mut changed) = (Vec::new(), Vec::new());
        for path in std::mem::take(&mut *lock(&self.saved)) {
            let (copy, name) = (self.copy_of(&path), path.display().to_string());
            let restore = || {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                fs::hard_link(&copy, &path).or_else(|_| duplicate(&copy, &path))
            };
            if path.symlink_metadata().is_err() && restore().is_ok() {
                put_back.push(name);
            } else if !is_same(&path, &copy) {
                changed.push(name);
                continue;
            }
            lock(&self.sandbox.made_by_checks).remove(&path);
            let _ = fs::remove_file(&copy);
            let _ = copy
                .ancestors()
                .skip(1)
                .take_while(|folder| folder.starts_with(&self.folder))
                .try_for_each(fs::remove_dir);
        }
        if !put_back.is_empty() {
            let files = text::some_of(&put_back, NAMED_FILES);
            notice::give(&format!(
                "the check removed files of yours, which are put back: {files}"
            ));
        }
        if !changed.is_empty() {
            let (files, folder) = (text::some_of(&changed, NAMED_FILES), self.folder.display());
            notice::give(&format!(
                "the check has overwritten {files}; what was there is kept in {folder}"
            ));
        }
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        self.folder.join(path.strip_prefix("/").unwrap_or(path))
    }
}

fn duplicate(from: &Path, to: &Path) -> io::Result<()> {
    match from.read_link() {
        Ok(target) => std::os::unix::fs::symlink(target, to),
        Err(_) => fs::copy(from, to).map(drop),
    }
}

fn is_same(one: &Path, other: &Path) -> bool {
    let size = |path: &Path| path.symlink_metadata().ok().map(|found| found.len());
    let content = |path: &Path| match path.read_link() {
        Ok(target) => Some(target.into_os_string().into_encoded_bytes()),
        Err(_) => fs::read(path).ok(),
    };
    size(one) == size(other) && content(one) == content(other)
}
