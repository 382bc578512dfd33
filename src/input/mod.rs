//! What users give rtk to read: files, folders, stdin and tables.

mod context;
mod scope;
pub(crate) mod stdin;
pub(crate) mod table;
pub(crate) mod walk;

pub(crate) use self::context::{ContextFiles, Source};

/// How a gzipped file begins.
const GZIP: &[u8] = b"\x1f\x8b";
