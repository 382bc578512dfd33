//! The code that a model is shown unasked: the failing tests, and the definitions that they and the problem point to.

mod guidance;
mod mentions;
pub(super) mod outline;
mod ranking;
mod selection;

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::mentions::named_in;
use self::ranking::{Entry, OUTPUT_WEIGHT, Ranking};
use self::selection::{File, Selection};
use super::{Patched, Role, Roles};
use crate::stored::is_default;

/// A project of so few bytes is shown whole.
const SMALL_PROJECT_BYTES: u64 = 12_000;
/// Of the code, with the guidance, the problem, the check's output and the list of the other files.
const PROMPT_BYTES: usize = 35_000;
const LEAST_CODE_BYTES: usize = 16_000;
/// The tests may take one part in so many of the room for code.
const TESTS_SHARE: usize = 4;
/// Of a file that is named without a line.
const NAMED_FILE_BYTES: usize = 6000;
const LISTED_BYTES: usize = 2500;
/// Of the sources that are searched for definitions, nearest to the named files first.
const SEARCHED_BYTES: u64 = 16 << 20;
/// A definition is shown if its score is at least this share of the best.
const LEAST_SHARE_OF_BEST: f64 = 0.3;
/// As examples of the project's style.
const MODEL_TESTS: usize = 2;
const CODE_ENDINGS: &str = "py pyx rs go js jsx mjs cjs ts tsx mts cts vue svelte java kt kts scala groovy cs fs swift dart c h cc cpp \
    cxx hh hpp m mm rb php pl pm lua ex exs erl hs ml jl r zig nim sh bash";

/// What is known of the fault.
#[derive(Default)]
pub(crate) struct Clues {
    pub(crate) problem: String,
    /// The user's.
    pub(crate) commands: String,
    /// What the model is shown of it, if the check has failed.
    pub(crate) output: String,
    /// The name, the place and the message of each failing test, if the runner tells them.
    pub(crate) failures: String,
    /// No test fails, so one is to be written.
    pub(crate) needs_test: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpts {
    pub(crate) files: Vec<Excerpt>,
    /// The project's `AGENTS.md` files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) guidance: Vec<Excerpt>,
    /// The first of the files that are not shown whole.
    pub(crate) others: Vec<String>,
    /// How many of those there are in all.
    pub(crate) other_count: usize,
    /// The secret files that would have been shown.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) withheld: BTreeSet<String>,
    /// Where commands run, from the root.
    pub(crate) working: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub(crate) path: String,
    /// The first and the last, from 1, unless it is the whole file.
    pub(crate) lines: Option<(usize, usize)>,
    pub(crate) text: String,
}

/// A file that a clue names.
struct Mention<'a> {
    path: &'a str,
    line: Option<usize>,
    weight: f64,
}

impl Clues {
    /// Each with its weight.
    fn texts(&self) -> [(&str, f64); 3] {
        [
            (&self.problem, 1.0),
            (&self.failures, 1.0),
            (&self.output, OUTPUT_WEIGHT),
        ]
    }

    fn mentions<'a>(&self, paths: &'a [String]) -> Vec<Mention<'a>> {
        let all = self
            .texts()
            .into_iter()
            .chain([(self.commands.as_str(), OUTPUT_WEIGHT)]);
        let in_text = |(text, weight)| {
            named_in(text, paths)
                .into_iter()
                .map(move |(path, line)| Mention { path, line, weight })
        };
        all.flat_map(in_text).collect()
    }
}

impl Patched<'_> {
    pub(crate) fn excerpts(self, clues: &Clues, roles: &Roles) -> Excerpts {
        let paths = self.paths();
        let mut mentions = clues.mentions(&paths);
        // The earlier attempts' work is to be built on.
        let changed = paths.iter().filter(|path| self.patch.get(path).is_some());
        mentions.extend(changed.map(|path| Mention {
            path,
            line: None,
            weight: OUTPUT_WEIGHT,
        }));
        let mut sizes = paths.iter().scan(0, |sum, path| {
            Some(*sum + self.size_of(path)).inspect(|new| *sum = *new)
        });
        let is_small = sizes.all(|sum| sum <= SMALL_PROJECT_BYTES);
        let is_listed = |path: &&String| !path.split('/').any(|part| part.starts_with('.'));
        let is_guidance = |path: &str| Path::new(path).ends_with(guidance::NAME);
        let mut asked = mentions.iter().map(|mention| mention.path).collect_vec();
        asked.extend(
            paths
                .iter()
                .filter(|path| is_small && is_listed(path) && !is_guidance(path))
                .map(String::as_str),
        );

        let (mut texts, mut withheld) = (Vec::new(), BTreeSet::new());
        for path in self.to_search(&asked, &paths) {
            match self.text(path) {
                Ok(text) => texts.push((path, text)),
                Err(error) if Self::is_withheld(&error) && asked.contains(&path) => {
                    withheld.insert(path.to_owned());
                }
                Err(_) => {}
            }
        }
        let files = texts.iter().map(|(path, text)| File {
            path,
            lines: text.split_inclusive('\n').collect(),
            bytes: text.len(),
        });
        let files = files.collect_vec();
        let said_bytes = clues.problem.len() + clues.output.len() + LISTED_BYTES;
        let room = PROMPT_BYTES.saturating_sub(said_bytes);
        let entries = entries_of(&files, &mentions, roles);
        let code_within = |room: usize| {
            let mut selection = Selection::new(&files, &entries, room.max(LEAST_CODE_BYTES));
            for file in (0..files.len()).filter(|_| is_small) {
                selection.add_whole(file);
            }
            select(&mut selection, &files, &entries, &mentions, clues);
            selection.into_excerpts()
        };
        let mut files = code_within(room);

        let folders = files
            .iter()
            .filter_map(|file| Path::new(&file.path).parent())
            .chain([self.sources.working.as_path()]);
        let guidance =
            guidance::within(self.sources, folders, room.saturating_sub(LEAST_CODE_BYTES));
        let guidance_bytes: usize = guidance.iter().map(|file| file.text.len()).sum();
        if guidance_bytes > 0 {
            files = code_within(room.saturating_sub(guidance_bytes));
        }
        let is_shown = |path: &str| {
            files
                .iter()
                .chain(&guidance)
                .any(|file| file.path == path && file.lines.is_none())
        };
        let others = paths
            .iter()
            .filter(|path| is_listed(path) && !is_shown(path) && !withheld.contains(*path));
        let others = others
            .sorted_by_key(|path| (!is_code(path), path.matches('/').count()))
            .collect_vec();
        let mut listed_bytes = 0;
        let listed = others.iter().take_while(|path| {
            listed_bytes += path.len() + 1;
            listed_bytes <= LISTED_BYTES
        });
        Excerpts {
            others: listed.copied().cloned().sorted().collect(),
            other_count: others.len(),
            files,
            guidance,
            withheld,
            working: self.sources.working.to_string_lossy().into(),
        }
    }

    /// Those that are `asked` for, and then the code, as far as the limit goes.
    fn to_search<'p>(self, asked: &[&'p str], paths: &'p [String]) -> Vec<&'p str> {
        let near = asked
            .iter()
            .map(Path::new)
            .chain([self.sources.working.as_path()]);
        let near = BTreeSet::from_iter(near.flat_map(Path::ancestors));
        let nearness = |path: &&str| {
            Path::new(path)
                .ancestors()
                .filter(|folder| near.contains(folder))
                .count()
        };
        let mut code = paths
            .iter()
            .map(String::as_str)
            .filter(|path| is_code(path))
            .collect_vec();
        code.sort_by_cached_key(|path| std::cmp::Reverse(nearness(path)));
        let mut bytes = 0;
        let all = asked.iter().copied().chain(code).unique();
        all.take_while(|path| {
            let is_within_limit = bytes <= SEARCHED_BYTES;
            bytes += self.size_of(path);
            is_within_limit
        })
        .collect()
    }
}

fn is_code(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    CODE_ENDINGS
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(ending))
}

fn entries_of<'a>(
    files: &'a [File<'a>],
    mentions: &[Mention<'_>],
    roles: &Roles,
) -> Vec<Entry<'a>> {
    let mentions = mentions.iter().into_group_map_by(|mention| mention.path);
    let mut entries = Vec::new();
    for (file, File { path, lines, .. }) in files.iter().enumerate() {
        let is_test_file = roles.of(path) != Role::Source;
        let frames = mentions.get(path).into_iter().flatten();
        let frames = frames
            .filter_map(|mention| Some((mention.line?.saturating_sub(1), mention.weight)))
            .collect_vec();
        for piece in outline::pieces_of(lines, is_code(path)) {
            let (own, within) = (
                &lines[piece.lines.clone()],
                frames.iter().filter(|(line, _)| piece.lines.contains(line)),
            );
            entries.push(Entry {
                file,
                lines: own,
                // Rust keeps tests among the sources.
                is_test: is_test_file
                    || own.iter().any(|line| {
                        line.trim().starts_with("#[") && line.trim().ends_with("test]")
                    }),
                framed: within.fold(0.0, |most, (_, weight)| weight.max(most)),
                piece,
            });
        }
    }
    entries
}

fn select(
    selection: &mut Selection<'_>,
    files: &[File<'_>],
    entries: &[Entry<'_>],
    mentions: &[Mention<'_>],
    clues: &Clues,
) {
    let ranking = Ranking::new(entries);
    let told = if clues.failures.is_empty() {
        &clues.output
    } else {
        &clues.failures
    };
    let mut failing = ranking.failing(told);
    let named = BTreeSet::from_iter(mentions.iter().map(|mention| mention.path));
    // A script that judges or measures is all that there is to go by.
    if !clues.needs_test && failing.iter().all(|sureness| *sureness == 0.0) {
        for (sureness, entry) in failing.iter_mut().zip(entries) {
            let file = &files[entry.file];
            if entry.is_test && file.bytes <= NAMED_FILE_BYTES && named.contains(file.path) {
                *sureness = OUTPUT_WEIGHT;
            }
        }
    }
    let scores = ranking.scores(&clues.texts(), &failing);
    let best_first = (0..entries.len())
        .filter(|index| scores[*index] > 0.0)
        .sorted_by(|a, b| scores[*b].total_cmp(&scores[*a]));
    let (tests, sources): (Vec<_>, Vec<_>) = best_first.partition(|index| entries[*index].is_test);

    let room_for_sources = selection.room - selection.room / TESTS_SHARE;
    let mut shown_tests = tests
        .iter()
        .copied()
        .filter(|index| failing[*index] > 0.0)
        .sorted_by(|a, b| failing[*b].total_cmp(&failing[*a]))
        .collect_vec();
    if clues.needs_test {
        shown_tests = model_tests(&tests, files, entries, &named);
    }
    let helpers = helpers_of(&shown_tests, files, entries);
    for (place, index) in shown_tests.into_iter().chain(helpers).enumerate() {
        let bytes: usize = entries[index].lines.iter().map(|line| line.len()).sum();
        let has_room = place == 0 || selection.room >= room_for_sources + bytes;
        let is_added = has_room && selection.add_entry(index);
        if is_added && place == 0 {
            selection.add_head(entries[index].file);
        }
    }

    let framed = sources.iter().filter(|index| entries[**index].framed > 0.0);
    framed.for_each(|index| _ = selection.add_entry(*index));
    for (index, file) in files.iter().enumerate() {
        if file.bytes <= NAMED_FILE_BYTES
            && named.contains(file.path)
            && selection.room > room_for_sources / 2
        {
            selection.add_whole(index);
        }
    }
    let least = sources
        .first()
        .map_or(0.0, |best| scores[*best] * LEAST_SHARE_OF_BEST);
    for (place, index) in sources
        .into_iter()
        .take_while(|index| scores[*index] >= least)
        .enumerate()
    {
        if selection.add_entry(index) && place == 0 {
            selection.add_head(entries[index].file);
        }
    }
}

/// The tests that are most like the problem, from one file, which the check's command names if it names any.
fn model_tests(
    best_first: &[usize],
    files: &[File<'_>],
    entries: &[Entry<'_>],
    named: &BTreeSet<&str>,
) -> Vec<usize> {
    let used = BTreeSet::from_iter(best_first);
    let others =
        (0..entries.len()).filter(|index| entries[*index].is_test && !used.contains(index));
    let is_definition = |index: &usize| {
        entries[*index].piece.name != entries[*index].piece.owner
            && !entries[*index].piece.name.is_empty()
    };
    let all = best_first
        .iter()
        .copied()
        .chain(others)
        .filter(is_definition)
        .collect_vec();
    let file = |index: &&usize| entries[**index].file;
    let in_named = all
        .iter()
        .find(|index| named.contains(files[file(index)].path));
    let best = in_named.or(all.first()).map(|index| file(&index));
    all.iter()
        .filter(|index| Some(file(index)) == best)
        .take(MODEL_TESTS)
        .copied()
        .collect()
}

/// The starts of the classes of `tests`, and what they use that has one definition among the tests beside or above them.
fn helpers_of(tests: &[usize], files: &[File<'_>], entries: &[Entry<'_>]) -> Vec<usize> {
    let folder = |index: &usize| Path::new(files[entries[*index].file].path).parent();
    let folders = BTreeSet::from_iter(tests.iter().filter_map(folder).flat_map(Path::ancestors));
    let is_near = |index: &usize| {
        entries[*index].is_test && folder(index).is_some_and(|folder| folders.contains(folder))
    };
    let mut defined = (0..entries.len())
        .filter(is_near)
        .into_group_map_by(|index| entries[*index].piece.name);
    defined.remove("");
    let used = tests.iter().map(|index| &entries[*index]).flat_map(|test| {
        std::iter::once(test.piece.owner)
            .chain(outline::statements(test.lines).flat_map(outline::words))
    });
    let only = used
        .unique()
        .filter_map(|name| defined.get(name)?.iter().exactly_one().ok());
    only.copied().collect()
}
