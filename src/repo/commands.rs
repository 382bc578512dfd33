//! Running the user's check, measure and worker in a copy.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::copy::{Use, WorkingCopy, await_next_tick};
use super::{Patch, TestCount, Workspace, disk, git, scratch};
use crate::config::Seconds;
use crate::process::{self, Ending, Keep};
use crate::sync::lock;
use crate::{Error, Result, secrets};

/// Of each stream, to count the tests and to find a score in.
const READ: Keep = Keep::Ends(1 << 20, 1 << 20);
/// Of each stream, half from each end. A compiler's first error is at the start, and a test run's summary at the end.
const SHOWN_CHARS: usize = 6000;
const MOST_WRITTEN_FILES: usize = 1000;

/// Why the check is run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// To learn how it ends before any change, and what it writes.
    Baseline,
    Attempt,
    /// In a copy in which nothing has run yet.
    Confirmation,
}

pub(crate) struct Ran {
    pub(crate) ending: Ending,
    /// Both streams, with paths in the copy given from its root.
    pub(crate) output: String,
    pub(crate) stdout: String,
    pub(crate) took: Duration,
    /// None if it printed too much to tell.
    pub(crate) tests: Option<TestCount>,
    /// For a baseline: the files that it made or changed. After a worker: those of the patch that it wrote again.
    pub(crate) wrote: Vec<String>,
    /// The sources of the user's own tree that it names.
    pub(crate) originals_named: Vec<String>,
}

impl Workspace {
    pub(crate) async fn check(
        self: &Arc<Self>,
        command: &str,
        limit: Seconds,
        patch: &Patch,
        purpose: Purpose,
    ) -> Result<Ran> {
        let used_for = match purpose {
            Purpose::Baseline | Purpose::Attempt => Use::Checks,
            Purpose::Confirmation => Use::Confirmation,
        };
        let mut copy = self.prepared(patch, used_for).await?;
        let stamps = copy.stamps_of(patch);
        let mut ran = self
            .run(&copy, self.without_keys(command), "", limit)
            .await?;
        copy.checked = Some(patch.digest());
        let patch = patch.clone();
        let collect = self.on_disk(move |workspace| {
            let opened = workspace.opened()?;
            let wrote = if purpose == Purpose::Baseline {
                let files = copy.differences(&opened.sources.original)?.files;
                let named = files.iter().filter_map(|path| disk::tree_path(path).ok());
                named.take(MOST_WRITTEN_FILES).collect()
            } else if workspace.site.worker.is_some() {
                let is_rewritten = stamps
                    .into_iter()
                    .zip(copy.stamps_of(&patch))
                    .map(|(then, now)| then != now);
                let paths = patch.paths().into_iter().zip(is_rewritten);
                paths
                    .filter_map(|(path, is_rewritten)| is_rewritten.then_some(path))
                    .collect()
            } else {
                Vec::new()
            };
            lock(&opened.idle).push(copy);
            Ok(wrote)
        });
        ran.wrote = collect.await?;
        Ok(ran)
    }

    /// Runs `command` where the check has just run with `patch`, since it may use what the check has built. None if
    /// there is no such copy.
    pub(crate) async fn after_check(
        self: &Arc<Self>,
        command: &str,
        limit: Seconds,
        patch: &Patch,
    ) -> Result<Option<Ran>> {
        let opened = self.opened().map_err(Error::internal)?;
        let digest = Some(patch.digest());
        let Some(copy) = lock(&opened.idle)
            .extract_if(.., |copy| copy.checked == digest)
            .next()
        else {
            return Ok(None);
        };
        let ran = self
            .run(&copy, self.without_keys(command), "", limit)
            .await?;
        lock(&opened.idle).push(copy);
        Ok(Some(ran))
    }

    /// Lets a worker loose on the tree with `parent`. It keeps the keys, which it may need. Gives all that differs from
    /// the original afterwards, or why that can be no patch.
    pub(crate) async fn work(
        self: &Arc<Self>,
        command: &str,
        task: &str,
        attempt: usize,
        parent: &Patch,
    ) -> Result<(Ran, Result<Patch, String>)> {
        let _turn = if self.site.in_place {
            Some(self.only_tree.lock().await)
        } else {
            None
        };
        let mut copy = self.prepared(parent, Use::Workers).await?;
        let head = self.head_in_place().await?;
        let mut worker = process::shell(command);
        worker.env("REASONING_ATTEMPT", attempt.to_string());
        let ran = self
            .run(&copy, worker, task, self.site.worker_timeout)
            .await?;
        if self.head_in_place().await? != head {
            lock(&self.warnings).push(
                "the worker has moved your repository's HEAD, and rtk does not undo that".into(),
            );
        }
        let collect = self.on_disk(move |workspace| {
            let opened = workspace.opened()?;
            scratch::end_programs(&workspace.mark_of(&copy)?);
            // A worker may have removed its whole folder, and then the copy is not used again.
            let original = &opened.sources.original;
            let read = copy
                .differences(original)
                .and_then(|found| Ok((copy.patch(original, &found)?, found)));
            let Ok((patch, found)) = read else {
                return Ok(Err("the worker left files that cannot be read".into()));
            };
            // In the user's own tree, others may write too.
            copy.known_differences = (!workspace.site.in_place).then_some(found);
            lock(&opened.idle).push(copy);
            Ok(patch.and_then(without_secrets))
        });
        Ok((ran, collect.await?))
    }

    /// The user's own commit, where a worker can change it.
    async fn head_in_place(self: &Arc<Self>) -> Result<Option<String>> {
        self.on_disk(|Self { site, .. }| Ok(site.in_place.then(|| git::head(&site.root)).flatten()))
            .await
    }

    async fn prepared(self: &Arc<Self>, patch: &Patch, used_for: Use) -> Result<WorkingCopy> {
        let patch = patch.clone();
        self.on_disk(move |workspace| {
            let opened = workspace.opened()?;
            let mut copy = workspace.lease(&opened, used_for)?;
            copy.set_to(&opened.sources.original, &patch)?;
            std::fs::create_dir_all(copy.roots.to.join(&workspace.site.working))?;
            copy.used_for = used_for;
            if workspace.site.worker.is_some() && !patch.is_empty() {
                await_next_tick();
            }
            Ok(copy)
        })
        .await
    }

    fn without_keys(&self, line: &str) -> tokio::process::Command {
        let mut command = process::shell(line);
        let holders =
            std::env::vars_os().filter(|(_, value)| secrets::is_in(value.as_encoded_bytes()));
        for name in holders
            .map(|(name, _)| name)
            .chain(self.surroundings.key_variables.iter().map(OsString::from))
        {
            command.env_remove(name);
        }
        command
    }

    fn mark_of(&self, copy: &WorkingCopy) -> io::Result<PathBuf> {
        Ok(if self.site.in_place {
            self.opened()?.scratch.folder.clone()
        } else {
            copy.roots.to.clone()
        })
    }

    async fn run(
        &self,
        copy: &WorkingCopy,
        mut command: tokio::process::Command,
        input: &str,
        limit: Seconds,
    ) -> Result<Ran> {
        let opened = self.opened().map_err(Error::internal)?;
        let place = &copy.roots;
        let folder = place.to.join(&self.site.working);
        // Python would take a cached module for current after an edit of the same size within the same second.
        command
            .current_dir(&folder)
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env(scratch::MARK, self.mark_of(copy).map_err(Error::internal)?);
        if !self.site.in_place {
            command.envs(place.variables()).env("PWD", &folder);
            for name in git::REPOSITORY_VARIABLES {
                command.env_remove(name);
            }
            let given: Vec<PathBuf> = std::env::var_os("PYTHONPATH")
                .iter()
                .flat_map(std::env::split_paths)
                .collect();
            let imported = given
                .iter()
                .chain(&opened.editable)
                .map(|path| place.path(path));
            if let Some(paths) = std::env::join_paths(imported)
                .ok()
                .filter(|paths| !paths.is_empty())
            {
                command.env("PYTHONPATH", paths);
            }
        }
        let began = Instant::now();
        let done = process::run(command, input.as_bytes(), limit.duration(), READ).await;
        let took = began.elapsed();
        let done = done.map_err(|error| {
            Error::setup(
                format!("no shell can be started: {error}"),
                "see that this machine has one",
            )
        })?;
        let within = |root: &Path| format!("{}{}", root.display(), std::path::MAIN_SEPARATOR);
        let output = done
            .printed_within(SHOWN_CHARS)
            .replace(&within(&place.to), "");
        let original_root = within(&place.from);
        let after_root = output.split(&original_root).skip(1).map(|rest| {
            rest.split(|c: char| c.is_whitespace() || ":\"'(),".contains(c))
                .next()
                .unwrap_or_default()
                .to_owned()
        });
        let is_whole = !done.stdout.is_cut() && !done.stderr.is_cut();
        Ok(Ran {
            tests: is_whole.then(|| TestCount::in_output(&done.printed())),
            ending: done.ending,
            stdout: done.stdout.text(),
            took,
            wrote: Vec::new(),
            originals_named: after_root
                .filter(|path| opened.sources.holds(Path::new(path)))
                .collect(),
            output: super::with_root_replaced(&output, &place.to.to_string_lossy(), "."),
        })
    }
}

fn without_secrets(patch: Patch) -> Result<Patch, String> {
    for (path, change) in patch.changes() {
        if change
            .before
            .iter()
            .chain(&change.after)
            .any(|file| secrets::is_in(file.content.bytes()))
        {
            return Err(format!("{path} holds a provider's key"));
        }
    }
    Ok(patch)
}
