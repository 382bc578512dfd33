//! Keeps a check, which runs a model's code, from changing or reading what is none of its business.
//!
//! It guards against accidents. Sockets are left alone, since test suites need them.

mod places;
mod policy;
mod refusal;
mod strict;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "seatbelt.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "absent.rs")]
mod system;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tokio::process::Command;

use self::places::Caches;
use self::policy::{Access, Policy};
pub(crate) use self::refusal::Refusal;
#[cfg(target_os = "linux")]
use self::system::Watcher;
use crate::files::Stamp;
use crate::process::{self, Finished, Started};
use crate::repo::history;
use crate::stored::is_default;
use crate::{Error, Result, files, secrets};

/// What the user has allowed beyond the usual.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Permissions {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_unconfined: bool,
    /// Whole paths.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) writable: Vec<String>,
}

impl Permissions {
    pub(crate) fn widen(&mut self, more: &Self) {
        self.is_unconfined |= more.is_unconfined;
        self.writable.extend_from_slice(&more.writable);
        self.writable.sort();
        self.writable.dedup();
    }
}

/// What a sandbox needs to know of the user.
#[derive(Default)]
pub(crate) struct Owner {
    pub(crate) home: PathBuf,
    /// rtk's own cache folder.
    pub(crate) cache: PathBuf,
    /// Where the files are kept that a check has overwritten.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub(crate) displaced: PathBuf,
    /// rtk's store, and the files that may hold its keys.
    pub(crate) private: Vec<PathBuf>,
    /// The variables that may hold a provider's key.
    pub(crate) key_variables: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Sandbox {
    owner: Arc<Owner>,
    permissions: Permissions,
    /// The folders and hidden files that the home folder held before the first check.
    belongings: Arc<OnceLock<Vec<PathBuf>>>,
    /// Each as its check has left it, or None while that runs.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    made_by_checks: Arc<Mutex<HashMap<PathBuf, Option<Stamp>>>>,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    is_unwatched: bool,
    /// For a model's own command: the check, whose programs it may run too.
    strict_beside: Option<String>,
}

/// The tree that a command may write to.
#[derive(Clone)]
pub(super) enum Ground {
    /// The user's own project, or else working folder, where an answer is checked.
    Project(PathBuf),
    /// In place, the two are the same.
    Copy { root: PathBuf, original: PathBuf },
}

/// What is learned of a confined command while it runs.
pub(super) struct Watch {
    policy: Arc<Policy>,
    /// None where the system does not tell what it refuses.
    watcher: Option<Watcher>,
}

/// Only Linux has one.
#[cfg(not(target_os = "linux"))]
enum Watcher {}

#[cfg(not(target_os = "linux"))]
impl Watcher {
    fn refusals(&self) -> Vec<Refusal> {
        match *self {}
    }
}

impl Sandbox {
    pub(crate) fn new(owner: Owner) -> Self {
        Self {
            owner: Arc::new(owner),
            ..Self::default()
        }
    }

    pub(crate) fn widened(&self, more: &Permissions) -> Self {
        let mut widened = self.clone();
        widened.permissions.widen(more);
        widened
    }

    /// For a second run, if `output` tells of a system call that a signal has broken off. That can happen to any call
    /// while it waits for the watcher, and programs expect it of only a few. Only in a copy can the watcher be left out.
    pub(super) fn to_retry_after(&self, output: &str, is_in_copy: bool) -> Option<Self> {
        let is_watched = cfg!(target_os = "linux") && !self.permissions.is_unconfined;
        let was_interrupted = output
            .to_ascii_lowercase()
            .contains("interrupted system call");
        (is_watched && was_interrupted).then(|| Self {
            is_unwatched: is_in_copy,
            ..self.clone()
        })
    }

    pub(crate) fn permissions(&self) -> &Permissions {
        &self.permissions
    }

    pub(super) fn home(&self) -> &Path {
        &self.owner.home
    }

    /// Fails now if no check could start, so that no call is paid for first. It makes the folders that are allowed.
    pub(crate) fn ensure_usable(&self) -> Result<()> {
        if self.permissions.is_unconfined {
            return Ok(());
        }
        if let Some(lack) = system::lack() {
            return Err(Error::setup(
                format!("a check runs a model's code, and there is no sandbox for it: {lack}"),
                "to run it with all your rights, give --no-sandbox, or set `check.sandbox = false`",
            ));
        }
        let writable = self.permissions.writable.iter().map(Path::new);
        for folder in writable.filter(|path| !path.exists()) {
            fs::create_dir_all(folder).map_err(|error| {
                Error::usage(
                    format!("checks cannot write to {}: {error}", folder.display()),
                    "allow a folder that exists, or that you may make",
                )
            })?;
        }
        Ok(())
    }

    /// Starts `command` with `temporary` as its temporary folder. This blocks.
    pub(super) fn start(
        &self,
        mut command: Command,
        ground: &Ground,
        temporary: &Path,
    ) -> io::Result<(Started, Option<Watch>)> {
        let is_unconfined = self.permissions.is_unconfined;
        // A check that has a model judge an answer needs a key, as it needs the store.
        if !is_unconfined || matches!(ground, Ground::Copy { .. }) {
            self.withhold_keys(&mut command);
        }
        if is_unconfined {
            return Ok((process::start(command)?, None));
        }
        // Python would try to cache each module that it finds outside the tree.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        // `git status` would write the index anew.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        places::use_temporary_folder(&mut command, temporary);
        let policy = Arc::new(match &self.strict_beside {
            Some(check) => self.strict_policy(check, &mut command, ground, temporary),
            None => self.policy(&mut command, ground, temporary),
        });
        let (started, watcher) = system::start(command, &policy, self)?;
        Ok((started, Some(Watch { policy, watcher })))
    }

    fn withhold_keys(&self, command: &mut Command) {
        let holders =
            std::env::vars_os().filter(|(_, value)| secrets::is_in(value.as_encoded_bytes()));
        let listed = self.owner.key_variables.iter().map(OsString::from);
        for name in holders.map(|(name, _)| name).chain(listed) {
            command.env_remove(name);
        }
    }

    /// Of two rules for one path, the later holds.
    fn policy(&self, command: &mut Command, ground: &Ground, temporary: &Path) -> Policy {
        let caches = Caches::prepare_for(command, &self.owner);
        let home = files::resolved(&self.owner.home);
        let mut policy = Policy::default();
        let (tree, access) = match ground {
            Ground::Project(root) if *root == home => {
                let belongings = self.belongings.get_or_init(|| places::belongings(&home));
                policy.set(Access::Read, belongings);
                (root, Access::Rescue)
            }
            Ground::Project(root) if home.starts_with(root) => (root, Access::Read),
            Ground::Project(root) => (root, Access::Rescue),
            Ground::Copy { root, original } => {
                policy.set(Access::Read, [original]);
                (root, Access::Write)
            }
        };
        policy.set(Access::Write, places::devices());
        policy.set(Access::Write, caches.folders);
        policy.set(Access::Read, caches.spared);
        policy.set(Access::Hidden, places::credentials(command, &home));
        policy.set(Access::Hidden, &self.owner.private);
        policy.set(access, [tree]);
        let is_copy = matches!(ground, Ground::Copy { root, original } if root != original);
        if !is_copy && access >= Access::Keep {
            policy.set(Access::Keep, history::folder_of(tree));
        }
        policy.set(Access::Write, [temporary]);
        for path in &self.permissions.writable {
            policy.open_up(Path::new(path));
        }
        policy
    }
}

impl Watch {
    /// What was refused to the command, as far as that is known.
    pub(super) fn refusals(&self, done: &Finished, has_passed: bool) -> Vec<Refusal> {
        let mut refusals = self
            .watcher
            .as_ref()
            .map_or_else(Vec::new, Watcher::refusals);
        if !has_passed && refusals.is_empty() {
            let named = Refusal::named_in(&done.printed(), &self.policy);
            refusals.extend(named.filter(|named| self.watcher.is_none() || named.is_of_reading()));
        }
        refusals
    }
}
