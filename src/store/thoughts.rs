//! The scratchpad log.

use serde::Serialize;

use super::{Database, Survive, now};
use crate::Result;
use crate::text::mentions;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Thought {
    pub(crate) id: i64,
    pub(crate) time: String,
    pub(crate) topic: Option<String>,
    pub(crate) thought: String,
}

impl Database {
    pub(crate) fn add_thought(&self, thought: &str, topic: Option<&str>) -> Result<Thought> {
        self.write(Survive::PowerLoss, |db| {
            let time = now();
            let mut insert = db.prepare_cached(
                "INSERT INTO thoughts (time, topic, thought) VALUES (?1, ?2, ?3)",
            )?;
            let id = insert.insert((&time, topic, thought))?;
            Ok(Thought {
                id,
                time,
                topic: topic.map(Into::into),
                thought: thought.into(),
            })
        })
    }

    /// The latest `limit` thoughts that match, oldest first.
    pub(crate) fn thoughts(
        &self,
        topic: Option<&str>,
        words: &str,
        limit: usize,
    ) -> Result<Vec<Thought>> {
        self.read(|db| {
            let mut select = db.prepare(
                "SELECT id, time, topic, thought FROM thoughts WHERE ?1 IS NULL OR topic = ?1 ORDER BY id DESC",
            )?;
            let rows = select.query_map([topic], |row| {
                Ok(Thought { id: row.get(0)?, time: row.get(1)?, topic: row.get(2)?, thought: row.get(3)? })
            })?;
            let matching = rows.filter(|row| row.as_ref().map_or(true, |row| mentions(&row.thought, words)));
            let mut found = matching.take(limit).collect::<Result<Vec<_>, _>>()?;
            found.reverse();
            Ok(found)
        })
    }

    pub(crate) fn clear_thoughts(&self, topic: Option<&str>) -> Result<usize> {
        let cleared = self.write(Survive::PowerLoss, |db| {
            Ok(db.execute(
                "DELETE FROM thoughts WHERE ?1 IS NULL OR topic = ?1",
                [topic],
            )?)
        })?;
        self.compact()?;
        Ok(cleared)
    }
}
