//! What a run stages or unstages in the repositories of a tree, and how that is undone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::aside::Aside;
use crate::files::{self, Stamp};
use crate::git;
use crate::repo::disk;

/// The folder in which staged files are kept for the user.
const STAGED: &str = "(staged)";
const SUBMODULE_MODE: &str = "160000";

/// A repository's index, as a run has found it.
#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    /// The repository's top, from the tree's root.
    #[serde(with = "crate::stored::path")]
    top: PathBuf,
    /// Git's own file.
    #[serde(with = "crate::stored::path")]
    file: PathBuf,
    #[serde(with = "crate::stored::path")]
    copy: PathBuf,
    head: Option<String>,
}

/// By their paths, each as `MODE ID STAGE`. A file in conflict has several.
struct Entries(BTreeMap<Vec<u8>, Vec<String>>);

/// What has become of an index.
pub(super) struct Restaging<'a> {
    index: &'a Index,
    root: &'a Path,
    first: Entries,
    now: Entries,
    /// What has been staged or committed after the run's end.
    later: BTreeSet<Vec<u8>>,
    has_new_head: bool,
}

impl Index {
    /// Copies that of the repository at `top` to `copy`. None if git knows of no repository there.
    pub(super) fn take(root: &Path, top: &Path, copy: PathBuf) -> io::Result<Option<Self>> {
        let folder = root.join(top);
        let place = git::output(
            &folder,
            &["rev-parse", "--show-prefix", "--git-path", "index"],
        );
        let Some(file) = place
            .as_deref()
            .ok()
            .and_then(|lines| lines.strip_prefix(b"\n"))
        else {
            return Ok(None);
        };
        let index = Self {
            top: top.into(),
            file: folder.join(git::path_of(file.trim_ascii_end())),
            copy,
            head: git::head(&folder),
        };
        // To git, no file is an empty index.
        for copy in [index.copy.clone(), index.last_copy()] {
            match fs::copy(&index.file, copy) {
                Err(error) if !files::is_absence(&error) => return Err(error),
                _ => {}
            }
        }
        Ok(Some(index))
    }

    fn last_copy(&self) -> PathBuf {
        self.copy.with_extension("last")
    }

    /// Each call notes the index if it has changed, so that the last note tells what the run has staged from what is
    /// staged after its kill. The file's time cannot, since `git status` writes it too.
    pub(super) fn follower(&self) -> impl FnMut() + Send + use<> {
        let (file, last, mut noted) = (self.file.clone(), self.last_copy(), Stamp::at(&self.file));
        move || {
            let now = Stamp::at(&file);
            if now != noted {
                let next = last.with_extension("next");
                let _ = fs::copy(&file, &next).and_then(|_| fs::rename(&next, &last));
                noted = now;
            }
        }
    }

    /// `life` is that of a run that was killed. None if nothing has changed, or git cannot say.
    pub(super) fn restaging<'a>(
        &'a self,
        root: &'a Path,
        life: Option<&Range<SystemTime>>,
    ) -> Option<Restaging<'a>> {
        let folder = root.join(&self.top);
        if !crate::files::is_repository(&folder)
            || (life.is_none() && disk::are_alike(&self.copy, &self.file))
        {
            return None;
        }
        let (first, now) = (
            Entries::of(&folder, &self.copy)?,
            Entries::of(&folder, &self.file)?,
        );
        let has_new_head = git::head(&folder) != self.head;
        let mut later = BTreeSet::new();
        if let Some(life) = life {
            later = Entries::of(&folder, &self.last_copy())?.differences(&now);
            let reflog = self.file.with_file_name("logs").join("HEAD").metadata();
            if has_new_head && !reflog.is_ok_and(|log| life.contains(&files::changed_at(&log))) {
                later.extend(first.differences(&now));
            }
        }
        Some(Restaging {
            index: self,
            root,
            first,
            now,
            later,
            has_new_head,
        })
    }
}

impl Restaging<'_> {
    /// From the tree's root.
    pub(super) fn later_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.later.iter().map(|name| self.path_of(name))
    }

    fn path_of(&self, name: &[u8]) -> PathBuf {
        self.index.top.join(git::path_of(name))
    }

    fn folder(&self) -> PathBuf {
        self.root.join(&self.index.top)
    }

    /// Puts back the entries that the run has changed, and gives their paths. What they held goes to `displaced`. Staged
    /// work that cannot be put back goes to `earlier`: on top of a new commit, the old entries would stage its reversal.
    pub(super) fn undo(
        &self,
        displaced: &mut Aside,
        earlier: &mut Aside,
    ) -> io::Result<Vec<PathBuf>> {
        let changed = self.first.differences(&self.now);
        let mut undone = &changed - &self.later;
        if self.has_new_head || undone.is_empty() || self.put_back(&undone).is_err() {
            undone.clear();
        }
        self.keep(&self.now, &undone, displaced)?;
        let left = &changed - &undone;
        let lost = self
            .staged_at_first()
            .map_or(left.clone(), |staged| &staged & &left);
        self.keep(&self.first, &lost, earlier)?;
        Ok(undone.iter().map(|name| self.path_of(name)).collect())
    }

    fn put_back(&self, names: &BTreeSet<Vec<u8>>) -> Result<(), String> {
        // An entry of `git add -N` is listed like that of an empty file.
        let list = ["diff-files", "--diff-filter=A", "--name-only", "-z"];
        let listed = git::output_of(&mut git_on(&self.folder(), &self.index.copy, &list))?;
        let intended = names & &git::names_in(&listed).map(Vec::from).collect();
        let line = |entry: &str, name: &[u8]| [entry.as_bytes(), b"\t", name].concat();
        // Mode 0 removes all of a path's entries.
        let removals = names.iter().filter_map(|name| {
            let (_, rest) = self.now.at(name).first()?.split_once(' ')?;
            Some(line(&format!("0 {rest}"), name))
        });
        let additions = names
            .difference(&intended)
            .flat_map(|name| self.first.at(name).iter().map(|entry| line(entry, name)));
        let lines = Vec::from_iter(removals.chain(additions));
        self.change(&["update-index", "-z", "--index-info"], &lines)?;
        if intended.is_empty() {
            return Ok(());
        }
        let add = [
            "add",
            "-Nf",
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ];
        self.change(&add, &Vec::from_iter(intended))
    }

    /// With no hook, since a command may have written one.
    fn change(&self, arguments: &[&str], lines: &[Vec<u8>]) -> Result<(), String> {
        let mut git = git::command(
            &self.folder(),
            &["-c", "core.hooksPath=/dev/null", "--literal-pathspecs"],
        );
        git.args(arguments);
        git::output_for(git, lines).map(drop)
    }

    /// None where there was no commit, and so all was staged work.
    fn staged_at_first(&self) -> Option<BTreeSet<Vec<u8>>> {
        let head = self.index.head.as_deref()?.trim_end();
        let diff = ["diff-index", "--cached", "--name-only", "-z", head, "--"];
        let listed = git::output_of(&mut git_on(&self.folder(), &self.index.copy, &diff)).ok()?;
        Some(git::names_in(&listed).map(Vec::from).collect())
    }

    fn keep(
        &self,
        entries: &Entries,
        names: &BTreeSet<Vec<u8>>,
        aside: &mut Aside,
    ) -> io::Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let mut blobs = git::Blobs::of(git::command(&self.folder(), &[]))?;
        for name in names {
            let files = entries
                .at(name)
                .iter()
                .filter(|entry| !entry.starts_with(SUBMODULE_MODE));
            for id in files.filter_map(|entry| entry.split(' ').nth(1)) {
                // What git has pruned, nothing brings back.
                if let Ok(Some(bytes)) = blobs.read(id, u64::MAX) {
                    let mut file =
                        tempfile::NamedTempFile::new_in(self.index.copy.with_file_name(""))?;
                    file.write_all(&bytes)?;
                    aside.keep(file.path(), &Path::new(STAGED).join(self.path_of(name)))?;
                }
            }
        }
        Ok(())
    }
}

impl Entries {
    fn of(folder: &Path, index: &Path) -> Option<Self> {
        let listed =
            git::output_of(&mut git_on(folder, index, &["ls-files", "--stage", "-z"])).ok()?;
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for line in git::names_in(&listed) {
            let (entry, name) = line.split_at(memchr::memchr(b'\t', line)?);
            (entries.entry(name[1..].to_vec()).or_default())
                .push(String::from_utf8_lossy(entry).into());
        }
        Some(Self(entries))
    }

    fn at(&self, name: &[u8]) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    fn differences(&self, other: &Self) -> BTreeSet<Vec<u8>> {
        let names = self.0.keys().chain(other.0.keys());
        names
            .filter(|name| self.at(name) != other.at(name))
            .cloned()
            .collect()
    }
}

fn git_on(folder: &Path, index: &Path, arguments: &[&str]) -> Command {
    let mut command = git::command(folder, arguments);
    command.env("GIT_INDEX_FILE", index);
    command
}
