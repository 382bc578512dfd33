//! Python environments hold whole paths: in their scripts, and to every project that is installed as editable.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::disk;

const MAX_SCRIPT_BYTES: u64 = 1 << 20;
const PROJECT_FILES: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];
const PRINT_SITES: &str =
    "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')";

/// Makes the copy of an environment name the tree at `to`, in place of the one at `from`.
pub(super) fn move_environment(environment: &Path, from: &Path, to: &Path) -> io::Result<()> {
    let (Some(from), Some(to)) = (from.to_str(), to.to_str()) else {
        return Ok(());
    };
    let scripts = ["bin", "Scripts"]
        .into_iter()
        .flat_map(|folder| named_in(&environment.join(folder), |_| true));
    let pointers = sites_under(environment)
        .into_iter()
        .flat_map(|site| pointers_in(&site));
    for file in scripts.chain(pointers) {
        let is_script = file
            .symlink_metadata()
            .is_ok_and(|found| found.is_file() && found.len() <= MAX_SCRIPT_BYTES);
        if is_script
            && let Ok(text) = fs::read_to_string(&file)
            && text.contains(from)
        {
            fs::write(&file, super::with_root_replaced(&text, from, to))?;
        }
    }
    Ok(())
}

/// The environment that `poetry run` in `commands` uses in `folder`. Poetry names it by the project's path, and so would
/// make an empty one for a copy. None if they install, which would point the user's environment at the copy.
pub(super) fn poetry_environment(commands: &str, folder: &Path) -> Option<PathBuf> {
    let words: Vec<&str> = commands
        .split(|c: char| c.is_whitespace() || ";&|()'\"".contains(c))
        .collect();
    let is_poetry = |word: &&str| {
        Path::new(word)
            .file_stem()
            .is_some_and(|name| name == "poetry")
    };
    let poetry = words.iter().copied().find(is_poetry)?;
    if words.iter().any(|word| ["install", "sync"].contains(word)) {
        return None;
    }
    let printed = output_of(poetry, &["env", "info", "--path"], folder);
    dunce::canonicalize(printed.lines().last()?).ok()
}

/// The folders under `root` from which an environment outside it imports an editable project. The environments are
/// `environment`, those on the PATH and those of the programs that `commands` name.
pub(super) fn editable_folders<'a>(
    root: &Path,
    mut sources: impl Iterator<Item = &'a PathBuf>,
    commands: &str,
    environment: Option<&Path>,
) -> Vec<PathBuf> {
    let Some(root_name) = root.to_str() else {
        return Vec::new();
    };
    let on_path =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
    let words = commands
        .split_whitespace()
        .map(|word| Path::new(word.trim_matches(['"', '\''])));
    let named = words
        .filter(|word| word.is_absolute())
        .filter_map(Path::parent);
    let prefixes = on_path
        .iter()
        .map(PathBuf::as_path)
        .chain(named)
        .filter_map(Path::parent);
    let mut sites: BTreeSet<PathBuf> = prefixes.chain(environment).flat_map(sites_under).collect();
    // A version manager's stand-in lies in no environment, so Python itself is asked too.
    if sources.any(|path| PROJECT_FILES.iter().any(|name| path.ends_with(name))) {
        let printed = output_of(
            crate::process::PYTHON,
            &["-I", "-B", "-c", PRINT_SITES],
            root,
        );
        sites.extend(printed.lines().map(PathBuf::from));
    }

    let mut folders = BTreeSet::new();
    for file in sites.iter().flat_map(|site| pointers_in(site)) {
        let text = fs::read_to_string(&file).unwrap_or_default();
        // A list of paths names folders to import from, and a finder the packages themselves.
        let is_finder = file.extension().is_some_and(|extension| extension == "py");
        for (start, _) in text.match_indices(root_name) {
            let written = text[start..].split(['\r', '\n', '\'', '"']).next();
            let folder = written.and_then(|path| Path::new(path).ancestors().nth(is_finder.into()));
            folders.extend(
                folder
                    .filter(|folder| folder.starts_with(root))
                    .map(PathBuf::from),
            );
        }
    }
    // A package's own folder on the path would make its modules hide others of the same names.
    folders
        .into_iter()
        .filter(|folder| !folder.join("__init__.py").exists())
        .collect()
}

fn output_of(program: &str, arguments: &[&str], folder: &Path) -> String {
    let mut command = Command::new(program);
    let done = command
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output();
    String::from_utf8_lossy(&done.map(|done| done.stdout).unwrap_or_default()).into()
}

fn sites_under(prefix: &Path) -> Vec<PathBuf> {
    let mut libraries = named_in(&prefix.join("lib"), |name| name.starts_with("py"));
    libraries.push(prefix.join("Lib"));
    libraries
        .into_iter()
        .map(|library| library.join("site-packages"))
        .collect()
}

/// The files by which installers point to an editable project.
fn pointers_in(site: &Path) -> Vec<PathBuf> {
    named_in(site, |name| {
        name.ends_with(".pth")
            || name.ends_with(".egg-link")
            || (name.contains("_editable_") && name.ends_with(".py"))
    })
}

fn named_in(folder: &Path, is_meant: fn(&str) -> bool) -> Vec<PathBuf> {
    let meant =
        disk::entries(folder).filter(|entry| is_meant(&entry.file_name().to_string_lossy()));
    meant.map(|entry| entry.path()).collect()
}
