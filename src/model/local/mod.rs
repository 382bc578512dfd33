//! The embedded model: found or fetched on first use, then kept loaded.

mod cache;
mod circles;
mod convert;
mod decoder;
mod desk;
mod generate;
mod grammar;
mod kernels;
mod matrix;
mod source;
mod vocabulary;
mod weights;

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{Mutex, Semaphore, mpsc, oneshot};

use self::desk::{News, Order};
use self::generate::{Completion, Generator};
pub(super) use self::source::KNOWN_MODELS;
use super::failure::Failure;
use super::request::{Observer, Request, Signal};
use crate::hub::Hub;
use crate::{Error, Result};

pub(super) struct EmbeddedModels {
    hub: Hub,
    latest: Mutex<Option<Loading>>,
    /// For one model at a time, since each may take gigabytes. Its thread holds the permit.
    room: Arc<Semaphore>,
}

/// How the loading of a model went.
struct Loading {
    asked_for: String,
    ended: Instant,
    result: Result<Loaded>,
}

impl Loading {
    /// A failure stands only for those who were waiting for it, so that a vote does not fail eight times over.
    fn serves(&self, model: &str, asked: Instant) -> bool {
        self.asked_for == model
            && match &self.result {
                Ok(loaded) => !loaded.orders.is_closed(),
                Err(_) => asked <= self.ended,
            }
    }
}

#[derive(Clone)]
struct Loaded {
    name: String,
    is_toy: bool,
    orders: mpsc::UnboundedSender<Order>,
}

/// Unless this variable is set, candle counts the cores anew for every product of matrices, which on Linux is a
/// good part of an embedding's time.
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
            latest: Mutex::default(),
            room: Arc::new(Semaphore::new(1)),
        }
    }

    async fn loaded(&self, model: &str, observer: Observer<'_>) -> Result<Loaded> {
        let asked = Instant::now();
        let mut latest = self.latest.lock().await;
        let serving = latest.take().filter(|loading| loading.serves(model, asked));
        let loading = match serving {
            Some(loading) => loading,
            None => Loading {
                asked_for: model.into(),
                result: self.load(model, observer).await,
                ended: Instant::now(),
            },
        };
        latest.insert(loading).result.clone()
    }

    async fn load(&self, model: &str, observer: Observer<'_>) -> Result<Loaded> {
        let source = source::find(model, &self.hub, observer).await?;
        let name = source.name.clone();
        let room = self.room.clone().acquire_owned().await;
        let room = room.map_err(Error::internal)?;
        observer(Signal::Note(&format!("loading {name}")));
        let conversions = self.hub.conversions();
        let (tell_of_conversion, conversion) = oneshot::channel();
        let loading = tokio::task::spawn_blocking(move || {
            Generator::load(&source, &conversions, || {
                let _ = tell_of_conversion.send(());
            })
        });
        if conversion.await.is_ok() {
            observer(Signal::Note(
                "converting its weights, which is done only once",
            ));
        }
        let generator = loading.await.unwrap_or_else(|panic| Err(panic.into()));
        let generator = generator.map_err(|error| {
            let hint =
                "give a Qwen3 or SmolLM2 model; if a download is damaged, delete it from the cache (`rtk config path`)";
            Error::setup(format!("cannot load {name}: {}", format!("{error:#}").lines().next().unwrap_or_default()), hint)
        })?;
        let (orders, inbox) = mpsc::unbounded_channel();
        let loaded = Loaded {
            name,
            is_toy: generator.is_toy(),
            orders,
        };
        std::thread::Builder::new()
            .spawn(move || {
                desk::serve(generator, inbox);
                drop(room);
            })
            .map_err(Error::internal)?;
        Ok(loaded)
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
            orders,
            ..
        } = self.loaded(model, observer).await?;
        if is_toy {
            observer(Signal::Warning(&format!(
                "{name} is only good for a demonstration; for real work set a provider's key or start Ollama"
            )));
        }
        let (sender, mut news) = mpsc::unbounded_channel();
        // If the model's thread has gone, so has the order with its sender.
        drop(orders.send(Order {
            request: request.clone(),
            max_tokens: max_tokens as usize,
            news: sender,
        }));
        // Its thread ends, and makes room for another model, once nobody holds this.
        drop(orders);
        while let Some(news) = news.recv().await {
            match news {
                News::Reading { done, total, left } => {
                    observer(Signal::Reading { done, total, left })
                }
                News::Delta(delta) => observer(Signal::Delta(&delta)),
                News::Ended(completion) => return Ok((completion?, name)),
            }
        }
        Err(Error::internal("the embedded model has stopped").into())
    }
}
