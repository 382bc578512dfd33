//! What has changed in a git repository. Git says which files differ, and rtk compares them itself, so that neither the
//! user's settings nor the change's own attributes can alter what is shown.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::parse::{self, USUAL_MODE};
use super::skip::ByName;
use super::{ChangeKind, ChangeSet, ChangedFile, MAX_CHANGE_BYTES, Skip};
use crate::repo::git::{self, Blobs};
use crate::repo::patch::Mode;
use crate::repo::{diff, disk, ignored};
use crate::text::encoding;
use crate::{Error, Result, files, text};

const MAX_FILE_BYTES: u64 = 16 << 20;
const DEFAULT_BRANCHES: [&str; 6] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
    "trunk",
];
const SUBMODULE_MODE: &str = "160000";
const NO_MODE: &str = "000000";

pub(crate) struct Repository {
    pub(crate) root: PathBuf,
}

pub(crate) struct Base {
    /// What the user has named, as it is now.
    tip: String,
    /// Where the branch has left it.
    fork: String,
}

/// A changed file, and where its two versions are to be found.
struct Entry {
    file: ChangedFile,
    on_disk: PathBuf,
    old_blob: Option<String>,
    /// None where git has not stored it, or there is none.
    new_blob: Option<String>,
}

impl Repository {
    /// These all block.
    pub(crate) fn around(working: &Path) -> Result<Self> {
        let root = git::output(working, &["rev-parse", "--show-toplevel"]).map_err(|said| {
            Error::usage(
                format!("there is no repository to review: {said}"),
                "go to a git repository, or pipe a diff in and give `-`",
            )
        })?;
        Ok(Self {
            root: git::path_of(root.trim_ascii_end()),
        })
    }

    fn ask(&self, arguments: &[&str]) -> Option<String> {
        Some(git::text(&self.root, arguments)?.trim_end().into())
    }

    fn commit(&self, name: &str) -> Option<String> {
        let commit = format!("{name}^{{commit}}");
        self.ask(&["rev-parse", "--verify", "-q", "--end-of-options", &commit])
    }

    pub(crate) fn base(&self, given: Option<&str>) -> Result<Base> {
        let Some(head) = self.commit("HEAD") else {
            let nothing = self
                .ask(&["hash-object", "-t", "tree", "--stdin"])
                .unwrap_or_default();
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
    pub(crate) fn change_since(&self, base: &Base, excluded: &[String]) -> Result<ChangeSet> {
        let unreadable = |cause: String| {
            Error::usage(
                format!("the change cannot be read: {cause}"),
                "see that `git diff` works here",
            )
        };
        let by_name = ByName::with(excluded)?;
        let mut entries = self.tracked_entries(base).map_err(unreadable)?;
        entries.extend(self.untracked_entries().map_err(unreadable)?);
        let own_output =
            disk::own_output_among(&self.root, entries.iter().map(|entry| &entry.on_disk));
        entries.retain(|entry| !own_output.contains(&entry.on_disk));
        entries.sort_by(|a, b| a.file.path.cmp(&b.file.path));
        let generated = self.marked_generated(base, &entries);

        let mut blobs = Blobs::of(&self.root).map_err(|error| unreadable(error.to_string()))?;
        let mut change = ChangeSet::default();
        let mut bytes = 0;
        for mut entry in entries {
            let path = entry.file.path.clone();
            let marked = generated.contains(&path).then_some(Skip::Generated);
            if let Some(reason) = by_name.reason(&path).or(marked) {
                entry.file.skip(reason);
            }
            let file = self
                .compared(entry, &mut blobs)
                .map_err(|error| unreadable(format!("{path}: {error}")))?;
            bytes += file.lines().map(|line| line.text.len() + 1).sum::<usize>();
            text::check_size_within("the change", bytes, MAX_CHANGE_BYTES)?;
            change.files.push(file);
        }
        change.skip_the_needless(excluded)?;
        change.surround(|path| self.working_text(Path::new(path)));
        Ok(change)
    }

    /// For a diff from elsewhere. It may name any path, so only files that git tracks are read.
    pub(crate) fn surround(&self, change: &mut ChangeSet) {
        let tracked = BTreeSet::from_iter(git::tracked_files(&self.root));
        change.surround(|path| self.working_text(tracked.get(Path::new(path))?));
    }

    fn tracked_entries(&self, base: &Base) -> Result<Vec<Entry>, String> {
        let arguments = [
            "diff",
            "--raw",
            "-z",
            "--no-abbrev",
            "--find-renames",
            "--no-relative",
            "--ignore-submodules=dirty",
            &base.fork,
            "--",
        ];
        let listed = git::output(&self.root, &arguments)?;
        let mut fields = listed.split(|byte| *byte == 0);
        let mut entries = Vec::new();
        while let Some(header) = fields.next().filter(|header| !header.is_empty()) {
            let entry = entry_of(&String::from_utf8_lossy(header), &mut fields);
            entries.push(entry.ok_or("git has listed it in an unknown form")?);
        }
        Ok(entries)
    }

    fn untracked_entries(&self) -> Result<Vec<Entry>, String> {
        let arguments = ["ls-files", "-z", "--others", "--exclude-standard"];
        let listed = git::output(&self.root, &arguments)?;
        let stray = [ignored::always(), ignored::secret_files()];
        let mut entries: Vec<Entry> = Vec::new();
        for name in listed
            .split(|byte| *byte == 0)
            .filter(|name| !name.is_empty())
        {
            let mut on_disk = git::path_of(name);
            let is_stray = |path: &&Path| {
                let is_folder = *path != on_disk;
                stray
                    .iter()
                    .any(|rules| rules.matched(path, is_folder).is_ignore())
            };
            let outermost = on_disk
                .ancestors()
                .filter(|path| *path != Path::new(""))
                .filter(is_stray)
                .last();
            let mut file = ChangedFile {
                path: encoding::text_of(name),
                kind: ChangeKind::Added,
                ..ChangedFile::default()
            };
            if let Some(outermost) = outermost.map(Path::to_owned) {
                if entries.last().is_some_and(|last| last.on_disk == outermost) {
                    continue;
                }
                file.path = outermost.to_string_lossy().into();
                file.skip(Skip::Stray);
                on_disk = outermost;
            }
            let found = self.root.join(&on_disk).symlink_metadata().ok();
            match found.as_ref().and_then(disk::mode_of) {
                Some(Mode::Plain) => {}
                Some(mode) => file.new_mode = Some(mode.in_git().into()),
                // Git lists a folder only if that is a repository of its own.
                None => file.skip(Skip::Submodule),
            }
            entries.push(Entry {
                file,
                on_disk,
                old_blob: None,
                new_blob: None,
            });
        }
        Ok(entries)
    }

    /// By the base's own attributes. Git can tell those from version 2.40.
    fn marked_generated(&self, base: &Base, entries: &[Entry]) -> BTreeSet<String> {
        let source = format!("--source={}", base.tip);
        let mut marked = BTreeSet::new();
        for some in entries.chunks(200) {
            let mut arguments = vec!["check-attr", "-z", &source, "linguist-generated", "--"];
            arguments.extend(some.iter().map(|entry| entry.file.path.as_str()));
            let listed = self.ask(&arguments).unwrap_or_default();
            for answer in listed.split('\0').collect::<Vec<_>>().chunks(3) {
                if let [path, _, "set" | "true"] = answer {
                    marked.insert((*path).to_owned());
                }
            }
        }
        marked
    }

    fn compared(&self, entry: Entry, blobs: &mut Blobs) -> io::Result<ChangedFile> {
        let mut file = entry.file;
        if entry.old_blob.is_some() && entry.old_blob == entry.new_blob {
            file.skip(Skip::NoLines);
        }
        if file.skipped.is_some() {
            return Ok(file);
        }
        let is_deleted = file.kind == ChangeKind::Deleted;
        let old = match &entry.old_blob {
            Some(id) => blobs.read(id, MAX_FILE_BYTES)?,
            None => Some(Vec::new()),
        };
        let new = match &entry.new_blob {
            Some(id) => blobs.read(id, MAX_FILE_BYTES)?,
            None if is_deleted => Some(Vec::new()),
            None => self.working_bytes(&entry.on_disk)?,
        };
        let (Some(old), Some(new)) = (old, new) else {
            file.skip(match self.starts_binary(&entry.on_disk) {
                true => Skip::Binary,
                false => Skip::TooLarge,
            });
            return Ok(file);
        };
        let [mut old, new] =
            [old, new].map(|bytes| encoding::decode(bytes).text.replace("\r\n", "\n"));
        if encoding::is_binary(if is_deleted { &old } else { &new }) {
            file.skip(Skip::Binary);
            return Ok(file);
        }
        if encoding::is_binary(&old) {
            old.clear();
        }
        parse::with_hunks_in(&diff::hunks(&old, &new), file).map_err(io::Error::other)
    }

    fn starts_binary(&self, path: &Path) -> bool {
        let (whole, mut start) = (self.root.join(path), Vec::new());
        let is_file = whole.symlink_metadata().is_ok_and(|found| found.is_file());
        is_file
            && files::open(&whole)
                .and_then(|file| files::read_more(file, "", encoding::SAMPLE, &mut start))
                .is_ok()
            && encoding::starts_binary(&start)
    }

    /// None if it is too large.
    fn working_bytes(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let whole = self.root.join(path);
        if whole.symlink_metadata()?.len() > MAX_FILE_BYTES {
            return Ok(None);
        }
        Ok(Some(
            disk::read(&whole)?.map_or(Vec::new(), |file| file.content.bytes().into()),
        ))
    }

    fn working_text(&self, path: &Path) -> Option<String> {
        Some(encoding::decode(self.working_bytes(path).ok()??).text)
    }
}

/// `header` is as in `:100644 100755 OLD NEW R90`, and one or two names follow it.
fn entry_of<'a>(header: &str, names: &mut impl Iterator<Item = &'a [u8]>) -> Option<Entry> {
    let [old_mode, new_mode, old_id, new_id, status] =
        header.strip_prefix(':')?.split(' ').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let old_path = match status.starts_with(['R', 'C']) {
        true => Some(encoding::text_of(names.next()?)),
        false => None,
    };
    let name = names.next()?;
    let kind = match status.chars().next()? {
        'A' | 'C' => ChangeKind::Added,
        'D' => ChangeKind::Deleted,
        'R' => ChangeKind::Renamed,
        _ => ChangeKind::Modified,
    };
    let mode_before = if old_mode == NO_MODE {
        USUAL_MODE
    } else {
        old_mode
    };
    let file = ChangedFile {
        path: encoding::text_of(name),
        kind,
        old_path,
        new_mode: (new_mode != mode_before && new_mode != NO_MODE).then(|| new_mode.into()),
        skipped: [old_mode, new_mode]
            .contains(&SUBMODULE_MODE)
            .then_some(Skip::Submodule),
        hunks: Vec::new(),
    };
    let blob = |id: &str| id.contains(|digit| digit != '0').then(|| id.to_owned());
    Some(Entry {
        file,
        on_disk: git::path_of(name),
        old_blob: blob(old_id),
        new_blob: blob(new_id),
    })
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
    let hint = match name {
        Some(name) if Path::new(name).is_file() => {
            "to review a diff in a file, run `rtk review - < FILE`".into()
        }
        Some(name) if name.contains("..") => {
            format!("to review a range, take `git diff {shown}` and pipe it to `rtk review -`")
        }
        _ => "name a branch that `git branch -a` lists, or HEAD for what is not committed".into(),
    };
    Error::usage(message, hint)
}
