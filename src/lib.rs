//! A reasoning toolkit.

mod error;
mod hub;
mod model;
mod tool;

pub use error::{Error, ErrorKind, Result};
