//! When two answers are the same answer.

use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate};
use serde_json::Value;

use super::choice::{self, Choice};
use super::quantity::Quantity;
use super::{marks, notation, words};
use crate::text;

/// Those in which day and month cannot be mistaken for each other.
const DATE_FORMS: [&str; 3] = ["%Y-%m-%d", "%B %d, %Y", "%d %B %Y"];
/// Texts that are so alike may be spellings of one word.
const LEAST_LIKENESS: f64 = 0.8;
const MOST_SPELT_BYTES: usize = 200;

/// What an answer comes to, whatever it is dressed in.
#[derive(Clone, Debug)]
pub(crate) struct Gist {
    /// The answer taken as it stands.
    whole: Meaning,
    /// The result that it marks, if it marks one.
    result: Option<Meaning>,
}

#[derive(Clone, Debug, PartialEq)]
enum Meaning {
    Json(Value),
    Quantity(Quantity),
    /// With the meaning of the option's words, where they are known.
    Choice(Choice, Option<Box<Meaning>>),
    /// Several lines, in which case and indentation count.
    Lines(Vec<String>),
    Truth(bool),
    Date(NaiveDate),
    Words(String),
}

/// How an answer stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Same,
    /// It may well be the same, in a form that is not understood.
    Unclear,
    /// The two have no word in common, and only a reader could know them for one thing.
    OtherWords,
    Different,
}

impl Gist {
    /// `problem` may list options.
    pub(crate) fn of(answer: &str, problem: &str) -> Self {
        let marked = super::the_one(marks::all(answer));
        Self {
            whole: Meaning::of(answer, Some(problem)),
            result: marked.map(|found| Meaning::of(&found.answer, Some(problem))),
        }
    }

    pub(super) fn of_whole(answer: &str) -> Self {
        Self {
            whole: Meaning::of(answer, None),
            result: None,
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let mut meanings = self.meanings();
        meanings.any(|own| other.meanings().any(|other| own.is_same(other)))
    }

    pub(crate) fn is_rounding_of(&self, exact: &Self) -> bool {
        matches!((self.meant(), exact.meant()), (Meaning::Quantity(own), Meaning::Quantity(exact)) if own.is_rounding_of(exact))
    }

    pub(super) fn is_truth(&self) -> bool {
        matches!(self.meant(), Meaning::Truth(_))
    }

    fn meant(&self) -> &Meaning {
        self.result.as_ref().unwrap_or(&self.whole)
    }

    pub(crate) fn is_quantity(&self) -> bool {
        self.meanings()
            .any(|meaning| matches!(meaning, Meaning::Quantity(_)))
    }

    fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        [&self.whole].into_iter().chain(&self.result)
    }
}

impl Likeness {
    pub(crate) fn of(answer: &str, expected: &str, problem: &str) -> Self {
        let [own, other] = [answer, expected].map(|text| Gist::of(text, problem));
        if own.is_same(&other) {
            return Self::Same;
        }
        let [answer, expected] = [answer, expected].map(|text| {
            super::the_one(marks::all(text)).map_or(text.to_owned(), |found| found.answer)
        });
        let is_listed = |gist: &Gist| match gist.meant() {
            Meaning::Choice(choice, _) => !choice.may_be_initial,
            meaning => (choice::options_in(problem).iter())
                .any(|(_, words)| Meaning::of_words(words, Some(problem)).is_same(meaning)),
        };
        match (own.meant(), other.meant()) {
            _ if is_listed(&own) && is_listed(&other) => Self::Different,
            (Meaning::Quantity(own), Meaning::Quantity(other)) if own.may_be(other) => {
                Self::Unclear
            }
            (Meaning::Quantity(_), Meaning::Quantity(_))
            | (Meaning::Truth(_), Meaning::Truth(_))
            | (Meaning::Date(_), Meaning::Date(_))
            | (Meaning::Json(_), Meaning::Json(_)) => Self::Different,
            (_, Meaning::Truth(_)) => Self::Unclear,
            (_, Meaning::Choice(choice, _)) if !choice.may_be_initial => {
                let options = choice::options_in(problem);
                let listed = options.iter().find(|(letter, _)| *letter == choice.letter);
                let by_words = listed.map(|(_, words)| Self::of_texts(&answer, words));
                by_words
                    .unwrap_or(Self::Unclear)
                    .min(Self::of_texts(&answer, &choice.letter.to_string()))
            }
            // The order is what was asked for.
            _ if words::is_rearranged(&expected, problem)
                && words::are_mostly_in(&answer, problem) =>
            {
                Self::Different
            }
            (_, Meaning::Quantity(_))
                if !answer.contains(char::is_numeric) && words::all_in(&answer).len() <= 2 =>
            {
                Self::Unclear
            }
            _ => Self::of_texts(&answer, &expected),
        }
    }

    /// Where their figures tell nothing, their words do.
    fn of_texts(answer: &str, expected: &str) -> Self {
        let mut figures = [answer, expected].map(words::figures_in);
        // A single number may come with a scale, or with more places.
        if figures.iter().any(|all| all.len() == 1) {
            figures = figures.map(|all| {
                all.iter()
                    .map(|digits| digits.trim_end_matches('0').to_owned())
                    .collect()
            });
        }
        let [own, other] = figures;
        if !own.is_empty() && !other.is_empty() {
            return match own.is_subset(&other) || other.is_subset(&own) {
                true => Self::Unclear,
                false => Self::Different,
            };
        }
        let [own, other] = [answer, expected].map(|text| BTreeSet::from_iter(words::all_in(text)));
        // Some scripts put no space between words.
        let holds = |whole: &str, part: &str| !part.is_ascii() && whole.contains(part.trim());
        let is_spelt_alike = answer.len().max(expected.len()) <= MOST_SPELT_BYTES
            && strsim::normalized_levenshtein(answer, expected) >= LEAST_LIKENESS;
        match !own.is_disjoint(&other)
            || is_spelt_alike
            || holds(answer, expected)
            || holds(expected, answer)
        {
            true => Self::Unclear,
            false => Self::OtherWords,
        }
    }
}

impl Meaning {
    /// With no `problem`, a number may have any word after it.
    fn of(answer: &str, problem: Option<&str>) -> Self {
        let answer = text::unfenced(answer).trim();
        if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(answer) {
            return Self::Json(json);
        }
        if notation::undressed(answer).contains('\n') {
            let lines = answer
                .lines()
                .map(str::trim_end)
                .filter(|line| !line.is_empty());
            return Self::Lines(lines.map(String::from).collect());
        }
        let options = choice::options_in(problem.unwrap_or_default());
        let choice = Choice::read(answer)
            .or_else(|| Choice::after_its_words(answer, &options))
            .or_else(|| {
                Choice::read(&notation::plain(answer)).filter(|choice| choice.words.is_empty())
            });
        let Some(mut choice) = choice else {
            return Self::of_words(answer, problem);
        };
        let listed = options.iter().find(|(letter, _)| *letter == choice.letter);
        let words = listed
            .map(|(_, words)| *words)
            .or(Some(&choice.words))
            .filter(|words| !words.is_empty());
        let words = words.map(|words| Box::new(Self::of_words(words, problem)));
        choice.may_be_initial &= listed.is_none();
        Self::Choice(choice, words)
    }

    fn of_words(answer: &str, problem: Option<&str>) -> Self {
        let plain = notation::plain(answer);
        let date = DATE_FORMS
            .iter()
            .find_map(|form| NaiveDate::parse_from_str(&plain, form).ok());
        // A smaller year is more likely a sum, as in `5-3-1`.
        if let Some(date) = date.filter(|date| date.year() >= 1000) {
            return Self::Date(date);
        }
        match (Quantity::read(answer, &plain, problem), plain.as_str()) {
            (Some(quantity), _) => Self::Quantity(quantity),
            (None, "yes" | "true") => Self::Truth(true),
            (None, "no" | "false") => Self::Truth(false),
            (None, _) => {
                let listed = without_subject(&plain)
                    .replace(", and ", ", ")
                    .replace(" and ", ", ");
                Self::Words(notation::without_idle_spaces(&words::without_commas(
                    &listed,
                )))
            }
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Quantity(own), Self::Quantity(other)) => own.is_same(other),
            (Self::Choice(own, own_words), Self::Choice(other, other_words)) => {
                let may_be_names = own.may_be_initial && other.may_be_initial;
                own.letter == other.letter && (!may_be_names || own_words == other_words)
            }
            (Self::Choice(_, words), other) | (other, Self::Choice(_, words)) => {
                words.as_ref().is_some_and(|words| words.is_same(other))
            }
            (Self::Json(Value::Array(items)), listed @ Self::Words(_))
            | (listed @ Self::Words(_), Self::Json(Value::Array(items))) => {
                let plain = |item: &Value| item.as_str().map_or(item.to_string(), String::from);
                Self::of_words(&itertools::join(items.iter().map(plain), ", "), None) == *listed
            }
            _ => self == other,
        }
    }
}

/// `x = 2π` is `2π`, and `the Nile` is `Nile`.
fn without_subject(plain: &str) -> &str {
    match plain.split_once('=') {
        Some((name, value)) if name.trim().len() == 1 && !value.contains('=') => value,
        _ => plain.strip_prefix("the ").unwrap_or(plain),
    }
}
