//! Folders that a tool has made.

use std::path::Path;

pub(crate) fn is_python_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists()
}

/// Whether a tool has marked it as something that it can make again, as Cargo does its `target`.
pub(crate) fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists() && !is_python_environment(folder)
}

/// Whether it says of itself that a tool has made it.
pub(crate) fn is_generated(folder: &Path) -> bool {
    is_cache(folder) || is_python_environment(folder)
}
