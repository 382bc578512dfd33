//! Making a large file in the cache: that there is room, and that no other rtk makes it too.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use indicatif::DecimalBytes;

use crate::signal::{Observer, Signal};
use crate::{Error, Result, files};

/// A disk that does not tell its room is taken to have enough.
pub(crate) fn ensure_room(path: &Path, bytes: u64) -> Result<()> {
    let mut folders = path.ancestors();
    match folders.find_map(|folder| Some((folder, fs4::available_space(folder).ok()?))) {
        Some((folder, free)) if free < bytes => Err(Error::setup(
            format!(
                "it needs {} of room in {}, which has {}",
                DecimalBytes(bytes),
                folder.display(),
                DecimalBytes(free)
            ),
            "make room on that disk",
        )),
        _ => Ok(()),
    }
}

/// The right to make the file at `path`, for as long as the result is held. None if it is there, or once another process
/// has made it.
pub(crate) async fn lock_to_make(path: &Path, observer: Observer<'_>) -> Result<Option<File>> {
    if path.is_file() {
        return Ok(None);
    }
    let lock = files::open_private(&path.with_added_extension("lock"));
    let lock = lock.map_err(|error| files::unwritable(path, error))?;
    let is_held = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    if is_held() {
        let name = path.file_name().unwrap_or_default().display();
        observer(Signal::Note(&format!(
            "waiting for another rtk, which is getting {name}"
        )));
        while is_held() {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }
    Ok((!path.is_file()).then_some(lock))
}
