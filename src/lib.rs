//! Reasoning strategies for language models, with answers checked against ground truth and runs that resume.
//!
//! This is the engine behind the `rtk` command. It uses the same settings, providers and store.
//!
//! ```no_run
//! use reasoning_tools::{Algorithm, Engine, Job};
//!
//! # async fn example() -> reasoning_tools::Result<()> {
//! let job = Job::new(Algorithm::Vote, "How many primes are below 200?").with("max_samples", 9);
//! let outcome = Engine::open()?.run(job, |event| eprintln!("{}", event.content)).await?;
//! println!("{:?}: {:?}", outcome.status, outcome.final_answer);
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

mod agent;
mod answer;
mod batch;
mod check;
mod cli;
mod clients;
mod compat;
mod config;
mod diff;
mod engine;
mod error;
mod eval;
mod files;
mod forge;
mod git;
mod hook;
mod hub;
mod input;
mod json_extent;
#[cfg(feature = "local")]
mod local;
mod mcp;
mod memory;
mod model;
mod notice;
mod pattern;
mod process;
mod queue_time;
mod repo;
mod report;
mod run;
mod secrets;
mod signal;
mod store;
mod stored;
mod strategy;
mod sync;
mod task;
#[cfg(test)]
mod testing;
mod text;
mod tool;

#[doc(hidden)]
pub use cli::main;
pub use engine::{Engine, Job, Outcome};
pub use error::{Error, ErrorKind, Result};
pub use run::{Event, EventKind, Usage};
pub use store::Status;
pub use task::Algorithm;
