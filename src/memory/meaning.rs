//! Finds lessons whose problems mean the same, in whatever words.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::OnceCell;

use super::CANDIDATES;
use super::embedder::{self, Embedder};
use crate::config::Config;
use crate::hub::Hub;
use crate::signal::{Observer, Signal};
use crate::store::Store;
use crate::store::episodes::{INDEXED_CHARS, Seq};
use crate::sync::blocking;
use crate::{Error, Result, text};

/// A slow download is taken up again by the next run.
const FETCH_PATIENCE: Duration = Duration::from_secs(30);
const EMBEDDED_AT_ONCE: u32 = 16;

pub(super) struct Meaning {
    hub: Hub,
    /// A repository on the hub, or a folder. Vectors are stored under this name.
    model: String,
    folder: Option<PathBuf>,
    /// None once it is known that the model cannot be had.
    embedder: OnceCell<Option<Arc<Embedder>>>,
    /// Every lesson up to this one is known to be embedded.
    embedded_through: AtomicI64,
}

impl Meaning {
    pub(super) fn new(config: &Config, model: &str) -> Option<Self> {
        if model == "none" {
            return None;
        }
        let folder =
            Some(config.path("memory.embedding_model", model)).filter(|folder| folder.is_dir());
        Some(Self {
            hub: Hub::new(config),
            model: folder
                .as_ref()
                .map_or(model.into(), |folder| folder.display().to_string()),
            folder,
            embedder: OnceCell::new(),
            embedded_through: AtomicI64::default(),
        })
    }

    async fn fetch(&self, observer: Observer<'_>) -> Result<[PathBuf; 3]> {
        if let Some(folder) = &self.folder {
            return Ok(embedder::FILES.map(|file| folder.join(file)));
        }
        let mut paths = <[PathBuf; 3]>::default();
        for (file, path) in embedder::FILES.into_iter().zip(&mut paths) {
            if !self.hub.has(&self.model, file) && self.hub.has_given_up_on(&self.model) {
                return Err(Error::setup("it could not be fetched earlier today", ""));
            }
            let fetched = self.hub.fetch(&self.model, file, observer).await;
            *path = fetched.inspect_err(|_| self.hub.give_up_on(&self.model))?;
        }
        Ok(paths)
    }

    async fn load(&self, observer: Observer<'_>) -> Option<Arc<Embedder>> {
        let loaded = async {
            let files = tokio::time::timeout(FETCH_PATIENCE, self.fetch(observer))
                .await
                .map_err(|_| anyhow::anyhow!("it is still downloading"))??;
            tokio::task::spawn_blocking(move || Embedder::load(files)).await?
        };
        match loaded.await {
            Ok(embedder) => Some(Arc::new(embedder)),
            Err(error) => {
                observer(Signal::Note(&format!(
                    "recalling by words alone, without {}: {error}",
                    self.model
                )));
                None
            }
        }
    }

    /// The nearest lessons, each with its cosine. Lessons not yet embedded get up to `patience` first.
    pub(super) async fn nearest(
        &self,
        store: &Store,
        problem: &str,
        project: Option<String>,
        patience: Duration,
        observer: Observer<'_>,
    ) -> Result<Vec<(Seq, f32)>> {
        let Some(embedder) = self.embedder.get_or_init(|| self.load(observer)).await else {
            return Ok(Vec::new());
        };
        let is_complete = self.embed_new_lessons(store, embedder, patience).await?;
        let wanted = embed(embedder, problem).await?;
        let model = self.model.clone();
        let rate = move |vector: &[u8]| embedder::likeness(&wanted, vector);
        let mut rated = store
            .with(move |db| db.rate_embeddings(&model, project.as_deref(), rate))
            .await?;
        if is_complete && let Some(newest) = rated.iter().map(|(seq, _)| *seq).max() {
            self.embedded_through.fetch_max(newest, Ordering::Relaxed);
        }
        rated.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        rated.truncate(CANDIDATES);
        Ok(rated)
    }

    /// False if time ran out first.
    async fn embed_new_lessons(
        &self,
        store: &Store,
        embedder: &Arc<Embedder>,
        patience: Duration,
    ) -> Result<bool> {
        let start = Instant::now();
        while start.elapsed() < patience {
            let model = self.model.clone();
            let after = self.embedded_through.load(Ordering::Relaxed);
            let batch = store
                .with(move |db| db.unembedded(&model, after, EMBEDDED_AT_ONCE))
                .await?;
            if batch.is_empty() {
                return Ok(true);
            }
            for (seq, problem) in batch {
                let (vector, model) = (embed(embedder, &problem).await?, self.model.clone());
                store
                    .with(move |db| db.set_embedding(seq, &model, &vector))
                    .await?;
            }
        }
        Ok(false)
    }
}

/// Empty for a text that the model cannot read.
async fn embed(embedder: &Arc<Embedder>, problem: &str) -> Result<Vec<u8>> {
    let (embedder, start) = (
        embedder.clone(),
        text::clip(problem, INDEXED_CHARS).into_owned(),
    );
    blocking(move || Ok(embedder.embed(&start).unwrap_or_default())).await
}
