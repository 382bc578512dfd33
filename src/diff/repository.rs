//! What has changed in a git repository. Git says which files differ, and rtk compares them itself, so that neither the
//! user's settings nor the change's own attributes can alter what is shown.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use ignore::gitignore::Gitignore;
use itertools::Itertools;

use super::compare::compared;
use super::snapshot::{Entry, Snapshot};
use super::untracked::{Untracked, newly_ignored};
use super::{ChangeSet, ChangedFile, MAX_CHANGE_BYTES, MAX_FILE_BYTES, Skip};
use crate::repo::{disk, patterns};
use crate::text::encoding;
use crate::{Error, Result, files, git, secrets, text};

const DEFAULT_BRANCHES: [&str; 6] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
    "trunk",
];

pub(crate) struct Repository {
    pub(crate) root: PathBuf,
}

pub(crate) struct Base {
    /// What the user has named, as it is now.
    tip: String,
    /// Where the branch has left it.
    pub(crate) fork: String,
}

/// What a comparison leaves out, and where it may write.
pub(crate) struct Comparison<'a> {
    pub(crate) excluded: &'a Gitignore,
    /// The folder of rtk's store, which a CI job may have to keep in the repository.
    pub(crate) store: &'a Path,
    /// An empty folder.
    pub(crate) scratch: &'a Path,
}

/// An attribute's value for each path that has it.
type Attribute = BTreeMap<String, String>;

impl Repository {
    /// These all block.
    pub(crate) fn around(working: &Path) -> Result<Self> {
        let root = git::output(working, &["rev-parse", "--show-toplevel"]).map_err(|said| {
            Error::usage(
                format!("there is no repository here: {said}"),
                "go to a git repository",
            )
        })?;
        Ok(Self {
            root: git::path_of(root.trim_ascii_end()),
        })
    }

    fn ask(&self, arguments: &[&str]) -> Option<String> {
        Some(git::text(&self.root, arguments)?.trim_end().into())
    }

    pub(crate) fn commit(&self, name: &str) -> Option<String> {
        let commit = format!("{name}^{{commit}}");
        self.ask(&["rev-parse", "--verify", "-q", "--end-of-options", &commit])
    }

    /// It stands for the commit before the first.
    pub(crate) fn empty_tree(&self) -> String {
        self.ask(&["hash-object", "-t", "tree", "--stdin"])
            .unwrap_or_default()
    }

    pub(crate) fn base(&self, given: Option<&str>) -> Result<Base> {
        let Some(head) = self.commit("HEAD") else {
            let nothing = self.empty_tree();
            return Ok(Base {
                tip: nothing.clone(),
                fork: nothing,
            });
        };
        let is_shallow = self.ask(&["rev-parse", "--is-shallow-repository"]) == Some("true".into());
        let default_branch = || {
            // A shallow clone of one branch may take that branch for the remote's default.
            let is_itself = |name: &str| {
                is_shallow && name == "origin/HEAD" && self.commit(name).as_ref() == Some(&head)
            };
            DEFAULT_BRANCHES
                .into_iter()
                .find(|name| !is_itself(name) && self.commit(name).is_some())
        };
        let name = given.or_else(default_branch);
        let tip = name.and_then(|name| self.commit(name));
        let fork = tip
            .as_ref()
            .and_then(|tip| self.ask(&["merge-base", tip, &head]));
        match (tip, fork) {
            (Some(tip), Some(fork)) => Ok(Base { tip, fork }),
            (tip, _) => Err(missing_base(name, tip.is_some(), is_shallow)),
        }
    }

    /// A file as the base has it. `path` is from the root.
    pub(crate) fn text_at(&self, base: &Base, path: &Path) -> Option<String> {
        let name = format!("{}:{}", base.tip, disk::tree_path(path).ok()?);
        Some(encoding::decode(git::output(&self.root, &["cat-file", "blob", &name]).ok()?).text)
    }

    /// The commits since `base` together with the working tree, untracked files too.
    pub(crate) fn change_since(&self, base: &Base, how: &Comparison<'_>) -> Result<ChangeSet> {
        let store = files::resolved(how.store);
        let untracked = Untracked::list(
            &self.root,
            how.excluded,
            store.strip_prefix(&self.root).ok(),
        )
        .map_err(unreadable)?;
        let snapshot =
            Snapshot::take(&self.root, how.scratch, &untracked.to_read).map_err(unreadable)?;
        let mut entries = snapshot.entries_since(&base.fork).map_err(unreadable)?;
        let own_output =
            disk::own_output_among(&self.root, entries.iter().map(|entry| &entry.on_disk));
        entries.retain(|entry| !own_output.contains(&entry.on_disk));
        self.skip_by_path(&mut entries, base, how.excluded)?;

        let mut blobs = snapshot.blobs().map_err(unreadable)?;
        let mut change = ChangeSet {
            files: untracked.skipped,
        };
        let (mut new_ids, mut bytes) = (BTreeMap::new(), 0);
        for entry in entries {
            let path = entry.file.path.clone();
            new_ids.insert(path.clone(), entry.new_id.clone());
            let file = compared(entry, &mut blobs)
                .map_err(|error| unreadable(format!("{path}: {error}")))?;
            bytes += file.bytes();
            text::check_size_within("the change", bytes, MAX_CHANGE_BYTES)?;
            change.files.push(file);
        }
        change
            .files
            .extend(newly_ignored(&self.root, &change).map_err(unreadable)?);
        change.follow_secrets(
            |path| Vec::from_iter(self.clear_text(&base.fork, path)),
            |path| self.text_now(path),
        );
        change.files.sort_by(|a, b| a.path.cmp(&b.path));
        change.surround(|path| {
            let bytes = blobs
                .read(new_ids.get(path)?.as_ref()?, MAX_FILE_BYTES)
                .ok()??;
            Some(encoding::decode(bytes).text)
        });
        Ok(change)
    }

    fn skip_by_path(&self, entries: &mut [Entry], base: &Base, excluded: &Gitignore) -> Result<()> {
        let paths = entries
            .iter()
            .flat_map(|entry| entry.file.paths())
            .collect_vec();
        // Git can tell the base's attributes from version 2.40.
        let source = format!("--source={}", base.tip);
        let [generated, old_filters] = ["linguist-generated", "filter"]
            .map(|name| self.attribute(&[&source, name], &paths).unwrap_or_default());
        let filters = self.attribute(&["filter"], &paths).map_err(unreadable)?;
        let is_generated = |path: &str| generated.get(path).is_some_and(|value| value != "false");
        for Entry {
            file,
            old_id,
            new_id,
            ..
        } in entries
        {
            file.was_secret = is_encrypted(file, &filters) || is_encrypted(file, &old_filters);
            if file.is_covered_by(|path| patterns::cover(excluded, path)) {
                file.skip(Skip::Excluded);
            } else if old_id == new_id {
                continue;
            } else if file.was_secret {
                file.skip(Skip::Secret);
            } else if file.is_covered_by(is_generated) && !file.is_lock_file() {
                file.skip(Skip::Generated);
            }
        }
        Ok(())
    }

    /// Adds what the repository knows to a diff from elsewhere. That may name any path, so only files that git tracks are
    /// read, and only those that it stores as they are.
    pub(crate) fn complete(&self, change: &mut ChangeSet) -> Result<()> {
        let paths = change
            .files
            .iter()
            .flat_map(ChangedFile::paths)
            .filter(|path| is_inside(path))
            .collect_vec();
        let filters = self.attribute(&["filter"], &paths).map_err(unreadable)?;
        let mut removed = BTreeMap::new();
        for file in &mut change.files {
            file.was_secret = is_encrypted(file, &filters);
            // `git diff` prints such a file in clear.
            if !file.hunks.is_empty() && file.was_secret {
                removed.insert(
                    file.path.clone(),
                    file.lines().map(|line| line.text).join("\n"),
                );
                file.skip(Skip::Secret);
            }
        }
        // Without a `textconv`, those lines are encrypted.
        let before = |path: &str| {
            let last = self
                .ask(&["rev-list", "-1", "HEAD", "--", path])
                .unwrap_or_default();
            let commits = ["HEAD".into(), format!("{last}^")];
            let stored = commits
                .iter()
                .find_map(|commit| self.clear_text(commit, path));
            stored
                .into_iter()
                .chain(removed.get(path).cloned())
                .collect()
        };
        change.follow_secrets(before, |path| self.text_now(path));
        let tracked = BTreeSet::from_iter(git::tracked_files(&self.root));
        change.surround(|path| {
            let is_plain = tracked.contains(Path::new(path)) && !filters.contains_key(path);
            is_plain.then(|| self.text_now(path))?
        });
        Ok(())
    }

    /// As a checkout of `commit` would have it.
    fn clear_text(&self, commit: &str, path: &str) -> Option<String> {
        let mut asking = git::command(
            &self.root,
            &["cat-file", "--filters", &format!("{commit}:{path}")],
        );
        let bytes = git::output_of(asking.env("GIT_ATTR_SOURCE", commit)).ok()?;
        Some(encoding::decode(bytes).text)
    }

    fn text_now(&self, path: &str) -> Option<String> {
        let whole = self.root.join(path);
        if !is_inside(path) || whole.symlink_metadata().ok()?.len() > MAX_FILE_BYTES {
            return None;
        }
        Some(encoding::decode(disk::read(&whole).ok()??.content.bytes()).text)
    }

    /// `arguments` end with its name.
    fn attribute(&self, arguments: &[&str], paths: &[&str]) -> Result<Attribute, String> {
        let asking = git::command(
            &self.root,
            &[&["check-attr", "-z", "--stdin"], arguments].concat(),
        );
        let listed = git::output_for(asking, paths)?;
        let listed = String::from_utf8_lossy(&listed);
        let answers = listed.split('\0').tuples();
        Ok(answers
            .filter(|(_, _, value)| !["unspecified", "unset"].contains(value))
            .map(|(path, _, value)| (path.into(), value.into()))
            .collect())
    }
}

fn is_inside(path: &str) -> bool {
    let is_name = |part| matches!(part, Component::Normal(_));
    !path.is_empty() && Path::new(path).components().all(is_name)
}

fn is_encrypted(file: &ChangedFile, filters: &Attribute) -> bool {
    file.paths().any(|path| {
        filters
            .get(path)
            .is_some_and(|filter| secrets::is_encrypting(filter))
    })
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::usage(
        format!("the change cannot be read: {cause}"),
        "see that `git add --dry-run .` works here",
    )
}

fn missing_base(name: Option<&str>, is_known: bool, is_shallow: bool) -> Error {
    let shown = text::clip(name.unwrap_or("the default branch"), 100);
    if is_shallow {
        let branch = name
            .and_then(|name| name.strip_prefix("origin/"))
            .filter(|branch| *branch != "HEAD")
            .unwrap_or("*");
        return Error::usage(
            format!("this clone is shallow, and lacks the commit where the branch left {shown}"),
            format!(
                "run `git fetch --unshallow origin '+refs/heads/{branch}:refs/remotes/origin/{branch}'`, or check out with `fetch-depth: 0`"
            ),
        );
    }
    let message = match name {
        None => "no default branch was found".into(),
        Some(_) if is_known => format!("the branch has no commit in common with {shown}"),
        Some(_) => format!("there is no commit or branch {shown}"),
    };
    let hint = "name a branch that `git branch -a` lists, or HEAD for what is not committed";
    Error::usage(message, hint)
}
