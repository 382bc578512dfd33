//! What the user should hear at once, from code that has no run and no front end at hand.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use crate::sync::lock;

type Listener = Box<dyn Fn(&str) + Send + Sync>;

static LISTENER: OnceLock<Listener> = OnceLock::new();
static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// For the whole process.
pub(crate) fn listen(listener: impl Fn(&str) + Send + Sync + 'static) {
    LISTENER.get_or_init(|| Box::new(listener));
}

/// The same words are said only once, since one command may read a file several times.
pub(crate) fn give(notice: &str) {
    if let Some(listener) = LISTENER.get()
        && lock(&GIVEN).insert(notice.into())
    {
        listener(notice);
    }
}
