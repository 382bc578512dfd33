//! What users give rtk to read: text and tables.

pub(crate) mod encoding;
pub(crate) mod table;
