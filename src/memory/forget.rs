//! Removing lessons.

use super::Memory;
use crate::store::Database;
use crate::{Error, Result, text};

impl Memory {
    /// The episode whose id starts so, or else all. It gives their number.
    pub(crate) async fn forget(&self, start: Option<String>) -> Result<usize> {
        let forgotten = self.store.with(|db| {
            let id = start.map(|start| whole_id(db, start)).transpose()?;
            db.forget_episodes(id.as_deref())
        });
        forgotten.await
    }
}

fn whole_id(db: &Database, start: String) -> Result<String> {
    let found = db.episodes_with_prefix(&start)?;
    if found.iter().any(|episode| episode.id == start) {
        return Ok(start);
    }
    match found.as_slice() {
        [only] if !start.is_empty() => Ok(only.id.clone()),
        _ => Err(Error::usage(
            format!(
                "`{start}` matches {}",
                text::counted(found.len(), "episode")
            ),
            "`rtk memory list` shows the ids",
        )),
    }
}
