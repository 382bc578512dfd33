//! The thread that owns a model, and writes all the replies that are asked of it together. One pass over the weights
//! serves them all, and that pass is what takes the time.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use super::cache::{Cache, PAGE};
use super::model::Model;
use super::reply::Reply;
use super::{Completion, Failure, Request};
use crate::signal::Signal;

/// No reply is begun while those under way hold this many tokens of prompts that are theirs alone. It bounds the memory.
const MOST_PROMPT_TOKENS: usize = 8192;
/// Of replies that have ended, beyond the latest's own. What several share counts once.
const MOST_KEPT_TOKENS: usize = 4096;

pub(super) struct Job {
    pub(super) request: Request,
    /// Closing it ends the work.
    pub(super) updates: UnboundedSender<Update>,
}

pub(super) enum Update {
    Signal(Signal<'static>),
    Delta(String),
    Ended(Result<Completion, Failure>),
}

struct Running<'a> {
    reply: Reply<'a>,
    updates: UnboundedSender<Update>,
    began: Instant,
    shown_tokens: usize,
    fault: Option<anyhow::Error>,
}

struct Scheduler<'a> {
    model: &'a Model,
    running: Vec<Running<'a>>,
    /// The latest last. A run's next question most likely starts as one of these did.
    ended: VecDeque<Cache>,
}

/// Returns when nobody can send another job.
pub(super) fn serve(model: Model, mut jobs: UnboundedReceiver<Job>) {
    let mut scheduler = Scheduler {
        model: &model,
        running: Vec::new(),
        ended: VecDeque::new(),
    };
    while let Some(first) = jobs.blocking_recv() {
        candle_core::utils::with_threadpool(|| {
            scheduler.begin(first);
            while !scheduler.running.is_empty() {
                while scheduler.has_room()
                    && let Ok(job) = jobs.try_recv()
                {
                    scheduler.begin(job);
                }
                scheduler.hand_over_ended();
                scheduler.advance();
            }
        });
    }
}

impl Scheduler<'_> {
    /// Prompts are read one at a time, so that the next can take over what it shares.
    fn has_room(&self) -> bool {
        let readings = || self.running.iter().map(|one| one.reply.reading());
        readings().all(|(done, total)| done + 1 >= total)
            && readings().map(|(_, total)| total).sum::<usize>() < MOST_PROMPT_TOKENS
    }

    fn begin(&mut self, Job { request, updates }: Job) {
        let caches = self.running.iter().map(|one| &one.reply.cache);
        match Reply::begin(self.model, request, caches.chain(&self.ended)) {
            Ok(reply) => self.running.push(Running {
                reply,
                updates,
                began: Instant::now(),
                shown_tokens: 0,
                fault: None,
            }),
            Err(failure) => drop(updates.send(Update::Ended(Err(failure)))),
        }
    }

    fn hand_over_ended(&mut self) {
        let is_over = |one: &mut Running<'_>| {
            one.reply.has_ended() || one.fault.is_some() || one.updates.is_closed()
        };
        for one in self.running.extract_if(.., is_over) {
            let completion = one.fault.map_or_else(|| one.reply.completion(), Err);
            drop(
                one.updates
                    .send(Update::Ended(completion.map_err(Failure::from))),
            );
            self.ended.push_back(one.reply.cache);
            forget_oldest(&mut self.ended);
        }
    }

    fn advance(&mut self) {
        let sharers = self.running.len();
        if sharers == 0 {
            return;
        }
        let replies = self.running.iter_mut().map(|one| &mut one.reply);
        let mut feeds: Vec<_> = replies.map(|reply| reply.feed(sharers)).collect();
        let logits = self.model.decoder.advance(&mut feeds);
        let mut first = 0;
        for one in &mut self.running {
            if let Some(logits) = &logits {
                one.fault = one.reply.go_on(|index| logits.row(first + index)).err();
                first += one.reply.wanted();
            }
            let update = one.update(self.model);
            drop(one.updates.send(update));
        }
    }
}

fn forget_oldest(caches: &mut VecDeque<Cache>) {
    let most = caches.back().map_or(0, |latest| latest.pages.len()) + MOST_KEPT_TOKENS / PAGE;
    let mut pages = HashSet::new();
    let fits = |cache: &&Cache| {
        pages.extend(cache.pages.iter().map(|page| page.as_ptr()));
        pages.len() <= most
    };
    let kept = caches.iter().rev().take_while(fits).count().min(most);
    caches.drain(..caches.len() - kept);
}

impl Running<'_> {
    fn update(&mut self, model: &Model) -> Update {
        let (done, total) = self.reply.reading();
        if done < total {
            let share_left = (total - done) as f64 / done.max(1) as f64;
            let left = self.began.elapsed().mul_f64(share_left);
            return Update::Signal(Signal::Reading { done, total, left });
        }
        let Some(written) = self.reply.said() else {
            return Update::Signal(Signal::Thinking);
        };
        let delta = model
            .vocabulary
            .decode(written.get(self.shown_tokens..).unwrap_or_default());
        // A character may be spread over several tokens.
        if delta.ends_with(char::REPLACEMENT_CHARACTER) {
            return Update::Delta(String::new());
        }
        self.shown_tokens = written.len();
        Update::Delta(delta)
    }
}
