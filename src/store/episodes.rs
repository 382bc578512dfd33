//! Judged attempts, with their search terms and embeddings.

use rusqlite::Row;
use serde::Serialize;

use super::{Database, Survive};
use crate::{Result, text};

const COLUMNS: &str = "id, time, successful, proven, lesson, provider, problem, answer, evaluation, project, private_to";
/// How much of a problem is searched and embedded.
pub(crate) const INDEXED_CHARS: usize = 2000;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Episode {
    pub(crate) id: String,
    pub(crate) time: String,
    pub(crate) was_successful: bool,
    /// Its lesson was in the prompt of an answer that passed a check.
    pub(crate) proven: bool,
    pub(crate) lesson: Option<String>,
    pub(crate) provider: String,
    pub(crate) problem: String,
    pub(crate) answer: String,
    pub(crate) evaluation: String,
    /// It is recalled only in this project. Empty if that is not known, and then it is never recalled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) project: Option<String>,
    /// The user's own model that it was learned on. It is not sent to a hosted one unasked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) private_to: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Counts {
    pub(crate) total_episodes: u32,
    pub(crate) successful_episodes: u32,
    pub(crate) failed_episodes: u32,
    pub(crate) lessons: u32,
}

/// An episode's place in the table, by which the indexes know it.
pub(crate) type Seq = i64;

fn episode_of(row: &Row<'_>) -> rusqlite::Result<Episode> {
    Ok(Episode {
        id: row.get("id")?,
        time: row.get("time")?,
        was_successful: row.get("successful")?,
        proven: row.get("proven")?,
        lesson: row.get("lesson")?,
        provider: row.get("provider")?,
        problem: row.get("problem")?,
        answer: row.get("answer")?,
        evaluation: row.get("evaluation")?,
        project: row.get("project")?,
        private_to: row.get("private_to")?,
    })
}

impl Database {
    /// Adds the episodes whose ids are new, and says how many those were.
    pub(crate) fn add_episodes(&self, episodes: &[Episode]) -> Result<usize> {
        self.write(Survive::Crash, || {
            episodes
                .iter()
                .map(|episode| self.add_episode(episode))
                .sum()
        })
    }

    fn add_episode(&self, episode: &Episode) -> Result<usize> {
        let insert = format!(
            "INSERT OR IGNORE INTO episodes ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        );
        let cells = (
            &episode.id,
            &episode.time,
            episode.was_successful,
            episode.proven,
            &episode.lesson,
            &episode.provider,
            &episode.problem,
            &episode.answer,
            &episode.evaluation,
            &episode.project,
            &episode.private_to,
        );
        let added = self.execute(&insert, cells)?;
        if added > 0 && episode.lesson.is_some() {
            let index = "INSERT INTO episode_terms (rowid, terms) VALUES (?1, ?2)";
            let terms = text::terms(&text::clip(&episode.problem, INDEXED_CHARS)).join(" ");
            self.execute(index, (self.connection.last_insert_rowid(), terms))?;
        }
        Ok(added)
    }

    fn episodes(&self, tail: &str, argument: impl rusqlite::ToSql) -> Result<Vec<Episode>> {
        let sql = format!("SELECT {COLUMNS} FROM episodes {tail}");
        self.rows(&sql, [argument], episode_of)
    }

    /// Keeps the newest `most` episodes, and none from before `cutoff`.
    pub(crate) fn trim_episodes(&self, most: u32, cutoff: Option<&str>) -> Result<()> {
        let surplus = "FROM episodes WHERE time < coalesce(?2, '')
                       OR seq IN (SELECT seq FROM episodes ORDER BY time DESC, seq DESC LIMIT -1 OFFSET ?1)";
        // Usually there is nothing to drop, and then no other process is waited for.
        let has_surplus = format!("SELECT EXISTS (SELECT 1 {surplus})");
        if self.value(&has_surplus, (most, cutoff))? == Some(true) {
            let delete = format!("DELETE {surplus}");
            self.write(Survive::Crash, || self.execute(&delete, (most, cutoff)))?;
        }
        Ok(())
    }

    pub(crate) fn mark_proven(&self, ids: &[String]) -> Result<()> {
        let sql = "UPDATE episodes SET proven = 1 WHERE id = ?1";
        let mark = |id| self.execute(sql, [id]).map(drop);
        self.write(Survive::Crash, || ids.iter().try_for_each(mark))
    }

    pub(crate) fn episode_counts(&self) -> Result<Counts> {
        let sql = "SELECT count(*), coalesce(sum(successful), 0), count(lesson) FROM episodes";
        let (total_episodes, successful_episodes, lessons): (u32, u32, u32) =
            self.sql(|db| db.query_row(sql, [], |row| row.try_into()))?;
        Ok(Counts {
            total_episodes,
            successful_episodes,
            failed_episodes: total_episodes - successful_episodes,
            lessons,
        })
    }

    pub(crate) fn has_lessons(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM episodes WHERE lesson IS NOT NULL)";
        Ok(self.value(sql, [])? == Some(true))
    }

    pub(crate) fn latest_episodes(&self, limit: u32) -> Result<Vec<Episode>> {
        self.episodes("ORDER BY time DESC, seq DESC LIMIT ?1", limit)
    }

    pub(crate) fn episodes_with_prefix(&self, prefix: &str) -> Result<Vec<Episode>> {
        self.episodes("WHERE instr(id, ?1) = 1", prefix)
    }

    pub(crate) fn episode(&self, seq: Seq) -> Result<Option<Episode>> {
        Ok(self.episodes("WHERE seq = ?1", seq)?.pop())
    }

    /// Removes one episode, or all of them.
    pub(crate) fn forget_episodes(&self, id: Option<&str>) -> Result<usize> {
        let sql = "DELETE FROM episodes WHERE ?1 IS NULL OR id = ?1";
        let forgotten = self.write(Survive::PowerLoss, || self.execute(sql, [id]))?;
        self.compact()?;
        Ok(forgotten)
    }

    /// Episodes with a lesson whose problem has some of `terms`, best match first. With `project`, none from another.
    pub(crate) fn matching_episodes(
        &self,
        terms: &[String],
        project: Option<&str>,
        limit: u32,
    ) -> Result<Vec<Seq>> {
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        // Terms are letters and digits only, so in quotes they cannot be read as operators.
        let quoted = Vec::from_iter(terms.iter().map(|term| format!("\"{term}\"")));
        let sql = "SELECT seq FROM episode_terms JOIN episodes ON seq = episode_terms.rowid
                   WHERE terms MATCH ?1 AND coalesce(project = ?3, true) ORDER BY rank, seq DESC LIMIT ?2";
        self.rows(sql, (quoted.join(" OR "), limit, project), |row| row.get(0))
    }
}

#[cfg(feature = "local")]
impl Database {
    /// The problems of the newest lessons after `after` that `model` has not embedded yet.
    pub(crate) fn unembedded(
        &self,
        model: &str,
        after: Seq,
        limit: u32,
    ) -> Result<Vec<(Seq, String)>> {
        let sql = "SELECT seq, problem FROM episodes WHERE lesson IS NOT NULL AND seq > ?3
                   AND NOT EXISTS (SELECT 1 FROM embeddings WHERE episode = seq AND model = ?1) ORDER BY seq DESC LIMIT ?2";
        self.rows(sql, (model, limit, after), |row| row.try_into())
    }

    pub(crate) fn set_embedding(&self, seq: Seq, model: &str, vector: &[u8]) -> Result<()> {
        let sql =
            "INSERT OR REPLACE INTO embeddings SELECT seq, ?2, ?3 FROM episodes WHERE seq = ?1";
        self.write(Survive::Crash, || self.execute(sql, (seq, model, vector)))?;
        Ok(())
    }

    /// `rate` applied to every vector that `model` made. With `project`, to none from another.
    pub(crate) fn rate_embeddings(
        &self,
        model: &str,
        project: Option<&str>,
        rate: impl Fn(&[u8]) -> f32,
    ) -> Result<Vec<(Seq, f32)>> {
        let sql = "SELECT episode, vector FROM embeddings WHERE model = ?1
                   AND episode NOT IN (SELECT seq FROM episodes WHERE project <> ?2)";
        self.rows(sql, (model, project), |row| {
            Ok((row.get(0)?, rate(row.get_ref(1)?.as_blob()?)))
        })
    }
}
