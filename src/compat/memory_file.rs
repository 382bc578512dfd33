//! The `memory.json` of reasoning-tools 3.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::model::catalog::OLLAMA;
use crate::store::episodes::Episode;
use crate::store::{Store, stamp};
use crate::{Error, Result, files};

const MAX_FILE_BYTES: usize = 256 << 20;
/// The note of the episodes that have been imported. One that was then forgotten must not come back.
const IMPORTED: &str = "imported/episodes";

#[derive(Deserialize)]
struct File {
    /// It may be null. A file without it is of another kind.
    #[serde(deserialize_with = "Option::deserialize")]
    episodes: Option<Vec<Old>>,
}

#[derive(Deserialize)]
struct Old {
    id: String,
    problem: String,
    timestamp: DateTime<Utc>,
    #[serde(default)]
    final_answer: String,
    #[serde(default)]
    was_successful: bool,
    #[serde(default)]
    failure_reason: String,
    #[serde(default)]
    reflection: String,
    #[serde(default)]
    provider: String,
}

/// Says how many episodes were new, and how many the file holds.
pub(crate) async fn import(store: &Store, path: PathBuf) -> Result<(usize, usize)> {
    let import = store.with(move |db| {
        let mut episodes = read(&path)?;
        let total = episodes.len();
        let seen: BTreeSet<String> = db.note(IMPORTED)?;
        episodes.retain(|episode| !seen.contains(&episode.id));
        if episodes.is_empty() {
            return Ok((0, total));
        }
        let added = db.add_episodes(&episodes)?;
        let ids = episodes.into_iter().map(|episode| episode.id);
        db.update_note(IMPORTED, |seen: &mut BTreeSet<String>| seen.extend(ids))?;
        Ok((added, total))
    });
    import.await
}

fn read(path: &Path) -> Result<Vec<Episode>> {
    let file: File =
        serde_json::from_str(&files::read_up_to(path, MAX_FILE_BYTES)?).map_err(|error| {
            Error::usage(
                format!("{} is not a memory file: {error}", path.display()),
                "correct it or move it away",
            )
        })?;
    let episode = |old: Old| Episode {
        id: old.id,
        time: stamp(old.timestamp),
        was_successful: old.was_successful,
        proven: false,
        lesson: Some(old.reflection).filter(|lesson| !lesson.trim().is_empty()),
        project: None,
        private_to: (old.provider == OLLAMA).then(|| OLLAMA.into()),
        provider: old.provider,
        problem: old.problem,
        answer: old.final_answer,
        evaluation: old.failure_reason,
    };
    Ok(file.episodes.into_iter().flatten().map(episode).collect())
}
