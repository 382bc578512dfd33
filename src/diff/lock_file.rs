//! A lock file's change, made short. What is left out can name no other package and no other source.

use std::borrow::Cow;
use std::sync::LazyLock;

use ignore::gitignore::Gitignore;
use regex::Captures;

use super::{ChangeSet, ChangedFile, Hunk, Line, Mark};
use crate::pattern::{Pattern, pattern};
use crate::repo::patterns;
use crate::text;

const NAMES: &str = "*.lock *.lockfile package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum \
    packages.lock.json Package.resolved .terraform.lock.hcl";
/// A change of up to this size keeps all its lines.
const SMALL_BYTES: usize = 8000;
/// Those above a changed line say which package it is of.
const CONTEXT_LINES: usize = 3;
const SHOWN_CHECKSUM_CHARS: usize = 16;

static LOCK_FILES: LazyLock<Gitignore> =
    LazyLock::new(|| patterns::of(NAMES.split_whitespace()).expect("the patterns are constants"));
/// A host comes first, so that no part of it is taken for either of the others. A commit's id is no checksum here.
static VARIABLE_PART: Pattern = pattern!(
    r#"(?<host>://[^/\s"']*|[0-9]+(?:\.[0-9]+){3})"#,
    r"|(?<checksum>[0-9a-f]{64,}|\.tgz#[0-9a-f]{40}|(?:sha[0-9]+-|h1:)[A-Za-z0-9+/=]{27,})",
    r"|(?<version>[0-9]+(?:\.[0-9]+){1,2})",
);

impl ChangeSet {
    pub(crate) fn shorten_lock_files(&mut self) {
        for file in self.files.iter_mut().filter(|file| file.is_lock_file()) {
            if file.bytes() > SMALL_BYTES {
                file.leave_out_bumps();
            }
            for hunk in &mut file.hunks {
                let lines = hunk.lines.iter();
                hunk.lines = lines
                    .map(|line| line.with_text(with_short_checksums(line.text)))
                    .collect();
            }
        }
    }
}

impl ChangedFile {
    pub(super) fn is_lock_file(&self) -> bool {
        patterns::cover(&LOCK_FILES, self.name())
    }

    fn leave_out_bumps(&mut self) {
        let mut left_out = 0;
        for hunk in std::mem::take(&mut self.hunks) {
            let lines = Vec::from_iter(hunk.lines.iter());
            let mut above: &[Line<&str>] = &[];
            for run in lines.chunk_by(|a, b| a.is_changed() == b.is_changed()) {
                if !run[0].is_changed() {
                    above = &run[run.len().saturating_sub(CONTEXT_LINES)..];
                } else if outline(run, Mark::Removed).eq(outline(run, Mark::Added))
                    && keeps_major_versions(run)
                {
                    left_out += run.len() / 2;
                } else {
                    self.hunks.push(Hunk {
                        heading: String::new(),
                        lines: above.iter().chain(run).copied().collect(),
                    });
                }
            }
        }
        if left_out > 0 {
            let lines = text::counted(left_out, "line");
            self.facts.push(format!(
                "not shown: {lines} in which only a minor version or a checksum changes"
            ));
        }
    }
}

/// Another major version may break what uses it, and so may going back.
fn keeps_major_versions(run: &[Line<&str>]) -> bool {
    let versions = |mark| {
        let marked = run.iter().filter(move |line| line.mark == mark);
        let found = marked.flat_map(|line| VARIABLE_PART.captures_iter(line.text));
        found.filter_map(|found| {
            let parts = found.name("version")?.as_str().split('.');
            Some(Vec::from_iter(
                parts.map(|part| part.parse::<u64>().unwrap_or(u64::MAX)),
            ))
        })
    };
    let mut pairs = versions(Mark::Removed).zip(versions(Mark::Added));
    pairs.all(|(old, new)| old.first() == new.first() && old <= new)
}

/// The lines with this mark, without their versions and checksums.
fn outline<'a>(run: &[Line<&'a str>], mark: Mark) -> impl Iterator<Item = Cow<'a, str>> {
    let marked = run.iter().filter(move |line| line.mark == mark);
    marked.map(|line| VARIABLE_PART.replace_all(line.text, "<$host>"))
}

fn with_short_checksums(line: &str) -> Cow<'_, str> {
    VARIABLE_PART.replace_all(line, |found: &Captures<'_>| match found.name("checksum") {
        Some(checksum) => text::clip(checksum.as_str(), SHOWN_CHECKSUM_CHARS).into_owned(),
        None => found[0].to_owned(),
    })
}
