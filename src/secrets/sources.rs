//! Where secrets are learned: the environment, the user's commands, and a project's secret files.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::values::Secrets;
use super::{encrypted_among, files, hide, scrub};
use crate::files::resolved;
use crate::text::encoding;

const MAX_FILE_BYTES: u64 = 1 << 20;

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
    let entries = folders.flat_map(|folder| resolved(folder.as_ref()).read_dir());
    let paths = Vec::from_iter(entries.flatten().flatten().map(|entry| entry.path()));
    let encrypted = encrypted_among(paths.iter().cloned());
    for path in paths {
        let is_secret =
            |content: &[u8]| encrypted.contains(&path) || files::is_secret(&path, content);
        let is_small =
            || (path.metadata()).is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE_BYTES);
        if is_secret(b"")
            && is_small()
            && !named.iter().any(|named| is_same_file(named, &path))
            && let Ok(bytes) = std::fs::read(&path)
            && is_secret(&bytes)
        {
            let mut secrets = Secrets::default();
            secrets.in_file(&encoding::text_of(&bytes), files::holds_variables(&path));
            hide(secrets.0);
        }
    }
}

/// The same for every folder of a project that is not ignored. This blocks.
pub(crate) fn protect_tree(root: &Path) {
    let folders = WalkBuilder::new(root)
        .hidden(false)
        .ignore(false)
        .require_git(false)
        .filter_entry(|entry| {
            entry.file_type().is_some_and(|kind| kind.is_dir())
                && !matches!(
                    entry.file_name().to_str(),
                    Some(".git" | "node_modules" | ".venv")
                )
        })
        .build();
    protect_folders(folders.flatten().map(|folder| folder.into_path()), &[]);
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name()
        && dunce::canonicalize(one).ok() == dunce::canonicalize(other).ok()
}
