//! A strategy's only link to the world. It writes every answer down before handing it over, so running
//! a strategy again on the same journal costs nothing and gives the same result.

mod ask;
mod brief;
mod budget;
mod candidate;
mod check;
mod discarded;
mod event;
mod examine;
mod fitting;
mod halt;
mod host;
pub(crate) mod journal;
mod lessons;
mod long_task;
mod preamble;
mod query;
mod reuse;
pub(crate) mod schema;

mod tree;
mod tree_entry;
mod usage;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::future::{JoinAll, join_all};
use serde::Serialize;
use tokio::time::Instant;

pub(crate) use self::ask::{Fit, Turn};
pub(crate) use self::brief::{Brief, Exchange, Opening, Source};
pub(crate) use self::budget::{Budget, Ledger, Spending};
pub(crate) use self::candidate::{Best, Candidate, Evaluation};
pub(crate) use self::check::Check;
pub(crate) use self::discarded::Discarded;
pub(crate) use self::event::{Activity, Listener, Particulars, Update};
pub use self::event::{Event, EventKind};
pub(crate) use self::fitting::TooLong;
pub(crate) use self::halt::{Divergence, Flow, Halt, StopSignal};
pub(crate) use self::host::Pending;
pub(crate) use self::journal::Unused;
use self::journal::{Found, Journal, JournalEntry};
pub(crate) use self::lessons::{JudgedAttempt, Lessons};
use self::preamble::Preamble;
pub(crate) use self::query::{Prompt, Query, Spread};
pub(crate) use self::reuse::Reuse;
pub(crate) use self::tree::Quantity;
pub(crate) use self::usage::ModelUsage;
pub use self::usage::Usage;
pub(crate) use self::writer::Writer;
use crate::check::Sandbox;
use crate::model::{Model, ModelChoice};
use crate::repo::{Sources, Workspace};
use crate::signal::Signal;
use crate::store::runs::ItemKind;
use crate::sync::lock;
use crate::tool::{ToolCall, ToolResult, Toolbox, Workbench};
use crate::{store, text};

/// Who answers the questions that the journal cannot.
#[derive(Default)]
pub(crate) enum Responder {
    Model(Arc<dyn Model>),
    /// The caller, with its reply to the question that was waiting, if it brought one.
    Host(Mutex<Option<host::HostReply>>),
    /// A replay: the journal is all there is.
    #[default]
    Nobody,
}

/// What a run may reach. By default, nothing at all.
#[derive(Default)]
pub(crate) struct Services {
    pub(crate) responder: Responder,
    pub(crate) writer: Writer,
    pub(crate) toolbox: Option<Arc<Toolbox>>,
    pub(crate) lessons: Option<Lessons>,
    pub(crate) check: Option<Check>,
    /// The command that gives a text its score.
    pub(crate) scorer: Option<Check>,
    pub(crate) sandbox: Sandbox,
    /// The caller may, and so a model may on its behalf.
    pub(crate) may_name_commands: bool,
    pub(crate) workspace: Option<Arc<Workspace>>,
    /// What tools may read in a run that has no workspace.
    pub(crate) sources: Option<Arc<Sources>>,
    pub(crate) listener: Listener,
    pub(crate) stop: StopSignal,
    /// That of a budget for many runs, which takes the place of this one's own.
    pub(crate) shared_ledger: Option<Arc<Ledger>>,
    pub(crate) budget: Budget,
    /// What counts against the budget already.
    pub(crate) spent: Spending,
    /// Time spent on the run before it was resumed.
    pub(crate) earlier_ms: u64,
    /// Put again the questions to which the journal has only replies that cannot be used.
    pub(crate) asks_unusable_again: bool,
    /// Its first reply is its answer, and is told as that while it is written.
    pub(crate) passes_reply_on: bool,
    /// A recording will be made from the journal.
    pub(crate) is_recorded: bool,
}

/// A run, or a scope of one.
pub(crate) struct Run {
    shared: Arc<Shared>,
    /// Goes before every key.
    prefix: String,
    subject: Arc<Subject>,
    successor: Option<Arc<Successor>>,
}

/// A model that takes a run over.
struct Successor {
    model: ModelChoice,
    /// What it is told of the work before it, whenever it is asked for an answer.
    handover: String,
}

/// What all scopes have in common.
struct Shared {
    id: String,
    services: Services,
    ledger: Arc<Ledger>,
    start: Instant,
    progress: Mutex<Progress>,
}

/// A brief, and what is worked out once from it.
struct Subject {
    brief: Arc<Brief>,
    /// The prefix of the scope that brought this brief. An answer to it is checked once, whichever scope finds it.
    prefix: String,
    schema: tokio::sync::OnceCell<Arc<schema::Schema>>,
    /// With their digests.
    preambles: Mutex<Vec<(Opening, String, Arc<Preamble>)>>,
}

#[derive(Default)]
struct Progress {
    journal: Journal,
    usage: Usage,
    warnings: BTreeSet<String>,
    remarks: BTreeMap<String, Unused>,
    discarded: BTreeMap<String, Discarded>,
    unanswered: BTreeMap<String, Discarded>,
    /// The kinds of question to which a reply has been cut off.
    need_more_room: BTreeSet<&'static str>,
    /// The starts of prompts that have been marked for a provider's cache.
    cached: BTreeSet<String>,
    /// The keys of the events so far.
    emitted: BTreeSet<String>,
    /// The keys of the checks that a replay has really run.
    rechecked: BTreeSet<String>,
    long_tasks: long_task::Latest,
    has_seen_project: bool,
}

/// What is left of a run when its strategy has returned.
pub(crate) struct RunLog {
    pub(crate) journal: Journal,
    pub(crate) warnings: Vec<String>,
    /// The last reply to each question that got none that could be used, by key.
    pub(crate) unanswered: BTreeMap<String, Discarded>,
    pub(crate) elapsed_ms: u64,
}

impl Subject {
    fn new(brief: Arc<Brief>, prefix: String) -> Arc<Self> {
        Arc::new(Self {
            brief,
            prefix,
            schema: tokio::sync::OnceCell::new(),
            preambles: Mutex::default(),
        })
    }
}

impl Run {
    pub(crate) fn new(id: String, brief: Brief, journal: Journal, services: Services) -> Self {
        let shared = Shared {
            id,
            ledger: services
                .shared_ledger
                .clone()
                .unwrap_or_else(|| Arc::new(Ledger::new(services.budget, services.spent))),
            services,
            start: Instant::now(),
            progress: Mutex::new(Progress {
                usage: journal.usage(),
                journal,
                ..Progress::default()
            }),
        };
        Self {
            shared: Arc::new(shared),
            prefix: String::new(),
            subject: Subject::new(Arc::new(brief), String::new()),
            successor: None,
        }
    }

    pub(crate) fn finish(self) -> RunLog {
        let progress = std::mem::take(&mut *self.progress());
        RunLog {
            journal: progress.journal,
            warnings: progress.warnings.into_iter().collect(),
            unanswered: progress.unanswered,
            elapsed_ms: self.elapsed_ms(),
        }
    }

    pub(crate) fn brief(&self) -> &Arc<Brief> {
        &self.subject.brief
    }

    /// A run of its own for a part of the work, under this one's journal and budget. Its keys start with `name`, and
    /// its prompts with `brief`.
    pub(crate) fn scope(&self, name: &str, brief: &Arc<Brief>) -> Self {
        let prefix = self.key(name);
        let subject = if Arc::ptr_eq(brief, self.brief()) {
            self.subject.clone()
        } else {
            Subject::new(brief.clone(), prefix.clone())
        };
        Self {
            shared: self.shared.clone(),
            prefix,
            subject,
            successor: self.successor.clone(),
        }
    }

    /// A scope with the same brief.
    pub(crate) fn within(&self, name: &str) -> Self {
        self.scope(name, self.brief())
    }

    /// A scope in which `model` answers every question. It is told `handover` of the work before it.
    pub(crate) fn handed_to(&self, name: &str, model: &ModelChoice, handover: &str) -> Self {
        let (model, handover) = (model.clone(), handover.to_owned());
        Self {
            successor: Some(Arc::new(Successor { model, handover })),
            ..self.within(name)
        }
    }

    /// The model that it has been handed to.
    pub(crate) fn successor(&self) -> Option<&ModelChoice> {
        self.successor.as_ref().map(|successor| &successor.model)
    }

    pub(crate) fn is_handed_over(&self) -> bool {
        self.successor.is_some()
    }

    /// Runs a batch together. Results come in the batch's order, and a halt waits for what is already paid for.
    pub(crate) fn all<T, F: Future<Output = Flow<T>>>(
        &self,
        batch: impl IntoIterator<Item = F>,
    ) -> JoinAll<F> {
        join_all(batch)
    }

    /// Tells whoever watches, and keeps the event. A resumed run reports it again under the same key.
    pub(crate) fn report(&self, key: &str, event: Event) {
        let event = Event {
            timestamp: store::now(),
            elapsed_ms: self.elapsed_ms(),
            ..event
        };
        let key = self.key(key);
        self.put(ItemKind::Events, &key, &event);
        self.progress().emitted.insert(key);
        self.tell(Update::Event(&event));
    }

    /// Reports what was found of `node`, where there is no score to go with it.
    pub(crate) fn comment_on(&self, key: &str, node: &str, comment: &str) {
        self.report(key, Event::rating(node, comment, None));
    }

    pub(crate) fn warn(&self, warning: &str) {
        self.signal("", Signal::Warning(warning));
    }

    pub(crate) async fn use_tool(
        &self,
        name: &str,
        call: ToolCall,
        bench: &Workbench,
    ) -> Flow<ToolResult> {
        let key = self.key(name);
        let hash = text::digest(&[call.tool.name(), &call.input]);
        let read_anew = self.use_tree_tool(&key, call.clone(), bench).await?;
        let recorded = match self.recorded(&key, &hash) {
            Some(Found::Tool(result)) => Some(result),
            _ => None,
        };
        let result = match (read_anew.or(recorded.clone()), &self.services().toolbox) {
            (Some(result), _) => result,
            (None, Some(toolbox)) => {
                let activity = Activity::UsingTool(call.tool);
                self.perform(&key, activity, toolbox.call(call)).await?
            }
            (None, None) => return Err(Halt::not_recorded(key, "this tool call")),
        };
        if recorded.as_ref() != Some(&result) {
            self.write_down(&key, hash, Found::Tool(result.clone()))
                .await;
        }
        let mut event = Event::of_run(EventKind::Tool, &result.line());
        event.passed = Some(result.success);
        self.report(name, event);
        Ok(result)
    }

    fn key(&self, name: &str) -> String {
        joined(&self.prefix, name)
    }

    fn services(&self) -> &Services {
        &self.shared.services
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.shared.progress)
    }

    fn elapsed_ms(&self) -> u64 {
        self.services().earlier_ms + self.shared.start.elapsed().as_millis() as u64
    }

    fn is_replay(&self) -> bool {
        matches!(self.services().responder, Responder::Nobody)
    }

    fn tell(&self, update: Update<'_>) {
        self.services().listener.tell(update);
    }

    /// A warning is given once, and kept for the outcome.
    fn signal(&self, key: &str, signal: Signal<'_>) {
        if let Signal::Warning(warning) = signal {
            let is_new = self.progress().warnings.insert(warning.to_owned());
            if !is_new {
                return;
            }
        }
        self.tell(Update::Signal { key, signal });
    }

    fn put(&self, kind: ItemKind, key: &str, value: &impl Serialize) {
        self.services().writer.put(kind, key, value);
    }

    /// Adds to one of the journal's lists, whose items are stored under their numbers.
    fn append<T: Serialize>(&self, kind: ItemKind, list: fn(&mut Journal) -> &mut Vec<T>, item: T) {
        let mut progress = self.progress();
        let list = list(&mut progress.journal);
        self.put(kind, &(list.len() + 1).to_string(), &item);
        list.push(item);
    }

    async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Flow<T> {
        self.services().stop.unless_stopped(work).await
    }

    /// Does `work` in view of whoever watches, unless the run is cancelled or out of time first.
    async fn perform<T>(
        &self,
        key: &str,
        activity: Activity,
        work: impl Future<Output = T>,
    ) -> Flow<T> {
        self.tell(Update::Began { key, activity });
        let result = self.unless_stopped(work).await;
        self.tell(Update::Ended { key });
        result
    }

    /// The journal's answer under `key`, if it was given to the request that `hash` stands for.
    fn recorded(&self, key: &str, hash: &str) -> Option<Found> {
        let progress = self.progress();
        let entry = progress.journal.entries.get(key)?;
        (entry.hash == hash).then(|| entry.found.clone())
    }

    /// An earlier entry under the same key is superseded: it stays on the bill, but answers nothing any more.
    async fn write_down(&self, key: &str, hash: String, found: Found) {
        let entry = JournalEntry { hash, found };
        let mut changes = self.services().writer.changes();
        changes.replace(ItemKind::Journal, key, entry.clone());
        let key = key.to_owned();
        let old = self.progress().journal.entries.insert(key.clone(), entry);
        if let Some(entry) = old {
            let mut progress = self.progress();
            let number = progress.journal.superseded.len().to_string();
            let superseded = journal::Superseded { key, entry };
            changes.replace(ItemKind::Superseded, &number, superseded.clone());
            progress.journal.superseded.push(superseded);
            // The stored events that have not come round again followed from the old answer.
            changes.keep_only(ItemKind::Events, progress.emitted.clone());
        }
        changes.commit(&self.services().stop).await;
    }
}

/// An empty name stands for the scope itself.
fn joined(prefix: &str, name: &str) -> String {
    match (prefix, name) {
        ("", only) | (only, "") => only.into(),
        _ => format!("{prefix}/{name}"),
    }
}
