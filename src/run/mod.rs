//! A strategy's only door to the world. It writes every answer down before handing it over, so running
//! a strategy again on the same journal costs nothing and gives the same result.

mod ask;
mod brief;
mod budget;
mod check;
mod event;
pub(crate) mod journal;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub(crate) use self::ask::{Pending, Question};
pub(crate) use self::brief::{Brief, Exchange, Source};
use self::budget::Ledger;
pub(crate) use self::budget::{Budget, Spending};
pub(crate) use self::check::{Check, Evidence, validator};
pub use self::event::{Event, EventKind};
pub(crate) use self::event::{Listener, Update};
pub use self::journal::Usage;
use self::journal::{Entry, Found, Journal, Lesson};
use crate::memory::Memory;
use crate::model::Model;
use crate::model::request::{Preamble, Signal};

use crate::store::episodes::Episode;
use crate::store::runs::{ItemKind, RunRows};
use crate::store::{self, Store};
use crate::sync::lock;
use crate::tool::{ToolCall, ToolResult, Toolbox};
use crate::{Error, Result, config, text};

const RECALLED_LESSONS: usize = 3;
/// How long a run spends embedding lessons that have not been embedded yet.
const INDEXING_PATIENCE: Duration = Duration::from_secs(1);

/// Why a strategy cannot go on. It is never journalled, only passed up.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    /// This limit was reached.
    Spent(String),
    Cancelled,
    Failed(Error),
    Waiting(Box<Pending>),
    /// The caller's reply does not fit the question that was waiting.
    Unfit(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) type Flow<T> = Result<T, Halt>;

pub(crate) enum Thinker {
    Model(Arc<dyn Model>),
    /// The caller, with its reply to the question that was waiting, if it brought one.
    Host(Mutex<Option<String>>),
    /// A replay: the journal is all there is.
    Nobody,
}

/// What a run may reach.
pub(crate) struct Services {
    pub(crate) store: Option<Store>,
    pub(crate) toolbox: Option<Arc<Toolbox>>,
    pub(crate) memory: Option<Arc<Memory>>,
    pub(crate) may_remember: bool,
    pub(crate) check: Option<Check>,

    pub(crate) listener: Listener,
    pub(crate) cancel: CancellationToken,
    pub(crate) budget: Budget,
    pub(crate) spent: Spending,
    /// Time spent on the run in earlier sittings.
    pub(crate) earlier_ms: u64,
}

impl Default for Services {
    /// Nothing at all.
    fn default() -> Self {
        Self {
            store: None,
            toolbox: None,
            memory: None,
            may_remember: false,
            check: None,

            listener: Arc::new(|_| {}),
            cancel: CancellationToken::new(),
            budget: Budget::default(),
            spent: Spending::default(),
            earlier_ms: 0,
        }
    }
}

pub(crate) struct Run {
    id: String,
    pub(crate) brief: Brief,
    thinker: Thinker,
    services: Services,
    validator: Option<jsonschema::Validator>,
    ledger: Ledger,
    start: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    journal: Journal,
    usage: Usage,
    preambles: Vec<(String, Arc<Preamble>)>,
    warnings: BTreeSet<String>,
    unreadable: BTreeMap<String, String>,
    done_once: BTreeSet<String>,
    storage_error: Option<Error>,
}

/// What is left of a run when its strategy has returned.
pub(crate) struct Remains {
    pub(crate) journal: Journal,
    pub(crate) warnings: Vec<String>,
    /// What was wrong with each question's replies, by key.
    pub(crate) unreadable: BTreeMap<String, String>,
    pub(crate) storage_error: Option<Error>,
    pub(crate) elapsed_ms: u64,
}

impl Run {
    pub(crate) fn new(
        id: String,
        brief: Brief,
        journal: Journal,
        thinker: Thinker,
        services: Services,
    ) -> Result<Self> {
        let validator = brief.schema.as_ref().map(validator).transpose()?;
        let state = Mutex::new(State {
            usage: journal.usage(),
            journal,
            ..State::default()
        });
        Ok(Self {
            id,
            brief,
            thinker,
            validator,
            ledger: Ledger::new(services.budget, services.spent),
            services,
            start: Instant::now(),
            state,
        })
    }

    pub(crate) fn finish(self) -> Remains {
        let elapsed_ms = self.elapsed_ms();
        let State {
            journal,
            warnings,
            unreadable,
            storage_error,
            ..
        } = std::mem::take(&mut *lock(&self.state));
        Remains {
            journal,
            warnings: warnings.into_iter().collect(),
            unreadable,
            storage_error,
            elapsed_ms,
        }
    }

    /// Runs a batch together. Results come in the batch's order, and a halt waits for what is already paid for.
    pub(crate) async fn all<T>(
        &self,
        batch: impl IntoIterator<Item = impl Future<Output = Flow<T>>>,
    ) -> Vec<Flow<T>> {
        futures_util::future::join_all(batch).await
    }

    pub(crate) fn emit(&self, key: &str, event: Event) {
        let event = Event {
            timestamp: store::now(),
            elapsed_ms: self.elapsed_ms(),
            ..event
        };
        self.store(|rows| rows.put(ItemKind::Events, key, &event));
        (self.services.listener)(Update::Event(&event));
    }

    pub(crate) fn warn(&self, warning: &str) {
        self.signal("", Signal::Warning(warning));
    }

    pub(crate) async fn use_tool(&self, key: &str, call: ToolCall) -> Flow<ToolResult> {
        let hash = text::digest(&[call.tool.name(), &call.input]);
        let result = match (self.recorded(key, &hash)?, &self.services.toolbox) {
            (Some(Found::Tool(result)), _) => result,
            (_, Some(toolbox)) if !self.is_replay() => {
                let result = self.guard(toolbox.call(call)).await?;

                self.write_down(key, hash, Found::Tool(result.clone()));
                result
            }
            _ => return Err(self.difference(key, "the recording does not hold this tool call")),
        };
        self.emit(
            key,
            Event::new(EventKind::Tool, result.line()).passing(result.success),
        );
        Ok(result)
    }

    /// Lessons from problems like this one.
    pub(crate) async fn recall(&self, key: &str) -> Flow<Vec<Lesson>> {
        if let Some(Found::Recall { lessons }) = self.recorded(key, "")? {
            return Ok(lessons);
        }
        let mut lessons = Vec::new();
        if let Some(memory) = &self.services.memory {
            let observer = |signal: Signal<'_>| self.signal(key, signal);
            match self
                .guard(memory.recall(
                    &self.brief.problem,
                    RECALLED_LESSONS,
                    INDEXING_PATIENCE,
                    &observer,
                ))
                .await?
            {
                Ok(found) => lessons.extend(found.into_iter().filter_map(|found| {
                    Some(Lesson {
                        text: found.episode.lesson?,
                        episode: found.episode.id,
                    })
                })),
                Err(error) => self.warn(&format!("no lessons were recalled: {error}")),
            }
        }
        self.write_down(
            key,
            String::new(),
            Found::Recall {
                lessons: lessons.clone(),
            },
        );
        Ok(lessons)
    }

    /// Stores a judged attempt once, and gives its episode's id.
    pub(crate) fn remember(
        &self,
        attempt: usize,
        answer: &str,
        evaluation: &str,
        was_successful: bool,
        lesson: Option<&str>,
    ) -> String {
        let id = format!("{}-{attempt}", self.id);
        self.change_memory(|memory| {
            memory.remember(Episode {
                id: id.clone(),
                time: store::now(),
                was_successful,
                proven: false,
                lesson: lesson.map(Into::into),
                provider: lock(&self.state)
                    .journal
                    .credit(|reply| &reply.provider)
                    .unwrap_or_default(),
                problem: text::clip(&self.brief.problem, 20_000).into(),
                answer: text::clip(answer, 20_000).into(),
                evaluation: evaluation.into(),
            })
        });
        id
    }

    /// Marks the lessons that led to a verified answer.
    pub(crate) fn prove(&self, episodes: &[String]) {
        self.change_memory(|memory| memory.store.mark_proven(episodes));
    }

    fn change_memory(&self, change: impl FnOnce(&Memory) -> Result<()>) {
        if let Some(Err(error)) = self
            .services
            .memory
            .as_deref()
            .filter(|_| self.services.may_remember)
            .map(change)
        {
            lock(&self.state).storage_error.get_or_insert(error);
        }
    }

    fn elapsed_ms(&self) -> u64 {
        self.services.earlier_ms + self.start.elapsed().as_millis() as u64
    }

    fn is_replay(&self) -> bool {
        matches!(self.thinker, Thinker::Nobody)
    }

    fn is_first_time(&self, key: &str) -> bool {
        lock(&self.state).done_once.insert(key.to_owned())
    }

    fn signal(&self, key: &str, signal: Signal<'_>) {
        if !matches!(signal, Signal::Warning(warning) if !lock(&self.state).warnings.insert(warning.to_owned()))
        {
            (self.services.listener)(Update::Signal(key, signal));
        }
    }

    /// Does `work` unless the run is cancelled or out of time first.
    async fn guard<T>(&self, work: impl Future<Output = T>) -> Flow<T> {
        let limit = self.services.budget.timeout.map(config::Seconds::duration);
        tokio::select! {
            biased;
            () = self.services.cancel.cancelled() => Err(Halt::Cancelled),
            () = tokio::time::sleep_until(self.start + limit.unwrap_or_default()), if limit.is_some() => {
                Err(Halt::Spent(format!("--timeout {}", humantime::format_duration(limit.unwrap_or_default()))))
            }
            result = work => Ok(result),
        }
    }

    fn recorded(&self, key: &str, hash: &str) -> Flow<Option<Found>> {
        match lock(&self.state).journal.entries.get(key) {
            Some(entry) if entry.hash != hash => {
                Err(self.difference(key, "the request is not the one that was answered"))
            }
            entry => Ok(entry.map(|entry| entry.found.clone())),
        }
    }

    fn difference(&self, key: &str, what: &str) -> Halt {
        Halt::Failed(match self.is_replay() {
            true => Error::usage(
                format!("the run differs from the recording at `{key}`: {what}"),
                "use the command that was recorded, or record it again with --record",
            ),
            false => Error::usage(
                format!("the run cannot go on from `{key}`: {what}"),
                "another version of rtk began it; `rtk runs show` still reads it, but start it afresh",
            ),
        })
    }

    fn write_down(&self, key: &str, hash: String, found: Found) {
        let entry = Entry { hash, found };
        self.store(|rows| rows.put(ItemKind::Journal, key, &entry));
        lock(&self.state)
            .journal
            .entries
            .insert(key.to_owned(), entry);
    }

    /// After a failed write the run goes on in memory, since what it has paid for is worth finishing.
    fn store(&self, write: impl FnOnce(&RunRows<'_>) -> Result<()>) {
        if let Some(store) = self
            .services
            .store
            .as_ref()
            .filter(|_| lock(&self.state).storage_error.is_none())
            && let Err(error) = store.write_run(&self.id, write)
        {
            lock(&self.state).storage_error = Some(error);
        }
    }
}
