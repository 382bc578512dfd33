//! A program as a provider: the prompt goes to its stdin, and its stdout is the reply.

use super::Call;
use crate::model::failure::{Cause, Failure};
use crate::model::request::Completion;
use crate::model::shape::Keywords;
use crate::process::{self, Ending, Keep};
use crate::text;

pub(super) async fn run(call: &Call<'_>) -> Result<Completion, Failure> {
    let (line, folder) = call.endpoint.command.clone().unwrap_or_default();
    let mut command = process::shell(&line);
    command
        .current_dir(folder)
        .env("REASONING_MODEL", call.model);
    command.env(
        "REASONING_REPLY_SCHEMA",
        call.request.shape.schema(Keywords::All).to_string(),
    );
    let prompt = call.request.flat_text();
    let done = process::run(
        command,
        prompt.as_bytes(),
        call.endpoint.timeout,
        Keep::Start(text::MAX_INPUT_BYTES),
    )
    .await
    .map_err(|error| {
        Failure::new(
            Cause::BadRequest,
            format!("the command cannot be started: {error}"),
        )
    })?;
    let said = format!("{} {}", done.stderr.text(), done.stdout.text());
    match done.ending {
        Ending::Exited(0) => Ok(Completion {
            text: done.stdout.text(),
            cut_off: done.stdout.cut,
            ..Completion::default()
        }),
        Ending::Exited(126 | 127) => Err(Failure::new(
            Cause::BadRequest,
            format!("the command cannot be started: {said}"),
        )),
        Ending::Exited(code) => Err(Failure::transient(format!(
            "the command exited with {code}: {said}"
        ))),
        Ending::Killed => Err(Failure::transient("the command was killed")),
        Ending::TimedOut => Err(Failure::transient("the command did not finish in time")),
    }
}
