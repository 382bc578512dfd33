//! Where secrets are learned: the environment, the user's commands, and a project's secret files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::values::Secrets;
use super::{content, encrypted_among, files, hide, scrub};
use crate::files::resolved;
use crate::notice;
use crate::repo::ignored;
use crate::text::encoding;

/// Of a file that is searched for secrets, which are then hidden everywhere.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;
const MAX_FILE_BYTES: u64 = 64 << 20;

pub(crate) fn protect_variables<'a>(variables: impl Iterator<Item = (&'a str, &'a str)>) {
    let mut secrets = Secrets::default();
    variables.for_each(|(name, value)| secrets.in_variable(name, value));
    hide(secrets.0);
}

pub(crate) fn protect_command(command: &str) {
    let mut secrets = Secrets::default();
    secrets.in_command(command);
    hide(secrets.0);
}

/// Those that have a service's own mark and were made by a machine, in text that is about to be sent.
pub(crate) fn protect_tokens_in(text: &str) {
    let mut secrets = Secrets::default();
    secrets.in_text(text);
    hide(secrets.0);
}

pub(crate) fn scrub_command(command: &str) -> String {
    protect_command(command);
    scrub(command)
}

/// Those in the secret files of `folders` themselves, but for the files that the user has `named`. This blocks.
pub(crate) fn protect_folders(folders: impl Iterator<Item = impl AsRef<Path>>, named: &[PathBuf]) {
    let paths = files_in(folders);
    let encrypted = encrypted_among(paths.iter().cloned());
    for path in paths {
        if !named.iter().any(|named| is_same_file(named, &path))
            && let Some(text) = text_if_secret(&path, encrypted.contains(&path), false)
        {
            content::protect(&text);
            if text.len() as u64 <= MAX_SEARCHED_BYTES {
                let mut secrets = Secrets::default();
                secrets.in_file(&text, files::holds_variables(&path));
                hide(secrets.0);
            }
        }
    }
}

/// The same for every folder of a project that is not ignored. This blocks.
pub(crate) fn protect_tree(root: &Path) {
    protect_folders(folders_in(root, false), &[]);
}

/// For a project in which commands run. They can also print what is ignored, and a key under any name. This blocks.
pub(crate) fn protect_output_in(root: &Path) {
    protect_tree(root);
    let sources = files_in(folders_in(root, false));
    for path in files_in(folders_in(root, true)) {
        if let Some(text) = text_if_secret(&path, false, sources.contains(&path)) {
            content::protect(&text);
        }
    }
}

/// Unless it `is_searched` for a key, a file of an ordinary name is not opened.
fn text_if_secret(path: &Path, is_encrypted: bool, is_searched: bool) -> Option<String> {
    let is_secret = |content: &[u8]| is_encrypted || files::is_secret(path, content);
    let size = || Some(path.metadata().ok().filter(|file| file.is_file())?.len());
    if !(is_secret(b"") || (is_searched && size()? <= MAX_SEARCHED_BYTES)) {
        return None;
    }
    if size()? > MAX_FILE_BYTES {
        notice::give(&format!(
            "the secret file {} is over {} MiB, so what a command prints of it is not hidden",
            path.display(),
            MAX_FILE_BYTES >> 20
        ));
        return None;
    }
    let bytes = std::fs::read(path).ok()?;
    is_secret(&bytes).then(|| encoding::text_of(&bytes))
}

fn files_in(folders: impl Iterator<Item = impl AsRef<Path>>) -> BTreeSet<PathBuf> {
    let entries = folders.flat_map(|folder| resolved(folder.as_ref()).read_dir());
    entries
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect()
}

fn folders_in(root: &Path, with_ignored: bool) -> impl Iterator<Item = PathBuf> {
    let folders = WalkBuilder::new(root)
        .standard_filters(!with_ignored)
        .hidden(false)
        .ignore(false)
        .require_git(false)
        .filter_entry(|entry| {
            entry.file_type().is_some_and(|kind| kind.is_dir())
                && !matches!(
                    entry.file_name().to_str(),
                    Some(".git" | "node_modules" | ".venv")
                )
                && !ignored::is_generated(entry.path())
        })
        .build();
    folders.flatten().map(|folder| folder.into_path())
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name()
        && dunce::canonicalize(one).ok() == dunce::canonicalize(other).ok()
}
