//! One job for each row of a table, and the table back with their results.

mod added;
pub(crate) mod earlier;
pub(crate) mod estimate;
mod tally;

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use tokio::sync::{Semaphore, mpsc};

pub(crate) use self::added::Added;
pub(crate) use self::tally::Tally;
use crate::engine::{Engine, Job, StopReason, Terms, Trial, Watch};
use crate::input::table::{Columns, Extent, Layout, Row, Table};
use crate::run::{Budget, Ledger, Spending};
use crate::{Error, ErrorKind, Result};

/// For each job at once, so many rows may end while an earlier one is still under way.
const ROWS_AHEAD: usize = 16;
/// After so many outages in a row, the rest of the table would fare no better.
const MOST_OUTAGES: usize = 20;
/// A refusal that looks like a fault of the set-up may still be about one row's content.
const MOST_REFUSALS: usize = 3;
const GOING_ON: &str = "the same command, without --fresh, goes on from here";

/// A table that has been read through once, so that no fault in it is found after money is spent.
pub(crate) struct Input {
    pub(crate) table: Table,
    layout: Layout,
    pub(crate) columns: Columns,
    pub(crate) extent: Extent,
    /// Of each row, by which it is known again.
    hashes: Arc<Vec<u64>>,
    pub(crate) warnings: Vec<String>,
}

impl Input {
    /// This blocks.
    pub(crate) fn read(path: &Path, mut layout: Layout, most_rows: usize) -> Result<Self> {
        let table = Table::open(path, &layout)?;
        let remark = layout.fit(&table, most_rows, &mut Vec::new())?;
        let (mut columns, mut extent) = (Columns::default(), Extent::default());
        let mut hashes = Vec::new();
        for row in table.rows()?.take(most_rows) {
            let row = row?;
            layout
                .problem(&row)
                .map_err(|error| error.at(table.name()))?;
            columns.add(&row)?;
            extent.add(&row);
            hashes.push(hash_of(&row));
        }
        let warnings = remark.into_iter().chain(table.warnings()).collect();
        Ok(Self {
            table,
            layout,
            columns,
            extent,
            hashes: hashes.into(),
            warnings,
        })
    }

    pub(crate) fn count(&self) -> usize {
        self.hashes.len()
    }

    /// Those that were read at first. If the file no longer has just those, they end in an error.
    fn rows(&self) -> Result<mpsc::Receiver<Result<Row>>> {
        let changed = Error::usage(
            format!("{} was changed while it was being read", self.table.name()),
            GOING_ON,
        );
        let (mut rows, hashes) = (self.table.rows()?, self.hashes.clone());
        let rows = (0..self.count()).map(move |index| match rows.next() {
            Some(Ok(row)) if hash_of(&row) == hashes[index] => Ok(row),
            _ => Err(changed.clone()),
        });
        let (sender, receiver) = mpsc::channel(ROWS_AHEAD);
        tokio::task::spawn_blocking(move || {
            rows.map(|row| sender.blocking_send(row))
                .all(|sent| sent.is_ok())
        });
        Ok(receiver)
    }
}

fn hash_of(row: &Row) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (name, cell) in &row.cells {
        (name, cell.text()).hash(&mut hasher);
    }
    hasher.finish()
}

pub(crate) struct Batch {
    /// Every row's job, but for its problem.
    pub(crate) job: Job,
    /// For all the rows together.
    pub(crate) budget: Budget,
    pub(crate) jobs: usize,
    /// Stored results are forgotten first.
    pub(crate) is_afresh: bool,
    pub(crate) has_parallel_checks: bool,
}

/// What became of a row.
pub(crate) enum RowResult {
    Ran(Box<Trial>),
    /// It has nothing to ask about.
    Empty,
    /// The batch had stopped before its turn.
    NotBegun,
}

/// A batch while it runs.
struct Work<'a> {
    batch: &'a Batch,
    engine: Engine,
    layout: &'a Layout,
    watch: Watch,
    ledger: Arc<Ledger>,
    slots: Semaphore,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    /// Why no more rows are begun.
    stop: Option<Error>,
    /// Of rows that have not failed before. Those would stop every later run in the same place.
    failures_in_a_row: usize,
    has_answered: bool,
    refusal: Option<Error>,
}

impl State {
    fn reason_to_stop(self) -> Option<Error> {
        self.stop.or(self.refusal.filter(|_| !self.has_answered))
    }
}

impl Batch {
    fn ledger(&self) -> Arc<Ledger> {
        Arc::new(Ledger::new(self.budget, Spending::default()))
    }

    /// None for a row with nothing to ask about.
    fn job_for(
        &self,
        row: &Row,
        layout: &Layout,
        ledger: &Arc<Ledger>,
    ) -> Result<Option<(Job, Terms)>> {
        let Some(problem) = layout.problem(row)? else {
            return Ok(None);
        };
        let job = Job {
            problem,
            ..self.job.clone()
        };
        let terms = Terms {
            nonce: 0,
            row: job.arguments.contains_key("check").then(|| row.json()),
            has_parallel_checks: self.has_parallel_checks,
            shared_ledger: Some(ledger.clone()),
        };
        Ok(Some((job, terms)))
    }

    /// Hands every row to `on_row`, in order. Gives the reason if not all could be run. After that, rows still get the
    /// results that are stored for them, so the table is always whole.
    pub(crate) async fn run(
        &self,
        engine: &Engine,
        input: &Input,
        watch: Watch,
        mut on_row: impl AsyncFnMut(Row, RowResult) -> Result<()>,
    ) -> Result<Option<Error>> {
        let work = Work {
            batch: self,
            engine: engine.for_evaluations().await?,
            layout: &input.layout,
            watch,
            ledger: self.ledger(),
            slots: Semaphore::new(self.jobs),
            state: RefCell::default(),
        };
        if self.is_afresh {
            work.forget(input).await?;
        }
        let mut receiver = input.rows()?;
        let rows = stream::poll_fn(|context| receiver.poll_recv(context));
        let mut results = std::pin::pin!(
            rows.map(|row| work.do_row(row))
                .buffered(self.jobs * ROWS_AHEAD)
        );
        let all_rows = async {
            while let Some((row, ending)) = results.next().await.transpose()? {
                on_row(row, ending).await?;
            }
            Ok(())
        };
        tokio::select! {
            biased;
            never = work.keep_time() => never,
            ended = all_rows => ended.map(|()| work.state.take().reason_to_stop()),
        }
    }
}

impl Work<'_> {
    /// It never ends.
    async fn keep_time<T>(&self) -> T {
        if let Some(limit) = self.batch.budget.timeout {
            tokio::time::sleep(limit.duration()).await;
            self.stop(out_of_budget(&format!("the budget --timeout {limit}")));
            self.watch.cancel.cancel();
        }
        std::future::pending().await
    }

    fn stop(&self, reason: Error) {
        self.state.borrow_mut().stop.get_or_insert(reason);
    }

    /// All at once, so that a batch which is broken off leaves no old result among the new.
    async fn forget(&self, input: &Input) -> Result<()> {
        let mut rows = input.rows()?;
        while let Some(row) = rows.recv().await {
            if let Some((job, terms)) = self.batch.job_for(&row?, self.layout, &self.ledger)? {
                self.engine.forget_trial(job, &terms).await?;
            }
        }
        Ok(())
    }

    async fn do_row(&self, row: Result<Row>) -> Result<(Row, RowResult)> {
        let row = row?;
        let Some((job, terms)) = self.batch.job_for(&row, self.layout, &self.ledger)? else {
            return Ok((row, RowResult::Empty));
        };
        let _slot = self.slots.acquire().await;
        if self.state.borrow().stop.is_some() {
            let stored = self.engine.stored_trial(job, &terms).await?;
            let ran = stored.map(|trial| RowResult::Ran(Box::new(trial)));
            return Ok((row, ran.unwrap_or(RowResult::NotBegun)));
        }
        let trial = self.engine.trial(job, &terms, self.watch.clone()).await?;
        self.learn_from(&trial, row.number);
        Ok((row, RowResult::Ran(Box::new(trial))))
    }

    /// Stops the batch where the next row would end in the same way.
    fn learn_from(&self, trial: &Trial, row: usize) {
        let outcome = &trial.outcome;
        if outcome.stop_reason == Some(StopReason::Budget) {
            return self.stop(out_of_budget(
                outcome.stopped_by.as_deref().unwrap_or_default(),
            ));
        }
        let mut state = self.state.borrow_mut();
        let Some(error) = outcome.error.clone() else {
            state.has_answered = true;
            if !trial.was_stored {
                state.failures_in_a_row = 0;
            }
            return;
        };
        let mut error = error.at(format!("row {row}"));
        let most_failures = match outcome.stop_reason {
            Some(StopReason::TooLong | StopReason::Blocked | StopReason::NoUsableReply) => return,
            Some(StopReason::Outage) => {
                error.hint = format!("once that is put right, {GOING_ON}");
                MOST_OUTAGES
            }
            Some(StopReason::Setup) => {
                state.refusal.get_or_insert(error.clone());
                MOST_REFUSALS
            }
            _ => 0,
        };
        state.failures_in_a_row += usize::from(!trial.is_retry);
        if state.failures_in_a_row >= most_failures {
            state.stop.get_or_insert(error);
        }
    }
}

fn out_of_budget(limit: &str) -> Error {
    Error::new(
        ErrorKind::Budget,
        format!("stopped by {limit}"),
        format!("{GOING_ON}, with as much again"),
    )
}
