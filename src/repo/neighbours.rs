//! Where a new test of a file could go, and what it should look like.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::patch::{File, Mode};
use super::{Lookup, Patch, Protection, Role, Sources};
use crate::text;

const SAMPLE_LINES: usize = 40;
const SAMPLE_CHARS: usize = 2000;

pub(crate) struct Inquiry {
    /// The file that is to be tested.
    pub(crate) path: String,
    pub(crate) line: u64,
    /// For its text.
    pub(crate) room: usize,
    /// It sets the new file's name apart.
    pub(crate) mark: String,
    /// The files in which the check has found tests.
    pub(crate) known_tests: BTreeSet<String>,
    /// The files that may not be shown.
    pub(crate) withheld: BTreeSet<String>,
    pub(crate) protection: Protection,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Neighbourhood {
    /// As much of the file as there is room for. None if it is gone, or may not be shown.
    pub(crate) source: Option<String>,
    /// The path and the start of the project's nearest test.
    pub(crate) sample: Option<(String, String)>,
    /// That of the sample, which matters for a script.
    pub(crate) mode: Mode,
    /// The likeliest first. The sample's own is among them, since a check may run nothing else.
    pub(crate) paths: Vec<String>,
}

impl Sources {
    pub(crate) fn neighbourhood(&self, inquiry: &Inquiry) -> Neighbourhood {
        let unchanged = Patch::default();
        let tree = self.with(&unchanged);
        let text = |path: &str| (tree.text(path).ok()).filter(|_| !inquiry.withheld.contains(path));
        let sample = self
            .tests_by_nearness(inquiry)
            .into_iter()
            .find_map(|path| {
                let text = text(&path).filter(|text| !text.trim().is_empty())?;
                let start = String::from_iter(text.split_inclusive('\n').take(SAMPLE_LINES));
                Some((path, text::clip(&start, SAMPLE_CHARS).into_owned()))
            });
        let model = sample.as_ref().map(|(path, _)| path);
        let is_free = |path: &String| matches!(self.look_up(path), Lookup::Free { .. });
        let beside = model.map(|path| named_after(path, &inquiry.mark));
        let usual = usual_paths(&inquiry.path, &inquiry.mark);
        let paths = (beside.filter(is_free).into_iter())
            .chain(model.cloned())
            .chain(usual.into_iter().filter(is_free));
        let mode = model.and_then(|path| self.original.listing.files.get(Path::new(path)));
        Neighbourhood {
            source: text(&inquiry.path).map(|text| around(&text, inquiry.line, inquiry.room)),
            mode: mode.copied().unwrap_or(Mode::Plain),
            paths: itertools::Itertools::unique(paths).collect(),
            sample,
        }
    }

    /// Whatever it holds, so it is not to be shown or stored.
    pub(crate) fn file(&self, path: &str) -> Option<File> {
        self.original.file(Path::new(path)).ok()?
    }

    fn tests_by_nearness(&self, inquiry: &Inquiry) -> Vec<String> {
        let roles = inquiry.protection.roles();
        let (_, stem, ending) = parts_of(&inquiry.path);
        let tests = self
            .with(&Patch::default())
            .paths()
            .into_iter()
            .filter(|path| roles.of(path) == Role::Test);
        let ranked = tests.filter_map(|path| {
            let (folder, own_stem, own_ending) = parts_of(&path);
            let signs = [
                inquiry.known_tests.contains(&path),
                own_ending.rsplit('.').next() == ending.rsplit('.').next(),
                roles.scripts().any(|script| script == path),
                roles.of(&path[folder.len()..]) == Role::Test,
            ];
            let folders = path.split('/').zip(inquiry.path.split('/'));
            let shared = folders.take_while(|(own, other)| own == other).count();
            let rank = (signs, own_stem.contains(stem), shared);
            let depth = folder.matches('/').count();
            (signs.contains(&true)).then_some((std::cmp::Reverse(rank), depth, path))
        });
        itertools::sorted(ranked).map(|(.., path)| path).collect()
    }
}

/// Its folder with the last slash, its name up to the first dot, and the rest.
fn parts_of(path: &str) -> (&str, &str, &str) {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    (folder, stem, ending)
}

/// A runner knows a test's file by the start or the end of its name.
fn named_after(sample: &str, mark: &str) -> String {
    match parts_of(sample) {
        (folder, stem, ending) if stem.to_lowercase().starts_with("test") => {
            format!("{folder}{stem}_{mark}{ending}")
        }
        (folder, stem, ending) => format!("{folder}{mark}_{stem}{ending}"),
    }
}

/// For a project whose tests give no lead.
fn usual_paths(source: &str, mark: &str) -> [String; 4] {
    let (folder, _, ending) = parts_of(source);
    let package = folder.split_once("src/").map_or("", |(package, _)| package);
    [
        format!("{folder}{mark}_test{ending}"),
        format!("{folder}{mark}.test{ending}"),
        format!("{folder}test_{mark}{ending}"),
        format!("{package}tests/test_{mark}{ending}"),
    ]
}

/// At most about `room` bytes, with a mark for what is left out.
fn around(whole: &str, line: u64, room: usize) -> String {
    let above = whole.split_inclusive('\n').take(line as usize);
    let middle: usize = above.map(str::len).sum();
    let end = whole.floor_char_boundary((middle + room / 2).max(room));
    let start = whole.floor_char_boundary(end.saturating_sub(room));
    let cut = |bytes: usize| match bytes {
        0 => String::new(),
        _ => text::cut_mark(bytes, "byte"),
    };
    [&cut(start), &whole[start..end], &cut(whole.len() - end)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_name_keeps_what_its_runner_knows_it_by() {
        for (sample, new) in [
            ("tests/test_a.py", "tests/test_a_m.py"),
            ("tests.py", "tests_m.py"),
            ("mux/route_test.go", "mux/m_route_test.go"),
            ("v1.2/a.spec.ts", "v1.2/m_a.spec.ts"),
            ("ATest.java", "m_ATest.java"),
        ] {
            assert_eq!(named_after(sample, "m"), new);
        }
    }

    #[test]
    fn a_long_file_is_shown_around_its_line() {
        let whole = String::from_iter((1..=1000).map(|line| format!("é{line}\n")));
        assert_eq!(around(&whole, 5000, whole.len()), whole);
        for line in [1, 500, 1000] {
            let shown = around(&whole, line, 101);
            assert!(shown.contains(&format!("é{line}\n")) && shown.len() < 200);
        }
    }
}
