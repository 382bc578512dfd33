//! Makes a run ready to be driven: a new one, a claimed one, or one that waits for the caller's reply.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use tokio::time::Instant;

use super::replay::Replay;
use super::resume::ensure_attempt_is_unapplied;
use super::spec::Spec;
use super::{Engine, Job, Outcome};
use crate::config::Seconds;
use crate::forge::session;
use crate::model::ProviderName;
use crate::model::router::Router;
use crate::run::journal::Journal;
use crate::run::{Ledger, Responder, Spending};
use crate::store::runs::{self, Among};
use crate::store::{Claim, Status, Store};
use crate::task::{Algorithm, Options};
use crate::{Error, ErrorKind, Result, text};

/// One stretch of work on a run, ready to be driven.
pub(crate) struct PreparedRun {
    pub(crate) id: String,
    pub(super) spec: Spec,
    pub(super) journal: Journal,
    pub(super) responder: Responder,
    /// The thinker again, where it is a model.
    pub(super) router: Option<Arc<Router>>,
    /// None for a run that is not stored.
    pub(super) stored: Option<(Store, Claim)>,
    pub(super) replay: Option<Replay>,
    pub(super) began: Instant,
    /// Time spent on the run before this stretch.
    pub(super) earlier_ms: u64,
    pub(super) asks_unusable_again: bool,
    /// The answer with which it last ended.
    pub(super) earlier_answer: Option<String>,
    pub(super) shared_ledger: Option<Arc<Ledger>>,
}

/// A stored run that this process has claimed.
pub(super) struct Claimed {
    pub(super) run: PreparedRun,
    pub(super) status: Status,
    /// None unless it is how the run last ended, rather than an ending from before it was killed.
    pub(super) outcome: Option<Outcome>,
}

impl PreparedRun {
    pub(super) fn new(id: String, spec: Spec) -> Self {
        Self {
            id,
            spec,
            journal: Journal::default(),
            responder: Responder::Nobody,
            router: None,
            stored: None,
            replay: None,
            began: Instant::now(),
            earlier_ms: 0,
            asks_unusable_again: false,
            earlier_answer: None,
            shared_ledger: None,
        }
    }

    pub(crate) fn is_stored(&self) -> bool {
        self.stored.is_some()
    }

    /// Whether the answer is for a program to read.
    pub(crate) fn wants_data(&self) -> bool {
        self.spec.wants_data()
    }

    pub(crate) fn algorithm(&self) -> Algorithm {
        self.spec.plan.algorithm()
    }

    pub(crate) fn problem(&self) -> &str {
        &self.spec.brief.problem
    }

    /// Whether its answer is one model's reply as it stands, which nothing has to see first.
    pub(crate) fn is_one_reply(&self) -> bool {
        let Spec { plan, brief, .. } = &self.spec;
        let is_plain = plan.models().is_empty()
            && plan.gate.is_none()
            && !plan.splits
            && brief.tools.is_empty();
        self.algorithm() == Algorithm::Direct
            && is_plain
            && !brief.is_examined()
            && self.router.is_some()
    }

    /// When its time is up.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        let used = std::time::Duration::from_millis(self.counted_spending().elapsed_ms);
        Some(self.began + self.spec.budget.timeout?.duration().saturating_sub(used))
    }

    /// It is done once, so that the parts stay the same whatever is learned later.
    pub(super) async fn settle_window(&mut self) {
        if let Some(router) = &self.router
            && self.spec.plan.reads_in_parts()
        {
            self.spec.plan.window = router.window().await;
        }
    }

    pub(super) fn spending(&self) -> Spending {
        Spending {
            elapsed_ms: self.earlier_ms,
            ..self.journal.spending()
        }
    }

    /// What counts against its budget already.
    pub(super) fn counted_spending(&self) -> Spending {
        self.spending() - self.spec.budget_start
    }
}

impl Engine {
    /// Its future is large, and would otherwise be part of every caller's, and of their stack frames.
    pub(crate) fn start(&self, job: Job) -> BoxFuture<'_, Result<PreparedRun>> {
        Box::pin(self.prepare(job))
    }

    async fn prepare(&self, job: Job) -> Result<PreparedRun> {
        let began = Instant::now();
        let arguments = self.read_arguments(job.request.algorithm(), &job.arguments)?;
        self.protect_input(&job.project, &job.context).await?;
        if let Some(path) = job.replay.clone() {
            return self.replay(path, job, arguments).await;
        }
        let time_limit = arguments.options.timeout.or(self.settings.budget.timeout);
        // Everything below may need the database, and opening it may have to wait.
        self.in_time(began, time_limit, self.providers()).await?;
        let is_stored = !job.unsaved;
        let options = arguments.options.clone();
        let spec = self.freeze(job, arguments, None).await?;
        if !is_stored && spec.route.provider == ProviderName::Host {
            return Err(Error::usage(
                "a run that waits for your answers has to be stored",
                "leave out --no-save",
            ));
        }
        if is_stored && let Some(id) = spec.plan.task.own().session() {
            let note = session::note_of_run(id);
            return self.start_or_take_over(note, spec, &options).await;
        }
        let mut run = PreparedRun::new(runs::new_id(), spec);
        run.began = began;
        self.begin(run, is_stored).await
    }

    pub(super) async fn begin(&self, mut run: PreparedRun, is_stored: bool) -> Result<PreparedRun> {
        self.choose_thinker(&mut run).await?;
        run.settle_window().await;
        if is_stored {
            let store = self.store().await?;
            let id = run.id.clone();
            let spec = run.spec.clone();
            let create = store.with(move |db| {
                let claim = db.claim(&id)?;
                db.write_run(&id, |rows| spec.create_in(rows))?;
                Ok(claim)
            });
            run.stored = Some((store.clone(), self.write_in_time(&run, create).await?));
        }
        Ok(run)
    }

    /// If the run that `note` names did not finish, this one takes its journal over, and so pays for nothing again.
    /// As when it is resumed, it stays with its model unless another is named.
    async fn start_or_take_over(
        &self,
        note: String,
        mut spec: Spec,
        options: &Options,
    ) -> Result<PreparedRun> {
        let key = note.clone();
        let last = self
            .with_database(move |db| Ok(db.find(&db.note::<String>(&key)?, Among::All).ok()))
            .await?;
        if let Some(head) = last.filter(|head| !head.status.is_final()) {
            let Claimed {
                mut run, status, ..
            } = self.claim(head.id).await?;
            spec.plan.window = run.spec.plan.window;
            if ![&spec, &run.spec]
                .iter()
                .any(|spec| spec.route.provider == ProviderName::Host)
            {
                spec.route = self
                    .changed_route(&run.spec.route, spec.plan.algorithm(), options)
                    .await?;
            }
            run.spec = Spec {
                budget_start: run.spending(),
                ..spec
            };
            run.asks_unusable_again = status == Status::Failed;
            return self.reopen(run).await;
        }
        let run = self
            .begin(PreparedRun::new(runs::new_id(), spec), true)
            .await?;
        let id = run.id.clone();
        self.with_database(move |db| db.update_note(&note, |last| *last = id))
            .await?;
        Ok(run)
    }

    /// Stores a claimed run's spec as it is now, and marks it as running.
    pub(super) async fn reopen(&self, mut run: PreparedRun) -> Result<PreparedRun> {
        self.choose_thinker(&mut run).await?;
        let id = run.id.clone();
        let spec = run.spec.clone();
        let write = self.store().await?.with(move |db| {
            db.write_run(&id, |rows| {
                spec.update_in(rows)?;
                rows.set_status(Status::Running)
            })
        });
        self.write_in_time(&run, write).await?;
        Ok(run)
    }

    /// Offers the caller's reply to the question that a run is waiting on.
    pub(super) async fn offer(
        &self,
        id: &str,
        reply: &str,
        index: Option<u64>,
    ) -> Result<PreparedRun> {
        text::check_size("the reply", reply.len())?;
        let Claimed {
            mut run,
            status,
            outcome,
        } = self.claim(id.into()).await?;
        self.ensure_may_drive(&run.spec)?;
        ensure_attempt_is_unapplied(outcome.as_ref())?;
        let Some(question) = outcome.and_then(|outcome| outcome.question) else {
            return Err(Error::usage(
                format!("run {id} is {status} and waits for no step"),
                "read its result, or resume it",
            ));
        };
        // If rtk died after storing the last reply, the stored question has been answered already.
        let open = run.journal.usage().calls;
        if question.index != open || index.is_some_and(|index| index != open) {
            return Err(session::stale(index.unwrap_or(question.index), open));
        }
        run.responder = Responder::host_with_reply(reply, question);
        Ok(run)
    }

    pub(super) async fn claim(&self, id: String) -> Result<Claimed> {
        let store = self.store().await?.clone();
        let load = store.with(move |db| {
            let claim = db.claim(&id)?;
            db.read_run(&id, |rows| {
                // It takes more room while it is read than afterwards, so it goes first.
                let outcome = rows.outcome::<Outcome>()?;
                let run = PreparedRun {
                    journal: Journal::load(rows)?,
                    ..PreparedRun::new(id.clone(), Spec::load(rows)?)
                };
                Ok((claim, run, rows.head()?, outcome))
            })
        });
        let (claim, mut run, head, outcome) = load.await?;
        // It is ours now, so whoever left it running is dead.
        let status = match head.status {
            Status::Running => Status::Stopped,
            status => status,
        };
        run.stored = Some((store, claim));
        run.earlier_ms = run.journal.elapsed_ms();
        if let Some(outcome) = &outcome {
            run.earlier_ms = run.earlier_ms.max(outcome.elapsed_ms);
            // A finished patch may be too large to be copied. `resume` moves it here if the run goes on.
            if !(outcome.is_patch() && head.status.is_final()) {
                run.earlier_answer = outcome.final_answer.clone();
            }
        }
        Ok(Claimed {
            run,
            status,
            outcome: outcome.filter(|outcome| outcome.status == head.status),
        })
    }

    pub(super) async fn choose_thinker(&self, run: &mut PreparedRun) -> Result<()> {
        if run.spec.route.provider == ProviderName::Host || !run.spec.plan.needs_model() {
            run.responder = Responder::host();
            return Ok(());
        }
        let providers = self.providers().await.clone();
        let mut route = run.spec.route.clone();
        route.tuning.command = self.command.unwrap_or(run.spec.plan.algorithm().command());
        let router = Arc::new(Router::new(providers, &route, &run.spec.plan.models()).await?);
        run.responder = Responder::Model(router.clone());
        run.router = Some(router);
        Ok(())
    }

    /// Waits for the database to open, for as long as the time limit allows.
    pub(super) async fn in_time<T>(
        &self,
        began: Instant,
        limit: Option<Seconds>,
        opening: impl Future<Output = T>,
    ) -> Result<T> {
        /// Opening takes milliseconds, so a shorter limit than this is left to the run, which can then be resumed.
        const LEAST: std::time::Duration = std::time::Duration::from_millis(800);
        match limit {
            None => Ok(opening.await),
            Some(limit) => {
                let opened =
                    tokio::time::timeout_at(began + limit.duration().max(LEAST), opening).await;
                opened.map_err(|_| self.held_until(limit))
            }
        }
    }

    /// Waits for a write, unless another process still holds the database when the run's time is up.
    async fn write_in_time<T>(
        &self,
        run: &PreparedRun,
        write: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let (Some(deadline), Some(limit)) = (run.deadline(), run.spec.budget.timeout) else {
            return write.await;
        };
        let store = self.store().await?;
        let is_hopeless = async {
            tokio::time::sleep_until(deadline).await;
            store.held_by_another().await;
        };
        tokio::select! {
            result = write => result,
            () = is_hopeless => Err(self.held_until(limit)),
        }
    }

    fn held_until(&self, limit: Seconds) -> Error {
        let timeout = (self.policy.wording.argument)("timeout");
        Error::new(
            ErrorKind::Budget,
            format!("{timeout} {limit} passed while another program held the database"),
            "close the program that holds it, then try again",
        )
    }
}
