//! How a run reaches the store.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::StopSignal;
use crate::store::runs::{ItemKind, RunRows};
use crate::store::{self, Database, Store};
use crate::sync::lock;
use crate::{Error, Result};

type Change = Box<dyn FnOnce(&RunRows<'_>) -> Result<()> + Send>;

/// After a failed write it writes no more, and the run goes on in memory: what it has paid for is worth finishing.
/// The default writes nothing.
#[derive(Clone, Default)]
pub(crate) struct Writer {
    target: Option<(Store, Arc<str>)>,
    failure: Arc<Mutex<Option<Error>>>,
}

/// Changes to one run that are made in one transaction.
pub(super) struct Changes<'a> {
    writer: &'a Writer,
    changes: Vec<Change>,
}

impl Writer {
    pub(crate) fn new(store: Store, run_id: &str) -> Self {
        Self {
            target: Some((store, run_id.into())),
            failure: Arc::default(),
        }
    }

    pub(crate) fn failure(&self) -> Option<Error> {
        lock(&self.failure).clone()
    }

    /// Stores an item unless its key is taken, without waiting. It is in the store before any later change is.
    pub(super) fn put(&self, kind: ItemKind, key: &str, value: &impl Serialize) {
        if self.target.is_some() {
            let key = key.to_owned();
            let json = store::encode(value);
            drop(self.queue(vec![Box::new(move |rows| rows.put(kind, &key, &json?))]));
        }
    }

    /// None too for a run that is not stored, or if the store cannot be read.
    pub(super) async fn of_any_run<T: DeserializeOwned + Send + 'static>(
        &self,
        kind: ItemKind,
        key: &str,
    ) -> Option<T> {
        let (store, _) = self.target.as_ref()?;
        let key = key.to_owned();
        store
            .with(move |db| db.item_of_any_run(kind, &key))
            .await
            .ok()?
    }

    pub(super) fn changes(&self) -> Changes<'_> {
        Changes {
            writer: self,
            changes: Vec::new(),
        }
    }

    /// Writes to `store`, which need not be the run's own, and keeps the error if that fails.
    pub(super) async fn write_to(
        &self,
        store: &Store,
        stop: &StopSignal,
        work: impl FnOnce(&Database) -> Result<()> + Send + 'static,
    ) {
        if let Some(Err(error)) = Self::unless_held(store, stop, store.with(work)).await {
            lock(&self.failure).get_or_insert(error);
        }
    }

    /// Waits for `write`. None when the run must stop, and another process holds the database.
    pub(crate) async fn unless_held<T>(
        store: &Store,
        stop: &StopSignal,
        write: impl Future<Output = T>,
    ) -> Option<T> {
        let is_hopeless = async {
            stop.arrives().await;
            store.held_by_another().await;
        };
        tokio::select! {
            biased;
            result = write => Some(result),
            () = is_hopeless => None,
        }
    }

    fn queue(
        &self,
        changes: Vec<Change>,
    ) -> Option<(&Store, impl Future<Output = Result<()>> + use<>)> {
        let (store, id) = self.target.as_ref()?;
        let id = id.clone();
        let failure = self.failure.clone();
        let written = store.with(move |db| {
            if lock(&failure).is_none() {
                let result = db.write_run(&id, |rows| {
                    changes.into_iter().try_for_each(|change| change(rows))
                });
                if let Err(error) = result {
                    lock(&failure).get_or_insert(error);
                }
            }
            Ok(())
        });
        Some((store, written))
    }
}

impl Changes<'_> {
    pub(super) fn replace(
        &mut self,
        kind: ItemKind,
        key: &str,
        value: impl Serialize + Send + 'static,
    ) {
        if self.writer.target.is_some() {
            let key = key.to_owned();
            self.changes
                .push(Box::new(move |rows| rows.replace(kind, &key, &value)));
        }
    }

    pub(super) fn keep_only(&mut self, kind: ItemKind, keys: BTreeSet<String>) {
        self.changes
            .push(Box::new(move |rows| rows.keep_only(kind, &keys)));
    }

    pub(super) async fn commit(self, stop: &StopSignal) {
        if let Some((store, written)) = self.writer.queue(self.changes) {
            Writer::unless_held(store, stop, written).await;
        }
    }
}
