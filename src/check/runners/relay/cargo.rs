//! `cargo test`: its arguments, its build, and which binary is running.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::libtest::{DOCTEST, Suite, Target};
use super::{Events, Kind, hold, read_lines, take_option, take_switch};
use crate::check::{TestResult, TestStatus};
use crate::pattern::{Pattern, pattern};

const QUIET: [&str; 2] = ["-q", "--quiet"];

static OPENING: Pattern = pattern!(r"^running (\d+) tests?$");
static AFTER_FAILURE: Pattern =
    pattern!(r"^error: ((doc)?test failed, to rerun|\d+ targets? failed:$)");
static UNBUILT: Pattern =
    pattern!(r"(?m)^error: (?:could not compile|failed to run custom build command for) `([\w-]+)");

/// None if these arguments run no tests, or ask for a format of their own.
pub(super) fn test(words: &[String], events: &Events) -> Option<io::Result<u8>> {
    let mut halves = words.splitn(2, |word| word == "--").map(<[String]>::to_vec);
    let (mut own, mut passed_on) = (halves.next()?, halves.next().unwrap_or_default());
    let is_value =
        |at: usize| at > 0 && ["--config", "--color", "-Z", "-C"].contains(&&*own[at - 1]);
    let task = (0..own.len()).find(|&at| !own[at].starts_with(['-', '+']) && !is_value(at))?;
    let runs_none = |word: &String| ["--no-run", "--help", "-h", "--list"].contains(&&**word);
    if !["test", "t"].contains(&&*own[task]) || words.iter().any(runs_none) {
        return None;
    }
    let format = match take_option(&mut own, "--message-format").as_deref() {
        None | Some("human") => "json-render-diagnostics",
        Some("short") => "json-render-diagnostics,json-diagnostic-short",
        Some(_) => return None,
    };
    take_switch(&mut own, &["--no-fail-fast"]);
    take_switch(&mut passed_on, &["--fail-fast"]);
    let is_quiet = take_switch(&mut own, &QUIET);
    let is_terse = match take_option(&mut passed_on, "--format").as_deref() {
        None => take_switch(&mut passed_on, &QUIET) || is_quiet,
        Some("terse") => true,
        Some("pretty") => false,
        Some(_) => return None,
    };
    passed_on.extend(filters(events, &passed_on));
    let threads = take_option(&mut passed_on.clone(), "--test-threads")
        .or(std::env::var("RUST_TEST_THREADS").ok())
        .and_then(|count| count.parse().ok())
        .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, Into::into));
    let mut command = Command::new("cargo");
    command
        .args(own)
        .args(["--no-fail-fast", "--message-format", format, "--"])
        .args(&passed_on)
        .env("CARGO_TERM_QUIET", "false");
    let mut reader = Reader {
        is_quiet,
        is_terse,
        ..Reader::new(events, passed_on, threads)
    };
    // Only one pipe keeps the order of Cargo's lines and the tests'.
    let connect = |command: &mut Command, pipe: io::PipeWriter| {
        command.stderr(pipe.try_clone()?).stdout(pipe);
        Ok(())
    };
    let ended = read_lines(command, connect, |line| reader.hear(line));
    reader.close_suite();
    for unbuilt in UNBUILT.captures_iter(&reader.errors) {
        events.unloaded(&unbuilt[1], &reader.errors);
    }
    if reader.is_built {
        events.emit(Kind::Started, "", TestResult::default());
    }
    Some(ended)
}

/// Rustdoc splits a filter at spaces, so a doctest cannot be named exactly.
fn filters(events: &Events, passed_on: &[String]) -> Vec<String> {
    let filter = |name: &str| match name.strip_suffix(DOCTEST) {
        Some(item) => item.split_whitespace().next().unwrap_or("(line").to_owned(),
        None => name.to_owned(),
    };
    let names = events.wanted().map(filter);
    let mut filters = Vec::from_iter(names.filter(|name| !name.starts_with('-')));
    let has_doctest = events.wanted().any(|name| name.ends_with(DOCTEST));
    if !filters.is_empty() && !has_doctest && !passed_on.iter().any(|word| word == "--exact") {
        filters.push("--exact".into());
    }
    filters
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact {
        target: Source,
        executable: Option<PathBuf>,
    },
    BuildFinished {
        success: bool,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Source {
    name: String,
    src_path: PathBuf,
    doctest: bool,
}

pub(super) struct Reader<'a> {
    events: &'a Events,
    passed_on: Vec<String>,
    is_quiet: bool,
    is_terse: bool,
    threads: usize,
    /// Of each executable.
    sources: BTreeMap<PathBuf, PathBuf>,
    /// The source of each, by its name.
    libraries: BTreeMap<String, PathBuf>,
    is_built: bool,
    /// What the build has printed from its first error on.
    errors: String,
    /// Until its binary has ended.
    target: Option<Target>,
    suite: Option<Suite<'a>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(events: &'a Events, passed_on: Vec<String>, threads: usize) -> Self {
        Self {
            events,
            passed_on,
            is_quiet: false,
            is_terse: false,
            threads,
            sources: BTreeMap::new(),
            libraries: BTreeMap::new(),
            is_built: false,
            errors: String::new(),
            target: None,
            suite: None,
        }
    }

    pub(super) fn hear(&mut self, raw: &[u8]) {
        let text = String::from_utf8_lossy(raw);
        let line = console::strip_ansi_codes(text.trim_end());
        if !self.is_built {
            return self.hear_build(raw, &line);
        }
        if let Some(target) = self.target_begun_by(&line) {
            self.close_suite();
            self.target = Some(target);
            return self.print_cargos(raw, &line);
        }
        // A test that has run Cargo may have printed the same.
        let is_quoted = self.suite.as_ref().is_some_and(Suite::is_in_details);
        if AFTER_FAILURE.is_match(&line) && !is_quoted {
            self.close_suite();
            self.target = None;
        }
        match (&mut self.suite, &self.target) {
            (Some(suite), _) => {
                let status = suite.hear(&line);
                match status.filter(|_| self.is_terse) {
                    Some((TestStatus::Passed, _)) => self.events.print("."),
                    Some((TestStatus::Skipped, _)) => self.events.print("i"),
                    Some((TestStatus::Failed, name)) => {
                        self.events.print(format!("\n{name} --- FAILED\n"))
                    }
                    None => self.events.print(raw),
                }
                if suite.is_over() {
                    self.close_suite();
                }
            }
            (None, Some(target)) => {
                if let Some(count) = OPENING.captures(&line).and_then(|it| it[1].parse().ok()) {
                    let list = target.list(&self.passed_on, count);
                    self.suite = Some(Suite::begin(
                        self.events,
                        target.clone(),
                        count,
                        list,
                        self.threads,
                    ));
                }
                self.events.print(raw);
            }
            (None, None) => self.print_cargos(raw, &line),
        }
    }

    fn hear_build(&mut self, raw: &[u8], line: &str) {
        match serde_json::from_str(line) {
            Ok(Message::CompilerArtifact { target, executable }) => {
                if target.doctest {
                    (self.libraries).insert(target.name.replace('-', "_"), target.src_path.clone());
                }
                self.sources
                    .extend(executable.map(|path| (path, target.src_path)));
            }
            Ok(Message::BuildFinished { success }) => self.is_built = success,
            Ok(Message::Other) => {}
            Err(_) => {
                if !self.errors.is_empty() || line.starts_with("error") || line.contains(": error")
                {
                    hold(&mut self.errors, &format!("{line}\n"));
                }
                self.print_cargos(raw, line);
            }
        }
    }

    /// A line of progress begins with a verb that ends in the twelfth column.
    fn print_cargos(&self, raw: &[u8], line: &str) {
        let verb = line
            .get(..13)
            .and_then(|start| start.trim_start().strip_suffix(' '));
        let is_progress =
            verb.is_some_and(|verb| verb.starts_with(char::is_uppercase) && !verb.contains(' '));
        if !(self.is_quiet && is_progress) {
            self.events.print_aside(raw);
        }
    }

    fn target_begun_by(&self, line: &str) -> Option<Target> {
        if let Some(name) = line.strip_prefix("   Doc-tests ") {
            let source = self.libraries.get(&name.replace('-', "_"))?.clone();
            return Some(Target {
                executable: None,
                source,
            });
        }
        let command = line.strip_prefix("     Running ")?;
        let is_named = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            [")", " ", "`"]
                .iter()
                .any(|end| command.contains(&format!("/{name}{end}")))
        };
        // A package's programs are there too, under names that any path may hold.
        let named = self.sources.iter().filter(|(path, _)| is_named(path));
        let (executable, source) = named.max_by_key(|(path, _)| path.as_os_str().len())?;
        Some(Target {
            executable: Some(executable.clone()),
            source: source.clone(),
        })
    }

    pub(super) fn close_suite(&mut self) {
        if let Some(suite) = self.suite.take() {
            suite.close();
        }
    }
}
