//! One process at a time drives a run. The kernel gives up a dead process's claim.

use std::fs::{File, TryLockError};
use std::path::PathBuf;

use super::{Database, beside};
use crate::{Error, Result, files};

pub(crate) struct Claim {
    _file: File,
    path: PathBuf,
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

impl Database {
    fn claim_path(&self, id: &str) -> PathBuf {
        beside(&self.path, ".running").join(id)
    }

    /// Fails when the run is being driven already.
    pub(crate) fn claim(&self, id: &str) -> Result<Claim> {
        let path = self.claim_path(id);
        // A listing holds the lock for an instant, and a finishing driver removes the file: both pass.
        for _ in 0..5 {
            let file =
                files::open_private(&path).map_err(|error| files::unwritable(&path, error))?;
            match file.try_lock() {
                Ok(()) if files::is_at(&file, &path) => return Ok(Claim { _file: file, path }),
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(std::time::Duration::from_millis(2))
                }
                Err(TryLockError::Error(error)) => return Err(files::unwritable(&path, error)),
            }
        }
        Err(Error::usage(
            format!("run {id} is already running in another process"),
            "wait for it to end, or stop it there",
        ))
    }

    pub(crate) fn is_claimed(&self, id: &str) -> bool {
        File::open(self.claim_path(id))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}
