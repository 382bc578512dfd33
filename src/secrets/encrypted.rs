//! Files that git stores encrypted, and that lie in the working tree in clear.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::git;
use crate::notice;

/// Parts of the names that git-crypt, transcrypt, git-agecrypt and the like give their filters.
const FILTERS: &str = "crypt sops strongbox vault secret gpg openssl";

pub(crate) fn is_encrypting(filter: &str) -> bool {
    let filter = filter.to_lowercase();
    FILTERS.split(' ').any(|name| filter.contains(name))
        || filter.split(['-', '_']).any(|word| word == "age")
}

/// `files` are whole paths, with links resolved. Git is asked once for each repository. This blocks.
pub(crate) fn encrypted_among(files: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    let files = Vec::from_iter(files);
    let by_folder = files.iter().into_group_map_by(|file| file.parent());
    let by_repository = by_folder
        .into_iter()
        .filter_map(|(folder, files)| Some((crate::files::repository_around(folder?)?, files)))
        .into_group_map();
    let mut encrypted = BTreeSet::new();
    for (top, files) in by_repository {
        let files = files.concat();
        let names = files.iter().map(|file| {
            let name = file.strip_prefix(top).unwrap_or(file);
            name.as_os_str().as_encoded_bytes()
        });
        let asking = git::command(top, &["check-attr", "-z", "--stdin", "filter"]);
        match git::output_for(asking, &names.collect_vec()) {
            Ok(listed) => {
                let listed = String::from_utf8_lossy(&listed);
                let filters = listed.split('\0').skip(2).step_by(3);
                let found = files.into_iter().zip(filters);
                let found = found.filter(|(_, filter)| is_encrypting(filter));
                encrypted.extend(found.map(|(file, _)| file.clone()));
            }
            Err(said) => encrypted.extend(in_doubt(top, &files, &said)),
        }
    }
    encrypted
}

/// Where git gives no answer, as in another user's repository: all that lie below attributes which name such a filter.
fn in_doubt(top: &Path, files: &[&PathBuf], said: &str) -> Vec<PathBuf> {
    let names_filter = |folder: &&Path| {
        [".gitattributes", ".git/info/attributes"]
            .iter()
            .any(|name| {
                let rules = super::files::start_of(&folder.join(name));
                String::from_utf8_lossy(&rules)
                    .split_whitespace()
                    .filter_map(|word| word.strip_prefix("filter="))
                    .any(is_encrypting)
            })
    };
    let folders = files.iter().flat_map(|file| file.ancestors().skip(1));
    let folders = folders.filter(|folder| folder.starts_with(top)).unique();
    let marked = folders.filter(names_filter).collect_vec();
    if !marked.is_empty() {
        notice::give(&format!(
            "git does not tell which files in {} are encrypted, so all that may be count as secret: {said}",
            top.display()
        ));
    }
    let is_below = |file: &&PathBuf| marked.iter().any(|folder| file.starts_with(folder));
    files.iter().copied().filter(is_below).cloned().collect()
}
