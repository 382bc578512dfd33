//! The copies of the user's files that one command has changed or removed. Each lies under its whole path.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use crate::files::Attributes;
use crate::{notice, text};

const NAMED_FILES: usize = 5;
/// The folder's name ends so until what was removed is put back.
const OPEN: &str = "open";

pub(super) struct Displaced {
    folder: PathBuf,
    /// The folder itself, locked while the command lives.
    _lock: File,
}

#[derive(Default)]
struct Account {
    put_back: Vec<String>,
    changed: Vec<String>,
}

impl Displaced {
    pub(super) fn new(parent: &Path) -> io::Result<Self> {
        let time = chrono::Local::now().format("%Y-%m-%d-%H%M%S");
        let unlocked = parent.join(format!("{time}-{:06x}", fastrand::u32(..1 << 24)));
        (fs::DirBuilder::new().mode(0o700).recursive(true)).create(&unlocked)?;
        let (lock, folder) = (File::open(&unlocked)?, unlocked.with_extension(OPEN));
        lock.lock()?;
        fs::rename(unlocked, &folder)?;
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    /// Closes those in `parent` that a killed rtk has left from `tree`. Another tree may be gone on purpose.
    pub(super) fn recover(parent: &Path, tree: &Path) {
        let folders = parent.read_dir().into_iter().flatten().flatten();
        for folder in folders.map(|entry| entry.path()) {
            if folder.extension() == Some(OPEN.as_ref())
                && folder.join(tree.strip_prefix("/").unwrap_or(tree)).exists()
                && let Ok(_lock) = File::open(&folder)
                && _lock.try_lock().is_ok()
            {
                Self { folder, _lock }.close();
            }
        }
    }

    /// Of a folder, only it itself is saved.
    pub(super) fn save(&self, path: &Path) -> io::Result<()> {
        let copy = self.copy_of(path);
        if copy.symlink_metadata().is_ok() {
            return Ok(());
        }
        if let Some(above) = path.parent() {
            self.save(above)?;
        }
        duplicate(path, &copy)
    }

    /// Whether `path` has been saved, and is still as it was.
    pub(super) fn has_same(&self, path: &Path) -> bool {
        is_same(path, &self.copy_of(path))
    }

    /// Puts back what is gone, and keeps only the copies of what has changed. This blocks.
    pub(super) fn close(self) {
        let mut account = Account::default();
        self.put_back_within(Path::new("/"), &mut account);
        let kept = self.folder.with_extension("");
        let _ = fs::remove_dir(&self.folder).or_else(|_| fs::rename(&self.folder, &kept));
        if !account.put_back.is_empty() {
            let files = text::some_of(&account.put_back, NAMED_FILES);
            notice::give(&format!(
                "the check removed files of yours, which are put back: {files}"
            ));
        }
        if !account.changed.is_empty() {
            let (files, kept) = (text::some_of(&account.changed, NAMED_FILES), kept.display());
            notice::give(&format!(
                "the check has overwritten {files}; what was there is kept in {kept}"
            ));
        }
    }

    fn put_back_within(&self, folder: &Path, account: &mut Account) {
        let entries = self.copy_of(folder).read_dir().into_iter().flatten();
        for entry in Vec::from_iter(entries.flatten()) {
            let (copy, path) = (entry.path(), folder.join(entry.file_name()));
            let restore = || fs::hard_link(&copy, &path).or_else(|_| duplicate(&copy, &path));
            let is_put_back = path.symlink_metadata().is_err() && restore().is_ok();
            if is_put_back {
                account.put_back.push(path.display().to_string());
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.put_back_within(&path, account);
                let _ = fs::remove_dir(&copy);
            } else if is_put_back || is_same(&path, &copy) {
                let _ = fs::remove_file(&copy);
            } else {
                account.changed.push(path.display().to_string());
            }
        }
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        self.folder.join(path.strip_prefix("/").unwrap_or(path))
    }
}

fn duplicate(from: &Path, to: &Path) -> io::Result<()> {
    if let Ok(target) = from.read_link() {
        return std::os::unix::fs::symlink(target, to);
    }
    let mut attributes = Attributes::of(from)?;
    if from.is_dir() {
        fs::create_dir(to)?;
        attributes.mode |= 0o700;
    } else {
        fs::copy(from, to)?;
    }
    // The folders above a project may be another user's.
    let _ = attributes.give_to(to);
    Ok(())
}

fn is_same(one: &Path, other: &Path) -> bool {
    let size = |path: &Path| path.symlink_metadata().ok().map(|found| found.len());
    let content = |path: &Path| match path.read_link() {
        Ok(target) => Some(target.into_os_string().into_encoded_bytes()),
        Err(_) => fs::read(path).ok(),
    };
    size(one) == size(other) && content(one) == content(other)
}
