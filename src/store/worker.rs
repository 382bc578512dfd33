//! The thread on which a database is used. SQLite blocks, above all while another process holds the file.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use tokio::sync::{oneshot, watch};

use super::Database;
use crate::sync::lock;
use crate::{Error, Result};

const PAUSE: Duration = Duration::from_millis(5);
/// How long work waits for another process's lock.
const PATIENCE: Duration = Duration::from_secs(30);
const PATIENCE_IF_OPTIONAL: Duration = Duration::from_secs(1);
/// Another rtk holds the lock for milliseconds. After this long it counts as held.
const HELD_AFTER: Duration = Duration::from_millis(200);

type Work = Box<dyn FnOnce(&Database) + Send>;

// SQLite's busy handler is a plain function, so what it needs is kept with the thread.
thread_local! {
    static IS_HELD: RefCell<watch::Sender<bool>> = RefCell::default();
    static CURRENT_PATIENCE: Cell<Duration> = const { Cell::new(PATIENCE) };
}

/// A database behind a queue. Work is done in the order in which it was given.
#[derive(Clone)]
pub(crate) struct Store(Arc<Worker>);

struct Worker {
    path: Arc<Path>,
    /// None once the store is being closed.
    queue: Option<mpsc::Sender<Work>>,
    is_held: watch::Receiver<bool>,
    /// Never sent to: it disconnects when the thread has closed the database.
    closed: Mutex<mpsc::Receiver<()>>,
}

impl Store {
    /// This blocks.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let database = Database::open(path)?;

        let (queue, all_work) = mpsc::channel::<Work>();
        let (held_sender, is_held) = watch::channel(false);
        let (closed_sender, closed) = mpsc::channel();
        let serve = move || {
            IS_HELD.set(held_sender);
            for work in all_work {
                work(&database);
                CURRENT_PATIENCE.set(PATIENCE);
                set_held(false);
            }
            drop(database);
            drop(closed_sender);
        };
        std::thread::Builder::new()
            .name("store".into())
            .spawn(serve)
            .map_err(Error::internal)?;
        Ok(Self(Arc::new(Worker {
            path: path.into(),
            queue: Some(queue),
            is_held,
            closed: Mutex::new(closed),
        })))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0.path
    }

    /// Queues `work` now. It is done whether or not its result is waited for.
    pub(crate) fn with<T, F>(&self, work: F) -> impl Future<Output = Result<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Database) -> Result<T> + Send + 'static,
    {
        let (sender, result) = oneshot::channel();
        self.queue(move |database| {
            let _ = sender.send(work(database));
        });
        async {
            result
                .await
                .map_err(|_| Error::internal("the database's thread has ended"))?
        }
    }

    fn queue(&self, work: impl FnOnce(&Database) + Send + 'static) {
        if let Some(queue) = &self.0.queue {
            let _ = queue.send(Box::new(work));
        }
    }

    /// For a write that rtk can do without. It gives way soon to another process, and its failure is not reported.
    pub(crate) fn queue_optional(
        &self,
        work: impl FnOnce(&Database) -> Result<()> + Send + 'static,
    ) {
        self.queue(|database| {
            CURRENT_PATIENCE.set(PATIENCE_IF_OPTIONAL);
            if let Err(error) = work(database) {
                tracing::debug!(%error, "an optional write failed");
            }
        });
    }

    /// Ends once the queue is seen to wait for another process, and so tells a held database from a busy machine.
    pub(crate) async fn held_by_another(&self) {
        let _ = self.0.is_held.clone().wait_for(|is_held| *is_held).await;
    }
}

/// Lets the queued work finish before the process can end, unless that means waiting for another process.
impl Drop for Worker {
    fn drop(&mut self) {
        self.queue = None;
        let closed = lock(&self.closed);
        while !*self.is_held.borrow()
            && closed.recv_timeout(PAUSE) == Err(mpsc::RecvTimeoutError::Timeout)
        {}
    }
}

/// SQLite's busy handler: true means "try again".
pub(super) fn wait_for_lock(tries: i32) -> bool {
    let waited = PAUSE * tries.unsigned_abs();
    if waited >= HELD_AFTER {
        set_held(true);
    }
    std::thread::sleep(PAUSE);
    waited < CURRENT_PATIENCE.get()
}

fn set_held(is_held: bool) {
    IS_HELD.with_borrow(|sender| sender.send_replace(is_held));
}
