//! Locks that never panic, and work that is kept off the runtime's thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Result, notice};

/// Locks `mutex`. A panic in one request must not make a server refuse all later ones.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work` on another thread. The runtime has only one, and it must stay free for signals, time limits and pings.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(notice::carried(work))
        .await
        .map_err(Error::internal)?
}
