//! Getting the scripts in `hooks/` into whichever runner a check starts, however deep in scripts and wrappers.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use tokio::process::Command;

use super::events;
use crate::check::temporary::Temporary;
use crate::check::{Focus, TestResults, Tree};
use crate::config::Seconds;
use crate::repo::{Lease, scripts_run_by};

/// Names the file of the [`Request`].
pub(super) const REQUEST: &str = "REASONING_TESTS";
/// A runner that reports sets it, so that none does which its tests start.
pub(super) const TAKEN: &str = "REASONING_TESTS_TAKEN";
const PYTHON_HOOKS: &str = "REASONING_PYTHON_HOOKS";
/// Names the variables that the check must find unset.
const UNSET: &str = "REASONING_UNSET";

const SCRIPTS: [(&str, &str); 4] = [
    ("node.cjs", include_str!("hooks/node.cjs")),
    (
        "python/sitecustomize.py",
        include_str!("hooks/sitecustomize.py"),
    ),
    ("python/runners.py", include_str!("hooks/runners.py")),
    ("python/imports.py", include_str!("hooks/imports.py")),
];
/// Programs, and how the names end of the files from which they take commands or variables.
const RECIPES: [(&str, &str); 5] = [
    ("make", "makefile"),
    ("make", ".mk"),
    ("just", "justfile"),
    ("task", "taskfile.yml"),
    ("--env-file", ".env"),
];
const MOST_SCRIPT_BYTES: u64 = 4 << 20;
const SHIMMED: &str = "python python3 pytest coverage uv poetry pdm hatch pipenv node cargo go";

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    #[serde(with = "crate::stored::path")]
    pub(super) root: PathBuf,
    pub(super) only: BTreeSet<String>,
    #[serde(default)]
    foreign_tests: BTreeSet<String>,
    #[serde(with = "crate::stored::path")]
    pub(super) events: PathBuf,
}

pub(in crate::check) struct Hooks {
    /// The hooks last as long as the copies, in which a build may have noted where it found a program.
    folder_of_copies: Option<PathBuf>,
    root: PathBuf,
    line: String,
    working: PathBuf,
    only: BTreeSet<String>,
    foreign_tests: BTreeSet<String>,
    pub(super) patience: Option<Seconds>,
}

impl Hooks {
    pub(in crate::check) fn new(tree: &Tree, lease: &Lease, focus: &Focus) -> Self {
        Self {
            folder_of_copies: tree.workspace.folder_of_copies(),
            root: lease.root().into(),
            line: tree.check.command.clone(),
            working: lease.root().join(&tree.workspace.config.working),
            only: (focus.only.iter())
                .map(|name| TestResults::without_repeat(name).into())
                .collect(),
            foreign_tests: focus.foreign_tests.clone(),
            patience: focus.patience,
        }
    }

    /// The check's line, with the hooks added to each PYTHONPATH that it sets outside quotes.
    pub(in crate::check) fn kept_in(line: &str) -> String {
        const ASSIGNMENT: &str = "PYTHONPATH=";
        let (mut kept, mut quote, mut is_escaped) = (String::new(), None, false);
        for (at, c) in line.char_indices() {
            kept.push(c);
            match c {
                _ if is_escaped => is_escaped = false,
                '\\' => is_escaped = quote != Some('\''),
                '\'' | '"' if quote.is_none() => quote = Some(c),
                _ if quote == Some(c) => quote = None,
                '=' if quote.is_none() && cfg!(unix) => {
                    let is_between_words = |c: char| c.is_whitespace() || ";&|()".contains(c);
                    let word = line[..=at].rsplit(is_between_words).next();
                    if word == Some(ASSIGNMENT) {
                        let has_value = line[at + 1..].starts_with(|c| !is_between_words(c));
                        kept += &format!("\"${PYTHON_HOOKS}\"{}", if has_value { ":" } else { "" });
                    }
                }
                _ => {}
            }
        }
        kept
    }

    pub(super) fn install(&self, command: &mut Command, within: &Temporary) -> io::Result<()> {
        let path = variable_of(command, "PATH");
        let beside = self.folder_of_copies.as_deref();
        let folder = beside.unwrap_or(within.provided()).join("hooks");
        unpack(&folder, &path)?;
        let request = serde_json::to_string(&Request {
            root: crate::files::resolved(&self.root),
            only: self.only.clone(),
            foreign_tests: self.foreign_tests.clone(),
            events: events::file_in(within),
        })?;
        let python = folder.join("python");
        let imported = variable_of(command, "PYTHONPATH");
        let shims = folder.join("bin").read_dir()?.flatten();
        let shims = itertools::sorted(shims.map(|shim| shim.path()));
        let hook = serde_json::to_string(&folder.join("node.cjs"))?;
        let mut node_options = OsString::from(format!("--require {hook} "));
        node_options.push(variable_of(command, "NODE_OPTIONS"));
        let (scripts, mut unset) = (self.scripts(), Vec::new());
        for (name, value) in [
            ("NODE_OPTIONS", node_options),
            ("PYTHONPATH", in_front([python.clone()], &imported)?),
        ] {
            // A script may have a default for it, so only the shims can set it then.
            if variable_of(command, name).is_empty() && reads(&scripts, name) {
                unset.push(name);
            } else {
                command.env(name, value);
            }
        }
        command
            .env(UNSET, unset.join(" "))
            .env("REASONING_PROGRAM", env::current_exe()?)
            .env(REQUEST, within.provide(REQUEST, &request)?)
            .env_remove(TAKEN)
            .env(PYTHON_HOOKS, &python);
        if !path.is_empty() {
            command.env("PATH", in_front(shims, &path)?);
        }
        Ok(())
    }

    /// The check's line, and the text of the files that may hold more of its commands.
    fn scripts(&self) -> String {
        let mut files = scripts_run_by(&self.line, &self.working);
        let runs = |program| self.line.split_whitespace().any(|word| word == program);
        let beside = self.working.read_dir().into_iter().flatten().flatten();
        files.extend(beside.map(|entry| entry.path()).filter(|file| {
            let name = file.to_string_lossy().to_lowercase();
            (RECIPES.iter()).any(|(program, ending)| name.ends_with(ending) && runs(*program))
        }));
        files.insert(self.working.join("package.json"));
        files.retain(|file| {
            file.metadata()
                .is_ok_and(|it| it.is_file() && it.len() <= MOST_SCRIPT_BYTES)
        });
        let texts = files.iter().flat_map(fs::read_to_string);
        itertools::join(texts.chain([self.line.clone()]), "\n")
    }
}

/// Whether `script` does more with the variable than assign to it.
fn reads(script: &str, variable: &str) -> bool {
    script.match_indices(variable).any(|(at, _)| {
        script[..at].ends_with('{') || !script[at + variable.len()..].starts_with('=')
    })
}

/// Only a program that is there gets a shim, since scripts ask which are.
fn unpack(folder: &Path, path: &OsString) -> io::Result<()> {
    static UNPACKING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = crate::sync::lock(&UNPACKING);
    if folder.exists() {
        return Ok(());
    }
    for inner in ["python", "bin"] {
        fs::create_dir_all(folder.join(inner))?;
    }
    for (name, script) in SCRIPTS {
        fs::write(folder.join(name), script)?;
    }
    let is_there = |name: &&str| env::split_paths(path).any(|at| at.join(name).is_file());
    (SHIMMED.split(' ').filter(is_there))
        .try_for_each(|name| write_shim(&folder.join("bin").join(name), name))
}

#[cfg(unix)]
fn write_shim(folder: &Path, name: &str) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    fs::create_dir(folder)?;
    fs::write(folder.join(name), include_str!("hooks/shim.sh"))?;
    fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755))
}

/// Windows starts no script in a program's place.
#[cfg(not(unix))]
fn write_shim(_folder: &Path, _name: &str) -> io::Result<()> {
    Ok(())
}

/// As the command will see it.
fn variable_of(command: &Command, name: &str) -> OsString {
    let set = command.as_std().get_envs().find(|(set, _)| *set == name);
    let value = set.map_or_else(|| env::var_os(name), |(_, value)| value.map(Into::into));
    value.unwrap_or_default()
}

fn in_front(first: impl IntoIterator<Item = PathBuf>, rest: &OsString) -> io::Result<OsString> {
    let rest = env::split_paths(rest).filter(|_| !rest.is_empty());
    env::join_paths(first.into_iter().chain(rest)).map_err(io::Error::other)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_an_assignment_of_the_line_itself_is_extended() {
        for (line, kept) in [
            ("a&&PYTHONPATH='s c' b", "a&&PYTHONPATH=@:'s c' b"),
            ("PYTHONPATH= b", "PYTHONPATH=@ b"),
            ("grep 'a PYTHONPATH=s' b", "grep 'a PYTHONPATH=s' b"),
            ("MY_PYTHONPATH=s b", "MY_PYTHONPATH=s b"),
        ] {
            let hooks = format!("\"${PYTHON_HOOKS}\"");
            assert_eq!(Hooks::kept_in(line), kept.replace('@', &hooks));
        }
    }
}
