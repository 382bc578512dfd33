//! Whether the first prompt of `rtk fix` holds the lines that a real fix changes, given that fix's parent and its tests.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use crate::real_fixes::{self, Bug, MEMORY_LIMIT, WHOLE_SUITE};
use crate::support::{Endpoint, Home};
use crate::{heading, median};

const MOST_BYTES: usize = 40_000;
/// A change counts as shown with so many of the lines before it, or of those after it.
const NEIGHBOURS: usize = 2;

/// A file that the fix changes, before or after it, and the changed lines on that side.
struct Side {
    path: String,
    lines: Vec<String>,
    changed: Vec<Range<usize>>,
}

impl Bug {
    /// Gives the sources before the fix, and the check.
    fn lay_out(&self, home: &Home, clones: &str) -> (Vec<Side>, String) {
        let (git, fix) = (
            format!("git -c safe.directory='*' -C '{clones}/{}'", self.repo),
            &self.fix,
        );
        let printed = |command: String| home.shell(&command).exits(0).stdout;
        let changed = printed(format!(
            "{git} diff --name-only --diff-filter=AM {fix}^ {fix}"
        ));
        let is_code = |path: &&str| {
            [".py", ".go", ".rs"]
                .iter()
                .any(|ending| path.ends_with(ending))
        };
        let (tests, sources): (Vec<_>, Vec<_>) = changed
            .lines()
            .partition(|path| path.contains("tests") || path.contains("_test."));
        printed(format!(
            "{git} archive {fix}^ | tar x && {git} archive {fix} {} | tar x",
            tests.join(" ")
        ));
        let side = |path: &str, sign: char| {
            let diff = printed(format!("{git} diff -U0 {fix}^ {fix} -- {path}"));
            let range = |header: &str| {
                let span = header
                    .split(' ')
                    .find_map(|word| word.strip_prefix(sign))
                    .unwrap();
                let (first, count) = span.split_once(',').unwrap_or((span, "1"));
                let [first, count] = [first, count].map(|number| number.parse::<usize>().unwrap());
                let start = first - count.min(1);
                start..start + count
            };
            let text = std::fs::read_to_string(home.path("work").join(path)).unwrap_or_default();
            Side {
                path: path.into(),
                lines: text.lines().map(String::from).collect(),
                changed: diff
                    .lines()
                    .filter(|line| line.starts_with("@@"))
                    .map(range)
                    .collect(),
            }
        };
        let mut check = self.check.clone();
        // It takes minutes, so only the classes that the fix has changed are run.
        if check == WHOLE_SUITE {
            let classes = tests
                .into_iter()
                .filter(is_code)
                .flat_map(|path| side(path, '+').changed_classes());
            check.extend(classes.map(|class| format!(" {class}")));
        }
        (
            sources
                .into_iter()
                .filter(is_code)
                .map(|path| side(path, '-'))
                .collect(),
            check,
        )
    }
}

impl Side {
    fn changed_classes(&self) -> BTreeSet<String> {
        let module = self.path.trim_end_matches(".py").replace('/', ".");
        let class_at = |at: usize| {
            let header = self
                .lines
                .iter()
                .take(at + 1)
                .rev()
                .find_map(|line| line.strip_prefix("class "))?;
            Some(format!("{module}.{}", header.split(['(', ':']).next()?))
        };
        (self.changed.iter())
            .flat_map(|range| range.start..range.end.max(range.start + 1))
            .filter_map(class_at)
            .collect()
    }

    fn is_in(&self, prompt: &str) -> bool {
        let is_written = |at: &usize| !self.lines[*at].trim().is_empty();
        let holds = |lines: Range<usize>| prompt.contains(self.lines[lines].join("\n").trim());
        self.changed.iter().all(|range| {
            let before = (0..range.start)
                .rev()
                .filter(is_written)
                .nth(NEIGHBOURS - 1);
            let after = (range.end..self.lines.len())
                .filter(is_written)
                .nth(NEIGHBOURS - 1);
            before.is_some_and(|first| holds(first..range.end))
                || after.is_some_and(|last| holds(range.start..last + 1))
        })
    }
}

pub(crate) fn run() {
    let Some((bugs, clones)) = real_fixes::bugs() else {
        return;
    };
    let mut programs = vec![env!("CARGO_BIN_EXE_rtk").to_owned()];
    programs.extend(std::env::var("BASELINE_RTK"));
    heading(&[
        "Program",
        "Holds every changed line, in under 40 KB",
        "Median KB",
        "Most KB",
        "Rows missed",
    ]);
    for program in programs {
        let (mut sizes, mut missed) = (Vec::new(), Vec::new());
        for (bug, row) in bugs.iter().zip(1..) {
            let endpoint = Endpoint::saying(&["No idea.".into()]);
            let home = Home::with(&endpoint).for_copies();
            let (sources, check) = bug.lay_out(&home, &clones);
            let check = format!("{MEMORY_LIMIT}; {check}");
            let arguments = [
                "fix",
                "--check",
                &check,
                "--check-timeout",
                "20s",
                "--max-calls",
                "1",
            ];
            home.program(&program).args(arguments).output().unwrap();
            let sent = endpoint
                .calls()
                .first()
                .map(|call| (call.prompt(), call.body["tools"].to_string().len()));
            let (prompt, tool_bytes) = sent.unwrap_or_default();
            sizes.push((prompt.len() + tool_bytes) as f64 / 1000.0);
            if prompt.len() + tool_bytes >= MOST_BYTES
                || !sources.iter().all(|source| source.is_in(&prompt))
            {
                missed.push(row.to_string());
            }
        }
        println!(
            "| {} | {} of {} | {:.1} | {:.1} | {} |",
            Path::new(&program).file_name().unwrap().display(),
            bugs.len() - missed.len(),
            bugs.len(),
            median(sizes.clone()),
            sizes.into_iter().fold(0.0, f64::max),
            missed.join(", "),
        );
    }
}
