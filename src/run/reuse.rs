//! Replies that one run has paid for, and a later one takes for the same question.

use serde::{Deserialize, Serialize};

use super::journal::StoredReply;
use super::tries::Try;
use super::{Flow, Run};
use crate::model::Model;
use crate::store::runs::ItemKind;
use crate::text;

#[derive(Serialize, Deserialize)]
struct Reusable {
    text: String,
    provider: String,
    model: String,
}

impl Run {
    /// Asks `model`, unless the question may be reused and an earlier run has its reply.
    pub(super) async fn new_or_reused_reply<T>(
        &self,
        model: &dyn Model,
        attempt: &Try<'_, T>,
    ) -> Flow<StoredReply> {
        let Some(subject) = &attempt.question.prompt.reusable_for else {
            return self.model_reply(model, attempt).await;
        };
        let services = self.services();
        let Some(identity) = services
            .stop
            .unless_stopped(model.identity(&attempt.request))
            .await?
        else {
            return self.model_reply(model, attempt).await;
        };
        let key = text::digest(&[
            &identity.digest,
            attempt.question.kind,
            &attempt.hash_with(subject),
        ]);
        let earlier = services
            .stop
            .unless_stopped(services.writer.of_any_run(ItemKind::Reusable, &key))
            .await?;
        if let Some(Reusable {
            text,
            provider,
            model,
        }) = earlier
        {
            return Ok(StoredReply {
                text,
                provider,
                model,
                is_reused: true,
                ..StoredReply::default()
            });
        }
        let reply = self.model_reply(model, attempt).await?;
        // A stand-in's word must not pass for the chosen model's, nor a broken reply outlive its run.
        if reply.provider == identity.provider && attempt.read(&reply).is_ok() {
            let reusable = Reusable {
                text: reply.text.clone(),
                provider: reply.provider.clone(),
                model: reply.model.clone(),
            };
            services.writer.put(ItemKind::Reusable, &key, &reusable);
        }
        Ok(reply)
    }
}
