//! The scratchpad log.

use serde::{Deserialize, Serialize};

use super::{Database, Survive, decode, encode, now};
use crate::Result;
use crate::stored::is_default;
use crate::text::mentions;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Thought {
    pub(crate) id: i64,
    pub(crate) time: String,
    pub(crate) topic: Option<String>,
    pub(crate) thought: String,
    #[serde(flatten)]
    pub(crate) numbering: Option<Numbering>,
}

/// Where a numbered thought stands in its chain.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Numbering {
    pub(crate) thought_number: u64,
    pub(crate) total_thoughts: u64,
    pub(crate) next_thought_needed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_revision: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) revises_thought: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) branch_from_thought: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) branch_id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) needs_more_thoughts: bool,
}

impl Database {
    pub(crate) fn add_thought(
        &self,
        thought: &str,
        topic: Option<&str>,
        numbering: Option<Numbering>,
    ) -> Result<Thought> {
        let stored = numbering.as_ref().map(encode).transpose()?;
        let sql = "INSERT INTO thoughts (time, topic, thought, place) VALUES (?1, ?2, ?3, ?4)";
        self.write(Survive::PowerLoss, || {
            let time = now();
            self.execute(sql, (&time, topic, thought, &stored))?;
            Ok(Thought {
                id: self.connection.last_insert_rowid(),
                time,
                topic: topic.map(Into::into),
                thought: thought.into(),
                numbering,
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
        let sql = "SELECT id, time, topic, thought, place FROM thoughts WHERE ?1 IS NULL OR topic = ?1 ORDER BY id DESC";
        let matching = |(id, time, topic, thought, place): (_, _, _, String, Option<String>)| {
            if !mentions(&thought, words) {
                return Ok(None);
            }
            let numbering = place.map(|json| decode(json.as_bytes())).transpose()?;
            Ok(Some(Thought {
                id,
                time,
                topic,
                thought,
                numbering,
            }))
        };
        let mut found = self.scan(sql, [topic], limit, |row| row.try_into(), matching)?;
        found.reverse();
        Ok(found)
    }

    pub(crate) fn clear_thoughts(&self, topic: Option<&str>) -> Result<usize> {
        let sql = "DELETE FROM thoughts WHERE ?1 IS NULL OR topic = ?1";
        let cleared = self.write(Survive::PowerLoss, || self.execute(sql, [topic]))?;
        self.compact()?;
        Ok(cleared)
    }
}
