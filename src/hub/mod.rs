//! Model downloads, and the HTTP client that everything else starts from.

#[cfg(feature = "local")]
mod download;
pub(crate) mod http;
#[cfg(feature = "local")]
mod pins;

#[cfg(feature = "local")]
pub(crate) use self::download::{Hub, Missing, Progress, is_repository};
#[cfg(feature = "local")]
pub(crate) use self::pins::DEFAULT_WEIGHTS;
