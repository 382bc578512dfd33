//! A thread that prints while a run goes on. A write blocks for as long as nobody reads, and the run must not.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, mpsc};
use std::time::{Duration, Instant};

use crate::sync::lock;

/// A write that takes this long is waiting for its reader.
const STUCK_AFTER: Duration = Duration::from_millis(200);
const MAX_OPTIONAL_BACKLOG: usize = 1000;

type Printing = Box<dyn FnOnce() + Send>;

static QUEUE: OnceLock<mpsc::Sender<Printing>> = OnceLock::new();
static BACKLOG: AtomicUsize = AtomicUsize::new(0);
/// When each of the writes that are under way began, on whichever thread.
static WRITING_SINCE: Mutex<Vec<Instant>> = Mutex::new(Vec::new());

/// Has `print` done on the printing thread, after all that was queued before it.
pub(in crate::cli) fn queue(print: impl FnOnce() + Send + 'static) {
    let queue = QUEUE.get_or_init(|| {
        let (queue, queued) = mpsc::channel::<Printing>();
        std::thread::spawn(move || {
            for print in queued {
                watched(print);
                BACKLOG.fetch_sub(1, Ordering::SeqCst);
            }
        });
        queue
    });
    BACKLOG.fetch_add(1, Ordering::SeqCst);
    let _ = queue.send(Box::new(print));
}

/// For a log that has no end. While nobody reads, lines are dropped rather than kept.
pub(in crate::cli) fn queue_log_line(line: String) {
    if BACKLOG.load(Ordering::SeqCst) < MAX_OPTIONAL_BACKLOG {
        queue(move || super::write_err(&line));
    }
}

/// Ends when all that is queued has been printed.
pub(in crate::cli) async fn flushed() {
    let (sender, done) = tokio::sync::oneshot::channel::<()>();
    queue(move || drop(sender));
    let _ = done.await;
}

/// For the end of the process, when only log lines can be left.
pub(in crate::cli) fn flush_unless_stuck() {
    while BACKLOG.load(Ordering::SeqCst) > 0 && !is_stuck() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Does a write in such a way that [`is_stuck`] knows of it.
pub(super) fn watched<T>(write: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    lock(&WRITING_SINCE).push(began);
    let result = write();
    let mut writing = lock(&WRITING_SINCE);
    if let Some(own) = writing.iter().position(|since| *since == began) {
        writing.swap_remove(own);
    }
    result
}

pub(in crate::cli) fn is_stuck() -> bool {
    lock(&WRITING_SINCE)
        .iter()
        .any(|since| since.elapsed() >= STUCK_AFTER)
}
