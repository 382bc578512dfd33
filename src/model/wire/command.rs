//! A program as a provider: the prompt goes to its stdin, and its stdout is the reply.

use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;

use super::{Connections, Draft, ListedModel, Wire, WireRequest};
use crate::model::callers;
use crate::model::endpoint::Endpoint;
use crate::model::failure::{Cause, Failure};
use crate::model::shape::{Keywords, Shape};
use crate::process::{self, Ending, Keep};
use crate::text;

pub(super) struct Command;

/// The reply of a program that has kept to the schema of a plain question.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct PlainReply {
    answer: String,
}

#[async_trait]
impl Wire for Command {
    async fn send(&self, request: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure> {
        run(request, draft).await
    }

    async fn models(
        &self,
        _: &Connections,
        endpoint: &Endpoint,
        _: Option<&str>,
        _: Duration,
    ) -> Result<Vec<ListedModel>, Failure> {
        let listed = |name: &String| ListedModel {
            name: name.clone(),
            is_remote: false,
        };
        Ok(endpoint.model.iter().map(listed).collect())
    }
}

async fn run(call: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure> {
    let program = call.endpoint.program.clone().unwrap_or_default();
    let mut command = process::shell(&program.command);
    command
        .current_dir(program.folder)
        .env("REASONING_MODEL", call.model)
        .env(
            "REASONING_TEMPERATURE",
            call.request.temperature.to_string(),
        )
        .env(callers::VARIABLE, callers::with(&program.command));
    // A program that passes the variable on needs a schema in it, even where plain text would do.
    let schema = call
        .request
        .shape
        .clone()
        .unwrap_or_else(Shape::of::<PlainReply>);
    command.env(
        "REASONING_REPLY_SCHEMA",
        schema.schema(Keywords::All).to_string(),
    );
    let prompt = call.request.flat_text();
    tracing::debug!(prompt, "to the command");

    draft.may_be_billed = true;
    let done = process::run(
        command,
        prompt.as_bytes(),
        call.endpoint.timeout,
        Keep::Start(text::MAX_INPUT_BYTES),
    )
    .await;
    draft.may_be_billed = done
        .as_ref()
        .is_ok_and(|done| !done.ending.is_missing_program());
    let cannot_start = |cause: String| {
        Failure::new(
            Cause::BadRequest,
            format!("the command cannot be started: {cause}"),
        )
    };
    let done = done.map_err(|error| cannot_start(error.to_string()))?;

    draft.text = done.stdout.text();
    draft.cut_off = done.stdout.is_cut();
    let said = format!("{} {}", done.stderr.text(), draft.text);
    match done.ending {
        Ending::Exited(0) => {
            let may_be_wrapped =
                call.request.shape.is_none() && draft.text.trim_start().starts_with('{');
            // The user may have asked for just such an object, which is then the reply unless it holds another.
            if may_be_wrapped
                && let Ok(PlainReply { answer }) = serde_json::from_str(&draft.text)
                && (!prompt.contains("\"answer\"") || answer.starts_with('{'))
            {
                draft.text = answer;
            }
            Ok(())
        }
        ending if ending.is_missing_program() => Err(cannot_start(said)),
        Ending::Exited(code) => Err(Failure::transient(format!(
            "the command exited with {code}: {said}"
        ))),
        Ending::Killed => Err(Failure::transient("the command was killed")),
        Ending::TimedOut => Err(Failure::transient("the command did not finish in time")),
    }
}
