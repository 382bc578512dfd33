//! On macOS, `sandbox-exec` holds a command to a Seatbelt profile.

use std::ffi::OsString;
use std::io;
use std::sync::{Arc, LazyLock};

use tokio::process::Command;

use super::{Access, Policy, Sandbox, Watcher};
use crate::process::{self, Started};

const PROGRAM: &str = "/usr/bin/sandbox-exec";
const OPEN: &str = "(version 1) (allow default)";
/// Terminals and open descriptors; the system's cache folder for the user; and where `xcrun` notes the tools that it has
/// found, which `/usr/bin/git` and `cc` go through.
const USUAL_WRITES: &str = r#"(deny file-write*) (allow file-write* (regex #"^/dev/(ttys[0-9]+$|fd/)")
    (regex #"^/private/var/folders/[^/]+/[^/]+/(C/|T/xcrun_db)"))"#;

pub(super) fn lack() -> Option<&'static str> {
    static WORKS: LazyLock<bool> = LazyLock::new(|| {
        let mut trial = std::process::Command::new(PROGRAM);
        let done = trial.args(["-p", OPEN, "/usr/bin/true"]).output();
        done.is_ok_and(|done| done.status.success())
    });
    (!*WORKS).then_some("sandbox-exec does not start, as happens within another sandbox")
}

pub(super) fn start(
    command: Command,
    policy: &Arc<Policy>,
    _: &Sandbox,
) -> io::Result<(Started, Option<Watcher>)> {
    let mut confined = Command::new(PROGRAM);
    let mut profile = format!("{OPEN} {USUAL_WRITES}");
    // The last rule that fits holds. A path is a parameter, so that nothing in it is read as a rule.
    for (number, (path, access)) in policy.rules().enumerate() {
        let (reading, writing) = match access {
            Access::Hidden => ("deny", "deny"),
            Access::Read => ("allow", "deny"),
            Access::Keep | Access::Rescue | Access::Write => ("allow", "allow"),
        };
        let within = format!("(subpath (param \"P{number}\"))");
        profile +=
            &format!(" ({reading} file-read-data {within}) ({writing} file-write* {within})");
        let mut parameter = OsString::from(format!("P{number}="));
        parameter.push(path);
        confined.arg("-D").arg(parameter);
    }
    // No program starts unless it can list the root.
    profile += r#" (allow file-read-data (literal "/") (regex #"^/dev/fd/"))"#;
    let command = command.as_std();
    confined.args(["-p", &profile]);
    confined.arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => confined.env(name, value),
            None => confined.env_remove(name),
        };
    }
    if let Some(folder) = command.get_current_dir() {
        confined.current_dir(folder);
    }
    Ok((process::start(confined)?, None))
}
