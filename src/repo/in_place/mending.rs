//! Giving git's own folder back what it has lost. Anyone may have worked there meanwhile, so mending only adds: no new file
//! is removed, and no ref that can be read is rewound.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::aside::Aside;
use super::backup::Backup;
use crate::git;
use crate::repo::disk;
use crate::repo::patch::{File, Mode};

pub(super) const HOOKS: &str = "hooks";
/// What git keeps for the user, and neither a commit nor a clean-up takes away. From its own folder.
const SETTINGS: [&str; 5] = [
    "config",
    HOOKS,
    "info/exclude",
    "info/attributes",
    "lfs/objects",
];
/// What git never removes.
const LASTING: [&str; 6] = [
    "HEAD",
    "index",
    "objects",
    "objects/info/alternates",
    "refs",
    "reftable/tables.list",
];
/// Files that git writes anew as it works, each with a command that reads it.
const READERS: [(&str, &[&str]); 4] = [
    ("packed-refs", &["for-each-ref", "--format=%(refname)"]),
    ("reftable", &["show-ref", "--head"]),
    ("index", &["ls-files", "--unmerged"]),
    ("shallow", &["rev-list", "--all", "--quiet"]),
];
/// Refs that end with the bisection or rebase that made them.
const PASSING_REFS: [&str; 2] = ["refs/bisect/", "refs/rewritten/"];
const STASH: &str = "refs/stash";
const SYMBOLIC: &str = "ref: ";

/// Whether `path`, from git's folder, is put back like any ignored file.
pub(super) fn is_setting(path: &Path) -> bool {
    SETTINGS.iter().any(|setting| path.starts_with(setting))
}

/// Whether git's folder `now` has the commit that `kept` was at.
pub(super) fn continues(now: &Path, kept: &Path) -> bool {
    let head = ask(kept, &["rev-parse", "--verify", "HEAD"]);
    head.is_some_and(|head| ask(now, &["cat-file", "-e", head.trim_end()]).is_some())
}

/// Mends every repository that is still there, and gives what was brought back. What git could not read goes to `displaced`.
pub(super) fn mend(backup: &Backup, displaced: &mut Aside) -> io::Result<BTreeSet<PathBuf>> {
    let mut mended = BTreeSet::new();
    for folder in backup.git_folders() {
        let history = folder.ancestors().find(|above| above.ends_with(".git"));
        let history = history.and_then(|history| disk::found(&backup.root, history));
        if !history.is_some_and(|now| now.is_dir()) {
            continue;
        }
        let altered = backup.altered_in(folder);
        let mut mending = Mending {
            backup,
            folder,
            now: backup.root.join(folder),
            kept: backup.place_of(folder),
            altered: altered.flat_map(|path| path.strip_prefix(folder)).collect(),
            displaced,
            mended: &mut mended,
        };
        if !mending.altered.is_empty() {
            mending.all()?;
        }
    }
    Ok(mended)
}

struct Mending<'a> {
    backup: &'a Backup,
    /// Git's, from the tree's root. The paths that methods take are from there.
    folder: &'a Path,
    now: PathBuf,
    kept: PathBuf,
    /// What has gone, or has another time or size.
    altered: BTreeSet<&'a Path>,
    displaced: &'a mut Aside,
    mended: &'a mut BTreeSet<PathBuf>,
}

impl Mending<'_> {
    fn all(&mut self) -> io::Result<()> {
        self.put_back(Self::is_needed)?;
        self.put_back(Self::is_corrupt)?;
        self.objects()?;
        // With a config that git refuses, all would seem lost.
        if ask(&self.now, &["rev-parse", "--git-dir"]).is_none() {
            return Ok(());
        }
        let (of_refs, others) = READERS.split_at(2);
        self.unreadable(of_refs)?;
        self.refs()?;
        self.logs()?;
        self.stashes()?;
        self.unreadable(others)
    }

    fn put_back(&mut self, is_wanted: impl Fn(&Self, &Path) -> bool) -> io::Result<()> {
        let wanted = self.altered.iter().filter(|path| is_wanted(self, path));
        let paths = BTreeSet::from_iter(wanted.map(|path| self.folder.join(path)));
        let root = &self.backup.root;
        let displace = |path: &Path| self.displaced.keep(&root.join(path), path);
        self.backup.put_back(&paths, displace)?;
        self.mended.extend(paths);
        Ok(())
    }

    fn write(&mut self, path: &Path, bytes: Vec<u8>) -> io::Result<()> {
        let file = File {
            mode: Mode::Plain,
            content: bytes.into(),
        };
        let (root, path) = (&self.backup.root, self.folder.join(path));
        disk::write(root, &path, &file, None, disk::Tree::Users)?;
        self.mended.insert(path);
        Ok(())
    }

    /// Not if a file stands where it needs a folder.
    fn is_gone(&self, path: &Path) -> bool {
        let found = self.now.join(path).symlink_metadata();
        found.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    /// Whether it has gone, and not by git's doing. The records of a work tree go with that tree.
    fn is_needed(&self, path: &Path) -> bool {
        let is_lasting = |path: &Path| LASTING.iter().any(|name| path == Path::new(name));
        let is_of_work_tree = || {
            let records = PathBuf::from_iter(path.iter().take(2));
            let link = fs::read_to_string(self.kept.join(&records).join("gitdir"));
            link.is_ok_and(|link| self.now.join(&records).join(link.trim_end()).exists())
                && (self.is_gone(&records.join("gitdir"))
                    || path.strip_prefix(&records).is_ok_and(is_lasting))
        };
        self.is_gone(path)
            && (is_lasting(path) || (path.starts_with("worktrees") && is_of_work_tree()))
    }

    /// Objects, packs and their indexes are named for their content. The other files of a pack are not.
    fn is_corrupt(&self, path: &Path) -> bool {
        let now = self.now.join(path);
        if path == Path::new("HEAD") {
            let head = fs::read_to_string(now).unwrap_or_default();
            return !head.starts_with(SYMBOLIC) && !is_id(head.trim_end());
        }
        let is_pack = |kind: &std::ffi::OsStr| kind == "pack" || kind == "idx";
        (loose_id(path).is_some() || (is_of_pack(path) && path.extension().is_some_and(is_pack)))
            && !self.is_gone(path)
            && !disk::are_alike(&now, &self.kept.join(path))
    }

    /// A file whose objects git has only moved into another pack stays away.
    fn objects(&mut self) -> io::Result<()> {
        let is_store = |path: &Path| loose_id(path).is_some() || is_of_pack(path);
        if !(self.altered.iter()).any(|path| is_store(path) && self.is_gone(path)) {
            return Ok(());
        }
        let list = ["cat-file", "--batch-all-objects", "--batch-check"];
        let Some(before) = ask(&self.kept, &list) else {
            return self.put_back(|this, path| is_store(path) && this.is_gone(path));
        };
        let now = ask(&self.now, &list).unwrap_or_default();
        let now = HashSet::<&str>::from_iter(now.lines());
        let lost = before.lines().filter(|line| !now.contains(line));
        let lost = HashSet::<&str>::from_iter(lost.filter_map(|line| line.split(' ').next()));
        let loose = self.altered.iter().filter_map(|path| loose_id(path));
        let are_all_loose = loose.filter(|id| lost.contains(id.as_str())).count() == lost.len();
        self.put_back(|this, path| {
            let is_lost = match loose_id(path) {
                Some(id) => lost.contains(id.as_str()),
                None => is_of_pack(path) && !are_all_loose,
            };
            is_lost && this.is_gone(path)
        })
    }

    fn unreadable(&mut self, readers: &[(&str, &[&str])]) -> io::Result<()> {
        for (name, reader) in readers {
            if self.altered.iter().any(|path| path.starts_with(name))
                && ask(&self.now, reader).is_none()
                && ask(&self.kept, reader).is_some()
            {
                self.put_back(|_, path| path.starts_with(name))?;
            }
        }
        Ok(())
    }

    /// A ref comes back where its log last saw it, which may be at a commit of this run.
    fn refs(&mut self) -> io::Result<()> {
        let now = refs_in(&self.now);
        let packed = fs::read_to_string(self.kept.join("packed-refs")).unwrap_or_default();
        for (name, before) in refs_in(&self.kept) {
            let (path, log) = (Path::new(&name), Path::new("logs").join(&name));
            let is_unmoved = now.get(&name) == Some(&before);
            if is_unmoved && !(self.is_gone(path) && self.altered.contains(log.as_path())) {
                continue;
            }
            let logged = last_logged(&self.now.join(log)).filter(|_| is_id(&before));
            if is_unmoved && logged.as_ref().is_none_or(|id| *id == before) {
                continue;
            }
            let logged = logged.filter(|id| self.has(id));
            let last = logged.as_ref().unwrap_or(&before);
            // Without its own file, a ref falls back to where it was when it was last packed.
            let has_fallen_back = |value: &String| {
                self.is_gone(path)
                    && (logged.is_some() || packed.contains(&format!("{value} {name}\n")))
                    && ask(&self.now, &["merge-base", "--is-ancestor", last, value]).is_none()
            };
            let readable = now.get(&name).filter(|value| self.has(value));
            if readable.is_none_or(has_fallen_back) {
                let clashes = |other: &String| {
                    *other != name
                        && (path.starts_with(other) || Path::new(other).starts_with(path))
                };
                match now.keys().any(clashes) {
                    true => self.set_ref(&name.replacen("refs/", "refs/recovered/", 1), last)?,
                    false => self.set_ref(&name, last)?,
                }
            }
        }
        Ok(())
    }

    fn has(&self, value: &str) -> bool {
        !is_id(value) || ask(&self.now, &["cat-file", "-e", value]).is_some()
    }

    /// As a file where refs are files: git refuses to write over a broken one, and would log a move that never was.
    fn set_ref(&mut self, name: &str, value: &str) -> io::Result<()> {
        if self.now.join("reftable").exists() {
            return match value.strip_prefix(SYMBOLIC) {
                Some(target) => self.change(name, &["symbolic-ref", name, target]),
                // It comes back with its list.
                None if name == STASH => Ok(()),
                None => self.change(name, &["update-ref", name, value]),
            };
        }
        let (whole, path) = (self.now.join(name), self.folder.join(name));
        if whole.exists() {
            self.displaced.keep(&whole, &path)?;
        }
        self.write(Path::new(name), format!("{value}\n").into())
    }

    fn change(&mut self, name: &str, arguments: &[&str]) -> io::Result<()> {
        run(&self.now, arguments).map_err(io::Error::other)?;
        self.mended.insert(self.folder.join(name));
        Ok(())
    }

    /// One that has gone or was begun anew gets its old entries in front. One that git has trimmed still has some.
    fn logs(&mut self) -> io::Result<()> {
        for path in self.altered.clone() {
            if !path.starts_with("logs") {
                continue;
            }
            let now = match self.is_gone(path) {
                true => Ok(Vec::new()),
                false => fs::read(self.now.join(path)),
            };
            let (Ok(before), Ok(now)) = (fs::read(self.kept.join(path)), now) else {
                continue;
            };
            let entries = HashSet::<&[u8]>::from_iter(entries_of(&now));
            if !before.is_empty() && !entries_of(&before).any(|entry| entries.contains(entry)) {
                self.write(path, [&before[..], &now[..]].concat())?;
            }
        }
        Ok(())
    }

    fn stashes(&mut self) -> io::Result<()> {
        let list = [
            "log",
            "-g",
            "--no-show-signature",
            "--format=%H %gs",
            STASH,
            "--",
        ];
        let [before, now] = [&self.kept, &self.now].map(|at| ask(at, &list).unwrap_or_default());
        for (id, subject) in before.lines().rev().filter_map(|line| line.split_once(' ')) {
            if !now.lines().any(|line| line.starts_with(id)) {
                let subject = if subject.is_empty() { id } else { subject };
                let store = ["update-ref", "--create-reflog", "-m", subject, STASH, id];
                self.change(STASH, &store)?;
            }
        }
        Ok(())
    }
}

fn is_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn loose_id(path: &Path) -> Option<String> {
    let parts = path.strip_prefix("objects").ok()?.iter();
    Some(String::from_iter(parts.map(|part| part.to_string_lossy()))).filter(|id| is_id(id))
}

fn is_of_pack(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    path.starts_with("objects/pack") && stem.rsplit('-').next().is_some_and(is_id)
}

/// Each with what its file would hold.
fn refs_in(folder: &Path) -> BTreeMap<String, String> {
    let format =
        "--format=%(refname) %(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)";
    let listed = ask(folder, &["for-each-ref", format]).unwrap_or_default();
    (listed.lines().filter_map(|line| line.split_once(' ')))
        .filter(|(name, _)| !PASSING_REFS.iter().any(|kind| name.starts_with(kind)))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

/// A log's lines from their second field on, since git rewrites the first when it drops the line before.
fn entries_of(log: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = log.split(|byte| *byte == b'\n');
    lines.filter_map(|line| Some(&line[memchr::memchr(b' ', line)? + 1..]))
}

fn last_logged(log: &Path) -> Option<String> {
    let log = fs::read(log).ok()?;
    let id = entries_of(&log)
        .last()?
        .split(|byte| *byte == b' ')
        .next()?;
    String::from_utf8(id.into()).ok().filter(|id| is_id(id))
}

fn ask(folder: &Path, arguments: &[&str]) -> Option<String> {
    Some(String::from_utf8_lossy(&run(folder, arguments).ok()?).into_owned())
}

/// With no hook, and no work tree: a submodule's settings name one, which its copy lacks.
fn run(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let options = [
        "-c",
        "core.hooksPath=/dev/null",
        "--git-dir=.",
        "--work-tree=.",
    ];
    git::output(folder, &[&options, arguments].concat())
}
