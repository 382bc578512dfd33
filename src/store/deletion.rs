//! Deleting runs. A follow-up holds the text of those before it, so none of them goes while it stays.

use std::collections::BTreeSet;

use super::runs::SESSION;
use super::{Database, Survive, encode};
use crate::{Error, Result, text};

impl Database {
    /// Removes a run and its lessons, and gives the ids of the follow-ups that went with it.
    pub(crate) fn delete(&self, id: &str, with_follow_ups: bool) -> Result<Vec<String>> {
        let sql = "WITH RECURSIVE later (id) AS (SELECT ?1 UNION SELECT run FROM follow_ups JOIN later ON follows = id)
                   SELECT id FROM later WHERE id <> ?1";
        let follow_ups = self.write(Survive::PowerLoss, || {
            let follow_ups: Vec<String> = self.rows(sql, [id], |row| row.get(0))?;
            if !follow_ups.is_empty() && !with_follow_ups {
                let later = text::some_of(&follow_ups, 5);
                return Err(Error::usage(
                    format!("nothing was deleted, since the text of {id} is also in what followed it up: {later}"),
                    "add --follow-ups to delete those too",
                ));
            }
            for id in follow_ups.iter().map(String::as_str).chain([id]) {
                let _claim = self.claim(id)?;
                self.execute("DELETE FROM runs WHERE id = ?1", [id])?;
                self.execute("DELETE FROM episodes WHERE instr(id, ?1) = 1", [id])?;
            }
            Ok(follow_ups)
        })?;
        self.compact()?;
        Ok(follow_ups)
    }

    /// Removes runs last touched before `cutoff`, but no unfinished session, none that is being driven, and none whose
    /// conversation goes on in a run that stays.
    pub(crate) fn prune(&self, cutoff: &str, dry_run: bool) -> Result<Vec<String>> {
        let old = "SELECT id FROM runs
               WHERE updated < ?1 AND status <> 'waiting' AND NOT (kind = ?2 AND status = 'running')";
        let followed = "WITH RECURSIVE held (id) AS (
                   SELECT follows FROM follow_ups WHERE run NOT IN (SELECT value FROM json_each(?1))
                   UNION SELECT follows FROM follow_ups JOIN held ON run = id
               ) SELECT id FROM held";
        let ids = self.write(Survive::PowerLoss, || {
            let mut ids: Vec<String> = self.rows(old, (cutoff, SESSION), |row| row.get(0))?;
            ids.retain(|id| !self.is_claimed(id));
            let held = self.rows(followed, [encode(&ids)?], |row| row.get::<_, String>(0))?;
            let held = BTreeSet::from_iter(held);
            ids.retain(|id| !held.contains(id));
            if !dry_run {
                let sql = "DELETE FROM runs WHERE id IN (SELECT value FROM json_each(?1))";
                self.execute(sql, [encode(&ids)?])?;
            }
            Ok(ids)
        })?;
        if !dry_run {
            self.compact()?;
        }
        Ok(ids)
    }
}
