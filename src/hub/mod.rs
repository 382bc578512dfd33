//! Model downloads, and the HTTP client that everything else starts from.

#[cfg(feature = "local")]
mod cache;
#[cfg(feature = "local")]
mod disk;
#[cfg(feature = "local")]
mod download;
pub(crate) mod http;
#[cfg(feature = "local")]
mod pins;
#[cfg(feature = "local")]
mod settings;

#[cfg(feature = "local")]
pub(crate) use self::{
    cache::{Hub, is_file_name, is_repository},
    disk::{ensure_room, lock_to_make},
    pins::PINNED_MODEL,
};

/// The embedded model, unless another is named.
pub(crate) const DEFAULT_MODEL: &str = "HuggingFaceTB/SmolLM3-3B";
