//! The embedded model: found or fetched on first use, then kept loaded.

mod activations;
mod attention;
mod blocks;
mod cache;
mod calls;
mod circles;
mod convert;
mod decoder;
mod dimensions;
mod grammar;
mod kernels;
mod lookup;
mod matrix;
mod model;
mod reply;
mod sampling;
mod scheduler;
mod source;
mod template;
mod tensors;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use tokio::sync::{Mutex, Semaphore, mpsc};

use self::model::Model;
use self::scheduler::{Job, Update};
use self::tensors::OnProgress;
use crate::hub::Hub;
use crate::signal::{Observer, Signal, Stage};
use crate::{Error, Result, text};

pub(crate) struct Request {
    pub(crate) messages: Vec<Message>,
    /// Each as OpenAI's chat completions take it, which is the form that templates know.
    pub(crate) tools: Vec<serde_json::Value>,
    pub(crate) may_call_tools: bool,
    /// The JSON schema that the reply is held to.
    pub(crate) schema: Option<serde_json::Value>,
    /// The answer ends with its first block of code.
    pub(crate) ends_with_block: bool,
    /// Those of its thinking included.
    pub(crate) max_tokens: usize,
    /// With none, thinking is off.
    pub(crate) thinking_tokens: usize,
    /// At zero the likeliest token is taken. Any other is raised to what the model's makers advise.
    pub(crate) temperature: f64,
    pub(crate) seed: u64,
}

pub(crate) struct Message {
    pub(crate) role: Role,
    pub(crate) text: String,
    /// An assistant's, after its text.
    pub(crate) calls: Vec<Call>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Call {
    pub(crate) name: String,
    /// A JSON object.
    pub(crate) arguments: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    System,
    User,
    Assistant,
    Tool,
}

#[derive(Debug)]
pub(crate) struct Completion {
    /// Without the thinking and the calls.
    pub(crate) text: String,
    /// Those that were written to their end.
    pub(crate) calls: Vec<Call>,
    /// It reached the token limit before its end, or was stopped for going round in circles.
    pub(crate) cut_off: bool,
    pub(crate) prompt_tokens: usize,
    /// Those of the prompt that had been read before.
    pub(crate) cached_tokens: usize,
    pub(crate) written_tokens: usize,
}

#[derive(Debug)]
pub(crate) enum Failure {
    TooLong {
        tokens: usize,
        limit: usize,
    },
    /// The request has tools, and the model's template has no place for them.
    NoTools,
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let message = format!("the embedded model failed: {}", brief(&error));
        Error::provider(message, "try another model").into()
    }
}

pub(crate) struct EmbeddedModels {
    hub: Hub,
    latest: Mutex<Option<Loading>>,
    /// For one model at a time, since each may take gigabytes. Its thread holds the permit.
    room: Arc<Semaphore>,
}

/// How the loading of a model went.
struct Loading {
    name: String,
    ended: Instant,
    result: Result<mpsc::UnboundedSender<Job>>,
}

impl Loading {
    /// A failure stands only for those who were waiting for it, so that a vote does not fail eight times over.
    fn serves(&self, name: &str, asked: Instant) -> bool {
        self.name == name
            && match &self.result {
                Ok(jobs) => !jobs.is_closed(),
                Err(_) => asked <= self.ended,
            }
    }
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
    pub(crate) fn new(hub: Hub) -> Self {
        Self {
            hub,
            latest: Mutex::default(),
            room: Arc::new(Semaphore::new(1)),
        }
    }

    pub(crate) async fn complete(
        &self,
        name: &str,
        request: Request,
        observer: Observer<'_>,
    ) -> Result<Completion, Failure> {
        let (sender, mut updates) = mpsc::unbounded_channel();
        // If the model's thread has gone, so has the job with its sender. The thread ends, and makes room for another
        // model, once nobody can send it a job.
        drop(self.loaded(name, observer).await?.send(Job {
            request,
            updates: sender,
        }));
        while let Some(update) = updates.recv().await {
            match update {
                Update::Signal(signal) => observer(signal),
                Update::Delta(delta) => observer(Signal::Delta(&delta)),
                Update::Ended(completion) => return completion,
            }
        }
        Err(Error::internal("the embedded model has stopped").into())
    }

    async fn loaded(
        &self,
        name: &str,
        observer: Observer<'_>,
    ) -> Result<mpsc::UnboundedSender<Job>> {
        let asked = Instant::now();
        let mut latest = self.latest.lock().await;
        let serving = latest.take().filter(|loading| loading.serves(name, asked));
        let loading = match serving {
            Some(loading) => loading,
            None => Loading {
                name: name.into(),
                result: self.load(name, observer).await,
                ended: Instant::now(),
            },
        };
        latest.insert(loading).result.clone()
    }

    async fn load(&self, name: &str, observer: Observer<'_>) -> Result<mpsc::UnboundedSender<Job>> {
        let source = source::find(name, &self.hub, observer).await?;
        let room = self.room.clone().acquire_owned().await;
        let room = room.map_err(Error::internal)?;
        let load = move |on_progress: OnProgress<'_>| Model::load(&source, on_progress);
        let model = watched(Stage::Loading, name, observer, load).await;
        let model = model.map_err(|error| unusable(name, &error))?;
        let (jobs, inbox) = mpsc::unbounded_channel();
        std::thread::Builder::new()
            .spawn(move || {
                scheduler::serve(model, inbox);
                drop(room);
            })
            .map_err(Error::internal)?;
        Ok(jobs)
    }
}

/// Does `work` on other threads, and shows how far it is. Dropping the future ends it.
async fn watched<T: Send + 'static>(
    stage: Stage,
    subject: &str,
    observer: Observer<'_>,
    work: impl FnOnce(OnProgress<'_>) -> anyhow::Result<T> + Send + 'static,
) -> anyhow::Result<T> {
    let (sender, mut steps) = mpsc::unbounded_channel();
    let task =
        tokio::task::spawn_blocking(move || work(&|done, total| Ok(sender.send((done, total))?)));
    while let Some((done, total)) = steps.recv().await {
        observer(Signal::progress(stage, subject, done, Some(total)));
    }
    task.await?
}

fn unusable(name: &str, error: &anyhow::Error) -> Error {
    let hint = "give a SmolLM3, SmolLM2 or Qwen3 model; if a download is damaged, delete it from the cache (`rtk config path`)";
    Error::setup(format!("cannot load {name}: {}", brief(error)), hint)
}

/// A library's error may go on with a page of its state.
fn brief(error: &anyhow::Error) -> String {
    text::one_line(format!("{error:#}").lines().next().unwrap_or_default(), 300)
}
