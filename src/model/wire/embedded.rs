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
        #[cfg(feature = "local")]
        let known = crate::model::local::KNOWN_MODELS
            .map(|name| ListedModel {
                name: name.into(),
                is_remote: false,
            })
            .into();
        #[cfg(not(feature = "local"))]
        let known = Vec::new();
        Box::pin(async { Ok(known) })
    }
}

#[cfg(feature = "local")]
async fn generate(call: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure> {
    use super::draft::Count;

    tracing::debug!(prompt = call.request.flat_text(), "to the embedded model");
    let models = &call.connections.embedded;
    let (reply, name) = models
        .complete(call.model, call.request, call.max_tokens, call.observer)
        .await?;
    draft.text = reply.text;
    draft.cut_off = reply.cut_off;
    draft.finished = true;
    draft.model = Some(name);
    draft.usage.prompt = Count::of(reply.tokens.prompt);
    draft.usage.completion = Count::of(reply.tokens.completion);
    draft.usage.cache_read = Count::of(reply.tokens.cache_read);
    Ok(())
}

#[cfg(not(feature = "local"))]
async fn generate(call: &WireRequest<'_>, _: &mut Draft) -> Result<(), Failure> {
    Ok(call.endpoint.ensure_usable()?)
}
