//! A reasoning toolkit.
#![allow(dead_code)]

mod config;
mod error;
mod files;
mod hub;
mod memory;
mod model;
mod process;
mod store;
mod sync;
#[cfg(test)]
mod testing;
mod text;
mod tool;

pub use error::{Error, ErrorKind, Result};
