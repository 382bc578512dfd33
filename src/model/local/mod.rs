//! The embedded model: found or fetched on first use, then kept loaded.

mod decoder;
mod generate;
mod grammar;
mod source;
mod vocabulary;
mod weights;

use std::sync::{Arc, Mutex};

use self::generate::{Completion, Generator};
pub(super) use self::source::KNOWN_MODELS;
use super::failure::Failure;
use super::request::{Observer, Request, Signal};
use crate::hub::Hub;
use crate::sync::lock;
use crate::{Error, Result};

pub(super) struct EmbeddedModels {
    hub: Hub,
    /// One model at a time, since each may take gigabytes.
    loaded: tokio::sync::Mutex<Option<Loaded>>,
}

#[derive(Clone)]
struct Loaded {
    asked_for: String,
    name: String,
    is_toy: bool,
    generator: Arc<Mutex<Generator>>,
}

/// Unless this variable is set, candle counts the cores anew for every product of matrices, which on Linux takes a
/// seventh of the model's time.
///
/// # Safety
/// No other thread may be running.
#[allow(unsafe_code)]
pub(crate) unsafe fn count_cores_once() {
    const VARIABLE: &str = "RAYON_NUM_THREADS";
    if std::env::var_os(VARIABLE).is_none() {
        let cores = candle_core::utils::get_num_threads();
        // SAFETY: the caller has promised it.
        unsafe { crate::process::set_own_variable(VARIABLE, &cores.to_string()) };
    }
}

impl EmbeddedModels {
    pub(super) fn new(hub: Hub) -> Self {
        Self {
            hub,
            loaded: tokio::sync::Mutex::default(),
        }
    }

    async fn load(&self, model: &str, observer: Observer<'_>) -> Result<Loaded> {
        let mut slot = self.loaded.lock().await;
        if let Some(loaded) = slot.take().filter(|loaded| loaded.asked_for == model) {
            return Ok(slot.insert(loaded).clone());
        }
        let source = source::find(model, &self.hub, observer).await?;
        let name = source.name.clone();
        observer(Signal::Note(&format!("loading {name}")));
        let generator = tokio::task::spawn_blocking(move || Generator::load(&source))
            .await
            .unwrap_or_else(|panic| Err(panic.into()));
        let generator = generator.map_err(|error| {
            let hint =
                "give a Qwen3 or SmolLM2 model; if a download is damaged, delete it from the cache (`rtk config path`)";
            Error::setup(format!("cannot load {name}: {}", error.to_string().lines().next().unwrap_or_default()), hint)
        })?;
        let loaded = Loaded {
            asked_for: model.into(),
            name,
            is_toy: generator.is_toy(),
            generator: Arc::new(Mutex::new(generator)),
        };
        Ok(slot.insert(loaded).clone())
    }

    /// The reply, and the name of the model that wrote it. An empty `model` means the default.
    pub(super) async fn complete(
        &self,
        model: &str,
        request: &Request,
        max_tokens: u32,
        observer: Observer<'_>,
    ) -> Result<(Completion, String), Failure> {
        let Loaded {
            name,
            is_toy,
            generator,
            ..
        } = self.load(model, observer).await?;
        if is_toy {
            observer(Signal::Warning(&format!(
                "{name} is only good for a demonstration; for real work set a provider's key or start Ollama"
            )));
        }
        let (sender, mut deltas) = tokio::sync::mpsc::unbounded_channel();
        let request = request.clone();
        // Dropping this future closes the channel, which ends the work.
        let work = tokio::task::spawn_blocking(move || {
            lock(&generator).reply(&request, max_tokens as usize, &|delta| {
                sender.send(delta.to_owned()).is_ok()
            })
        });
        while let Some(delta) = deltas.recv().await {
            observer(Signal::Delta(&delta));
        }
        Ok((work.await.map_err(Error::internal)??, name))
    }
}
