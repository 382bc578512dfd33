//! Finds lessons whose problems mean the same, in whatever words.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::OnceCell;

use super::embedder::{self, Embedder};
use crate::config::Config;
use crate::hub::{Hub, Progress};
use crate::model::request::{Observer, Signal};
use crate::store::Store;
use crate::store::episodes::{INDEXED_CHARS, Seq};
use crate::{Error, Result, text};

/// A slow download is taken up again by the next run.
const FETCH_PATIENCE: Duration = Duration::from_secs(30);
const CANDIDATES: usize = 20;

pub(super) struct Meaning {
    hub: Hub,
    model: String,
    /// None once it is known that the model cannot be had.
    embedder: OnceCell<Option<Arc<Embedder>>>,
    /// Every lesson up to this one is known to be embedded.
    embedded_through: Arc<AtomicI64>,
}

impl Meaning {
    pub(super) fn new(config: &Config) -> Option<Self> {
        let model = config
            .get::<String>("memory.embedding_model")
            .filter(|model| model != "none")?;
        let folder = config
            .path("memory.embedding_model")
            .filter(|folder| folder.is_dir());
        let model = folder.map_or(model, |folder| folder.display().to_string());
        Some(Self {
            hub: Hub::new(config),
            model,
            embedder: OnceCell::new(),
            embedded_through: Arc::default(),
        })
    }

    async fn fetch(&self, progress: Progress<'_>) -> Result<PathBuf> {
        let mut folder = PathBuf::from(&self.model);
        for file in embedder::FILES
            .into_iter()
            .filter(|_| !Path::new(&self.model).is_dir())
        {
            if !self.hub.has(&self.model, file) && self.hub.has_given_up_on(&self.model) {
                return Err(Error::setup("it could not be fetched earlier today", ""));
            }
            folder = self
                .hub
                .fetch(&self.model, file, progress)
                .await
                .inspect_err(|_| self.hub.give_up_on(&self.model))?;
            folder.pop();
        }
        Ok(folder)
    }

    async fn load(&self, observer: Observer<'_>) -> Option<Arc<Embedder>> {
        let progress = |file: &str, done, total| observer(Signal::Download { file, done, total });
        let loaded = async {
            let folder = tokio::time::timeout(FETCH_PATIENCE, self.fetch(&progress))
                .await
                .map_err(|_| anyhow::anyhow!("it is still downloading"))??;
            tokio::task::spawn_blocking(move || Embedder::load(&folder)).await?
        };
        let explain = |error: &anyhow::Error| {
            observer(Signal::Note(&format!(
                "recalling by words alone, without {}: {error}",
                self.model
            )))
        };
        loaded.await.inspect_err(explain).ok().map(Arc::new)
    }

    /// The nearest lessons, each with its cosine. Lessons not yet embedded get up to `patience` first.
    pub(super) async fn nearest(
        &self,
        store: &Store,
        problem: &str,
        patience: Duration,
        observer: Observer<'_>,
    ) -> Result<Vec<(Seq, f32)>> {
        let Some(embedder) = self
            .embedder
            .get_or_init(|| self.load(observer))
            .await
            .clone()
        else {
            return Ok(Vec::new());
        };
        let (store, model, problem) = (store.clone(), self.model.clone(), problem.to_owned());
        let embedded_through = self.embedded_through.clone();
        let work = move || {
            let embed = |problem: &str| {
                embedder
                    .embed(&text::clip(problem, INDEXED_CHARS))
                    .unwrap_or_default()
            };
            let start = Instant::now();
            while start.elapsed() < patience
                && let batch @ [_, ..] = store
                    .unembedded(&model, embedded_through.load(Ordering::Relaxed), 16)?
                    .as_slice()
            {
                batch.iter().try_for_each(|(seq, problem)| {
                    store.set_embedding(*seq, &model, &embed(problem))
                })?;
            }
            let is_complete = start.elapsed() < patience;
            let wanted = embed(&problem);
            let mut rated =
                store.rate_embeddings(&model, |vector| embedder::likeness(&wanted, vector))?;
            let newest = rated
                .iter()
                .map(|(seq, _)| *seq)
                .max()
                .filter(|_| is_complete);
            embedded_through.fetch_max(newest.unwrap_or(0), Ordering::Relaxed);
            rated.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
            rated.truncate(CANDIDATES);
            Ok(rated)
        };
        tokio::task::spawn_blocking(work)
            .await
            .map_err(Error::internal)?
    }
}
