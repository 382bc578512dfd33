//! Gives a copy a repository of its own, in which git says what it says at home: the same index, refs and settings.
//! The objects are read where they lie, and no remote takes a push.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::disk;
use super::relocate::Relocation;
use crate::git;

/// What git keeps besides its objects, its settings and the files in capitals such as `HEAD`. Other programs may keep
/// gigabytes there.
const STATE: &str = "index packed-refs refs reftable logs shallow info hooks git-crypt rebase-merge rebase-apply sequencer";

/// Settings, by the start and end of their names, that lead back to the original or hold a login.
const LEFT_OUT: [(&str, &str); 8] = [
    ("core.", "worktree"),
    ("core.", "bare"),
    ("core.", "fsmonitor"),
    ("extensions.", "worktreeconfig"),
    ("include", ".path"),
    ("remote.", ".pushurl"),
    ("http.", "extraheader"),
    ("credential.", ""),
];

/// A kind of address that git does not know.
const NOWHERE: &str = "no-push-from-a-copy::";

/// For the repository whose work tree is `folder`, given from the root. The copy's files must be there already.
pub(super) fn lend(roots: &Relocation, folder: &Path) -> io::Result<()> {
    let (from, to) = (roots.from.join(folder), roots.to.join(folder));
    // What git cannot open at home is no repository in the copy either.
    let Some(own) = located(&from, "--git-dir") else {
        return Ok(());
    };
    let common = located(&from, "--git-common-dir").unwrap_or_else(|| own.clone());
    let settings = settings(roots, &from, &to)?;
    let mut lent = to.join(".git");
    if own != common {
        copy_state(&own, &lent)?;
        fs::write(lent.join("commondir"), "common\n")?;
        write_path(&lent.join("gitdir"), &lent)?;
        lent.push("common");
    }
    copy_state(&common, &lent)?;
    fs::create_dir_all(lent.join("objects/info"))?;
    write_path(
        &lent.join("objects/info/alternates"),
        &common.join("objects"),
    )?;
    fs::write(lent.join("config"), settings)?;
    // The index knows each file by its time, and `git diff-index` would take all for changed.
    let _ = git::output(
        &to,
        &[
            "update-index",
            "-q",
            "--unmerged",
            "--ignore-submodules",
            "--refresh",
        ],
    );
    Ok(())
}

/// Where the repository of a work tree lies, if it has one. For a linked one or a submodule, that is elsewhere.
pub(crate) fn folder_of(work_tree: &Path) -> Option<PathBuf> {
    match work_tree.join(".git") {
        pointer if pointer.is_file() => located(work_tree, "--git-common-dir"),
        folder => Some(folder),
    }
}

fn located(work_tree: &Path, what: &str) -> Option<PathBuf> {
    let printed = git::output(work_tree, &["rev-parse", what]).ok()?;
    dunce::canonicalize(work_tree.join(git::path_of(printed.trim_ascii_end()))).ok()
}

fn copy_state(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    let is_state = |name: &str| {
        STATE.split(' ').any(|known| known == name)
            || name.starts_with("sharedindex.")
            || name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    };
    let names = disk::entries(from).filter_map(|entry| entry.file_name().into_string().ok());
    for name in names.filter(|name| is_state(name)) {
        Relocation::new(from, to).copy_whole(&PathBuf::from(name), &Default::default())?;
    }
    Ok(())
}

fn write_path(file: &Path, path: &Path) -> io::Result<()> {
    fs::write(file, [path.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

/// What holds at `home` and would not in its `copy`, as the text of one config file: the repository's own settings, and
/// those that the user includes for its path.
fn settings(roots: &Relocation, home: &Path, copy: &Path) -> io::Result<String> {
    let listed = |folder| {
        let listed = git::output(folder, &["config", "--list", "--show-scope", "-z"]);
        io::Result::Ok(String::from_utf8_lossy(&listed.map_err(io::Error::other)?).into_owned())
    };
    let (listed, in_copy) = (listed(home)?, listed(copy)?);
    let general = in_copy
        .split('\0')
        .tuples()
        .filter(|(scope, _)| !["local", "worktree"].contains(scope));
    let general: HashSet<(&str, &str)> = general.collect();
    let (from, to) = (roots.from.to_string_lossy(), roots.to.to_string_lossy());
    let quoted = |text: &str| {
        let escaped = text
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n");
        format!("\"{escaped}\"")
    };
    let mut text = String::new();
    for (scope, setting) in listed.split('\0').tuples() {
        let (name, value) = setting.split_once('\n').unwrap_or((setting, "true"));
        let is_left_out =
            |(start, end): &(&str, &str)| name.starts_with(start) && name.ends_with(end);
        let is_kept = !general.contains(&(scope, setting)) && !LEFT_OUT.iter().any(is_left_out);
        let Some((table, key)) = name.rsplit_once('.').filter(|_| is_kept) else {
            continue;
        };
        text += &match table.split_once('.') {
            Some((section, subsection)) => format!("[{section} {}]\n", quoted(subsection)),
            None => format!("[{table}]\n"),
        };
        let value = super::with_root_replaced(&without_login(value), &from, &to);
        text += &format!("\t{key} = {}\n", quoted(&value));
        if name.starts_with("remote.") && key == "url" {
            text += &format!("\tpushurl = {NOWHERE}\n");
        }
    }
    Ok(text)
}

/// CI systems put their token into the remote's address.
fn without_login(value: &str) -> String {
    let address = url::Url::parse(value)
        .ok()
        .filter(|address| address.scheme().starts_with("http"));
    match address {
        Some(mut address) if address.authority().contains('@') => {
            let _ = address.set_password(None).and(address.set_username(""));
            address.into()
        }
        _ => value.into(),
    }
}
