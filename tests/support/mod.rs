//! What the tests and the benchmarks share.
#![allow(dead_code, unreachable_pub, unused_imports, clippy::unwrap_used)]

mod endpoint;
mod home;
mod mcp;
mod model;
pub mod project;
pub mod review;
#[cfg(target_os = "linux")]
pub mod terminal;
#[cfg(feature = "local")]
pub mod tiny_model;

pub use self::endpoint::{Act, Endpoint, Seen};
pub use self::home::{Home, Ran, wait_until};
pub use self::mcp::{Client, Served, http, opening};
pub use self::model::{Script, fill};

/// A reply that no question can use.
pub const BLANK: &str = " ";
