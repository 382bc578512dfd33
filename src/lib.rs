//! A reasoning toolkit.

mod error;
mod hub;
mod model;
mod process;
mod text;
mod tool;

pub use error::{Error, ErrorKind, Result};
