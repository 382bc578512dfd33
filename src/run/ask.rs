//! Putting a question to whoever does the thinking.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::Preamble;
use super::journal::{Found, StoredReply};
use super::tries::{Reader, Sequel, Try};
use super::{
    Activity, Fault, Flow, Halt, Medium, Milestone, Opening, Posed, Prompt, Question, Run, Thinker,
    Unused, Update, Usage,
};
use crate::model::message::{Message, Part, Role};
use crate::model::meter::{Meter, Need, NoRoom, Permit, Settlement};
use crate::model::request::{CACHEABLE_BYTES, Request};
use crate::model::{Model, Reason, Unanswered};
use crate::signal::Signal;
use crate::store::runs::ItemKind;
use crate::sync::lock;
use crate::{Error, text};

const FRAGMENT_CHARS: usize = 200_000;

/// A reply that could not be used.
#[derive(Clone, Debug)]
pub(crate) struct Discarded {
    pub(crate) kind: &'static str,
    pub(crate) text: String,
    pub(crate) fault: String,
    was_cut_off: bool,
    /// What the provider said, if it was the one who refused.
    pub(crate) refusal: Option<Error>,
}

impl Run {
    /// The reply, or none if it could not be used and neither could a second one.
    pub(crate) async fn ask<Q: Question>(
        &self,
        name: &str,
        question: &Q,
    ) -> Flow<Option<Q::Reply>> {
        self.ask_posed(name, &Posed::of(question), &|received| {
            question.read(received)
        })
        .await
    }

    pub(crate) async fn ask_posed<T>(
        &self,
        name: &str,
        question: &Posed,
        reader: Reader<'_, T>,
    ) -> Flow<Option<T>> {
        // Going through a long journal waits for nothing, and must still leave the runtime its turn.
        tokio::task::consume_budget().await;
        let question = &self.as_for_successor(question);
        let first = self.first_try(name, question, reader);
        let may_reuse = !self.services().asks_unusable_again || self.has_usable_reply(&first);

        let reply = self.reply(&first, may_reuse).await?;
        let fault = match first.read(&reply) {
            Ok(value) => return Ok(Some(value)),
            Err(fault) => fault,
        };
        let second = first.again(&reply, &fault);
        if reply.refusal.is_some() {
            let discarded = self.discard(&first, &reply, &fault);
            self.progress().unanswered.insert(first.key, discarded);
            return Ok(None);
        }
        self.stop_if_cut_by_budget(&reply)?;
        match second.sequel {
            Some(Sequel::Continues(_)) => {
                self.warn("a reply reached the output limit, and was continued in a second call")
            }
            Some(Sequel::Concludes(_)) => {}
            None => drop(self.discard(&first, &reply, &fault)),
        }
        if second.request.needs_more_room {
            self.progress().need_more_room.insert(question.kind);
        }

        let first_reply = reply;
        let reply = self.reply(&second, may_reuse).await?;
        if second.starts_over(&reply) {
            self.discard(&first, &first_reply, &fault);
        }
        let fault = match second.read(&reply) {
            Ok(value) => return Ok(Some(value)),
            Err(fault) => fault,
        };
        self.stop_if_cut_by_budget(&reply)?;
        let discarded = self.discard(&second, &reply, &fault);
        self.progress().unanswered.insert(first.key, discarded);
        Ok(None)
    }

    /// Whether a question in this scope was still cut off after its second try, as the next would be too.
    pub(crate) fn has_run_out_of_room(&self) -> bool {
        self.times_out_of_room() > 0
    }

    pub(crate) fn times_out_of_room(&self) -> usize {
        let progress = self.progress();
        let unanswered = progress.unanswered.iter();
        unanswered
            .filter(|(key, reply)| reply.was_cut_off && key.starts_with(&self.prefix))
            .count()
    }

    /// The tokens a second at which the question of this name was answered, if that was slow.
    pub(crate) fn slow_speed(&self, name: &str) -> Option<u32> {
        self.progress().journal.reply(&self.key(name))?.slow_speed
    }

    /// Who has replied in this scope, as `provider:model`.
    pub(crate) fn authors(&self) -> Option<String> {
        let within = format!("{}/", self.prefix);
        self.progress()
            .journal
            .authors(|key| key.starts_with(&within))
    }

    /// Every reply so far that could not be used, in the order of their keys.
    pub(crate) fn discarded(&self) -> Vec<Discarded> {
        self.progress().discarded.values().cloned().collect()
    }

    /// Those replies, and the starts of the ones that were never finished, in this scope.
    pub(crate) fn unused_texts(&self) -> Vec<Unused> {
        let progress = self.progress();
        let is_here = |key: &str| {
            let rest = key.strip_prefix(&self.prefix);
            self.prefix.is_empty()
                || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let fragments = progress.journal.fragments.iter();
        let mut texts: Vec<Unused> = fragments
            .filter(|fragment| is_here(&fragment.key))
            .cloned()
            .collect();
        for (key, reply) in progress.discarded.iter().filter(|(key, _)| is_here(key)) {
            texts.push(Unused {
                kind: reply.kind.into(),
                key: key.clone(),
                text: reply.text.clone(),
            });
        }
        texts
    }

    fn keep_fragment<T>(&self, attempt: &Try<'_, T>, text: &str) {
        let fragment = Unused {
            kind: attempt.question.kind.into(),
            key: attempt.key.clone(),
            text: text::clip(text, FRAGMENT_CHARS).into(),
        };
        let number = {
            let mut progress = self.progress();
            progress.journal.fragments.push(fragment.clone());
            progress.journal.fragments.len()
        };
        self.services()
            .writer
            .put(ItemKind::Fragments, &number.to_string(), &fragment);
    }

    /// The kind of each question that got no reply that could be used, among those whose key `is_meant`.
    pub(crate) fn unanswered(&self, is_meant: impl Fn(&str) -> bool) -> Vec<&'static str> {
        let progress = self.progress();
        let meant = progress.unanswered.iter().filter(|(key, _)| is_meant(key));
        meant.map(|(_, reply)| reply.kind).collect()
    }

    pub(super) fn as_for_successor(&self, question: &Posed) -> Posed {
        let mut question = question.clone();
        if let Some(successor) = &self.successor {
            let prompt = &mut question.prompt;
            prompt.model = Some(successor.model.clone());
            prompt.is_handed_over = true;
            if prompt.takes_handover {
                prompt.notes = format!("{}\n{}", successor.handover, prompt.notes);
            }
        }
        question
    }

    /// It is added as a question is sent, and not kept: a recording holds no command, and a check can be replaced without
    /// paying for the answers again.
    pub(super) fn check_notice(&self, prompt: &Prompt) -> String {
        let check = self
            .services()
            .check
            .as_ref()
            .filter(|_| prompt.names_check);
        let of_run = match (check, &self.services().workspace) {
            (None, _) => String::new(),
            (Some(check), None) => check.notice(),
            (Some(check), Some(workspace)) => {
                check.notice_for_tree() + &workspace.site.measure_notice()
            }
        };
        of_run + &prompt.own_check
    }

    fn first_try<'a, T>(
        &'a self,
        name: &str,
        question: &'a Posed,
        reader: Reader<'a, T>,
    ) -> Try<'a, T> {
        let (preamble_digest, preamble) = self.preamble(question.prompt.opening);
        let is_cacheable = preamble.shared.len() >= CACHEABLE_BYTES;
        let uses_cache = self.uses_cache(question, &preamble_digest);
        let request = Request {
            kind: question.kind,
            shape_for_cache: question.shape_for_cache.clone().filter(|_| is_cacheable),
            system: preamble.system.clone(),
            messages: Vec::new(),
            tools: Vec::new(),
            may_call_tools: false,
            shape: (question.prompt.medium == Medium::Json).then(|| question.shape.clone()),
            size: question.prompt.size,
            may_repeat_input: question.prompt.may_repeat_input,
            needs_more_room: self.progress().need_more_room.contains(question.kind),
            uses_cache,
            temperature: question.prompt.temperature(self.form()),
            seed: 0,
            model: question.prompt.model.clone(),
        };
        Try {
            key: self.key(name),
            question,
            brief: self.brief(),
            preamble_digest,
            preamble,
            task: question.task(),
            request,
            reader,
            sequel: None,
        }
    }

    /// A question that will not be repeated still reads what an earlier one has written to the cache.
    fn uses_cache(&self, question: &Posed, preamble_digest: &str) -> bool {
        let schema = match question.prompt.medium {
            Medium::Json => question.kind,
            Medium::Text => "",
        };
        let entry = format!("{:?} {preamble_digest} {schema}", question.prompt.model);
        let mut progress = self.progress();
        if question.prompt.is_repeated {
            progress.cached.insert(entry);
            return true;
        }
        progress.cached.contains(&entry)
    }

    fn preamble(&self, opening: Opening) -> (String, Arc<Preamble>) {
        let mut known = lock(&self.subject.preambles);
        if let Some((_, digest, preamble)) = known.iter().find(|(own, ..)| *own == opening) {
            return (digest.clone(), preamble.clone());
        }
        let preamble = Arc::new(self.brief().preamble(opening));
        let digest = text::short_digest(&[&preamble.followed_by("")]);
        // Only a recording needs them all in memory, where those of a long input's parts are a second copy of it.
        if self.services().is_recorded {
            self.progress()
                .journal
                .preambles
                .insert(digest.clone(), preamble.clone());
        }
        self.services()
            .writer
            .put(ItemKind::Preambles, &digest, &preamble);
        known.push((opening, digest.clone(), preamble.clone()));
        (digest, preamble)
    }

    fn recorded_reply<T>(&self, attempt: &Try<'_, T>) -> Option<StoredReply> {
        match self.recorded(&attempt.key, &attempt.hash())? {
            Found::Reply(reply) => Some(reply),
            Found::Tool(_)
            | Found::Check(_)
            | Found::Recall { .. }
            | Found::Tree(_)
            | Found::TooLong(_)
            | Found::Earlier(_) => None,
        }
    }

    fn has_usable_reply<T>(&self, first: &Try<'_, T>) -> bool {
        let Some(reply) = self.recorded_reply(first) else {
            return false;
        };
        let Err(cause) = first.read(&reply) else {
            return true;
        };
        let second = first.again(&reply, &cause);
        self.recorded_reply(&second)
            .is_some_and(|reply| second.read(&reply).is_ok())
    }

    /// A reply that only the budget cut short is not the model's failure: the run stops, and asks again when resumed.
    fn stop_if_cut_by_budget(&self, reply: &StoredReply) -> Flow<()> {
        let Some(limit) = reply.cut_by else {
            return Ok(());
        };
        self.warn("the budget cut a reply short; to go on, give one that has room for it");
        Err(Halt::NoRoom(NoRoom::Reached(limit)))
    }

    fn discard<T>(&self, attempt: &Try<'_, T>, reply: &StoredReply, cause: &Fault) -> Discarded {
        let fault = match reply.refusal {
            Some(_) => cause.to_string(),
            None => format!("{cause} (it began {:?})", text::one_line(&reply.text, 80)),
        };
        let name = attempt
            .key
            .strip_prefix(&self.prefix)
            .unwrap_or_default()
            .trim_start_matches('/');
        self.report(name, Milestone::Unreadable { fault: &fault });
        let discarded = Discarded {
            kind: attempt.question.kind,
            text: reply.text.clone(),
            fault,
            was_cut_off: reply.cut_off,
            refusal: reply.refusal.clone(),
        };
        self.progress()
            .discarded
            .insert(attempt.key.clone(), discarded.clone());
        discarded
    }

    async fn reply<T>(&self, attempt: &Try<'_, T>, may_reuse: bool) -> Flow<StoredReply> {
        if let Some(reply) = self.recorded_reply(attempt).filter(|_| may_reuse) {
            let needs_more_budget = reply.cut_by.is_some() && attempt.read(&reply).is_err();
            if !needs_more_budget || self.is_replay() {
                self.reuse_task(attempt.question.kind, &reply.task, &attempt.task);
                return Ok(reply);
            }
            self.keep_fragment(attempt, &reply.text);
        }
        let started_ms = self.elapsed_ms();
        let (task, mut reply) = match &self.services().thinker {
            Thinker::Nobody => return Err(self.difference_from_recording(attempt)),
            Thinker::Host(offered) => {
                let reply = self.host_reply(lock(offered).take(), attempt)?;
                (self.keep_task(attempt.question.kind, &attempt.task), reply)
            }
            Thinker::Model(model) => {
                // Before the call, so that how tasks are stored does not depend on the order of replies.
                let task = self.keep_task(attempt.question.kind, &attempt.task);
                (task, self.model_reply(model.as_ref(), attempt).await?)
            }
        };
        reply.preamble = attempt.preamble_digest.clone();
        reply.task = task;
        reply.started_ms = started_ms;
        reply.took_ms = self.elapsed_ms() - started_ms;
        self.add_usage(reply.usage());
        self.write_down(&attempt.key, attempt.hash(), Found::Reply(reply.clone()))
            .await;
        Ok(reply)
    }

    async fn model_reply<T>(&self, model: &dyn Model, attempt: &Try<'_, T>) -> Flow<StoredReply> {
        let request = Request {
            seed: self.seed(&attempt.key, &attempt.question.prompt),
            messages: vec![Message {
                role: Role::User,
                parts: vec![
                    Part::Text(attempt.preamble.shared.clone()),
                    Part::text(self.check_notice(&attempt.question.prompt) + &attempt.task),
                ],
            }],
            ..attempt.request.clone()
        };
        let observer = |signal: Signal<'_>| match signal {
            Signal::Dropped(text) => self.keep_fragment(attempt, text),
            signal => self.signal(&attempt.key, signal),
        };
        match self
            .perform(
                &attempt.key,
                Activity::Asking,
                model.ask(&request, self, &observer),
            )
            .await?
        {
            Ok(answer) => Ok(answer.into()),
            Err(Unanswered::Failed(failed))
                if failed.reason == Reason::Blocked && attempt.question.prompt.is_dispensable =>
            {
                Ok(StoredReply {
                    refusal: Some(failed.error),
                    ..StoredReply::default()
                })
            }
            Err(unanswered) => Err(unanswered.into()),
        }
    }

    /// It follows from the key, and differs each time that the question is put again. The plain call is the same
    /// request whichever strategy makes it.
    fn seed(&self, key: &str, prompt: &Prompt) -> u64 {
        let name = if prompt.is_plain_call() { "plain" } else { key };
        let of_key = u64::from_str_radix(&text::short_digest(&[name]), 16).unwrap_or_default();
        of_key.rotate_left(self.progress().journal.times_answered(key))
    }

    fn difference_from_recording<T>(&self, attempt: &Try<'_, T>) -> Halt {
        let key = attempt.key.clone();
        let progress = self.progress();
        let Some(reply) = progress.journal.reply(&key) else {
            return Halt::not_recorded(key, "the recording does not hold this question");
        };
        let now = attempt.preamble.followed_by(&attempt.task);
        match first_difference(&progress.journal.prompt(reply), &now) {
            Some((before, now)) => Halt::not_recorded(
                key,
                format!("the prompt had {before:?} and now has {now:?}"),
            ),
            None => Halt::not_recorded(key, "the request is not the one that was answered"),
        }
    }

    fn add_usage(&self, more: Usage) {
        let usage = {
            let mut progress = self.progress();
            progress.usage = progress.usage.plus(more);
            progress.usage
        };
        self.tell(Update::Usage(usage));
    }
}

/// The first pair of lines that differ, each from a little before the difference.
fn first_difference(before: &str, now: &str) -> Option<(String, String)> {
    let mut pairs = before.lines().chain([""]).zip(now.lines().chain([""]));
    let (before, now) = pairs.find(|(before, now)| before != now)?;
    let same = before
        .chars()
        .zip(now.chars())
        .take_while(|(before, now)| before == now)
        .count();
    let excerpt = |line: &str| {
        line.chars()
            .skip(same.saturating_sub(40))
            .take(120)
            .collect()
    };
    Some((excerpt(before), excerpt(now)))
}

impl Meter for Run {
    fn reserve(&self, need: Need) -> BoxFuture<'_, Result<Permit, NoRoom>> {
        Box::pin(self.shared.ledger.reserve(need))
    }

    /// A request that gave no reply is written down too, so that it stays on the bill when the run is resumed.
    fn settle(&self, permit: &Permit, settlement: Settlement) {
        self.shared.ledger.settle(permit, settlement);
        if let Settlement::Lost(lost) = settlement {
            let number = {
                let mut progress = self.progress();
                progress.journal.lost.push(lost);
                progress.journal.lost.len()
            };
            self.services()
                .writer
                .put(ItemKind::Lost, &number.to_string(), &lost);
            self.add_usage(Usage::of_lost(lost));
        }
    }
}
