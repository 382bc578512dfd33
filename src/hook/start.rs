//! A repository as an agent has found it when it was given a prompt. All of it blocks.

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::work::State;
use crate::config::Places;
use crate::repo::{Uncommitted, disk};
use crate::{Result, files};

/// No client says that a conversation has ended.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Serialize, Deserialize)]
pub(super) struct Start {
    pub(super) at: SystemTime,
    pub(super) head: String,
    pub(super) digest: String,
    pub(super) uncommitted: Uncommitted,
}

impl Start {
    /// In place of the agent's last.
    pub(super) fn note(places: &Places, agent: &str) -> Result<()> {
        let (root, folder, at) = (places.project(), folder(places), SystemTime::now());
        // A start that cannot be noted must not leave an older one to be taken for it.
        remove(places, |name, age| name == agent || age > KEPT_FOR);
        let state = State::of(root)?;
        let paths = state.paths.iter().map(|(path, _)| path.as_path());
        let start = Self {
            at,
            uncommitted: Uncommitted::copy(root, paths),
            digest: state.digest(),
            head: state.head,
        };
        let save = || -> io::Result<()> {
            files::create_private_folder(&folder)?;
            files::write_json(&folder.join(agent), &start)
        };
        save().map_err(|error| files::unwritable(&folder, error))
    }

    pub(super) fn last(places: &Places, agent: &str) -> Option<Self> {
        files::read_json(&folder(places).join(agent)).ok()?
    }
}

fn folder(places: &Places) -> PathBuf {
    places.data.join("starts")
}

/// Of all agents. One that is at work then has its files told by their times.
pub(crate) fn forget_all(places: &Places) {
    remove(places, |_, _| true);
}

fn remove(places: &Places, is_meant: impl Fn(&OsStr, Duration) -> bool) {
    for entry in disk::entries(&folder(places)) {
        let age =
            (entry.metadata().ok()).and_then(|found| files::changed_at(&found).elapsed().ok());
        if is_meant(&entry.file_name(), age.unwrap_or_default()) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}
