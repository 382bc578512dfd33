//! A check that reads an answer works among the user's own files, and may well have to overwrite some. So each is copied
//! just before. What it has removed is then put back, and what it has changed stays in the copy.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use ignore::gitignore::Gitignore;

use super::displaced::Displaced;
use super::{Access, Policy, Sandbox};
use crate::files;
use crate::files::Stamp;
use crate::repo::ignored;
use crate::sync::lock;

/// For one command.
pub(super) struct Rescue {
    sandbox: Sandbox,
    policy: Arc<Policy>,
    /// Made when it is first needed.
    displaced: Mutex<Option<Displaced>>,
    /// What it has made, or has changed after that was saved.
    made: Mutex<Vec<PathBuf>>,
}

impl Rescue {
    /// This blocks.
    pub(super) fn new(sandbox: &Sandbox, policy: &Arc<Policy>) -> Self {
        for (tree, _) in policy
            .rules()
            .filter(|(_, access)| *access == Access::Rescue)
        {
            Displaced::recover(&sandbox.owner.displaced, tree);
        }
        Self {
            sandbox: sandbox.clone(),
            policy: policy.clone(),
            displaced: Mutex::default(),
            made: Mutex::default(),
        }
    }

    /// Whether it neither is a check's own work, nor lies in a folder that a tool makes again.
    pub(super) fn is_users(&self, path: &Path) -> bool {
        static REMADE: LazyLock<Gitignore> = LazyLock::new(ignored::remade);
        let is_in_tree = |folder: &&Path| {
            folder
                .parent()
                .is_some_and(|above| self.policy.at(above) == Access::Rescue)
        };
        let is_generated = |folder: &Path| {
            let name = folder.file_name().unwrap_or_default();
            REMADE.matched(name, true).is_ignore() || files::is_generated(folder)
        };
        let made = lock(&self.sandbox.made_by_checks);
        let is_being_made = |path| matches!(made.get(path), Some(None));
        let is_as_left = |left: &Stamp| path.is_dir() || stamp_of(path).as_ref() == Some(left);
        !path.ancestors().any(is_being_made)
            && !made
                .get(path)
                .and_then(Option::as_ref)
                .is_some_and(is_as_left)
            && !path.ancestors().take_while(is_in_tree).any(is_generated)
    }

    pub(super) fn note_made(&self, path: &Path) {
        lock(&self.sandbox.made_by_checks).insert(path.into(), None);
        lock(&self.made).push(path.into());
    }

    /// From now on, it counts as the check's.
    pub(super) fn save(&self, path: &Path) -> io::Result<()> {
        let mut displaced = lock(&self.displaced);
        let displaced = match &*displaced {
            Some(displaced) => displaced,
            None => displaced.insert(Displaced::new(&self.sandbox.owner.displaced)?),
        };
        displaced.save(path)?;
        self.note_made(path);
        Ok(())
    }

    /// Once the command has ended. This blocks.
    pub(super) fn finish(&self) {
        let displaced = lock(&self.displaced).take();
        for path in std::mem::take(&mut *lock(&self.made)) {
            let is_unchanged = displaced
                .as_ref()
                .is_some_and(|saved| saved.has_same(&path));
            let mut made = lock(&self.sandbox.made_by_checks);
            match stamp_of(&path).filter(|_| !is_unchanged) {
                Some(left) => made.insert(path, Some(left)),
                None => made.remove(&path),
            };
        }
        if let Some(displaced) = displaced {
            displaced.close();
        }
    }
}

fn stamp_of(path: &Path) -> Option<Stamp> {
    path.symlink_metadata().ok().as_ref().map(Stamp::of)
}

#[test]
fn what_the_user_saves_over_a_checks_file_is_the_users() {
    let folder = tempfile::tempdir().unwrap();
    let [made, missing] = ["made", "missing"].map(|name| folder.path().join(name));
    let rescue = Rescue::new(&Sandbox::default(), &Arc::default());
    rescue.note_made(&made);
    rescue.note_made(&missing);
    std::fs::write(&made, "a check's").unwrap();
    rescue.finish();
    assert!(!rescue.is_users(&made) && rescue.is_users(&missing));
    std::fs::write(&made, "later work").unwrap();
    assert!(rescue.is_users(&made));
}
