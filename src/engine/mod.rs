//! What the doors share: settings become parameters here, and runs are started, resumed, answered and listed.

pub(crate) mod history;
pub(crate) mod import;
pub(crate) mod job;
pub(crate) mod keys;
mod outcome;
mod recording;
mod sitting;
mod spec;
pub(crate) mod steps;
pub(crate) mod survey;
mod trial;

use std::sync::{Arc, Mutex, OnceLock};

pub use self::job::Job;
pub use self::outcome::{Outcome, Status};
pub(crate) use self::sitting::{Reopened, Sitting, Watch};
use crate::Result;
use crate::config::{Config, Environment, Places, Sources};
use crate::forge::library::Library;
use crate::memory::Memory;
use crate::model::providers::Providers;
use crate::run::{Event, Update};
use crate::store::Store;
use crate::sync::lock;
use crate::tool::Toolbox;

/// Who is calling. It decides who may name a command, who thinks when no provider can, and how messages are worded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Door {
    Shell,
    Mcp,
    Library,
}

/// Runs jobs with the user's settings, providers and store, just as the `rtk` command does.
pub struct Engine {
    pub(crate) config: Arc<Config>,
    door: Door,
    provider_settings: Arc<crate::model::settings::Settings>,
    skip_project: bool,
    // Each is opened on first use, so that a command pays only for what it needs.
    store: Mutex<Option<Store>>,
    memory: Mutex<Option<Arc<Memory>>>,
    providers: OnceLock<Arc<Providers>>,
    toolbox: Arc<Toolbox>,
}

impl Engine {
    /// Reads the environment and the config files.
    pub fn open() -> Result<Self> {
        Self::for_door(Door::Library, &Sources::default())
    }

    /// Runs `job` to its end, showing each event to `on_event`. It needs a Tokio runtime with time and I/O.
    ///
    /// An error means that the job was refused. A run that began and then failed is an [`Outcome`].
    pub async fn run(
        &self,
        job: Job,
        on_event: impl Fn(&Event) + Send + Sync + 'static,
    ) -> Result<Outcome> {
        let listener = Arc::new(move |update: Update<'_>| {
            if let Update::Event(event) = update {
                on_event(event);
            }
        });
        Ok(self
            .drive(
                self.start(job).await?,
                Watch {
                    listener,
                    ..Watch::default()
                },
            )
            .await?
            .outcome)
    }

    pub(crate) fn for_door(door: Door, sources: &Sources) -> Result<Self> {
        let env = Environment::of_process();
        let places = Places::find(&env)?;
        let config = Arc::new(Config::load(&keys::all(), env, places, sources)?);
        let provider_settings = Arc::new(crate::model::settings::Settings::read(&config)?);
        let toolbox = Arc::new(Toolbox::new(&config)?);
        let skip_project = sources.skip_project;
        Ok(Self {
            config,
            door,
            provider_settings,
            skip_project,
            store: Mutex::default(),
            memory: Mutex::default(),
            providers: OnceLock::new(),
            toolbox,
        })
    }

    /// The same providers and tools, with runs kept elsewhere.
    pub(crate) fn with_store(&self, store: Store) -> Self {
        Self {
            config: self.config.clone(),
            provider_settings: self.provider_settings.clone(),
            store: Mutex::new(Some(store)),
            memory: Mutex::default(),
            providers: self.providers().into(),
            toolbox: self.toolbox(),
            ..*self
        }
    }

    pub(crate) fn store(&self) -> Result<Store> {
        opened(&self.store, || Store::open(&self.config.places.database()))
    }

    pub(crate) fn memory(&self) -> Result<Arc<Memory>> {
        opened(&self.memory, || {
            Memory::open(&self.config, || self.store()).map(Arc::new)
        })
    }

    pub(crate) fn providers(&self) -> Arc<Providers> {
        self.providers
            .get_or_init(|| {
                Arc::new(Providers::new(
                    &self.config,
                    self.provider_settings.clone(),
                    self.store().ok(),
                ))
            })
            .clone()
    }

    pub(crate) fn toolbox(&self) -> Arc<Toolbox> {
        self.toolbox.clone()
    }

    pub(crate) fn library(&self) -> Library {
        Library::new(&self.config.places, !self.skip_project)
    }
}

/// A failure is not kept, so a server recovers once the cause is gone.
fn opened<T: Clone>(slot: &Mutex<Option<T>>, open: impl FnOnce() -> Result<T>) -> Result<T> {
    let mut slot = lock(slot);
    let value = slot.take().map_or_else(open, Ok)?;
    Ok(slot.insert(value).clone())
}
