//! Model downloads.

pub(crate) mod http;
