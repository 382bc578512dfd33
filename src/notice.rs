//! What the user should hear at once, from code that has no run and no front end at hand.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use crate::sync::lock;

type Listener = Box<dyn Fn(&str) + Send + Sync>;

static LISTENER: OnceLock<Listener> = OnceLock::new();
static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

tokio::task_local! {
    static GATHERED: Arc<Mutex<BTreeSet<String>>>;
}

/// For the whole process.
pub(crate) fn listen(listener: impl Fn(&str) + Send + Sync + 'static) {
    LISTENER.get_or_init(|| Box::new(listener));
}

/// The same words are said only once, since one command may read a file several times.
pub(crate) fn give(notice: &str) {
    let _ = GATHERED.try_with(|gathered| lock(gathered).insert(notice.into()));
    if let Some(listener) = LISTENER.get()
        && lock(&GIVEN).insert(notice.into())
    {
        listener(notice);
    }
}

pub(crate) fn was_given(notice: &str) -> bool {
    lock(&GIVEN).contains(notice)
}

/// Also gives the notices of `work` alone, for a result whose reader may not see stderr.
pub(crate) async fn gathered<T>(work: impl Future<Output = T>) -> (T, BTreeSet<String>) {
    let gathered = Arc::default();
    let done = GATHERED.scope(Arc::clone(&gathered), work).await;
    (done, std::mem::take(&mut *lock(&gathered)))
}

/// `work` for another thread, whose notices still count as this task's.
pub(crate) fn carried<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let gathered = GATHERED.try_with(Arc::clone).unwrap_or_default();
    move || GATHERED.sync_scope(gathered, work)
}
