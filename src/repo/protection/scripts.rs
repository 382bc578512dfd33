//! Which scripts a shell line runs. It is read for its usual forms, and not as a shell would.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::files;
use crate::repo::MAX_FILE_BYTES;

const SHELLS: &str = "sh bash zsh dash source .";
const INTERPRETERS: &str = "python py node ruby perl php deno bun tsx ts-node pwsh powershell";
/// Words after which a program is still to come.
const WRAPPERS: &str = "env timeout nice nohup time exec command sudo xvfb-run npx uv poetry pdm run ! { if then else do \
    call cmd cmd.exe /c /d /s";
/// Windows looks for these in the working folder, with or without their ending.
const BATCH_ENDINGS: [&str; 2] = [".bat", ".cmd"];
const PACKAGE_MANAGERS: &str = "npm yarn pnpm";
const COMPARERS: &str = "diff cmp fc";
const MOST_FOLLOWED: usize = 100;

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The scripts that `command` runs from `folder`, with those behind `npm test`, and the shell scripts that a shell script
/// or a makefile runs. Any other program that those run may well be the one under test. With them come the files that any of
/// these compares.
pub(crate) fn reached_by(command: &str, folder: &Path) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    let mut to_read = vec![(command.to_owned(), folder.to_owned(), false)];
    for _ in 0..MOST_FOLLOWED {
        let Some((text, folder, is_script)) = to_read.pop() else {
            break;
        };
        for step in steps_of(&text) {
            match step {
                Step::Script(path) => {
                    let whole = folder.join(path);
                    let whole = files::resolved(&whole);
                    let shell_text = read(&whole).filter(|text| is_shell_script(&whole, text));
                    if (shell_text.is_some() || !is_script) && found.insert(whole) {
                        to_read.extend(shell_text.map(|text| (text, folder.clone(), true)));
                    }
                }
                Step::Expected(path) => drop(found.insert(files::resolved(&folder.join(path)))),
                Step::Make(within) => {
                    let folder = folder.join(within);
                    let makefile = folder.join("Makefile");
                    if let Some(recipes) = read(&makefile)
                        && found.insert(makefile)
                    {
                        to_read.push((recipes.replace("\t@", "\t"), folder, true));
                    }
                }
                Step::PackageScript(within, name) => {
                    let folder = folder.join(within);
                    to_read.extend(
                        package_script(&folder, &name).map(|line| (line, folder, is_script)),
                    );
                }
            }
        }
    }
    found
}

/// The scripts that `command` itself names.
pub(in crate::repo) fn named_by(command: &str) -> Vec<PathBuf> {
    let script = |step| match step {
        Step::Script(path) => Some(path),
        Step::Expected(_) | Step::Make(_) | Step::PackageScript(..) => None,
    };
    steps_of(command).into_iter().filter_map(script).collect()
}

/// Paths are from the folder in which the line starts.
enum Step {
    Script(PathBuf),
    /// A file that something is compared with.
    Expected(PathBuf),
    Make(PathBuf),
    PackageScript(PathBuf, String),
}

fn steps_of(line: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut folder = PathBuf::new();
    let line = line.replace(std::path::MAIN_SEPARATOR, "/");
    for simple in line.split([';', '&', '|', '(', ')', '\n']) {
        let mut words = simple
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'']));
        while let Some(program) = words.find(|word| !comes_before_program(word)) {
            let name = program.rsplit('/').next().unwrap_or(program);
            let name = name.strip_suffix(".exe").unwrap_or(name);
            let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            if program.contains('/') || BATCH_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
                steps.push(Step::Script(folder.join(program)));
            }
            if cfg!(windows) && !name.contains('.') {
                let batch_file = |ending| Step::Script(folder.join(format!("{program}{ending}")));
                steps.extend(BATCH_ENDINGS.map(batch_file));
            }
            if is_among(SHELLS, name) {
                match shell_operand(&mut words) {
                    Some("-c") => continue,
                    script => steps.extend(script.map(|script| Step::Script(folder.join(script)))),
                }
            } else if is_among(INTERPRETERS, unversioned) {
                let script = interpreter_operand(&mut words);
                steps.extend(script.map(|script| Step::Script(folder.join(script))));
            } else if is_among(PACKAGE_MANAGERS, name) {
                let script = words.find(|word| !comes_before_program(word));
                steps.extend(
                    script.map(|script| Step::PackageScript(folder.clone(), script.into())),
                );
            } else if is_among(COMPARERS, name) {
                let operands = words.filter(|word| !word.starts_with(['-', '<', '>']));
                steps.extend(operands.map(|file| Step::Expected(folder.join(file))));
            } else if name == "make" {
                steps.push(Step::Make(folder.clone()));
            } else if name == "cd" {
                folder.extend(words.next());
            }
            break;
        }
    }
    steps
}

/// A variable, a wrapper, or a wrapper's option or time limit.
fn comes_before_program(word: &str) -> bool {
    word.contains('=')
        || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        || is_among(WRAPPERS, word)
}

/// The script, or `-c` where a command follows.
fn shell_operand<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<&'a str> {
    loop {
        let word = words.next()?;
        match word.strip_prefix(['-', '+']) {
            None => return Some(word),
            Some(long) if long.starts_with('-') => {}
            Some(letters) if letters.contains('c') => return Some("-c"),
            Some(letters) if letters.ends_with(['o', 'O']) => drop(words.next()),
            Some(_) => {}
        }
    }
}

fn interpreter_operand<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<String> {
    loop {
        match words.next()? {
            "-m" => return Some(format!("{}.py", words.next()?.replace('.', "/"))),
            "-c" | "-e" => return None,
            "-W" | "-X" | "-r" | "--require" | "--import" | "-ExecutionPolicy" => {
                words.next();
            }
            option if option.starts_with('-') || option == "run" => {}
            script => return Some(script.into()),
        }
    }
}

fn read(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    (metadata.is_file() && metadata.len() <= MAX_FILE_BYTES)
        .then(|| fs::read_to_string(path).ok())?
}

fn is_shell_script(path: &Path, text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    let names_shell = first.split([' ', '/']).any(|word| is_among(SHELLS, word));
    path.extension().is_some_and(|ending| ending == "sh")
        || (first.starts_with("#!") && names_shell)
}

fn package_script(folder: &Path, name: &str) -> Option<String> {
    let package: serde_json::Value =
        serde_json::from_str(&read(&folder.join("package.json"))?).ok()?;
    Some(package.get("scripts")?.get(name)?.as_str()?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checks_scripts_are_told_from_the_files_that_they_are_given() {
        for (command, script) in [
            ("CI=1 ./check.sh src/a.c", Some("./check.sh")),
            (
                "gcc a.c && timeout 9 python3.11 -u -W error verify.py a.out",
                Some("verify.py"),
            ),
            ("python -m doctest shapes.py", Some("doctest.py")),
            ("python -c 'import shapes'", None),
            ("shellcheck ./install.sh", None),
            ("sh -e check", Some("check")),
            ("bash -eo pipefail check", Some("check")),
            ("bash -ec 'A=1 ./check src'", Some("./check")),
            ("timeout -k 1 5m env A=1 ./check", Some("./check")),
            ("cd sub && uv run python check.py", Some("sub/check.py")),
            ("cmd /c call check.bat src", Some("check.bat")),
            ("python.exe verify.py", Some("verify.py")),
            ("py -3 verify.py", Some("verify.py")),
            (
                "powershell -ExecutionPolicy Bypass -File check.ps1",
                Some("check.ps1"),
            ),
        ] {
            let mut named = named_by(command);
            // On Windows, any program may also be a batch file.
            named.retain(|path| !cfg!(windows) || script.is_some_and(|script| path == script));
            assert_eq!(
                named,
                Vec::from_iter(script.map(PathBuf::from)),
                "{command}"
            );
        }
    }

    #[test]
    #[cfg(windows)]
    fn a_batch_file_needs_no_ending() {
        assert!(named_by(r"ci\check src").contains(&"ci/check.cmd".into()));
    }

    #[test]
    #[cfg(unix)]
    fn scripts_are_followed_but_not_to_the_program_under_test() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        for (name, text) in [
            (
                "package.json",
                r#"{"scripts": {"test": "node verify.js && make", "start": "node app.js"}}"#,
            ),
            ("Makefile", "all:\n\t@./outer\n\tmake again\n"),
            ("outer", "#!/usr/bin/env bash\n. inner.sh\npython3 app.py"),
            ("inner.sh", "./outer"),
        ] {
            fs::write(root.join(name), text).unwrap();
        }
        let expected = ["Makefile", "inner.sh", "outer", "verify.js"].map(|name| root.join(name));
        assert_eq!(reached_by("npm run -s test", &root), expected.into());
    }
}
