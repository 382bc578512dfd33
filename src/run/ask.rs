//! Getting one reply: from the journal, a model or the caller.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::journal::{Found, StoredReply};
use super::{
    Activity, Flow, Halt, Opening, Preamble, Prompt, Query, Responder, Run, Update, Usage,
};
use crate::model::message::{Message, Part, Role, ToolSpec};
use crate::model::meter::{Charge, LostRequest, Meter, Need, NoRoom, Permit, Settlement};
use crate::model::request::{CACHEABLE_BYTES, Request};
use crate::model::shape::{Keywords, Shape};
use crate::model::text_form::transcript;
use crate::model::{Model, Reason, Unanswered};
use crate::signal::Signal;
use crate::store::runs::ItemKind;
use crate::sync::lock;
use crate::text;

/// A conversation up to the reply that is due.
pub(crate) struct Turn<'a> {
    /// The reply's key, within the scope.
    pub(crate) name: String,
    pub(crate) query: &'a Query,
    /// What has followed the query. It ends with a turn of the user's.
    pub(crate) later: &'a [Message],
    pub(crate) tools: &'a [ToolSpec],
    pub(crate) may_call_tools: bool,
    /// A reply in the journal will not do.
    pub(crate) must_be_new: bool,
}

/// Says why a reply is of no use, if it is not.
pub(crate) type Fit<'a> = &'a (dyn Fn(&StoredReply) -> Result<(), String> + Sync);

impl Turn<'_> {
    /// What is asked this time, which is all that is stored with the reply.
    pub(super) fn task(&self) -> String {
        match self.later {
            [] => self.query.task(),
            [.., last] => transcript(std::slice::from_ref(last)),
        }
    }

    /// What is empty adds nothing, so the hash of a query alone is as stored runs have it. Ids and state do not count.
    fn hash(&self, preamble_digest: &str) -> String {
        let (query, prompt) = (self.query, &self.query.prompt);
        let schema = |shape: &Shape| shape.schema(Keywords::All).to_string();
        let schema = query.shape.as_ref().map(schema).unwrap_or_default();
        let (task, version) = (query.task(), query.version.to_string());
        let later = transcript(self.later);
        let mut parts = vec![preamble_digest, &task, &schema];
        parts.extend((self.query.version > 1).then_some(version.as_str()));
        // A resumed run may name another model to escalate to.
        let successor = prompt.model.as_ref().filter(|_| prompt.is_handed_over);
        parts.extend(successor.map(|model| model.0.as_str()));
        parts.extend(self.tools.iter().map(|tool| tool.name));
        parts.extend((!later.is_empty()).then_some(later.as_str()));
        text::digest(&parts)
    }
}

impl Run {
    /// The reply, and whether it is new to the journal.
    pub(crate) async fn reply(&self, turn: &Turn<'_>, fit: Fit<'_>) -> Flow<(StoredReply, bool)> {
        // Going through a long journal waits for nothing, and must still leave the runtime its turn.
        tokio::task::consume_budget().await;
        let (key, kind, text) = (self.key(&turn.name), turn.query.kind, turn.task());
        let (digest, preamble) = self.preamble(turn.query.prompt.opening);
        let hash = turn.hash(&digest);
        let uses_cache = self.uses_cache(turn.query, &digest);
        if let Some(Found::Reply(reply)) = self.recorded(&key, &hash).filter(|_| !turn.must_be_new)
        {
            let needs_more_budget = reply.cut_by.is_some() && fit(&reply).is_err();
            if !needs_more_budget || self.is_replay() {
                self.reuse_task(kind, &reply.task, &text);
                return Ok((reply, false));
            }
            self.keep_fragment(turn, &reply.text);
        }
        let started_ms = self.elapsed_ms();
        let (task, mut reply) = match &self.services().responder {
            Responder::Nobody => {
                return Err(self.difference_from_recording(key, &preamble.followed_by(&text)));
            }
            Responder::Host(offered) => {
                let reply = self.host_reply(lock(offered).take(), turn, &preamble, fit)?;
                (self.keep_task(kind, &text), reply)
            }
            Responder::Model(model) => {
                // Before the call, so that how tasks are stored does not depend on the order of replies.
                let task = self.keep_task(kind, &text);
                let request = self.request(turn, &preamble, uses_cache);
                let reply = self.model_reply(model.as_ref(), turn, &request).await?;
                (task, reply)
            }
        };
        reply.preamble = digest;
        reply.task = task;
        reply.started_ms = started_ms;
        reply.took_ms = self.elapsed_ms() - started_ms;
        self.add_usage(reply.usage());
        self.write_down(&key, hash, Found::Reply(reply.clone()))
            .await;
        Ok((reply, true))
    }

    /// Whether a question is put again if the journal has only replies to it that cannot be used.
    pub(crate) fn asks_unusable_again(&self) -> bool {
        self.services().asks_unusable_again
    }

    /// Later questions of this kind get more room for their replies.
    pub(crate) fn give_more_room(&self, kind: &'static str) {
        self.progress().need_more_room.insert(kind);
    }

    /// The problem and its context, as a prompt with this opening has them.
    pub(crate) fn shown(&self, opening: Opening) -> Arc<str> {
        self.preamble(opening).1.shared.clone()
    }

    /// Who has replied in this scope, as `provider:model`.
    pub(crate) fn authors(&self) -> Option<String> {
        let within = format!("{}/", self.prefix);
        self.progress()
            .journal
            .authors(|key| key.starts_with(&within))
    }

    pub(crate) fn as_for_successor(&self, query: &Query) -> Query {
        let mut query = query.clone();
        if let Some(successor) = &self.successor {
            let prompt = &mut query.prompt;
            prompt.model = Some(successor.model.clone());
            prompt.is_handed_over = true;
            if prompt.takes_handover {
                prompt.notes = format!("{}\n{}", successor.handover, prompt.notes);
            }
        }
        query
    }

    /// It is added as a question is sent, and not kept: a recording holds no command, and a check can be replaced without
    /// paying for the answers again.
    pub(super) fn check_notice(&self, prompt: &Prompt) -> String {
        let services = self.services();
        let check = services.check.as_ref().filter(|_| prompt.names_check);
        let of_run = check.map(|check| match &services.workspace {
            None => check.notice(),
            Some(workspace) => check.notice_for_tree() + &workspace.config.measure_notice(),
        });
        of_run.unwrap_or_default() + &prompt.own_check
    }

    fn request(&self, turn: &Turn<'_>, preamble: &Preamble, uses_cache: bool) -> Request {
        let (query, prompt) = (turn.query, &turn.query.prompt);
        let task = self.check_notice(prompt) + &turn.query.task();
        let mut messages = preamble.earlier.clone();
        messages.push(Message {
            role: Role::User,
            parts: vec![Part::Text(preamble.shared.clone()), Part::text(task)],
        });
        for source in &self.brief().context {
            let turn = if self.brief().is_earlier(source) {
                0
            } else {
                messages.len() - 1
            };
            (messages[turn].parts).extend(source.attachment.clone().map(Part::Attachment));
        }
        // A reply with nothing in it has left no turn, and the user's two are then one.
        for message in turn.later {
            match messages.last_mut().filter(|last| last.role == message.role) {
                Some(last) => last
                    .parts
                    .push(Part::text(format!("\n\n{}", message.text()))),
                None => messages.push(message.clone()),
            }
        }
        let needs_more_room = self.progress().need_more_room.contains(query.kind);
        let is_cacheable = preamble.shared.len() >= CACHEABLE_BYTES;
        Request {
            kind: query.kind,
            system: preamble.system.clone(),
            messages,
            tools: turn.tools.to_vec(),
            may_call_tools: turn.may_call_tools,
            shape: query.shape.clone(),
            shape_for_cache: query.shape_for_cache.clone().filter(|_| is_cacheable),
            size: prompt.size,
            may_repeat_input: prompt.may_repeat_input,
            ends_with_block: prompt.ends_with_block,
            is_passed_on: self.services().passes_reply_on && turn.later.is_empty(),
            needs_more_room,
            uses_cache,
            temperature: prompt.spread.temperature(),
            seed: self.seed(turn),
            model: prompt.model.clone(),
        }
    }

    /// A question that will not be repeated still reads what an earlier one has written to the cache.
    fn uses_cache(&self, query: &Query, preamble_digest: &str) -> bool {
        let schema = query.shape.as_ref().map_or("", |_| query.kind);
        let entry = format!("{:?} {preamble_digest} {schema}", query.prompt.model);
        let mut progress = self.progress();
        if query.prompt.is_repeated {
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
        self.put(ItemKind::Preambles, &digest, &preamble.for_store());
        known.push((opening, digest.clone(), preamble.clone()));
        (digest, preamble)
    }

    /// A reply that only the budget cut short is not the model's failure: the run stops, and asks again when resumed.
    pub(crate) fn stop_if_cut_by_budget(&self, reply: &StoredReply) -> Flow<()> {
        let Some(limit) = reply.cut_by else {
            return Ok(());
        };
        self.warn("the budget cut a reply short; to go on, give one that has room for it");
        Err(Halt::NoRoom(NoRoom::Reached(limit)))
    }

    async fn model_reply(
        &self,
        model: &dyn Model,
        turn: &Turn<'_>,
        request: &Request,
    ) -> Flow<StoredReply> {
        let key = self.key(&turn.name);
        let observer = |signal: Signal<'_>| match signal {
            Signal::Delta(delta) if request.is_passed_on => self.tell(Update::Answer(delta)),
            Signal::Dropped(text) => {
                self.keep_fragment(turn, text);
                self.signal(&key, signal);
            }
            signal => self.signal(&key, signal),
        };
        let asking = model.ask(request, self, &observer);
        match self.perform(&key, Activity::Asking, asking).await? {
            Ok(answer) => Ok(answer.into()),
            Err(Unanswered::Failed(failed))
                if failed.reason == Reason::Blocked && turn.query.prompt.is_dispensable =>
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
    fn seed(&self, turn: &Turn<'_>) -> u64 {
        let key = self.key(&turn.name);
        let is_plain_call = turn.query.prompt.is_plain_call() && turn.later.is_empty();
        let name = if is_plain_call { "plain" } else { &key };
        let of_key = u64::from_str_radix(&text::short_digest(&[name]), 16).unwrap_or_default();
        of_key.rotate_left(self.progress().journal.times_answered(&key))
    }

    fn difference_from_recording(&self, key: String, now: &str) -> Halt {
        let progress = self.progress();
        let Some(reply) = progress.journal.reply(&key) else {
            return Halt::not_recorded(key, "this question");
        };
        let what = match first_difference(&progress.journal.prompt(reply), now) {
            Some((before, now)) => format!("the prompt had {before:?} and now has {now:?}"),
            None => "the request is not the one that was answered".into(),
        };
        Halt::diverged(key, what)
    }

    fn note_lost(&self, lost: LostRequest) {
        self.append(ItemKind::Lost, |journal| &mut journal.lost, lost);
        self.add_usage(Usage::of_lost(lost));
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
            self.note_lost(lost);
        }
    }

    fn write_off(&self, charge: Charge) {
        self.note_lost(LostRequest {
            charge,
            at_most: charge,
        });
    }
}
