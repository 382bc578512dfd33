//! The real binary, run as users run it, against servers on loopback.
//! These tests read `/proc` and run Linux's programs; `portable.rs` has those for every system.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

mod answers;
mod applying;
mod attachments;
mod auto;
mod batch;
mod budgets;
mod caches;
mod chat;
mod checks;
mod columns;
mod companies;
mod config;
mod context;
mod context_files;
mod copies;
mod debate;
#[cfg(feature = "local")]
mod embedded;
mod endings;
mod escalation;
mod eval;
mod examples;
mod first_prompt;
mod fix;
mod follow_ups;
mod forge;
mod gates;
mod grades;
mod graph;
mod hooks;
#[cfg(feature = "local")]
mod hub;
mod improve;
mod in_place;
mod input;
mod installing;
mod interactive;
mod listening;
mod manual;
mod mcp;
mod mcp_agents;
mod mcp_files;
mod mcp_network;
mod mcp_trees;
mod memory;
mod opinions;
mod outputs;
mod pool;
mod proofs;
mod providers;
mod recordings;
mod releases;
mod reports;
mod review;
mod review_formats;
mod review_parts;
mod review_proofs;
mod review_unread;
mod room;
mod round_trips;
#[cfg(unix)]
mod runners;
mod sandbox;
mod screens;
mod secret_files;
mod secrets;
mod servers;
mod setup;
mod skills;
mod sop_files;
mod sops;
mod split;
mod step_checks;
mod storage;
mod stored_patches;
mod strategies;
mod streams;
mod tool_calls;
mod tools;
mod truncation;
mod usage;
mod variables;
mod verify;
mod wires;
mod workbench;
mod workers;

const STRATEGIES: [&str; 5] = ["sequential", "got", "reflexion", "dialectic", "vote"];

fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

fn count(list: &serde_json::Value) -> usize {
    list.as_array().unwrap().len()
}
