//! Runs and forge sessions, and what they have written down.

use std::collections::BTreeSet;

use rusqlite::Row;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Database, Status, Survive, encode, now};
use crate::{Error, Result, text};

/// The `kind` of a forge session. A strategy run's is its algorithm's name.
pub(crate) const SESSION: &str = "forge";
const HEAD_COLUMNS: &str = "id, kind, status, title, created, updated";

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Head {
    #[serde(rename = "run_id")]
    pub(crate) id: String,
    #[serde(rename = "algorithm")]
    pub(crate) kind: String,
    pub(crate) status: Status,
    pub(crate) title: String,
    pub(crate) created: String,
    pub(crate) updated: String,
}

impl Head {
    pub(crate) fn is_session(&self) -> bool {
        self.kind == SESSION
    }
}

/// What a run writes down. Each kind has its own keys.
#[derive(Clone, Copy, Debug, strum::AsRefStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum ItemKind {
    Journal,
    /// Journal entries whose questions were put again.
    Superseded,
    /// Requests that gave no reply.
    Lost,
    /// What had arrived of replies that were never finished.
    Fragments,
    Preambles,
    LongTasks,
    /// The pieces of a context that is too large to lie in the spec.
    Context,
    Attachments,
    /// Results that a later run may take.
    Reusable,
    Events,
    Steps,
}

/// Which kinds of run an id may mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Among {
    All,
    /// Forge sessions, and runs that wait for a step.
    Sessions,
    StrategyRuns,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub(crate) kind: Option<String>,
    pub(crate) status: Option<Status>,
    pub(crate) since: Option<String>,
    pub(crate) limit: usize,
}

pub(crate) fn new_id() -> String {
    format!("{:012x}", fastrand::u64(..1 << 48))
}

pub(crate) fn is_id(id: &str) -> bool {
    id.len() == 12
        && id
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn head_of(row: &Row<'_>) -> rusqlite::Result<Head> {
    let (id, kind, status, title, created, updated) = row.try_into()?;
    Ok(Head {
        id,
        kind,
        status,
        title,
        created,
        updated,
    })
}

/// One run's rows, inside a transaction.
pub(crate) struct RunRows<'a> {
    db: &'a Database,
    id: &'a str,
}

impl RunRows<'_> {
    /// False when the run exists already.
    pub(crate) fn create(
        &self,
        kind: &str,
        status: Status,
        title: &str,
        spec: &impl Serialize,
    ) -> Result<bool> {
        let sql = "INSERT OR IGNORE INTO runs (id, kind, status, title, created, updated, spec) VALUES (?1, ?2, ?3, ?4, ?5, ?5, '{}')";
        let title = text::one_line(title, 120);
        let is_new = self
            .db
            .execute(sql, (self.id, kind, status.name(), title, now()))?
            == 1;
        if is_new {
            self.set_spec(spec)?;
        }
        Ok(is_new)
    }

    fn cell_of(&self, value: &impl Serialize) -> Result<String> {
        (self.db).split(self.id, |into| Ok(serde_json::to_writer(into, value)?))
    }

    pub(crate) fn head(&self) -> Result<Head> {
        self.column(HEAD_COLUMNS, head_of)
    }

    pub(crate) fn spec<T: DeserializeOwned>(&self) -> Result<T> {
        self.db
            .joined(&self.column("spec", |row| row.get::<_, String>(0))?)
    }

    pub(crate) fn outcome<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let json: Option<String> = self.column("outcome", |row| row.get(0))?;
        // Read in two steps, so that the parser's buffer is gone before serde copies the flattened fields.
        let value = json.map(|json| self.db.joined(&json)).transpose()?;
        let outcome = value.map(serde_json::from_value).transpose();
        outcome.map_err(super::undecodable)
    }

    /// The provider, the model and the dollars in its outcome, with none of the long fields read.
    pub(crate) fn bill(&self) -> (Option<String>, Option<String>, Option<f64>) {
        let columns =
            "outcome ->> '$.provider', outcome ->> '$.model', outcome ->> '$.usage.cost_usd'";
        self.column(columns, |row| row.try_into())
            .unwrap_or_default()
    }

    fn column<T>(&self, columns: &str, get: fn(&Row<'_>) -> rusqlite::Result<T>) -> Result<T> {
        let sql = format!("SELECT {columns} FROM runs WHERE id = ?1");
        let mut found = self.db.rows(&sql, [self.id], get)?;
        found.pop().ok_or_else(|| unknown(self.id))
    }

    fn execute(&self, sql: &str, params: impl rusqlite::Params) -> Result<()> {
        self.db.execute(sql, params).map(drop)
    }

    pub(crate) fn set_status(&self, status: Status) -> Result<()> {
        let sql = "UPDATE runs SET status = ?2, updated = ?3 WHERE id = ?1";
        self.execute(sql, (self.id, status.name(), now()))
    }

    pub(crate) fn set_follows(&self, earlier: &str) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO follow_ups (run, follows) VALUES (?1, ?2)";
        self.execute(sql, (self.id, earlier))
    }

    pub(crate) fn delete(&self) -> Result<()> {
        self.execute("DELETE FROM runs WHERE id = ?1", [self.id])
    }

    pub(crate) fn set_spec(&self, spec: &impl Serialize) -> Result<()> {
        let sql = "UPDATE runs SET spec = ?2 WHERE id = ?1";
        self.execute(sql, (self.id, self.cell_of(spec)?))
    }

    pub(crate) fn set_outcome(&self, kind: &str, outcome: &impl Serialize) -> Result<()> {
        let sql = "UPDATE runs SET kind = ?2, outcome = ?3 WHERE id = ?1";
        self.execute(sql, (self.id, kind, self.cell_of(outcome)?))
    }

    /// Stores an item, unless its key is taken.
    pub(crate) fn put(&self, kind: ItemKind, key: &str, json: &str) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO items (run, shelf, key, value) VALUES (?1, ?2, ?3, ?4)";
        let cell = (self.db).split(self.id, |into| into.write_all(json.as_bytes()))?;
        self.execute(sql, (self.id, kind.as_ref(), key, cell))
    }

    pub(crate) fn replace(&self, kind: ItemKind, key: &str, value: &impl Serialize) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO items (run, shelf, key, value) VALUES (?1, ?2, ?3, ?4)";
        self.execute(sql, (self.id, kind.as_ref(), key, self.cell_of(value)?))
    }

    pub(crate) fn remove(&self, kind: ItemKind, key: &str) -> Result<()> {
        let sql = "DELETE FROM items WHERE run = ?1 AND shelf = ?2 AND key = ?3";
        self.execute(sql, (self.id, kind.as_ref(), key))
    }

    /// Deletes the other items of this kind.
    pub(crate) fn keep_only(&self, kind: ItemKind, keys: &BTreeSet<String>) -> Result<()> {
        let sql = "DELETE FROM items WHERE run = ?1 AND shelf = ?2 AND key NOT IN (SELECT value FROM json_each(?3))";
        self.execute(sql, (self.id, kind.as_ref(), encode(keys)?))
    }

    pub(crate) fn item<T: DeserializeOwned>(&self, kind: ItemKind, key: &str) -> Result<Option<T>> {
        let sql = "SELECT value FROM items WHERE run = ?1 AND shelf = ?2 AND key = ?3";
        self.db.json(sql, (self.id, kind.as_ref(), key))
    }

    pub(crate) fn count(&self, kind: ItemKind) -> Result<usize> {
        let sql = "SELECT count(*) FROM items WHERE run = ?1 AND shelf = ?2";
        let count: Option<u32> = self.db.value(sql, (self.id, kind.as_ref()))?;
        Ok(count.unwrap_or_default() as usize)
    }

    /// The items of one kind, in order of arrival.
    pub(crate) fn values<T: DeserializeOwned>(&self, kind: ItemKind) -> Result<Vec<T>> {
        let items = self.items(kind)?;
        Ok(items.into_iter().map(|(_, value)| value).collect())
    }

    /// The same, with their keys.
    pub(crate) fn items<T: DeserializeOwned>(&self, kind: ItemKind) -> Result<Vec<(String, T)>> {
        let sql = "SELECT key, value FROM items WHERE run = ?1 AND shelf = ?2 ORDER BY seq";
        let decoded = |(key, json): (String, String)| Ok(Some((key, self.db.joined(&json)?)));
        let params = (self.id, kind.as_ref());
        self.db
            .scan(sql, params, usize::MAX, |row| row.try_into(), decoded)
    }
}

fn unknown(id: &str) -> Error {
    Error::usage(
        format!("there is no run or session `{}`", text::clip(id, 40)),
        "`rtk runs list` shows the ids",
    )
}

impl Database {
    pub(crate) fn read_run<T>(
        &self,
        id: &str,
        work: impl FnOnce(&RunRows<'_>) -> Result<T>,
    ) -> Result<T> {
        self.sql(|db| {
            let _snapshot = db.unchecked_transaction()?;
            Ok(work(&RunRows { db: self, id }))
        })?
    }

    pub(crate) fn write_run<T>(
        &self,
        id: &str,
        work: impl FnOnce(&RunRows<'_>) -> Result<T>,
    ) -> Result<T> {
        self.write(Survive::Crash, || work(&RunRows { db: self, id }))
    }

    /// As [`Self::write_run`], for what a person wrote and nobody could ask for again.
    pub(crate) fn write_run_durably<T>(
        &self,
        id: &str,
        work: impl FnOnce(&RunRows<'_>) -> Result<T>,
    ) -> Result<T> {
        self.write(Survive::PowerLoss, || work(&RunRows { db: self, id }))
    }

    /// The latest item with this key, whichever run has it.
    pub(crate) fn item_of_any_run<T: DeserializeOwned>(
        &self,
        kind: ItemKind,
        key: &str,
    ) -> Result<Option<T>> {
        // Written out, so that an index on the one kind is used.
        let sql = format!(
            "SELECT value FROM items WHERE shelf = '{}' AND key = ?1 ORDER BY seq DESC",
            kind.as_ref()
        );
        self.json(&sql, [key])
    }

    /// The run meant by an id, a unique prefix of one, or `last`. `among` narrows only `last`.
    pub(crate) fn find(&self, id: &str, among: Among) -> Result<Head> {
        let id = id.trim().to_lowercase();
        let (condition, argument) = match (id.as_str(), among) {
            ("", _) => return Err(unknown(&id)),
            ("last", Among::All) => ("kind <> ?1 ORDER BY seq DESC LIMIT 1", ""),
            ("last", Among::Sessions) => (
                "kind = ?1 OR status = 'waiting' ORDER BY seq DESC LIMIT 1",
                SESSION,
            ),
            ("last", Among::StrategyRuns) => ("kind <> ?1 ORDER BY seq DESC LIMIT 1", SESSION),
            (prefix, _) => ("id >= ?1 AND id < ?1 || 'g' LIMIT 4", prefix),
        };
        let sql = format!("SELECT {HEAD_COLUMNS} FROM runs WHERE {condition}");
        let mut found = self.rows(&sql, [argument], head_of)?;
        if found.len() > 1 {
            let ids: Vec<_> = found.iter().map(|head| head.id.as_str()).collect();
            return Err(Error::usage(
                format!("`{id}` could mean {}", ids.join(" or ")),
                "give more of the id",
            ));
        }
        let head = found.pop().ok_or_else(|| unknown(&id))?;
        Ok(self.noticing_death(head))
    }

    /// A strategy run that says it is running, but that nobody drives, has stopped.
    fn noticing_death(&self, mut head: Head) -> Head {
        if !head.is_session() && head.status == Status::Running && !self.is_claimed(&head.id) {
            head.status = Status::Stopped;
        }
        head
    }

    /// Those that pass the filter and `is_wanted`, newest first.
    pub(crate) fn list(
        &self,
        filter: &Filter,
        is_wanted: impl Fn(&RunRows<'_>) -> Result<bool>,
    ) -> Result<Vec<Head>> {
        // Written out, so that the indexes are used.
        let of_kind = if filter.kind.is_some() {
            "kind = ?1"
        } else {
            "?1 IS NULL"
        };
        let of_status = if filter.status == Some(Status::Waiting) {
            "status = 'waiting'"
        } else {
            "true"
        };
        let sql = format!(
            "SELECT {HEAD_COLUMNS} FROM runs WHERE {of_kind} AND {of_status} AND created >= coalesce(?2, '') ORDER BY seq DESC"
        );
        let params = (&filter.kind, &filter.since);
        self.scan(&sql, params, filter.limit, head_of, |head| {
            let head = self.noticing_death(head);
            let has_status = filter.status.is_none_or(|status| status == head.status);
            let id = &head.id;
            Ok((has_status && is_wanted(&RunRows { db: self, id })?).then_some(head))
        })
    }
}
