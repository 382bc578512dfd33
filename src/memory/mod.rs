//! Lessons from earlier attempts, recalled by words and by meaning.

#[cfg(feature = "local")]
mod embedder;
#[cfg(feature = "local")]
mod meaning;
mod settings;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use self::settings::Retention;
pub(crate) use self::settings::{Settings, keys};
use crate::config::Config;
use crate::signal::Observer;
use crate::store::episodes::{Episode, Seq};
use crate::store::{Database, Store};
use crate::{Error, Result, text};

/// A lesson is recalled when its problem is at least this alike, by words or by meaning.
const LEAST_OVERLAP: f32 = 0.5;
const LEAST_COSINE: f32 = 0.43;
const PROVEN_BONUS: f32 = 0.1;
const MAX_QUERY_TERMS: usize = 64;
/// How many lessons each way of searching puts forward, beyond those that are asked for.
const CANDIDATES: usize = 20;

pub(crate) struct Memory {
    pub(crate) store: Store,
    pub(crate) retention: Retention,
    #[cfg(feature = "local")]
    meaning: Option<meaning::Meaning>,
}

/// Whom lessons are recalled for.
pub(crate) struct Audience {
    /// A lesson that is bound to another project is left out.
    pub(crate) project: String,
    /// Whether a lesson from the user's own model of this name may be shown.
    pub(crate) keeps_private: Arc<dyn Fn(&str) -> bool + Send + Sync>,
}

impl Audience {
    pub(crate) fn may_see(&self, private_to: Option<&str>) -> bool {
        private_to.is_none_or(|name| (self.keeps_private)(name))
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Match {
    pub(crate) similarity: f32,
    #[serde(flatten)]
    pub(crate) episode: Episode,
}

impl Memory {
    #[cfg_attr(not(feature = "local"), allow(unused_variables))]
    pub(crate) fn new(config: &Config, settings: &Settings, store: Store) -> Self {
        Self {
            store,
            retention: settings.retention,
            #[cfg(feature = "local")]
            meaning: meaning::Meaning::new(config, &settings.embedding_model),
        }
    }

    /// Does `work` once the episodes that are too old or too many are gone.
    pub(crate) async fn tidied<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let retention = self.retention;
        self.store
            .with(move |db| {
                retention.apply(db)?;
                work(db)
            })
            .await
    }

    /// What [`Self::recall`] finds in any project, then the lessons that merely hold all the words.
    pub(crate) async fn search(
        &self,
        words: &str,
        limit: usize,
        observer: Observer<'_>,
    ) -> Result<Vec<Match>> {
        let mut found = self
            .recall(words, None, limit, Duration::MAX, observer)
            .await?;
        for episode in self.store.with(|db| db.latest_episodes(u32::MAX)).await? {
            let Some(lesson) = &episode.lesson else {
                continue;
            };
            let is_new = found
                .iter()
                .all(|known| known.episode.lesson != episode.lesson);
            if found.len() < limit
                && is_new
                && text::mentions(&format!("{} {lesson}", episode.problem), words)
            {
                let similarity =
                    words::overlap(&words::telling(words), &words::telling(&episode.problem));
                found.push(Match {
                    similarity,
                    episode,
                });
            }
        }
        Ok(found)
    }

    /// The distinct lessons of the problems most like this one, best first. Lessons that are not embedded yet get up to
    /// `patience` first.
    #[cfg_attr(not(feature = "local"), allow(unused_variables, unused_mut))]
    pub(crate) async fn recall(
        &self,
        problem: &str,
        audience: Option<&Audience>,
        limit: usize,
        patience: Duration,
        observer: Observer<'_>,
    ) -> Result<Vec<Match>> {
        if !self.tidied(Database::has_lessons).await? {
            return Ok(Vec::new());
        }
        let project = audience.map(|audience| audience.project.clone());
        let wanted = words::telling(problem);
        let terms = Vec::from_iter(wanted.iter().take(MAX_QUERY_TERMS).cloned());
        let (within, most) = (project.clone(), (CANDIDATES + limit) as u32);
        let by_words =
            (self.store).with(move |db| db.matching_episodes(&terms, within.as_deref(), most));
        let mut cosines = BTreeMap::from_iter(by_words.await?.into_iter().map(|seq| (seq, 0.0)));
        #[cfg(feature = "local")]
        if let Some(meaning) = &self.meaning {
            let nearest = meaning.nearest(&self.store, problem, project, patience, observer);
            cosines.extend(nearest.await?);
        }

        let mut found = Vec::new();
        for (episode, cosine) in self.newest_first(cosines).await? {
            let overlap = words::overlap(&wanted, &words::telling(&episode.problem));
            let may_see =
                audience.is_none_or(|audience| audience.may_see(episode.private_to.as_deref()));
            let is_of_unknown_project =
                audience.is_some() && episode.project.as_deref() == Some("");
            if may_see
                && !is_of_unknown_project
                && (overlap >= LEAST_OVERLAP || cosine >= LEAST_COSINE)
            {
                found.push(Match {
                    similarity: overlap.max(cosine),
                    episode,
                });
            }
        }
        let rank =
            |found: &Match| found.similarity + f32::from(found.episode.proven) * PROVEN_BONUS;
        found.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let mut seen = BTreeSet::new();
        found.retain(|found| seen.insert(found.episode.lesson.clone()));
        found.truncate(limit);
        Ok(found)
    }

    /// The episode whose id starts so, or else all. It gives their number.
    pub(crate) async fn forget(&self, start: Option<String>) -> Result<usize> {
        let forgotten = self.store.with(|db| {
            let id = start.map(|start| whole_id(db, start)).transpose()?;
            db.forget_episodes(id.as_deref())
        });
        forgotten.await
    }

    async fn newest_first(&self, cosines: BTreeMap<Seq, f32>) -> Result<Vec<(Episode, f32)>> {
        self.store
            .with(move |db| {
                let mut episodes = Vec::new();
                for (seq, cosine) in cosines.into_iter().rev() {
                    episodes.extend(db.episode(seq)?.map(|episode| (episode, cosine)));
                }
                Ok(episodes)
            })
            .await
    }
}

fn whole_id(db: &Database, start: String) -> Result<String> {
    match db.episodes_with_prefix(&start)?.as_slice() {
        found if found.iter().any(|episode| episode.id == start) => Ok(start),
        [only] if !start.is_empty() => Ok(only.id.clone()),
        found => Err(Error::usage(
            format!(
                "`{start}` matches {}",
                text::counted(found.len(), "episode")
            ),
            "`rtk memory list` shows the ids",
        )),
    }
}
