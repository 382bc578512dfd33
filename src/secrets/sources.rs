//! Where secrets are learned: the environment, the user's commands, and a project's secret files.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use ignore::WalkBuilder;

use super::values::Secrets;
use super::{HIDDEN, content, encrypted_among, files, hide, scrub};
use crate::files::resolved;
use crate::notice;
use crate::sync::lock;
use crate::text::encoding;

/// Of a file that is searched for secrets, which are then hidden everywhere.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;
const MAX_FILE_BYTES: u64 = 64 << 20;

const MADE_BY_TOOLS: [&str; 5] = [".git", "node_modules", ".venv", "__pycache__", ".tox"];

/// It stays locked during a search, so that no output passes meanwhile.
static PUT_OFF: Mutex<PutOff> = Mutex::new(PutOff {
    roots: BTreeSet::new(),
    unopened: BTreeMap::new(),
});
/// The large secret files that have been read, each with its size and time then.
static READ: Mutex<BTreeSet<(PathBuf, u64, Option<SystemTime>)>> = Mutex::new(BTreeSet::new());

/// What is searched only once a command has printed something that calls for it.
struct PutOff {
    roots: BTreeSet<PathBuf>,
    /// By project, the files that may hold a key under any name.
    unopened: BTreeMap<PathBuf, Vec<PathBuf>>,
}

fn learn(secrets: Secrets) {
    hide(secrets.found);
    content::protect_words(secrets.words);
}

pub(crate) fn protect_variables<'a>(variables: impl Iterator<Item = (&'a str, &'a str)>) {
    let mut secrets = Secrets::default();
    variables.for_each(|(name, value)| secrets.in_variable(name, value));
    learn(secrets);
}

pub(crate) fn protect_command(command: &str) {
    let mut secrets = Secrets::default();
    secrets.in_command(command);
    learn(secrets);
}

/// Those that have a service's own mark and were made by a machine, in text that is about to be sent.
pub(crate) fn protect_tokens_in(text: &str) {
    let mut secrets = Secrets::default();
    secrets.in_text(text);
    learn(secrets);
}

/// The logins in a program's settings. This blocks.
pub(crate) fn protect_settings(paths: impl Iterator<Item = PathBuf>) {
    let is_small = |file: std::fs::Metadata| file.is_file() && file.len() <= MAX_SEARCHED_BYTES;
    let mut secrets = Secrets::default();
    for path in paths.filter(|path| path.metadata().is_ok_and(is_small)) {
        secrets.in_settings(&encoding::text_of(&std::fs::read(path).unwrap_or_default()));
    }
    learn(secrets);
}

pub(crate) fn scrub_command(command: &str) -> String {
    protect_command(command);
    scrub(command)
}

/// A variable's value, as it is shown beside its name.
pub(crate) fn scrub_variable(name: &str, value: &str) -> String {
    protect_variables([(name, value)].into_iter());
    let assignment = scrub(&format!("{name}={value}"));
    let shown = assignment
        .split_once('=')
        .map_or(HIDDEN, |(_, value)| value);
    shown.into()
}

/// Those in the secret files of `folders` themselves, but for the files that the user has `named`. This blocks.
pub(crate) fn protect_folders(folders: impl Iterator<Item = impl AsRef<Path>>, named: &[PathBuf]) {
    let paths = Vec::from_iter(entries_in(folders).map(|entry| entry.path()));
    protect_files(&paths, named);
}

fn protect_files(paths: &[PathBuf], named: &[PathBuf]) {
    let encrypted = encrypted_among(paths.iter().cloned());
    for path in paths {
        if !named.iter().any(|named| is_same_file(named, path))
            && let Some(text) = protect_content(path, encrypted.contains(path))
            && text.len() as u64 <= MAX_SEARCHED_BYTES
        {
            let mut secrets = Secrets::default();
            secrets.in_file(&text, files::holds_variables(path));
            learn(secrets);
        }
    }
}

/// The same for every folder of a project that is not ignored. This blocks.
pub(crate) fn protect_tree(root: &Path) {
    protect_folders(folders_in(root, false), &[]);
}

/// For a project in which commands run. They can also print what is ignored, and a key under any name. This blocks.
pub(crate) fn protect_output_in(root: &Path) {
    lock(&PUT_OFF).search(root);
}

/// The same, once a command has printed something. This blocks.
pub(crate) fn protect_output_later(root: PathBuf) {
    lock(&PUT_OFF).roots.insert(root);
}

/// Makes the searches that were put off, as far as `output` needs them.
pub(super) fn learn_for(output: &str) {
    let mut put_off = lock(&PUT_OFF);
    while let Some(root) = put_off.roots.pop_first() {
        put_off.search(&root);
    }
    if put_off.unopened.is_empty() || !files::may_show_key(output) {
        return;
    }
    for path in std::mem::take(&mut put_off.unopened).values().flatten() {
        if (path.metadata()).is_ok_and(|file| file.len() <= MAX_SEARCHED_BYTES) {
            let bytes = files::start_of(path);
            content::protect_words(files::key_lines_in(&String::from_utf8_lossy(&bytes)));
        }
    }
}

impl PutOff {
    fn search(&mut self, root: &Path) {
        let folders: HashSet<PathBuf> = folders_in(&resolved(root), false).collect();
        let (mut sources, mut ignored) = (Vec::new(), Vec::new());
        for entry in entries_in(folders.iter()) {
            let path = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                sources.push(path);
            } else if !folders.contains(&path) && !is_made_by_tool(&path) {
                ignored.extend(folders_in(&path, true));
            }
        }
        protect_files(&sources, &[]);
        for entry in entries_in(ignored.iter()) {
            protect_content(&entry.path(), false);
        }
        self.unopened.insert(root.into(), sources);
    }
}

/// Hides a secret file from outputs, and gives its text. A file of an ordinary name is not opened, nor a large one twice.
fn protect_content(path: &Path, is_encrypted: bool) -> Option<String> {
    let is_secret = |content: &[u8]| is_encrypted || files::is_secret(path, content);
    let file = is_secret(b"").then(|| path.metadata().ok())??;
    let stamp = (path.to_owned(), file.len(), file.modified().ok());
    if !file.is_file() || lock(&READ).contains(&stamp) {
        return None;
    }
    if file.len() > MAX_FILE_BYTES {
        notice::give(&format!(
            "the secret file {} is over {} MiB, so what a command prints of it is not hidden",
            path.display(),
            MAX_FILE_BYTES >> 20
        ));
        return None;
    }
    let bytes = std::fs::read(path).ok()?;
    let text = is_secret(&bytes).then(|| encoding::text_of(&bytes))?;
    content::protect(&text, files::holds_variables(path));
    if text.len() as u64 > MAX_SEARCHED_BYTES {
        lock(&READ).insert(stamp);
    }
    Some(text)
}

fn entries_in(folders: impl Iterator<Item = impl AsRef<Path>>) -> impl Iterator<Item = DirEntry> {
    let entries = folders.flat_map(|folder| resolved(folder.as_ref()).read_dir());
    entries.flatten().flatten()
}

fn folders_in(root: &Path, with_ignored: bool) -> impl Iterator<Item = PathBuf> + use<> {
    let folders = WalkBuilder::new(root)
        .standard_filters(!with_ignored)
        .hidden(false)
        .ignore(false)
        .require_git(false)
        .filter_entry(|entry| {
            entry.file_type().is_some_and(|kind| kind.is_dir()) && !is_made_by_tool(entry.path())
        })
        .build();
    folders.flatten().map(|folder| folder.into_path())
}

fn is_made_by_tool(folder: &Path) -> bool {
    MADE_BY_TOOLS.iter().any(|name| folder.ends_with(name)) || crate::files::is_generated(folder)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name()
        && dunce::canonicalize(one).ok() == dunce::canonicalize(other).ok()
}
