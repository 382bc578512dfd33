//! What exists only for users of reasoning-tools 3, forge-think and think-mcp-server.

pub(crate) mod flags;
mod forge_files;
pub(crate) mod import;
pub(crate) mod memory_file;
pub(crate) mod sse;
pub(crate) mod stream;
