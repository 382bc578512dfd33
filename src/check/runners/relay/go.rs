//! `go test`, which is run with `-json`. What it would have printed without is put together again.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fs, io};

use itertools::Itertools;
use serde::Deserialize;

use super::{Events, Kind, hold, read_lines, take_option, take_switch};
use crate::check::{TestResult, TestResults, TestStatus};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Plain,
    Verbose,
    Json,
}

/// None if these arguments ask for something else than tests.
pub(super) fn test(words: &[String], events: &Events) -> Option<io::Result<u8>> {
    let end = words.iter().position(|word| word == "-args");
    let (own, passed_on) = words.split_at(end.unwrap_or(words.len()));
    let single_dash = |word: &String| match word.strip_prefix("--") {
        Some(name) if !name.is_empty() => format!("-{name}"),
        _ => word.clone(),
    };
    let has = |names: &[&str]| {
        let is_named = |word: String| {
            names.contains(&word.split('=').next().unwrap_or_default()) && !word.ends_with("=false")
        };
        own.iter().map(single_dash).any(is_named)
    };
    let mut own = own.to_vec();
    let folder = take_option(&mut own, "-C").map(|folder| ["-C".into(), folder]);
    if own.first()? != "test" || has(&["-c", "-n", "-h", "-help", "-list", "-bench", "-fuzz"]) {
        return None;
    }
    let form = match (has(&["-json"]), has(&["-v"])) {
        (true, _) => Form::Json,
        (_, true) => Form::Verbose,
        _ => Form::Plain,
    };
    // With `-v`, Go would not mark its own lines, and would take a test's for them.
    take_switch(&mut own, &["-v", "--v", "-v=true"]);
    take_switch(&mut own, &["-failfast", "--failfast", "-failfast=true"]);
    let go = |task| {
        let mut command = Command::new("go");
        command.arg(task).args(folder.iter().flatten());
        command
    };
    let mut command = go("test");
    // A count keeps results from the cache. The user's own comes later, and holds.
    command.args(["-json", "-count=1", "-failfast=false"]);
    let mut wanted = (events.wanted().map(TestResults::without_case).unique()).map(regex::escape);
    let wanted = wanted.join("|");
    if !wanted.is_empty() {
        take_option(&mut own, "-run");
        command.arg(format!("-run=^({wanted})$"));
    }
    command.args(&own[1..]).args(passed_on);
    let mut reader = Reader::new(events, form, modules(go("list")));
    let connect = |command: &mut Command, pipe| {
        command.stdout(pipe);
        Ok(())
    };
    let ended = read_lines(command, connect, |line| reader.hear(line));
    if form != Form::Json && ended.as_ref().is_ok_and(|code| *code == 1) {
        events.print("FAIL\n");
    }
    Some(ended)
}

/// The folder of each of the workspace's, by its path.
fn modules(mut list: Command) -> BTreeMap<String, PathBuf> {
    let listed = list
        .args(["-m", "-f", "{{.Path}} {{.Dir}}"])
        .stdin(Stdio::null())
        .output();
    let listed = listed.map(|done| done.stdout).unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    let pairs = listed.lines().filter_map(|line| line.split_once(' '));
    pairs
        .map(|(path, folder)| (path.into(), folder.into()))
        .collect()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Message {
    action: String,
    package: String,
    test: String,
    output: String,
    import_path: String,
    failed_build: String,
}

pub(super) struct Reader<'a> {
    events: &'a Events,
    form: Form,
    modules: BTreeMap<String, PathBuf>,
    build_output: BTreeMap<String, String>,
    packages: BTreeMap<String, Package>,
}

#[derive(Default)]
struct Package {
    /// The file and line of each function in its test files.
    places: BTreeMap<String, (String, u64)>,
    /// What each test has printed that has begun and not ended.
    running: BTreeMap<String, String>,
    /// What is printed of each test's failed subtests, below its own lines.
    below: BTreeMap<String, String>,
    has_tests: bool,
    has_failed_test: bool,
    /// It has printed its verdict, which a panic keeps it from.
    is_through: bool,
    /// What is printed if it fails.
    printed: String,
}

impl<'a> Reader<'a> {
    pub(super) fn new(events: &'a Events, form: Form, modules: BTreeMap<String, PathBuf>) -> Self {
        Self {
            events,
            form,
            modules,
            build_output: BTreeMap::new(),
            packages: BTreeMap::new(),
        }
    }

    pub(super) fn hear(&mut self, raw: &[u8]) {
        let Ok(message) = serde_json::from_slice::<Message>(raw) else {
            // Before Go 1.24, this is all that tells of a package that does not compile.
            let line = String::from_utf8_lossy(raw);
            if let ["FAIL", package, _, "failed]"] = line.split_whitespace().collect_vec()[..] {
                self.events.unloaded(package, &line);
            }
            return self.events.print(raw);
        };
        let is_of_build = message.action.starts_with("build-");
        match self.form {
            Form::Json => self.events.print(raw),
            _ if is_of_build => self.events.print_aside(&message.output),
            Form::Verbose => self.events.print(&message.output),
            Form::Plain => {}
        }
        if is_of_build {
            return hold(
                self.build_output.entry(message.import_path).or_default(),
                &message.output,
            );
        }
        let known = self.packages.remove(&message.package);
        let mut package = known.unwrap_or_else(|| self.open(&message.package));
        match (message.test.is_empty(), &*message.action) {
            (true, "pass" | "fail" | "skip") => return self.close(package, &message),
            (true, _) => {
                package.is_through |= ["PASS\n", "FAIL\n"].contains(&&*message.output);
                hold(&mut package.printed, &message.output);
            }
            (false, _) => package.hear(&message, self.events),
        }
        self.packages.insert(message.package, package);
    }

    fn open(&self, name: &str) -> Package {
        let folder = self.modules.iter().rev().find_map(|(module, folder)| {
            Some(folder.join(std::path::Path::new(name).strip_prefix(module).ok()?))
        });
        let files = folder
            .into_iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let mut package = Package::default();
        for file in files
            .map(|entry| entry.path())
            .filter(|file| file.to_string_lossy().ends_with("_test.go"))
        {
            for (line, number) in fs::read_to_string(&file)
                .unwrap_or_default()
                .lines()
                .zip(1..)
            {
                if let Some((function, _)) =
                    line.strip_prefix("func ").and_then(|it| it.split_once('('))
                {
                    (package.places).insert(function.into(), (self.events.shown(&file), number));
                }
            }
        }
        package
    }

    fn close(&self, mut package: Package, end: &Message) {
        let has_failed = end.action == "fail";
        let closing_line = package
            .printed
            .split_inclusive('\n')
            .next_back()
            .unwrap_or_default();
        let closing_line = closing_line.to_owned();
        self.events.emit(Kind::Started, "", TestResult::default());
        if has_failed && package.has_tests && !package.is_through {
            self.events.emit(Kind::Cut, "", TestResult::default());
        }
        // It may fail before its tests or, through TestMain, after them.
        if has_failed && !package.has_failed_test && package.running.is_empty() {
            let built = self.build_output.get(&end.failed_build);
            (self.events).unloaded(&end.package, built.unwrap_or(&package.printed));
        }
        let mut unended = String::new();
        for (test, said) in std::mem::take(&mut package.running) {
            let message =
                format!("It began and never ended: its process crashed or exited.\n{said}");
            package.emit(
                self.events,
                Kind::Failing,
                [&end.package, &test],
                TestStatus::Failed,
                message,
            );
            hold(&mut unended, &said);
        }
        if self.form == Form::Plain {
            self.events.print(if has_failed {
                unended + &package.printed
            } else {
                closing_line
            });
        }
    }
}

impl Package {
    fn hear(&mut self, message: &Message, events: &Events) {
        let Message {
            package,
            test,
            output,
            ..
        } = message;
        self.has_tests = true;
        let (kind, status) = match &*message.action {
            "run" | "cont" => (Kind::Began, TestStatus::Failed),
            "pass" | "skip" | "fail" if !self.running.contains_key(test) => return,
            "pause" => (Kind::Withdrawn, TestStatus::Failed),
            "pass" => (Kind::Ended, TestStatus::Passed),
            "skip" => (Kind::Ended, TestStatus::Skipped),
            "fail" => (Kind::Ended, TestStatus::Failed),
            _ => {
                let said = self.running.get_mut(test).unwrap_or(&mut self.printed);
                return hold(
                    said,
                    if output.starts_with("=== ") {
                        ""
                    } else {
                        output
                    },
                );
            }
        };
        let said = match kind {
            Kind::Ended => self.running.remove(test).unwrap_or_default(),
            _ => self.running.entry(test.clone()).or_default().clone(),
        };
        let mut told = String::new();
        if kind == Kind::Ended && status == TestStatus::Failed {
            self.has_failed_test = true;
            let heading = format!("--- FAIL: {test} ");
            let lines = said.split_inclusive('\n');
            told = lines
                .sorted_by_key(|line| !line.trim_start().starts_with(&heading))
                .collect();
            told += &self.below.remove(test).unwrap_or_default();
            let mut above = test.rmatch_indices('/').map(|(at, _)| &test[..at]);
            match above.find(|parent| self.running.contains_key(*parent)) {
                Some(parent) => hold(
                    self.below.entry(parent.into()).or_default(),
                    &textwrap::indent(&told, "    "),
                ),
                None => hold(&mut self.printed, &told),
            }
        }
        self.emit(events, kind, [package, test], status, told);
    }

    fn emit(
        &self,
        events: &Events,
        kind: Kind,
        [package, test]: [&str; 2],
        status: TestStatus,
        message: String,
    ) {
        let (function, name) = match test.split_once('/') {
            Some((function, case)) => (function, format!("{package}::{function}[{case}]")),
            None => (test, format!("{package}::{test}")),
        };
        let (file, line) = self.places.get(function).cloned().unzip();
        events.emit(
            kind,
            &name,
            TestResult {
                status,
                file,
                line,
                message,
                ..TestResult::default()
            },
        );
    }
}
