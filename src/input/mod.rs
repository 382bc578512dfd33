//! What users give rtk to read: files, folders and tables.

mod context;
pub(crate) mod table;
pub(crate) mod walk;

pub(crate) use self::context::{ContextFiles, Source};
