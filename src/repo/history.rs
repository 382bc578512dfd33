//! Gives a copy a repository of its own, in which git says what it says at home: the same index, refs and settings.
//! The objects are read where they lie, and nothing can be pushed.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::relocate::Relocation;
use super::{disk, git};

/// What git keeps besides its objects, its settings and the files in capitals such as `HEAD`. Other programs may keep
/// gigabytes there.
const STATE: &str = "index packed-refs refs reftable logs shallow info hooks git-crypt rebase-merge rebase-apply sequencer";

/// Settings, by the start and end of their names, that lead back to the original or hold a login.
const LEFT_OUT: [(&str, &str); 9] = [
    ("core.", "worktree"),
    ("core.", "bare"),
    ("core.", "fsmonitor"),
    ("extensions.", "worktreeconfig"),
    ("include", ".path"),
    ("remote.", ".pushurl"),
    ("url.", ".pushinsteadof"),
    ("http.", "extraheader"),
    ("credential.", ""),
];

/// Every address starts with the empty text, so each push goes to a kind of remote that git does not know.
const NO_PUSHING: &str = "[url \"no-push-from-a-copy::\"]\n\tpushInsteadOf = \"\"\n";

/// For the repository whose work tree is `folder`, given from the root. The copy's files must be there already.
pub(super) fn lend(roots: &Relocation, folder: &Path) -> io::Result<()> {
    let (from, to) = (roots.from.join(folder), roots.to.join(folder));
    // What git cannot open at home is no repository in the copy either.
    let Some(own) = located(&from, "--git-dir") else {
        return Ok(());
    };
    let common = located(&from, "--git-common-dir").unwrap_or_else(|| own.clone());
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
    fs::write(lent.join("config"), settings(roots, &from)?)?;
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

/// Where the repository of a linked work tree or a submodule lies.
pub(crate) fn kept_elsewhere(work_tree: &Path) -> Option<PathBuf> {
    let is_elsewhere = work_tree.join(".git").is_file();
    is_elsewhere.then(|| located(work_tree, "--git-common-dir"))?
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

/// The repository's own, with the files that they include, as the text of one config file.
fn settings(roots: &Relocation, work_tree: &Path) -> io::Result<String> {
    let listed = git::output(work_tree, &["config", "--list", "--show-scope", "-z"]);
    let listed = String::from_utf8_lossy(&listed.map_err(io::Error::other)?).into_owned();
    let (from, to) = (roots.from.to_string_lossy(), roots.to.to_string_lossy());
    let quoted = |text: &str| {
        let escaped = text
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n");
        format!("\"{escaped}\"")
    };
    let mut text = String::from(NO_PUSHING);
    for (scope, setting) in itertools::Itertools::tuples(listed.split('\0')) {
        let (name, value) = setting.split_once('\n').unwrap_or((setting, "true"));
        let is_left_out =
            |(start, end): &(&str, &str)| name.starts_with(start) && name.ends_with(end);
        let is_kept = ["local", "worktree"].contains(&scope) && !LEFT_OUT.iter().any(is_left_out);
        let Some((table, key)) = name.rsplit_once('.').filter(|_| is_kept) else {
            continue;
        };
        text += &match table.split_once('.') {
            Some((section, subsection)) => format!("[{section} {}]\n", quoted(subsection)),
            None => format!("[{table}]\n"),
        };
        let value = super::with_root_replaced(&without_login(value), &from, &to);
        text += &format!("\t{key} = {}\n", quoted(&value));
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
