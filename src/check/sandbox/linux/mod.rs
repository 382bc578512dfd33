//! On Linux, Landlock is the wall. It does not tell what it has refused, lets modes be changed, and takes nothing back
//! within a folder that it grants. So a thread of rtk's is also asked about each call that writes, through seccomp.

mod calls;
mod displaced;
mod listener;
mod rescue;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use landlock::{
    ABI, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, path_beneath_rules,
};
use tokio::process::Command;

use self::listener::Listener;
use self::rescue::Rescue;
use super::refusal::Refusals;
use super::{Access, Policy, Refusal, Sandbox};
use crate::process::{self, Started};

/// Dropping it blocks, and puts back the user's files that the command has removed.
pub(super) struct Watcher {
    refusals: Refusals,
    rescue: Arc<Rescue>,
}

impl Watcher {
    pub(super) fn refusals(&self) -> Vec<Refusal> {
        self.refusals.take()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.rescue.finish();
    }
}

pub(super) fn lack() -> Option<&'static str> {
    let lack = "the kernel has no Landlock, or one older than Linux 5.19's";
    empty_ruleset(AccessFs::ReadFile.into())
        .is_err()
        .then_some(lack)
}

/// Both confine one thread and what it starts, so a thread is spent on starting the command.
pub(super) fn start(
    command: Command,
    policy: &Arc<Policy>,
    sandbox: &Sandbox,
) -> io::Result<(Started, Option<Watcher>)> {
    let refusals = Refusals::default();
    let (hand_over, handed_over) = mpsc::channel::<Listener>();
    let rescue = Arc::new(Rescue::new(sandbox, policy));
    let (watched, seen, rescuing) = (policy.clone(), refusals.clone(), rescue.clone());
    thread::Builder::new().spawn(move || {
        if let Ok(listener) = handed_over.recv() {
            listener.serve(|call| calls::judge(call, &watched, &rescuing, &seen));
        }
    })?;
    let runtime = tokio::runtime::Handle::current();
    let confine_and_start = move || {
        let hides_within_writable = policy
            .writable()
            .any(|folder| policy.throughout(folder) == Access::Hidden);
        // There can be only one listener, and some containers have theirs.
        let is_watched = !sandbox.is_unwatched
            && Listener::install(&calls::filter(hides_within_writable))
                .is_ok_and(|listener| hand_over.send(listener).is_ok());
        restrict_thread(policy, is_watched).map_err(io::Error::other)?;
        let _entered = runtime.enter();
        Ok((
            process::start(command)?,
            is_watched.then(|| Watcher { refusals, rescue }),
        ))
    };
    thread::scope(|scope| {
        let starter = thread::Builder::new().spawn_scoped(scope, confine_and_start)?;
        starter
            .join()
            .map_err(|_| io::Error::other("the sandbox has failed"))?
    })
}

/// Before its second version, Landlock lets no file move between folders, which compilers need.
fn empty_ruleset(reading: BitFlags<AccessFs>) -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_write(ABI::V2) | reading)?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::Truncate)?
        .create()
}

/// Unwatched, a writable folder that holds something guarded is granted by its other entries, and gains no new ones.
fn restrict_thread(policy: &Policy, is_watched: bool) -> Result<(), RulesetError> {
    let writable = match is_watched {
        true => policy.writable().map(PathBuf::from).collect(),
        false => policy.cover(Access::Keep),
    };
    // Where only some places are open, the names in the others are hidden too.
    let reading = match policy.at(Path::new("/")) {
        Access::Hidden => AccessFs::ReadFile | AccessFs::ReadDir,
        _ => AccessFs::ReadFile.into(),
    };
    let all = AccessFs::from_write(ABI::V3) | reading;
    empty_ruleset(reading)?
        .add_rules(path_beneath_rules(policy.cover(Access::Read), reading))?
        .add_rules(path_beneath_rules(writable, all))?
        .restrict_self()
        .map(drop)
}
