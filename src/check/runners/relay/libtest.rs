//! What a Rust test binary prints. Stable Rust has no format for programs, so the usual one is read, and held against
//! the binary's own list of tests.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{Events, Kind, hold};
use crate::check::{TestResult, TestStatus};
use crate::pattern::{Pattern, pattern};

pub(super) const DOCTEST: &str = "(doctest)";

static RESULT: Pattern = pattern!(
    r"test (\S+|\S.* - .*\(line \d+\))(?: - (?:should panic|compile fail|compile))? \.\.\. ?(.*)"
);
static SUMMARY: Pattern =
    pattern!(r"^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored;");
static DOC_NAME: Pattern = pattern!(r"^(.+?) - (.*?) ?\(line (\d+)\)$");

#[derive(Clone)]
pub(super) struct Target {
    /// Doctests have none.
    pub(super) executable: Option<PathBuf>,
    pub(super) source: PathBuf,
}

impl Target {
    /// In the order in which they begin. None where it cannot be had.
    pub(super) fn list(&self, passed_on: &[String], count: usize) -> Option<VecDeque<String>> {
        let mut command = Command::new(self.executable.as_ref().filter(|_| count > 0)?);
        command
            .args(passed_on)
            .args(["--list", "--format", "terse"]);
        let listed = command
            .env(super::TAKEN, "1")
            .stdin(Stdio::null())
            .output()
            .ok()?
            .stdout;
        let listed = String::from_utf8_lossy(&listed);
        let names = (listed.lines()).filter_map(|line| Some(line.rsplit_once(": ")?.0.to_owned()));
        Some(VecDeque::from_iter(names)).filter(|names| names.len() == count)
    }
}

#[derive(PartialEq)]
enum Part {
    Results,
    /// What the tests have printed, and the names of those that have failed.
    Details,
    Over,
}

/// What one test binary prints, from its count of tests to its summary.
pub(super) struct Suite<'a> {
    events: &'a Events,
    target: Target,
    count: usize,
    part: Part,
    /// Without a list, any name is believed.
    is_listed: bool,
    waiting: VecDeque<String>,
    running: BTreeSet<String>,
    /// Those whose line a test's own printing has broken.
    unclear: Vec<String>,
    /// With what each has printed.
    failed: BTreeMap<String, String>,
    /// Whose printing is being shown.
    shown: Option<String>,
    /// The names under the last heading `failures:`, while nothing else has followed it.
    closing_list: Option<Vec<String>>,
}

impl<'a> Suite<'a> {
    pub(super) fn begin(
        events: &'a Events,
        target: Target,
        count: usize,
        list: Option<VecDeque<String>>,
        threads: usize,
    ) -> Self {
        let mut suite = Self {
            events,
            target,
            count,
            part: Part::Results,
            is_listed: list.is_some(),
            waiting: list.unwrap_or_default(),
            running: BTreeSet::new(),
            unclear: Vec::new(),
            failed: BTreeMap::new(),
            shown: None,
            closing_list: None,
        };
        (0..threads.min(count)).for_each(|_| suite.begin_next());
        suite
    }

    /// A test begins as soon as a thread is free.
    fn begin_next(&mut self) {
        if let Some(name) = self.waiting.pop_front() {
            self.emit(Kind::Began, &name, TestStatus::Failed, "");
            self.running.insert(name);
        }
    }

    /// Gives the result that the line tells of.
    pub(super) fn hear(&mut self, line: &str) -> Option<(TestStatus, String)> {
        if self.is_summary(line) {
            self.part = Part::Over;
        } else if (line == "failures:" || line == "successes:") && self.is_all_heard() {
            self.part = Part::Details;
            self.closing_list = (line == "failures:").then(Vec::new);
        } else if self.part == Part::Details {
            self.hear_detail(line);
        } else {
            return self.hear_result(line);
        }
        None
    }

    pub(super) fn is_over(&self) -> bool {
        self.part == Part::Over
    }

    pub(super) fn is_in_details(&self) -> bool {
        self.part == Part::Details
    }

    fn is_all_heard(&self) -> bool {
        self.running.len() + self.waiting.len() <= self.unclear.len()
    }

    fn is_summary(&self, line: &str) -> bool {
        SUMMARY.captures(line).is_some_and(|found| {
            let [passed, failed, ignored] = found
                .extract()
                .1
                .map(|count| count.parse().unwrap_or(0u32) as usize);
            self.is_all_heard()
                && passed + failed + ignored == self.count
                && failed >= self.failed.len()
        })
    }

    fn hear_result(&mut self, line: &str) -> Option<(TestStatus, String)> {
        let status_in = |word: &str| match word {
            "ok" => Some(TestStatus::Passed),
            "FAILED" => Some(TestStatus::Failed),
            _ => {
                (word == "ignored" || word.starts_with("ignored, ")).then_some(TestStatus::Skipped)
            }
        };
        let is_due = |name: &str| {
            !self.is_listed
                || self.running.contains(name)
                || self.waiting.iter().any(|it| it == name)
        };
        let found = RESULT.captures(line).map(|found| found.extract().1);
        let (name, status) = match found.filter(|[name, _]| is_due(name)) {
            Some([name, word]) if status_in(word).is_none() => {
                let has_room = self.unclear.len() < self.count;
                self.unclear.extend(has_room.then(|| name.into()));
                return None;
            }
            Some([name, word]) => (name.to_owned(), status_in(word)?),
            None => status_in(line).and_then(|status| Some((self.unclear.pop()?, status)))?,
        };
        self.end(&name, status);
        Some((status, name))
    }

    fn end(&mut self, name: &str, status: TestStatus) {
        self.emit(Kind::Ended, name, status, "");
        if status == TestStatus::Failed {
            self.failed.entry(name.into()).or_default();
        }
        match self.running.remove(name) {
            true => self.begin_next(),
            false => self.waiting.retain(|it| it != name),
        }
    }

    fn hear_detail(&mut self, line: &str) {
        let heading = line
            .strip_prefix("---- ")
            .and_then(|rest| rest.strip_suffix(" stdout ----"));
        match (line.strip_prefix("    "), &mut self.closing_list) {
            _ if line.is_empty() => {}
            (Some(name), Some(list)) if list.len() < self.count => list.push(name.into()),
            _ => self.closing_list = None,
        }
        if let Some(name) = heading {
            self.shown = Some(name.into());
        } else if self.closing_list.is_none()
            && let Some(said) = self
                .shown
                .as_ref()
                .and_then(|name| self.failed.get_mut(name))
        {
            hold(said, &format!("{line}\n"));
        }
    }

    pub(super) fn close(mut self) {
        if self.part == Part::Over {
            for name in self.closing_list.take().unwrap_or_default() {
                self.end(&name, TestStatus::Failed);
            }
            for name in std::mem::take(&mut self.unclear) {
                self.end(&name, TestStatus::Passed);
            }
        }
        for (name, said) in &self.failed {
            self.emit(Kind::Ended, name, TestStatus::Failed, said);
        }
    }

    /// A doctest's line is no part of its name, since it moves.
    fn emit(&self, kind: Kind, name: &str, status: TestStatus, message: &str) {
        let mut result = TestResult {
            status,
            message: message.into(),
            ..TestResult::default()
        };
        let source = &self.target.source;
        let name = match DOC_NAME.captures(name).map(|found| found.extract().1) {
            Some([file, item, line]) => {
                let mut places = source.ancestors().map(|folder| folder.join(file));
                let path = places.find(|path| path.is_file());
                result.file = path.map(|path| self.events.shown(&path));
                result.line = line.parse().ok();
                let title = format!("{item} {DOCTEST}");
                format!(
                    "{}::{}",
                    result.file.as_deref().unwrap_or(file),
                    title.trim_start()
                )
            }
            None => {
                let file = self.events.shown(source);
                result.file = (!name.contains("::")).then(|| file.clone());
                format!("{file}::{name}")
            }
        };
        self.events.emit(kind, &name, result);
    }
}
