//! Running the user's check, measure and worker in a copy.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::copy::Copy;
use super::{Patch, Workspace, disk, git, scratch};
use crate::config::Seconds;
use crate::process::{self, Ending, Keep};
use crate::sync::lock;
use crate::{Error, Result, secrets};

/// Of each stream. A compiler's first error is at the start, and a test run's summary at the end.
const KEPT: Keep = Keep::Ends(3000, 3000);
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
    /// For a baseline: the files that it made or changed.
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
        let mut copy = self
            .prepared(patch, purpose == Purpose::Confirmation)
            .await?;
        let mut ran = self
            .run(&copy, self.without_keys(command), "", limit)
            .await?;
        copy.checked = Some(patch.digest());
        ran.wrote = self
            .on_disk(move |workspace| {
                let opened = workspace.opened()?;
                let mut wrote = Vec::new();
                if purpose == Purpose::Baseline {
                    let files = copy.differing_files(&opened.sources.original)?;
                    wrote.extend(
                        files
                            .iter()
                            .take(MOST_WRITTEN_FILES)
                            .filter_map(|path| disk::tree_path(path).ok()),
                    );
                }
                lock(&opened.idle).push(copy);
                Ok(wrote)
            })
            .await?;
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
        let mut copy = self.prepared(parent, false).await?;
        let mut worker = process::shell(command);
        worker.env("REASONING_ATTEMPT", attempt.to_string());
        let ran = self
            .run(&copy, worker, task, self.site.worker_timeout)
            .await?;
        let collect = self.on_disk(move |workspace| {
            let opened = workspace.opened()?;
            scratch::end_programs(&workspace.mark_of(&copy)?);
            // A worker may have removed its whole folder, and then the copy is not used again.
            let Ok(patch) = copy.patch(&opened.sources.original) else {
                return Ok(Err("the worker left files that cannot be read".into()));
            };
            lock(&opened.idle).push(copy);
            Ok(patch.and_then(without_secrets))
        });
        Ok((ran, collect.await?))
    }

    async fn prepared(self: &Arc<Self>, patch: &Patch, must_be_clean: bool) -> Result<Copy> {
        let patch = patch.clone();
        self.on_disk(move |workspace| {
            let opened = workspace.opened()?;
            let mut copy = workspace.lease(&opened, must_be_clean)?;
            copy.set_to(&opened.sources.original, &patch)?;
            std::fs::create_dir_all(copy.place.to.join(&workspace.site.working))?;
            copy.is_clean = must_be_clean;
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

    fn mark_of(&self, copy: &Copy) -> io::Result<PathBuf> {
        Ok(if self.site.in_place {
            self.opened()?.scratch.folder.clone()
        } else {
            copy.place.to.clone()
        })
    }

    async fn run(
        &self,
        copy: &Copy,
        mut command: tokio::process::Command,
        input: &str,
        limit: Seconds,
    ) -> Result<Ran> {
        let opened = self.opened().map_err(Error::internal)?;
        let place = &copy.place;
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
        let done = process::run(command, input.as_bytes(), limit.duration(), KEPT).await;
        let took = began.elapsed();
        let done = done.map_err(|error| {
            Error::setup(
                format!("no shell can be started: {error}"),
                "see that this machine has one",
            )
        })?;
        let within = |root: &Path| format!("{}{}", root.display(), std::path::MAIN_SEPARATOR);
        let output = done.printed().replace(&within(&place.to), "");
        let original_root = within(&place.from);
        let after_root = output.split(&original_root).skip(1).map(|rest| {
            rest.split(|c: char| c.is_whitespace() || ":\"'(),".contains(c))
                .next()
                .unwrap_or_default()
                .to_owned()
        });
        Ok(Ran {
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
