//! Where the replies of several models differ. It goes by their words, and so claims nothing of their meaning.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;

use super::{Room, View, bold, clipped, dim, prose, words};
use crate::answer::Gist;
use crate::cli::ui::aside;
use crate::run::{Event, EventKind};
use crate::text;

const COMPARED_CHARS: usize = 20_000;

pub(super) struct Opinions {
    problem: String,
    opinions: Vec<Opinion>,
}

struct Opinion {
    model: String,
    gist: Gist,
    /// Each with its terms.
    sentences: Vec<(String, HashSet<String>)>,
    terms: HashSet<String>,
}

impl Opinions {
    pub(super) fn new(problem: &str) -> Self {
        Self {
            problem: problem.into(),
            opinions: Vec::new(),
        }
    }

    /// The sentence with most words that another reply lacks, and those marked.
    fn most_its_own(&self, opinion: &Opinion, width: usize) -> Vec<String> {
        let is_own = |term: &String| {
            self.opinions
                .iter()
                .any(|other| !other.terms.contains(term))
        };
        let own_terms = |terms: &HashSet<String>| terms.iter().filter(|term| is_own(term)).count();
        let Some((sentence, _)) = opinion
            .sentences
            .iter()
            .min_by_key(|(_, terms)| Reverse(own_terms(terms)))
        else {
            return Vec::new();
        };
        let marked = |word: &str| match text::terms(word).iter().any(is_own) {
            true => aside().yellow().apply_to(word).to_string(),
            false => word.into(),
        };
        let lines = clipped(sentence, width.saturating_sub(2), 2);
        lines
            .iter()
            .map(|line| format!("  {}", line.split(' ').map(marked).join(" ")))
            .collect()
    }
}

impl View for Opinions {
    fn take(&mut self, event: &Event) -> bool {
        if event.kind != EventKind::Solution {
            return false;
        }
        let reply = text::clip(&event.content, COMPARED_CHARS);
        let sentences = reply
            .split_inclusive(['\n', '。'])
            .flat_map(|line| line.split_inclusive(". "));
        self.opinions.push(Opinion {
            model: words(event.node_id.as_deref().unwrap_or_default()),
            gist: Gist::of(&event.content, &self.problem),
            sentences: sentences
                .map(|sentence| (prose(sentence), HashSet::from_iter(text::terms(sentence))))
                .collect(),
            terms: HashSet::from_iter(text::terms(&reply)),
        });
        true
    }

    fn lines(&self, room: Room) -> Vec<String> {
        let [first, _, ..] = &self.opinions[..] else {
            return Vec::new();
        };
        if self
            .opinions
            .iter()
            .all(|other| other.gist.is_same(&first.gist))
        {
            return vec![dim(&format!(
                "all {} replies give the same answer",
                self.opinions.len()
            ))];
        }
        let mut lines = vec![dim("where the replies' words differ most")];
        for opinion in self.opinions.iter().sorted_by_key(|opinion| &opinion.model) {
            lines.push(bold(&opinion.model));
            lines.extend(self.most_its_own(opinion, room.width));
        }
        lines
    }
}
