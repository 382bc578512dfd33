//! The thread that owns a model, and writes all the replies that are asked of it together. One pass over the weights
//! serves them all, and that pass is what takes the time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use super::generate::{Completion, Generator, Reply};
use crate::model::failure::Failure;
use crate::model::request::Request;
use crate::{Error, text};

/// No reply is begun while those under way hold this many tokens of prompts that are theirs alone. It bounds the memory.
const MOST_PROMPT_TOKENS: usize = 8192;
/// Of replies that have ended. The latest is kept whatever its length.
const MOST_KEPT_TOKENS: usize = 2048;

pub(super) struct Order {
    pub(super) request: Request,
    pub(super) max_tokens: usize,
    /// Closing it ends the work.
    pub(super) news: UnboundedSender<News>,
}

pub(super) enum News {
    Reading {
        done: usize,
        total: usize,
        left: Duration,
    },
    Delta(String),
    Ended(Result<Completion, Failure>),
}

struct Work {
    reply: Reply,
    news: UnboundedSender<News>,
    began: Instant,
    shown_bytes: usize,
    fault: Option<anyhow::Error>,
}

struct Desk {
    generator: Generator,
    under_way: Vec<Work>,
    /// The latest last. A run's next question most likely starts as one of these did.
    ended: VecDeque<Reply>,
}

/// Returns when nobody can send another order.
pub(super) fn serve(generator: Generator, mut orders: UnboundedReceiver<Order>) {
    let mut desk = Desk {
        generator,
        under_way: Vec::new(),
        ended: VecDeque::new(),
    };
    while let Some(first) = orders.blocking_recv() {
        desk.begin(first);
        while !desk.under_way.is_empty() {
            while desk.has_room()
                && let Ok(order) = orders.try_recv()
            {
                desk.begin(order);
            }
            desk.hand_over_ended();
            desk.advance();
        }
    }
}

impl Desk {
    /// Prompts are read one at a time, so that the next can take over what it shares.
    fn has_room(&self) -> bool {
        let readings = || self.under_way.iter().map(|work| work.reply.reading());
        readings().all(|(done, total)| done + 1 >= total)
            && readings().map(|(_, total)| total).sum::<usize>() < MOST_PROMPT_TOKENS
    }

    fn begin(
        &mut self,
        Order {
            request,
            max_tokens,
            news,
        }: Order,
    ) {
        let replies = self
            .under_way
            .iter()
            .map(|work| &work.reply)
            .chain(&self.ended);
        let caches = replies.map(|reply| &reply.cache);
        match self.generator.begin(&request, max_tokens, caches) {
            Ok(reply) => self.under_way.push(Work {
                reply,
                news,
                began: Instant::now(),
                shown_bytes: 0,
                fault: None,
            }),
            Err(failure) => drop(news.send(News::Ended(Err(failure)))),
        }
    }

    fn hand_over_ended(&mut self) {
        let is_over = |work: &mut Work| {
            work.reply.has_ended() || work.fault.is_some() || work.news.is_closed()
        };
        for work in self.under_way.extract_if(.., is_over) {
            let completion = work.fault.map_or_else(|| work.reply.completion(), Err);
            drop(work.news.send(News::Ended(completion.map_err(as_failure))));
            self.ended.push_back(work.reply);
        }
        let kept_tokens = |ended: &VecDeque<Reply>| {
            ended
                .iter()
                .map(|reply| reply.cache.tokens.len())
                .sum::<usize>()
        };
        while self.ended.len() > 1 && kept_tokens(&self.ended) > MOST_KEPT_TOKENS {
            self.ended.pop_front();
        }
    }

    fn advance(&mut self) {
        if self.under_way.is_empty() {
            return;
        }
        let decoder = &self.generator.decoder;
        let mut feeds: Vec<_> = self
            .under_way
            .iter_mut()
            .map(|work| work.reply.feed())
            .collect();
        let logits = candle_core::utils::with_threadpool(|| decoder.advance(&mut feeds));
        for (work, logits) in self
            .under_way
            .iter_mut()
            .zip(logits.chunks(decoder.known_tokens()))
        {
            work.fault = work.reply.go_on(logits).err();
            let news = work.news();
            drop(work.news.send(news));
        }
    }
}

impl Work {
    fn news(&mut self) -> News {
        let (done, total) = self.reply.reading();
        if done < total {
            let left = self
                .began
                .elapsed()
                .mul_f64((total - done) as f64 / done.max(1) as f64);
            return News::Reading { done, total, left };
        }
        let text = self.reply.text();
        // A character may be spread over several tokens.
        let whole = text.trim_end_matches('\u{fffd}');
        let delta = whole.get(self.shown_bytes..).unwrap_or_default();
        self.shown_bytes = whole.len();
        News::Delta(delta.into())
    }
}

/// A grammar's error goes on with a page of its state.
fn as_failure(error: anyhow::Error) -> Failure {
    let cause = text::one_line(error.to_string().lines().next().unwrap_or_default(), 200);
    Error::provider(
        format!("the embedded model failed: {cause}"),
        "try another model",
    )
    .into()
}
