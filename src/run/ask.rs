//! Putting a typed question to whoever does the thinking.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::journal::{Found, Reply, whole_prompt};
use super::{Event, EventKind, Flow, Halt, Run, Thinker, Update};
use crate::model::meter::{Limit, Meter, Need, NoRoom, Permit, Settlement};
use crate::model::request::{Example, Preamble, Request, Signal};
use crate::model::shape::{Keywords, Shape};
use crate::model::{Answer, Unanswered, reply};
use crate::store::runs::ItemKind;
use crate::sync::lock;
use crate::{Error, text};

#[derive(Clone, Debug)]
pub(crate) struct Question {
    /// Who the model is to be, in a word or two.
    pub(crate) role: String,
    /// What is known so far.
    pub(crate) notes: String,
    pub(crate) instruction: String,
    pub(crate) shape: Shape,
    /// The room that the reply needs, in tokens.
    pub(crate) size: u32,
    pub(crate) temperature: f64,
    pub(crate) voice: Option<String>,
    pub(crate) examples: Vec<Example>,
    /// A whole but unreadable reply that holds this word is not asked for again.
    pub(crate) final_word: Option<&'static str>,
}

impl Question {
    pub(crate) fn new(
        role: &str,
        notes: impl Into<String>,
        instruction: impl Into<String>,
        shape: Shape,
    ) -> Self {
        let (role, notes, instruction) = (role.into(), notes.into(), instruction.into());
        Self {
            role,
            notes,
            instruction,
            shape,
            size: 2048,
            temperature: 0.2,
            voice: None,
            examples: Vec::new(),
            final_word: None,
        }
    }

    pub(crate) fn sized(self, size: u32) -> Self {
        Self { size, ..self }
    }

    /// For questions whose replies should differ from each other.
    pub(crate) fn varied(self) -> Self {
        Self {
            temperature: 0.8,
            ..self
        }
    }

    pub(crate) fn voiced(self, voice: Option<&String>) -> Self {
        Self {
            voice: voice.cloned(),
            ..self
        }
    }

    fn task(&self) -> String {
        let notes = self.notes.trim();
        format!(
            "{notes}{}{}{}",
            if notes.is_empty() { "" } else { "\n\n" },
            self.instruction,
            self.shape.prompt_line()
        )
    }
}

/// A question that waits for the caller.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pending {
    /// How many questions have been answered before it.
    pub(crate) index: u64,
    pub(crate) role: String,
    pub(crate) instruction: String,
    /// The text that all the run's questions share.
    pub(crate) briefing: String,
}

impl Run {
    /// The reply, or none if it could not be read and neither could a second one.
    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        key: &str,
        question: &Question,
    ) -> Flow<Option<T>> {
        let (digest, preamble) = self.preamble(&question.examples);
        let mut request = Request {
            preamble,
            task: question.task(),
            shape: question.shape.clone(),
            size: question.size,
            needs_more_room: false,
            temperature: question.temperature,
            seed: 0,
            model: question.voice.clone().map(Into::into),
        };
        let mut fault = String::new();
        for key in [key.to_owned(), format!("{key}/again")] {
            request.seed =
                u64::from_str_radix(&text::digest(&[&key])[..16], 16).unwrap_or_default();
            let reply = self.reply(&key, &digest, &request, &question.role).await?;
            let read = if reply.cut_off {
                Err("it was cut off at the token limit".into())
            } else {
                reply::read(&reply.text, &question.shape)
            };
            let cause = match read
                .and_then(|json| T::deserialize(json).map_err(|error| error.to_string()))
            {
                Ok(value) => return Ok(Some(value)),
                Err(cause) => cause,
            };
            fault = format!("{cause} (it began {:?})", text::one_line(&reply.text, 80));
            self.emit(
                &key,
                Event::new(
                    EventKind::Error,
                    format!("a reply could not be read: {fault}"),
                ),
            );
            if !reply.cut_off
                && question
                    .final_word
                    .is_some_and(|word| reply.text.to_lowercase().contains(word))
            {
                break;
            }
            request.needs_more_room = reply.cut_off;
            request.task += &format!(
                "\n\nYour last reply could not be used: {cause}. Send only the JSON object."
            );
        }
        lock(&self.state).unreadable.insert(key.to_owned(), fault);
        Ok(None)
    }

    fn preamble(&self, examples: &[Example]) -> (String, Arc<Preamble>) {
        let mut state = lock(&self.state);
        if let Some(known) = state
            .preambles
            .iter()
            .find(|(_, preamble)| preamble.examples == examples)
        {
            return known.clone();
        }
        let preamble = Arc::new(self.brief.preamble(examples.to_vec()));
        let digest = text::digest(&[&whole_prompt(&preamble, "")])[..16].to_owned();
        state.preambles.push((digest.clone(), preamble.clone()));
        state
            .journal
            .preambles
            .insert(digest.clone(), preamble.clone());
        drop(state);
        self.store(|rows| rows.put(ItemKind::Preambles, &digest, &preamble));
        (digest, preamble)
    }

    async fn reply(&self, key: &str, preamble: &str, request: &Request, role: &str) -> Flow<Reply> {
        let hash = text::digest(&[
            preamble,
            &request.task,
            &request.shape.schema(Keywords::All).to_string(),
        ]);
        if let Some(Found::Reply(reply)) = self
            .recorded(key, &hash)
            .map_err(|halt| self.changed_prompt(key, request).unwrap_or(halt))?
        {
            return Ok(reply);
        }
        let started_ms = self.elapsed_ms();
        let answer = match &self.thinker {
            Thinker::Nobody => {
                return Err(self.difference(key, "the recording does not hold this question"));
            }
            Thinker::Host(offered) => {
                let offered = lock(offered).take();
                self.host_answer(offered, request, role)?
            }
            Thinker::Model(model) => {
                let observer = |signal: Signal<'_>| self.signal(key, signal);
                self.guard(model.ask(request, &self.ledger, &observer))
                    .await?
                    .map_err(|unanswered| match unanswered {
                        Unanswered::NoRoom(NoRoom::Reached(limit)) => Halt::Spent(match limit {
Limit::Calls(most) => format!("--max-calls {most}"),
Limit::Tokens(most) => format!("--max-total-tokens {most}"),
Limit::Cost(most) => format!("--max-cost {most}"),
Limit::Time(most) => format!("--timeout {most}"),
}),
Unanswered::NoRoom(NoRoom::UnknownPrice) => Halt::Failed(Error::usage("--max-cost cannot be kept, because this model's price is unknown", "set `input_price` and `output_price` for the provider in the config, or use --max-total-tokens")),
Unanswered::Failed(failed) => Halt::Failed(failed.error),
})?
            }
        };
        let Answer {
            text,
            cut_off,
            charge: crate::model::meter::Charge { tokens, cost_usd },
            provider,
            model,
            ..
        } = answer;
        let (preamble, task, took_ms) = (
            preamble.to_owned(),
            request.task.clone(),
            self.elapsed_ms() - started_ms,
        );
        let reply = Reply {
            preamble,
            task,
            text,
            cut_off,
            provider,
            model,
            tokens,
            cost_usd,
            started_ms,
            took_ms,
        };
        self.write_down(key, hash, Found::Reply(reply.clone()));
        let mut state = lock(&self.state);
        state.usage = state.usage.plus(reply.usage());
        let usage = state.usage;
        drop(state);
        (self.services.listener)(Update::Usage(usage));
        Ok(reply)
    }

    /// The caller's reply goes to the first question that has none, which is the one that it was shown.
    fn host_answer(&self, offered: Option<String>, request: &Request, role: &str) -> Flow<Answer> {
        let Some(text) = offered else {
            let briefing = format!(
                "{}\n\n{}",
                request.preamble.system,
                request.preamble.shared.trim_end()
            );
            let index = lock(&self.state).usage.calls;
            return Err(Halt::Waiting(Box::new(Pending {
                index,
                role: role.into(),
                instruction: request.task.clone(),
                briefing,
            })));
        };
        reply::read(&text, &request.shape).map_err(|cause| {
            Halt::Unfit(Error::usage(
                format!("the reply does not fit: {cause}"),
                format!("send JSON of this form: {}", request.shape.sketch()),
            ))
        })?;
        Ok(Answer {
            text,
            provider: crate::model::ProviderName::Host.into(),
            ..Answer::default()
        })
    }

    /// Names the first line in which this prompt differs from the one that was answered.
    fn changed_prompt(&self, key: &str, request: &Request) -> Option<Halt> {
        let state = lock(&self.state);
        let Found::Reply(reply) = &state.journal.entries.get(key)?.found else {
            return None;
        };
        let (before, now) = (
            state.journal.prompt(reply),
            whole_prompt(&request.preamble, &request.task),
        );
        let (before, now) = before
            .lines()
            .chain([""])
            .zip(now.lines().chain([""]))
            .find(|(before, now)| before != now)?;
        let same = before
            .chars()
            .zip(now.chars())
            .take_while(|(before, now)| before == now)
            .count();
        let excerpt = |line: &str| {
            line.chars()
                .skip(same.saturating_sub(40))
                .take(120)
                .collect::<String>()
        };
        Some(self.difference(
            key,
            &format!(
                "the prompt had {:?} and now has {:?}",
                excerpt(before),
                excerpt(now)
            ),
        ))
    }
}

impl Meter for super::Ledger {
    fn reserve(&self, need: Need) -> futures_util::future::BoxFuture<'_, Result<Permit, NoRoom>> {
        Box::pin(Self::reserve(self, need))
    }
    fn settle(&self, permit: &Permit, settlement: Settlement) {
        Self::settle(self, permit, settlement)
    }
}
