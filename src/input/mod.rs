//! What users give rtk to read: files, folders, stdin and tables.

mod attachment;
mod context;
pub(crate) mod pdf;
mod picture;
mod project;
mod scope;
mod source;
pub(crate) mod stdin;
pub(crate) mod table;
pub(crate) mod walk;

pub(crate) use self::attachment::Attachment;
pub(crate) use self::context::ContextFiles;
pub(crate) use self::project::Project;
pub(crate) use self::source::Source;

/// How a gzipped file begins.
const GZIP: &[u8] = b"\x1f\x8b";
