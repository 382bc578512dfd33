//! Small facts, kept as JSON under a key.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Database, Survive, encode};
use crate::Result;

impl Database {
    pub(crate) fn note<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        let note = self.json("SELECT value FROM notes WHERE key = ?1", [key])?;
        Ok(note.unwrap_or_default())
    }

    /// Changes a note in one transaction, so that processes do not undo each other's changes.
    pub(crate) fn update_note<T>(&self, key: &str, change: impl FnOnce(&mut T)) -> Result<()>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        self.write(Survive::Crash, || {
            let mut note = self.note(key)?;
            change(&mut note);
            let sql = "INSERT OR REPLACE INTO notes VALUES (?1, ?2)";
            self.execute(sql, (key, encode(&note)?)).map(drop)
        })
    }

    pub(crate) fn remove_notes(&self, prefix: &str) -> Result<()> {
        let sql = "DELETE FROM notes WHERE instr(key, ?1) = 1";
        self.write(Survive::Crash, || self.execute(sql, [prefix]).map(drop))
    }
}
