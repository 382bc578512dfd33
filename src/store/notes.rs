//! Small facts, kept as JSON under a key.

use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Database, Fault, Survive, decode, encode};
use crate::Result;

fn find<T: DeserializeOwned + Default>(db: &Connection, key: &str) -> Result<T, Fault> {
    let mut statement = db.prepare_cached("SELECT value FROM notes WHERE key = ?1")?;
    let json: Option<String> = statement.query_row([key], |row| row.get(0)).optional()?;
    Ok(json.as_deref().map(decode).transpose()?.unwrap_or_default())
}

impl Database {
    pub(crate) fn note<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        self.read(|db| find(db, key))
    }

    /// Changes a note in one transaction, so that processes do not undo each other's changes.
    pub(crate) fn update_note<T>(&self, key: &str, change: impl FnOnce(&mut T)) -> Result<()>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        self.write(Survive::Crash, |db| {
            let mut note = find(db, key)?;
            change(&mut note);
            db.prepare_cached("INSERT OR REPLACE INTO notes VALUES (?1, ?2)")?
                .execute((key, encode(&note)?))?;
            Ok(())
        })
    }

    pub(crate) fn remove_notes(&self, prefix: &str) -> Result<()> {
        self.write(Survive::Crash, |db| {
            db.execute("DELETE FROM notes WHERE instr(key, ?1) = 1", [prefix])?;
            Ok(())
        })
    }
}
