//! Asking a model.

pub(crate) mod request;
