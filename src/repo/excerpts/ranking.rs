//! How much each definition has to do with a failure: by the frames that lie in it, by the names that lead to it from the
//! failing tests, and by the rare words that it shares with them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::outline::{Piece, statements, words};

/// What stands in the check's output counts less than a test's own message, since there may be warnings and logs too.
pub(super) const OUTPUT_WEIGHT: f64 = 0.6;
const OWNER_WEIGHT: f64 = 0.3;
const LIKENESS_WEIGHT: f64 = 0.9;
const HOP_WEIGHT: f64 = 0.5;
const CALLER_WEIGHT: f64 = 0.4;
/// Whoever names a class calls these.
const CONSTRUCTORS: [&str; 4] = ["__init__", "constructor", "initialize", "new"];
/// A definition that is larger takes the room of others, and so needs a somewhat higher score.
const USUAL_BYTES: f64 = 1000.0;
const SIZE_PENALTY: f64 = 0.15;
/// Of the pieces that lead so far, the names are followed.
const FOLLOWED_PIECES: usize = 12;
/// A word in a definition's name counts as so many in its body.
const NAME_REPEATS: usize = 4;
/// Words that begin alike for so long are taken for forms of one word.
const STEM_CHARS: usize = 5;

pub(super) struct Entry<'a> {
    pub(super) file: usize,
    pub(super) piece: Piece<'a>,
    pub(super) lines: &'a [&'a str],
    pub(super) is_test: bool,
    /// The weight of the frames that lie in it, up to 1.
    pub(super) framed: f64,
}

pub(super) struct Ranking<'a> {
    entries: &'a [Entry<'a>],
    /// How often each entry has each word.
    words: Vec<BTreeMap<&'a str, usize>>,
    /// The words in each entry's statements.
    uses: Vec<BTreeSet<&'a str>>,
    /// How many entries use each.
    users: HashMap<&'a str, usize>,
    /// How many entries define each name.
    namesakes: HashMap<&'a str, usize>,
}

/// The names that are looked for, each with its weight.
#[derive(Default)]
struct Query<'a>(BTreeMap<&'a str, f64>);

impl<'a> Query<'a> {
    fn add(&mut self, names: impl IntoIterator<Item = &'a str>, weight: f64) {
        for name in names {
            let known = self.0.entry(name).or_default();
            *known = known.max(weight);
        }
    }

    fn weight(&self, name: &str) -> f64 {
        self.0.get(name).copied().unwrap_or(0.0)
    }
}

impl<'a> Ranking<'a> {
    pub(super) fn new(entries: &'a [Entry<'a>]) -> Self {
        let counted = |entry: &Entry<'a>| {
            BTreeMap::from_iter(entry.lines.iter().flat_map(|line| words(line)).counts())
        };
        let words = entries.iter().map(counted).collect_vec();
        let uses = entries
            .iter()
            .map(|entry| {
                statements(entry.lines)
                    .flat_map(super::outline::words)
                    .collect()
            })
            .collect_vec();
        let defined = entries.iter().map(|entry| entry.piece.name);
        Self {
            entries,
            users: uses.iter().flatten().copied().counts(),
            uses,
            namesakes: defined.counts(),
            words,
        }
    }

    /// For each entry: how surely it is a failing test, from 0 to 1. `told` holds the names of such tests.
    pub(super) fn failing(&self, told: &str) -> Vec<f64> {
        let told_words = BTreeSet::from_iter(words(told));
        let is_told =
            |name: &str| told_words.contains(name) || (name.contains(' ') && told.contains(name));
        let is_named = |Entry { piece, is_test, .. }: &Entry<'_>| {
            *is_test
                && piece.name != piece.owner
                && is_told(piece.name)
                && (piece.owner.is_empty() || is_told(piece.owner))
        };
        let named = self.entries.iter().filter(|entry| is_named(entry));
        let namesakes = named
            .map(|entry| (entry.piece.name, entry.framed > 0.0))
            .into_group_map();
        let sureness =
            |entry: &Entry<'_>| match namesakes.get(entry.piece.name).filter(|_| is_named(entry)) {
                Some(_) if entry.framed > 0.0 => 1.0,
                // Nothing calls a test.
                Some(framed)
                    if !framed.contains(&true)
                        && self.users.get(entry.piece.name)
                            <= self.namesakes.get(entry.piece.name) =>
                {
                    0.8 / framed.len() as f64
                }
                // It may be a helper, or what a compiler has warned of.
                _ if entry.is_test => entry.framed / 2.0,
                _ => 0.0,
            };
        self.entries.iter().map(sureness).collect()
    }

    /// For each entry. Each of `texts` has its weight.
    pub(super) fn scores(&self, texts: &[(&'a str, f64)], failing: &[f64]) -> Vec<f64> {
        let (mut query, mut told, mut titles) =
            (Query::default(), Query::default(), Query::default());
        for (text, weight) in texts {
            query.add(words(text), *weight);
            told.add(words(text), *weight);
        }
        for (index, weight) in failing
            .iter()
            .enumerate()
            .filter(|(_, weight)| **weight > 0.0)
        {
            let Piece { name, owner, .. } = self.entries[index].piece;
            query.add(self.uses[index].iter().copied(), *weight);
            told.add(self.words[index].keys().copied(), *weight);
            titles.add(words(name).chain(words(owner)), *weight);
        }
        let likeness = self.likeness(&told, &titles);
        let first = |(entry, likeness): (&Entry<'_>, &f64)| {
            entry.framed + self.reached_by(&query, entry) + LIKENESS_WEIGHT * likeness
        };
        let mut scores = self.entries.iter().zip(&likeness).map(first).collect_vec();

        // Of the tests, only helpers lead on: any other is just alike.
        let leads_on = |index: &usize| {
            !self.entries[*index].is_test
                || (failing[*index] == 0.0 && query.weight(self.entries[*index].piece.name) > 0.0)
        };
        let leaders = (0..scores.len())
            .filter(leads_on)
            .sorted_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        let (mut further, mut called) = (Query::default(), Query::default());
        for index in leaders.take(FOLLOWED_PIECES) {
            let (own, weight) = (self.entries[index].piece.name, scores[index].min(2.0));
            further.add(
                self.uses[index].iter().copied().filter(|name| *name != own),
                weight,
            );
            called.add(
                [own],
                weight * self.rarity(own) / self.namesakes[own] as f64,
            );
        }
        for ((score, entry), uses) in scores.iter_mut().zip(self.entries).zip(&self.uses) {
            let Piece { name, owner, .. } = entry.piece;
            let as_caller = uses
                .iter()
                .filter(|used| **used != name)
                .fold(0.0, |most, used| called.weight(used).max(most));
            *score += HOP_WEIGHT * self.reached_by(&further, entry) + CALLER_WEIGHT * as_caller;
            let bytes: usize = entry.lines.iter().map(|line| line.len()).sum();
            *score /= (bytes as f64 / USUAL_BYTES).max(1.0).powf(SIZE_PENALTY);
            // The start of a class is often all documentation.
            if name == owner && entry.framed == 0.0 {
                *score *=
                    0.5 + 0.5 * statements(entry.lines).count() as f64 / entry.lines.len() as f64;
            }
        }
        scores
    }

    fn reached_by(&self, query: &Query<'_>, entry: &Entry<'_>) -> f64 {
        let by = |name| {
            query.weight(name) * self.rarity(name)
                / (self.namesakes.get(name).copied().unwrap_or(1) as f64).sqrt()
        };
        let Piece { name, owner, .. } = entry.piece;
        match CONSTRUCTORS.contains(&name) {
            true => by(owner),
            false => by(name) + OWNER_WEIGHT * by(owner),
        }
    }

    fn rarity(&self, word: &str) -> f64 {
        rarity(
            self.users.get(word).copied().unwrap_or(1),
            self.entries.len(),
        )
    }

    /// BM25 over the stems of words, with the best of the sources, and of the tests, at 1.
    fn likeness(&self, query: &Query<'_>, titles: &Query<'_>) -> Vec<f64> {
        let mut wanted = BTreeMap::<String, f64>::new();
        for (names, factor) in [(query, 1.0), (titles, 3.0)] {
            for (name, weight) in &names.0 {
                for stem in stems(name) {
                    let known = wanted.entry(stem).or_default();
                    *known = known.max(weight * factor);
                }
            }
        }
        let wanted_in = |word: &str| {
            stems(word)
                .filter_map(|stem| Some(wanted.get_key_value(&stem)?.0.as_str()))
                .collect_vec()
        };
        let stems_of: HashMap<&str, Vec<&str>> =
            (self.words.iter().flat_map(BTreeMap::keys).unique())
                .map(|word| (*word, wanted_in(word)))
                .collect();
        let count_in = |(entry, body): (&Entry<'a>, &BTreeMap<&'a str, usize>)| {
            let title = words(entry.piece.name)
                .chain(words(entry.piece.owner))
                .map(|word| (word, NAME_REPEATS));
            let mut counts = BTreeMap::<&str, usize>::new();
            for (word, count) in body
                .iter()
                .map(|(word, count)| (*word, *count))
                .chain(title)
            {
                for stem in stems_of.get(word).into_iter().flatten() {
                    *counts.entry(stem).or_default() += count;
                }
            }
            counts
        };
        let counts = self
            .entries
            .iter()
            .zip(&self.words)
            .map(count_in)
            .collect_vec();
        let users = counts.iter().flat_map(BTreeMap::keys).counts();
        let lengths = self
            .words
            .iter()
            .map(|words| words.values().sum::<usize>() as f64)
            .collect_vec();
        let usual_length = (lengths.iter().sum::<f64>() / lengths.len() as f64).max(1.0);
        let score = |(counts, length): (&BTreeMap<&str, usize>, &f64)| {
            let damping = 1.2 * (0.25 + 0.75 * length / usual_length);
            let share = |(stem, count): (&&str, &usize)| {
                wanted[*stem] * rarity(users[stem], lengths.len()) * *count as f64
                    / (*count as f64 + damping)
            };
            counts.iter().map(share).sum::<f64>()
        };
        let scores = counts.iter().zip(&lengths).map(score).collect_vec();
        let best = [false, true].map(|is_test| {
            let of_kind = scores
                .iter()
                .zip(self.entries)
                .filter(|(_, entry)| entry.is_test == is_test);
            of_kind.fold(f64::MIN_POSITIVE, |best, (score, _)| best.max(*score))
        });
        (scores.iter().zip(self.entries))
            .map(|(score, entry)| score / best[usize::from(entry.is_test)])
            .collect()
    }
}

/// From 1 for what only one of `all` has, to nearly 0 for what each has.
fn rarity(users: usize, all: usize) -> f64 {
    let all = all as f64 + 1.0;
    (all / users as f64).ln() / all.ln()
}

/// `parseHTTPHeaders` and `parse_http_header` have the same.
fn stems(word: &str) -> impl Iterator<Item = String> {
    let letters = word.chars().collect_vec();
    let mut stems = vec![String::new()];
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
        if *letter == '_'
            || (letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)))
        {
            stems.push(String::new());
        }
        if let Some(stem) = stems
            .last_mut()
            .filter(|stem| *letter != '_' && stem.chars().count() < STEM_CHARS)
        {
            stem.extend(letter.to_lowercase());
        }
    }
    stems.into_iter().filter(|stem| stem.len() > 1)
}
