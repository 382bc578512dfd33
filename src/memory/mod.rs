//! Lessons from earlier attempts, recalled by words and by meaning.

#[cfg(feature = "local")]
mod embedder;
mod legacy;
#[cfg(feature = "local")]
mod meaning;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use crate::Result;
use crate::config::Config;
use crate::model::request::Observer;
use crate::store::episodes::Episode;
use crate::store::{self, Store};

/// A lesson is recalled when its problem is at least this alike, by words or by meaning.
const LEAST_OVERLAP: f32 = 0.5;
const LEAST_COSINE: f32 = 0.43;
const PROVEN_BONUS: f32 = 0.1;
const MAX_QUERY_TERMS: usize = 64;

pub(crate) struct Memory {
    pub(crate) store: Store,
    most: u32,
    lifetime: Option<Duration>,
    #[cfg(feature = "local")]
    meaning: Option<meaning::Meaning>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Match {
    pub(crate) similarity: f32,
    #[serde(flatten)]
    pub(crate) episode: Episode,
}

impl Memory {
    /// Opens the file that `memory.path` names, or else uses `main`.
    pub(crate) fn open(config: &Config, main: impl FnOnce() -> Result<Store>) -> Result<Self> {
        let path = config.path("memory.path");
        let old_file = path.as_deref().filter(|path| {
            path.extension()
                .is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
        });
        let memory = Self {
            store: path
                .as_deref()
                .filter(|_| old_file.is_none())
                .map_or_else(main, Store::open)?,
            most: config
                .get("memory.max_episodes")
                .filter(|most| *most > 0)
                .unwrap_or(u32::MAX),
            lifetime: config
                .get::<u64>("memory.ttl_days")
                .filter(|days| *days > 0)
                .map(|days| Duration::from_secs(days * 86_400)),
            #[cfg(feature = "local")]
            meaning: meaning::Meaning::new(config),
        };
        if let Some(path) = old_file.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0))
        {
            memory.import(path)?;
        }
        Ok(memory)
    }

    /// Brings in an old `memory.json`. Says how many episodes were new, and how many it holds.
    pub(crate) fn import(&self, path: &Path) -> Result<(usize, usize)> {
        let mut episodes = legacy::read(path)?;
        let total = episodes.len();
        // What was imported once and then forgotten must not come back.
        let seen: BTreeSet<String> = self.store.note("imported/episodes")?;
        episodes.retain(|episode| !seen.contains(&episode.id));
        if episodes.is_empty() {
            return Ok((0, total));
        }
        let added = self.store.add_episodes(&episodes)?;
        self.store
            .update_note("imported/episodes", |seen: &mut BTreeSet<String>| {
                seen.extend(episodes.into_iter().map(|episode| episode.id))
            })?;
        Ok((added, total))
    }

    /// Drops what is too old or too many.
    pub(crate) fn tidy(&self) -> Result<()> {
        self.store
            .trim_episodes(self.most, self.lifetime.map(store::ago).as_deref())
            .map(drop)
    }

    pub(crate) fn remember(&self, episode: Episode) -> Result<()> {
        self.store.add_episodes(&[episode])?;
        self.tidy()
    }

    /// What [`Self::recall`] finds, then the lessons that merely hold all the words.
    pub(crate) async fn search(
        &self,
        words: &str,
        limit: usize,
        patience: Duration,
        observer: Observer<'_>,
    ) -> Result<Vec<Match>> {
        let mut found = self.recall(words, limit, patience, observer).await?;
        for episode in self.store.latest_episodes(u32::MAX)? {
            let holds_words = episode.lesson.as_ref().is_some_and(|lesson| {
                store::mentions(&format!("{} {lesson}", episode.problem), words)
            });
            if holds_words
                && found.len() < limit
                && found
                    .iter()
                    .all(|known| known.episode.lesson != episode.lesson)
            {
                found.push(Match {
                    similarity: words::overlap(
                        &words::telling(words),
                        &words::telling(&episode.problem),
                    ),
                    episode,
                });
            }
        }
        Ok(found)
    }

    /// The distinct lessons of the problems most like this one, best first.
    #[cfg_attr(not(feature = "local"), allow(unused_variables))]
    pub(crate) async fn recall(
        &self,
        problem: &str,
        limit: usize,
        patience: Duration,
        observer: Observer<'_>,
    ) -> Result<Vec<Match>> {
        self.tidy()?;
        if !self.store.has_lessons()? {
            return Ok(Vec::new());
        }
        let wanted = words::telling(problem);
        let query: Vec<_> = wanted
            .iter()
            .map(String::as_str)
            .take(MAX_QUERY_TERMS)
            .collect();
        #[cfg_attr(not(feature = "local"), allow(unused_mut))]
        let mut cosines: BTreeMap<_, f32> = self
            .store
            .matching_episodes(&query, 20 + limit as u32)?
            .into_iter()
            .map(|seq| (seq, 0.0))
            .collect();
        #[cfg(feature = "local")]
        if let Some(meaning) = &self.meaning {
            cosines.extend(
                meaning
                    .nearest(&self.store, problem, patience, observer)
                    .await?,
            );
        }

        let mut found = Vec::new();
        for (seq, cosine) in cosines.into_iter().rev() {
            let Some(episode) = self.store.episode(seq)? else {
                continue;
            };
            let overlap = words::overlap(&wanted, &words::telling(&episode.problem));
            if overlap >= LEAST_OVERLAP || cosine >= LEAST_COSINE {
                found.push(Match {
                    similarity: overlap.max(cosine),
                    episode,
                });
            }
        }
        let rank = |found: &Match| {
            found.similarity
                + if found.episode.proven {
                    PROVEN_BONUS
                } else {
                    0.0
                }
        };
        found.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let mut seen = BTreeSet::new();
        found.retain(|found| seen.insert(found.episode.lesson.clone()));
        found.truncate(limit);
        Ok(found)
    }
}
