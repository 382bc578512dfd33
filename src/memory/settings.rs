//! The settings of the memory.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use crate::Result;
use crate::config::{Config, Key, Kind};
use crate::store::{self, Database};

#[derive(Deserialize)]
pub(crate) struct Settings {
    path: Option<PathBuf>,
    #[serde(flatten)]
    pub(super) retention: Retention,
    #[cfg_attr(not(feature = "local"), allow(dead_code))]
    pub(super) embedding_model: String,
    pub(crate) share_private: bool,
}

/// Zero sets no bound.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Retention {
    max_episodes: u32,
    ttl_days: u64,
}

impl Settings {
    pub(crate) fn read(config: &Config) -> Result<Self> {
        let mut settings: Self = config.section("memory")?;
        let whole = |path: PathBuf| config.path("memory.path", &path.to_string_lossy());
        settings.path = settings.path.map(whole);
        Ok(settings)
    }

    /// None when lessons are kept in the main database.
    pub(crate) fn own_database(&self) -> Option<PathBuf> {
        self.path.clone().filter(|_| self.old_file().is_none())
    }

    /// A `memory.json` of reasoning-tools 3, which is only read.
    pub(crate) fn old_file(&self) -> Option<PathBuf> {
        let ending = self.path.as_ref()?.extension()?;
        (self.path.clone()).filter(|_| ending.eq_ignore_ascii_case("json"))
    }
}

impl Retention {
    /// Drops what is too old or too many.
    pub(crate) fn apply(self, db: &Database) -> Result<()> {
        let most = NonZero::new(self.max_episodes).map_or(u32::MAX, NonZero::get);
        let cutoff =
            (self.ttl_days > 0).then(|| store::ago(Duration::from_secs(self.ttl_days * 86_400)));
        db.trim_episodes(most, cutoff.as_deref())
    }
}

pub(crate) fn keys() -> Vec<Key> {
    vec![
        Key::new(
            "memory.path",
            Kind::Text,
            "A separate database for lessons, or an old memory.json to import",
        )
        .example(""),
        Key::new(
            "memory.max_episodes",
            Kind::Whole(0, 10_000_000),
            "Most episodes kept; 0 keeps all",
        )
        .default(10_000),
        Key::new(
            "memory.ttl_days",
            Kind::Whole(0, 36_500),
            "Days that an episode is kept; 0 is for ever",
        )
        .default(0),
        Key::new(
            "memory.embedding_model",
            Kind::Text,
            "BERT-family model for recall by meaning: a hub repository, a folder, or none",
        )
        .default("sentence-transformers/all-MiniLM-L6-v2"),
        Key::new(
            "memory.share_private",
            Kind::Switch,
            "Let hosted models see the lessons that were learned on your own",
        )
        .default(false),
    ]
}
