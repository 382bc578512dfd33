//! Systems on which rtk has no sandbox.

use std::io;
use std::sync::Arc;

use tokio::process::Command;

use super::{Policy, Sandbox, Watcher};
use crate::process::Started;

pub(super) fn lack() -> Option<&'static str> {
    Some("rtk has one only on Linux and macOS")
}

pub(super) fn start(
    _: Command,
    _: &Arc<Policy>,
    _: &Sandbox,
) -> io::Result<(Started, Option<Watcher>)> {
    Err(io::ErrorKind::Unsupported.into())
}
