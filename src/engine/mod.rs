//! What the front ends share: a job becomes a plan here, and runs are started, resumed, answered and listed.

mod arguments;
mod drive;
mod follow_up;
pub(crate) mod history;
mod job;
mod outcome;
mod prepare;
mod preview;
mod project;
mod recorded_text;
pub(crate) mod recording;
mod replay;
mod resume;
mod route;
pub(crate) mod running;
mod sandbox;
pub(crate) mod schema_file;
pub(crate) mod sessions;
pub(crate) mod settings;
mod shared_budget;
mod spec;
mod spec_rows;
pub(crate) mod spending;
mod step_checks;
pub(crate) mod survey;
mod trial;
pub(crate) mod views;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::OnceCell;

pub(crate) use self::drive::{Ended, Watch};
pub use self::job::Job;
pub use self::outcome::Outcome;
pub(crate) use self::outcome::StopReason;
pub(crate) use self::prepare::PreparedRun;
pub(crate) use self::resume::Resumed;
use self::settings::Settings;
pub(crate) use self::trial::{Terms, Trial};
use crate::check::{Permissions, Sandbox};
use crate::config::{Config, Environment, Places, Sources};
use crate::forge::library::Library;
use crate::memory::Memory;
use crate::model::providers::Providers;
use crate::run::{Event, Listener, Update};
use crate::store::{Database, Store};
use crate::sync::blocking;
use crate::task::{Policy, ProjectScope, Wording};
use crate::tool::Toolbox;
use crate::{ErrorKind, Result, compat};

/// Runs jobs with the user's settings, providers and store, just as the `rtk` command does.
pub struct Engine {
    pub(crate) config: Arc<Config>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) toolbox: Arc<Toolbox>,
    pub(crate) sandbox: Sandbox,
    /// The part of its permissions that comes from flags.
    permitted: Permissions,
    /// What its runs' spending is kept under, where that is not their own command.
    pub(crate) command: Option<&'static str>,
    policy: Policy,
    reads_project_files: bool,
    running: running::Registry,
    trials: crate::sync::Turns,
    // Each is opened on first use, so that a command pays only for what it needs. A failure is not kept, so a server
    // recovers once the cause is gone.
    store: OnceCell<Store>,
    memory: OnceCell<Arc<Memory>>,
    providers: OnceCell<Arc<Providers>>,
}

impl Engine {
    /// Reads the environment and the config files.
    pub fn open() -> Result<Self> {
        Self::with_policy(Policy::for_user(Wording::default()), &Sources::default())
    }

    /// Runs `job` to its end, showing each event to `on_event`. It needs a Tokio runtime with time and I/O.
    ///
    /// An error means that the job was refused. A run that began and then failed is an [`Outcome`].
    pub async fn run(
        &self,
        job: Job,
        on_event: impl Fn(&Event) + Send + Sync + 'static,
    ) -> Result<Outcome> {
        let listener = Listener::new(move |update| {
            if let Update::Event(event) = update {
                on_event(event);
            }
        });
        let prepared = self.start(job).await?;
        let watch = Watch {
            listener,
            ..Watch::default()
        };
        Ok(self.drive(prepared, watch).await?.outcome)
    }

    pub(crate) fn with_policy(policy: Policy, sources: &Sources) -> Result<Self> {
        let env = Environment::of_process();
        let places = Places::find(&env)?;
        let config = Config::load(&settings::keys(), env, places, sources)?;
        let settings = Settings::read(&config)?;
        Ok(Self {
            sandbox: sandbox::configured(&config, sources, &settings)?,
            permitted: Permissions::default(),
            settings: Arc::new(settings),
            toolbox: Arc::new(Toolbox::new(&config)?),
            config: Arc::new(config),
            command: None,
            policy,
            reads_project_files: !sources.skip_project,
            running: running::Registry::default(),
            trials: crate::sync::Turns::default(),
            store: OnceCell::new(),
            memory: OnceCell::new(),
            providers: OnceCell::new(),
        })
    }

    /// The same providers and tools, with runs kept in the database of evaluations and batches.
    pub(crate) async fn for_evaluations(&self) -> Result<Self> {
        self.protect_checks_in(&self.config.places.working).await?;
        Ok(Self {
            config: self.config.clone(),
            settings: self.settings.clone(),
            toolbox: self.toolbox.clone(),
            sandbox: self.sandbox.clone(),
            permitted: self.permitted.clone(),
            running: running::Registry::default(),
            trials: crate::sync::Turns::default(),
            store: open_store(self.config.places.evaluations()).await?.into(),
            memory: OnceCell::new(),
            providers: self.providers().await.clone().into(),
            ..*self
        })
    }

    pub(crate) async fn store(&self) -> Result<&Store> {
        self.store
            .get_or_try_init(|| open_store(self.config.places.database()))
            .await
    }

    /// Does `work` on the database's own thread.
    pub(crate) async fn with_database<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.store().await?.with(work).await
    }

    pub(crate) async fn memory(&self) -> Result<&Arc<Memory>> {
        let open = || async {
            let store = match self.settings.memory.own_database() {
                Some(path) => open_store(path).await?,
                None => self.store().await?.clone(),
            };
            let old_file = self.settings.memory.old_file();
            if let Some(path) =
                old_file.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0))
            {
                compat::memory_file::import(&store, path).await?;
            }
            let memory = Memory::new(&self.config, &self.settings.memory, store);
            Ok(Arc::new(memory))
        };
        self.memory.get_or_try_init(open).await
    }

    pub(crate) async fn providers(&self) -> &Arc<Providers> {
        let open = || async {
            let store = self.store().await.ok().cloned();
            let settings = self.settings.providers.clone();
            Arc::new(Providers::new(&self.config, settings, store))
        };
        self.providers.get_or_init(open).await
    }

    pub(crate) async fn import_advice(&self) -> Option<&'static str> {
        compat::import::advice(&self.config.places.home, self.store()).await
    }

    /// What was not found may be among the files of the replaced tools.
    async fn with_import_advice<T>(&self, mut found: Result<T>) -> Result<T> {
        if let Err(error) = &mut found
            && error.kind == ErrorKind::Usage
            && let Some(advice) = self.import_advice().await
        {
            error.hint += &format!("; {advice}");
        }
        found
    }

    /// Its methods read and write files, so a server reaches them through [`Self::with_library`].
    pub(crate) fn library(&self) -> Library {
        Library::new(&self.config.places, self.reads_project_files)
    }

    pub(crate) async fn with_library<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Library) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.with_library_in(&ProjectScope::default(), work).await
    }

    /// With the SOPs of the caller's project.
    pub(crate) async fn with_library_in<T: Send + 'static>(
        &self,
        scope: &ProjectScope,
        work: impl FnOnce(&Library) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let places = scope.places(&self.config.places);
        let reads_project_files = self.reads_project_files;
        blocking(move || work(&Library::new(&places, reads_project_files))).await
    }
}

async fn open_store(path: PathBuf) -> Result<Store> {
    blocking(move || Store::open(&path)).await
}
