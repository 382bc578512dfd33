//! The embedded model as a provider.

use std::time::Duration;

use async_trait::async_trait;

use super::{Connections, Draft, ListedModel, Wire, WireRequest};
use crate::model::endpoint::Endpoint;
use crate::model::failure::Failure;

pub(super) struct Embedded;

#[async_trait]
impl Wire for Embedded {
    async fn send(&self, request: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure> {
        generate(request, draft).await
    }

    async fn models(
        &self,
        _: &Connections,
        _: &Endpoint,
        _: Option<&str>,
        _: Duration,
    ) -> Result<Vec<ListedModel>, Failure> {
        let default = cfg!(feature = "local").then(|| ListedModel {
            name: crate::hub::DEFAULT_MODEL.into(),
            is_remote: false,
        });
        Ok(Vec::from_iter(default))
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
    use crate::local::{self, Call, Message, Role};
    use crate::model::failure::Cause;
    use crate::model::request::Effort;
    use crate::model::shape::Keywords;
    use crate::model::wire::turns::{Turn, joined};
    use crate::model::wire::{ToolSupport, chat};

    pub(super) async fn generate(call: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure> {
        tracing::debug!(prompt = call.request.flat_text(), "to the embedded model");
        let models = &call.connections.embedded;
        let complete = |request| models.complete(call.model, request, call.observer);
        let reply = match complete(request_for(call)).await {
            Err(local::Failure::NoTools) => {
                let request = &ToolSupport::InText.fit(call.request);
                complete(request_for(&WireRequest { request, ..*call })).await
            }
            reply => reply,
        }?;
        for Call { name, arguments } in reply.calls {
            draft.add_call(None, &Value::Null, &name.into(), &arguments.into());
        }
        draft.text = reply.text;
        draft.cut_off = reply.cut_off;
        draft.finish_reason = Some(String::new());
        draft.usage.prompt = Some(reply.prompt_tokens as u64);
        draft.usage.completion = Some(reply.written_tokens as u64);
        draft.usage.cache_read = Some(reply.cached_tokens as u64);
        Ok(())
    }

    fn request_for(call: &WireRequest<'_>) -> local::Request {
        let request = call.request;
        let mut schema = request
            .shape
            .as_ref()
            .map(|shape| shape.schema(Keywords::All));
        schema.iter_mut().for_each(suit_grammar);
        local::Request {
            messages: messages(call),
            tools: request.tools.iter().map(chat::function).collect(),
            may_call_tools: request.may_call_tools,
            schema,
            ends_with_block: request.ends_with_block,
            max_tokens: call.max_tokens as usize,
            thinking_tokens: call.effort.map_or(0, Effort::thinking_tokens) as usize,
            temperature: request.temperature,
            seed: request.seed,
        }
    }

    fn messages(call: &WireRequest<'_>) -> Vec<Message> {
        let message = |role, text| Message {
            role,
            text,
            calls: Vec::new(),
        };
        let system = call
            .system()
            .map(|text| message(Role::System, text.trim_end().into()));
        let turns = call.turns().into_iter().map(|turn| match turn {
            Turn::Result(_, block) => message(Role::Tool, block.text),
            Turn::User(blocks, _) => message(Role::User, joined(&blocks)),
            Turn::Assistant(turn) => {
                let calls = turn.calls.into_iter().map(|call| Call {
                    name: call.name,
                    arguments: call.arguments,
                });
                Message {
                    calls: calls.collect(),
                    ..message(Role::Assistant, turn.text)
                }
            }
        });
        system.into_iter().chain(turns).collect()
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
                local::Failure::NoTools => Self::new(Cause::BadRequest, "the model takes no tools"),
                local::Failure::Other(error) => error.into(),
            }
        }
    }
}
