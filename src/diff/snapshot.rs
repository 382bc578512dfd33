//! The working tree as `git add` would store it, in an index and objects of our own. Git's filters and conversions thus
//! apply to both sides of a comparison, and nothing is written to the user's repository.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{ChangeKind, ChangedFile, LINK_MODE, SUBMODULE_MODE, USUAL_MODE};
use crate::git::{self, Blobs};
use crate::text::encoding;

const NO_MODE: &str = "000000";
const SETTINGS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.splitIndex=false",
    "core.safecrlf=false",
    "core.looseCompression=0",
    "core.fsync=none",
];

pub(super) struct Snapshot<'a> {
    root: &'a Path,
    folder: &'a Path,
}

/// A changed file without its lines, and git's names for its two versions.
pub(super) struct Entry {
    pub(super) file: ChangedFile,
    pub(super) on_disk: PathBuf,
    pub(super) old_id: Option<String>,
    pub(super) new_id: Option<String>,
}

/// For one snapshot. Whoever waits for the work holds it, so that an interruption removes it too.
pub(crate) fn snapshot_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("rtk-review-").tempdir()
}

impl<'a> Snapshot<'a> {
    /// Of the tracked files, and the `untracked` ones as git has named them.
    pub(super) fn take(
        root: &'a Path,
        folder: &'a Path,
        untracked: &[Vec<u8>],
    ) -> Result<Self, String> {
        let place_of = |name| {
            let printed = git::output(root, &["rev-parse", "--git-path", name])?;
            Ok::<_, String>(root.join(git::path_of(printed.trim_ascii_end())))
        };
        let snapshot = Self { root, folder };
        snapshot
            .start_from(&place_of("index")?, &place_of("objects")?)
            .map_err(|error| format!("{}: {error}", folder.display()))?;
        git::output_of(&mut snapshot.git(&["add", "--update", "--force"]))?;
        let adding = snapshot.git(&[
            "update-index",
            "--add",
            "--replace",
            "--remove",
            "-z",
            "--stdin",
        ]);
        git::output_for(adding, untracked)?;
        Ok(snapshot)
    }

    fn start_from(&self, index: &Path, objects: &Path) -> io::Result<()> {
        fs::create_dir(self.folder.join("objects"))?;
        fs::create_dir(self.folder.join("objects/info"))?;
        let alternates = self.folder.join("objects/info/alternates");
        fs::write(alternates, objects.as_os_str().as_encoded_bytes())?;
        if !index.exists() {
            return Ok(());
        }
        let (mut original, mut copy) =
            (File::open(index)?, File::create(self.folder.join("index"))?);
        io::copy(&mut original, &mut copy)?;
        // Git trusts the time of a file only if the index is newer.
        copy.set_modified(original.metadata()?.modified()?)
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let settings = SETTINGS.into_iter().flat_map(|setting| ["-c", setting]);
        let arguments = Vec::from_iter(settings.chain(arguments.iter().copied()));
        let mut command = git::command(self.root, &arguments);
        command
            .env("GIT_INDEX_FILE", self.folder.join("index"))
            .env("GIT_OBJECT_DIRECTORY", self.folder.join("objects"));
        command
    }

    pub(super) fn blobs(&self) -> io::Result<Blobs> {
        Blobs::of(self.git(&[]))
    }

    pub(super) fn entries_since(&self, commit: &str) -> Result<Vec<Entry>, String> {
        let listed = git::output_of(&mut self.git(&[
            "diff-index",
            "--cached",
            "--raw",
            "-z",
            "--no-abbrev",
            "--find-renames",
            "--ignore-submodules=dirty",
            commit,
            "--",
        ]))?;
        let mut fields = listed.split(|byte| *byte == 0);
        let mut entries = Vec::new();
        while let Some(header) = fields.next().filter(|header| !header.is_empty()) {
            let entry = entry_of(&String::from_utf8_lossy(header), &mut fields);
            entries.push(entry.ok_or("git has listed it in an unknown form")?);
        }
        Ok(entries)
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
        'M' | 'T' => ChangeKind::Modified,
        _ => return None,
    };
    let shown_mode = match (old_mode, new_mode) {
        (_, mode @ (LINK_MODE | SUBMODULE_MODE))
        | (mode @ (LINK_MODE | SUBMODULE_MODE), NO_MODE) => Some(mode),
        (NO_MODE, USUAL_MODE) | (_, NO_MODE) => None,
        (old, new) => (old != new).then_some(new),
    };
    // A file that has taken a submodule's place has no earlier lines.
    let is_comparable = old_mode != SUBMODULE_MODE || shown_mode == Some(SUBMODULE_MODE);
    Some(Entry {
        file: ChangedFile {
            path: encoding::text_of(name),
            kind,
            old_path,
            new_mode: shown_mode.map(String::from),
            ..ChangedFile::default()
        },
        on_disk: git::path_of(name),
        old_id: (old_mode != NO_MODE && is_comparable).then(|| old_id.into()),
        new_id: (new_mode != NO_MODE).then(|| new_id.into()),
    })
}
