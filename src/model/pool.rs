//! Replies that are kept by their request and its seed, so that any run which asks the same again draws nothing anew.
//!
//! A kept reply counts against a budget and in the usage as a new one does: the pool is for learning what a way of
//! reasoning would cost.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::call::ProviderCall;
use super::message::Part;
use super::meter::{Charge, Need, Settlement};
use super::shape::Keywords;
use super::{Answer, Unanswered};
use crate::signal::Signal;
use crate::sync::{Turns, blocking};
use crate::{files, text};

pub(super) struct Pool {
    folder: PathBuf,
    turns: Turns,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    text: String,
    parts: Vec<Part>,
    cut_off: bool,
    charge: Charge,
}

impl Pool {
    pub(super) fn at(folder: PathBuf) -> Self {
        let turns = Turns::default();
        Self { folder, turns }
    }

    pub(super) async fn answer(&self, call: &ProviderCall<'_>) -> Result<Answer, Unanswered> {
        let key = key_of(call);
        let _turn = self.turns.take(&key).await;
        let path = self.folder.join(key + ".json");
        let warn = |error: crate::Error| (call.observer)(Signal::Warning(&error.message));
        match read(path.clone()).await {
            Ok(Some(kept)) => return kept.given_to(call).await,
            Ok(None) => {}
            Err(error) => warn(error),
        }
        let answer = call.run().await?;
        let is_cut_by_budget = answer.cut_off && answer.squeezed_by.is_some();
        let is_empty = answer.text.trim().is_empty() && answer.parts.is_empty();
        if !is_cut_by_budget && !is_empty {
            write(path, &answer).await.unwrap_or_else(warn);
        }
        Ok(answer)
    }
}

impl Kept {
    async fn given_to(self, call: &ProviderCall<'_>) -> Result<Answer, Unanswered> {
        let tokens = self.charge.tokens;
        let need = Need {
            prompt_tokens: tokens.prompt,
            max_tokens: u32::try_from(tokens.completion).unwrap_or(u32::MAX).max(1),
            price: call.endpoint.price(call.model, tokens.prompt),
        };
        let permit = call.meter.reserve(need).await.map_err(Unanswered::NoRoom)?;
        let mut answer = Answer {
            provider: call.endpoint.name.to_string(),
            model: call.model.into(),
            squeezed_by: permit.squeezed_by,
            cut_off: true,
            charge: permit.granted.at_most(),
            ..Answer::default()
        };
        if permit.squeezed_by.is_none() {
            (answer.text, answer.parts) = (self.text, self.parts);
            (answer.cut_off, answer.charge) = (self.cut_off, self.charge);
        }
        (call.meter).settle(&permit, Settlement::Answered(answer.charge));
        Ok(answer)
    }
}

/// Of all that bears on the reply.
fn key_of(call: &ProviderCall<'_>) -> String {
    let (request, endpoint) = (call.request, call.endpoint);
    let program = endpoint.program.as_ref();
    let tools = (request.tools.iter()).map(|tool| (tool.name, tool.description, tool.schema()));
    let asked = serde_json::json!([
        [endpoint.name.as_str(), &endpoint.base_url, call.model],
        program.map(|program| &program.command),
        request.flat_text(),
        Vec::from_iter(tools),
        request.may_call_tools,
        (request.shape.as_ref()).map(|shape| shape.schema(Keywords::All)),
        (call.tuning.effort, request.temperature, request.seed),
        call.granted_room(&Default::default()),
    ]);
    text::digest(&[&asked.to_string()])
}

async fn read(path: PathBuf) -> crate::Result<Option<Kept>> {
    blocking(move || {
        files::read_json(&path).map_err(|error| {
            let message = format!("{} cannot be read: {error}", path.display());
            crate::Error::usage(message, "delete it")
        })
    })
    .await
}

async fn write(path: PathBuf, answer: &Answer) -> crate::Result<()> {
    let kept = Kept {
        text: answer.text.clone(),
        parts: answer.parts.clone(),
        cut_off: answer.cut_off,
        charge: answer.charge,
    };
    blocking(move || {
        let folder = path.parent().map_or(Ok(()), files::create_private_folder);
        (folder.and_then(|()| files::write_json(&path, &kept)))
            .map_err(|error| files::unwritable(&path, error))
    })
    .await
}
