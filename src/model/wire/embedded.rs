//! The embedded model as a provider.

use std::time::Duration;

use futures_util::future::BoxFuture;

use super::{Connections, Draft, ListedModel, Wire, WireRequest};
use crate::model::endpoint::Endpoint;
use crate::model::failure::Failure;

pub(super) struct Embedded;

impl Wire for Embedded {
    fn send<'a>(
        &'a self,
        request: &'a WireRequest<'a>,
        draft: &'a mut Draft,
    ) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(generate(request, draft))
    }

    fn models<'a>(
        &'a self,
        _: &'a Connections,
        _: &'a Endpoint,
        _: Option<&'a str>,
        _: Duration,
    ) -> BoxFuture<'a, Result<Vec<ListedModel>, Failure>> {
        let default = cfg!(feature = "local").then(|| ListedModel {
            name: crate::hub::DEFAULT_MODEL.into(),
            is_remote: false,
        });
        Box::pin(async { Ok(Vec::from_iter(default)) })
    }
}

#[cfg(not(feature = "local"))]
async fn generate(call: &WireRequest<'_>, _: &mut Draft) -> Result<(), Failure> {
    Ok(call.endpoint.ensure_usable()?)
}

#[cfg(feature = "local")]
use self::built_in::generate;

#[cfg(feature = "local")]
mod built_in {
    use serde_json::{Value, json};

    use super::{Draft, Failure, WireRequest};
    use crate::local::{self, Message, Role};
    use crate::model::failure::Cause;
    use crate::model::request::Effort;
    use crate::model::shape::Keywords;
    use crate::model::wire::draft::Count;

    pub(super) async fn generate(call: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure> {
        tracing::debug!(prompt = call.request.flat_text(), "to the embedded model");
        let models = &call.connections.embedded;
        let reply = models
            .complete(call.model, request_for(call), call.observer)
            .await?;
        draft.text = reply.text;
        draft.cut_off = reply.cut_off;
        draft.finished = true;
        draft.usage.prompt = Count::of(reply.prompt_tokens as u64);
        draft.usage.completion = Count::of(reply.written_tokens as u64);
        draft.usage.cache_read = Count::of(reply.cached_tokens as u64);
        Ok(())
    }

    fn request_for(call: &WireRequest<'_>) -> local::Request {
        let request = call.request;
        let turns = [
            (Role::System, request.system.trim_end().to_owned()),
            (
                Role::User,
                crate::model::text_form::transcript(&request.messages),
            ),
        ];
        let turns = turns.into_iter().filter(|(_, text)| !text.is_empty());
        let mut schema = request
            .shape
            .as_ref()
            .map(|shape| shape.schema(Keywords::All));
        schema.iter_mut().for_each(suit_grammar);
        local::Request {
            messages: turns.map(|(role, text)| Message { role, text }).collect(),
            schema,
            max_tokens: call.max_tokens as usize,
            thinking_tokens: call.effort.map_or(0, Effort::thinking_tokens) as usize,
            temperature: request.temperature,
            seed: request.seed,
        }
    }

    /// A model could go on writing a number's digits for ever. And a text's length is only a guide, at which a grammar
    /// would break it off in mid-sentence.
    fn suit_grammar(schema: &mut Value) {
        match schema {
            Value::Object(fields) if fields.get("type").is_some_and(|kind| kind == "number") => {
                *schema =
                    json!({"enum": Vec::from_iter((0..=20).map(|step| f64::from(step) / 20.0))});
            }
            Value::Object(fields) => {
                fields.shift_remove("maxLength");
                fields.values_mut().for_each(suit_grammar);
            }
            Value::Array(items) => items.iter_mut().for_each(suit_grammar),
            _ => {}
        }
    }

    impl From<local::Failure> for Failure {
        fn from(failure: local::Failure) -> Self {
            match failure {
                local::Failure::TooLong { tokens, limit } => Self::new(
                    Cause::ContextTooLong,
                    format!(
                        "it takes {tokens} tokens, and the model's limit is {limit} with the reply"
                    ),
                ),
                local::Failure::Other(error) => error.into(),
            }
        }
    }
}
