//! Locking that never panics.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`. A panic in one request must not make a server refuse all later ones.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
