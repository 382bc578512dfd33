//! What one run has paid a model for, and a later one takes in place of the same work.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::journal::{Found, Lookup};
use super::{Flow, Query, Responder, Run};
use crate::store::runs::ItemKind;
use crate::text;

/// How a piece of work is known again.
pub(crate) struct Reuse {
    /// A digest of all in the brief that bears on the result.
    pub(crate) subject: String,
    /// Otherwise the work is done afresh, and its result takes the earlier one's place.
    pub(crate) takes_earlier: bool,
}

impl Run {
    /// The result of `work`, which puts `query` in this scope, or the one that the same model gave an earlier run. The
    /// whole result is kept and not single replies, so that nothing is lost which a broken reply added to it. One that
    /// is not `is_complete` must be worked out again.
    pub(crate) async fn reused_or<T: Serialize + DeserializeOwned>(
        &self,
        query: &Query,
        reuse: Reuse,
        work: impl Future<Output = Flow<T>>,
        is_complete: fn(&T) -> bool,
    ) -> Flow<T> {
        let question = self.as_for_successor(query);
        let tools: Vec<&str> = self.brief().tools.iter().map(|tool| tool.name()).collect();
        let hash = text::digest(&[
            &reuse.subject,
            query.kind,
            &query.version.to_string(),
            &question.task(),
            &tools.join(","),
        ]);
        let services = self.services();
        let identity = match &services.responder {
            Responder::Model(model) => {
                let identity = model.identity(question.prompt.model.as_ref());
                self.unless_stopped(identity).await?
            }
            Responder::Host(_) | Responder::Nobody => None,
        };
        let store_key = identity
            .as_ref()
            .map(|identity| text::digest(&[&identity.digest, &hash]));

        let lookup = self
            .look_up_earlier(hash, store_key.clone(), reuse.takes_earlier)
            .await?;
        if let Some(Ok(earlier)) = lookup.result.map(T::deserialize) {
            return Ok(earlier);
        }
        let result = work.await?;
        // Neither a stand-in's word nor that of a model from before a resume may pass for this model's.
        if let Some((identity, store_key)) = identity.zip(store_key)
            && lookup.store_key.as_ref() == Some(&store_key)
            && self
                .progress()
                .journal
                .is_all_by(&self.prefix, &identity.provider)
        {
            let mut changes = services.writer.changes();
            let kept = is_complete(&result).then_some(&result);
            changes.replace(
                ItemKind::Reusable,
                &store_key,
                serde_json::to_value(kept).unwrap_or_default(),
            );
            changes.commit(&services.stop).await;
        }
        Ok(result)
    }

    async fn look_up_earlier(
        &self,
        hash: String,
        store_key: Option<String>,
        is_wanted: bool,
    ) -> Flow<Lookup> {
        let key = self.key("earlier");
        if let Some(Found::Earlier(lookup)) = self.recorded(&key, &hash) {
            return Ok(lookup);
        }
        let mut result = None;
        if let Some(store_key) = store_key.as_ref().filter(|_| is_wanted) {
            let search = self
                .services()
                .writer
                .of_any_run(ItemKind::Reusable, store_key);
            result = self.unless_stopped(search).await?.flatten();
        }
        let lookup = Lookup { store_key, result };
        self.write_down(&key, hash, Found::Earlier(lookup.clone()))
            .await;
        Ok(lookup)
    }
}
