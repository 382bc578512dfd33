//! What a run recalls from memory, and what it leaves there.

use std::sync::Arc;
use std::time::Duration;

use super::journal::{Found, Lesson};
use super::{Flow, Run, Services};
use crate::memory::{Audience, Memory};
use crate::signal::Signal;
use crate::store::episodes::Episode;
use crate::{Result, store, text};

const RECALLED: usize = 3;
/// How long a run spends embedding lessons that have not been embedded yet.
const INDEXING_PATIENCE: Duration = Duration::from_secs(1);
const KEPT_CHARS: usize = 20_000;

/// A run's access to the memory.
pub(crate) struct Lessons {
    pub(crate) memory: Arc<Memory>,
    pub(crate) may_store: bool,
    pub(crate) audience: Audience,
    /// The name of the user's own model that does the thinking. None for a hosted one.
    pub(crate) private_to: Option<String>,
}

pub(crate) struct JudgedAttempt<'a> {
    pub(crate) number: usize,
    pub(crate) answer: &'a str,
    pub(crate) evaluation: &'a str,
    pub(crate) was_successful: bool,
    pub(crate) lesson: Option<&'a str>,
}

impl Run {
    /// Lessons from problems like this one.
    pub(crate) async fn recall(&self, name: &str) -> Flow<Vec<Lesson>> {
        let key = self.key(name);
        let mut lessons = match self.recorded(&key, "") {
            Some(Found::Recall { lessons }) => lessons,
            _ => {
                let lessons = self.search_memory(&key).await?;
                let found = Found::Recall {
                    lessons: lessons.clone(),
                };
                self.write_down(&key, String::new(), found).await;
                lessons
            }
        };
        // The run may have been resumed on another model.
        if let Some(access) = &self.services().lessons {
            lessons.retain(|lesson| access.audience.may_see(lesson.private_to.as_deref()));
        }
        self.progress().has_seen_project |= lessons.iter().any(|lesson| lesson.is_of_project);
        Ok(lessons)
    }

    async fn search_memory(&self, key: &str) -> Flow<Vec<Lesson>> {
        let Some(access) = &self.services().lessons else {
            return Ok(Vec::new());
        };
        let observer = |signal: Signal<'_>| self.signal(key, signal);
        let search = access.memory.recall(
            &self.brief().problem,
            Some(&access.audience),
            RECALLED,
            INDEXING_PATIENCE,
            &observer,
        );
        let matches = self.unless_stopped(search).await?.unwrap_or_else(|error| {
            self.warn(&format!("no lessons were recalled: {error}"));
            Vec::new()
        });
        let episodes = matches.into_iter().map(|found| found.episode);
        let lessons = episodes.filter_map(|episode| {
            Some(Lesson {
                episode: episode.id,
                text: episode.lesson?,
                is_of_project: episode.project.is_some(),
                private_to: episode.private_to,
            })
        });
        Ok(lessons.collect())
    }

    /// Stores the attempt once, and gives its episode's id.
    pub(crate) async fn remember(&self, attempt: JudgedAttempt<'_>) -> String {
        let key = self.key(&attempt.number.to_string());
        let id = format!("{}-{key}", self.shared.id);
        let Some(access) = &self.services().lessons else {
            return id;
        };
        let brief = self.brief();
        let provider = self.progress().journal.credit(|reply| &reply.provider);
        // A lesson may repeat anything that its run saw: files, instructions, earlier runs, or what a check printed.
        let is_of_project = !brief.context.is_empty()
            || !brief.earlier.is_empty()
            || brief.system.is_some()
            || brief.schema.is_some()
            || self.progress().has_seen_project;
        let episode = Episode {
            id: id.clone(),
            time: store::now(),
            was_successful: attempt.was_successful,
            proven: false,
            lesson: attempt.lesson.map(String::from),
            provider: provider.unwrap_or_default(),
            problem: text::clip(&brief.problem, KEPT_CHARS).into(),
            answer: text::clip(attempt.answer, KEPT_CHARS).into(),
            evaluation: attempt.evaluation.into(),
            project: is_of_project.then(|| access.audience.project.clone()),
            private_to: access.private_to.clone(),
        };
        let retention = access.memory.retention;
        let add = move |db: &store::Database| {
            db.add_episodes(&[episode])?;
            retention.apply(db)
        };
        self.change_memory(add).await;
        id
    }

    /// Marks the lessons that led to a verified answer.
    pub(crate) async fn prove(&self, episodes: Vec<String>) {
        self.change_memory(move |db| db.mark_proven(&episodes))
            .await;
    }

    /// Does nothing in a run that may not store lessons.
    async fn change_memory(
        &self,
        change: impl FnOnce(&store::Database) -> Result<()> + Send + 'static,
    ) {
        let Services {
            lessons,
            writer,
            stop,
            ..
        } = self.services();
        if let Some(access) = lessons.as_ref().filter(|access| access.may_store) {
            writer.write_to(&access.memory.store, stop, change).await;
        }
    }
}
