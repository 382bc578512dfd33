//! Getting one answer out of one provider: sizing the request, adapting to refusals, and trying again.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBuilder};

use super::catalog::{Format, Wire};
use super::endpoint::Endpoint;
use super::failure::{Cause, Class, Extra, Failure};
use super::health::Attempt;
use super::providers::Providers;
use super::request::{Completion, Observer, Request, Signal, Tokens, estimate_tokens};
use super::router::Tuning;
use super::wire::{self, Call, Quirks};
use super::{Answer, Meter, Need, Unanswered};
use crate::sync::lock;

const RETRIES: usize = 3;
/// A server that says when to come back is believed more often than one that merely fails.
const TOLD_RETRIES: usize = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LONGEST_WAIT_IN_ALL: Duration = Duration::from_secs(300);
const ADAPTATIONS: usize = 10;
/// No reply is asked for in fewer tokens than this to please a server's allowance.
const LEAST_ROOM: u64 = 256;

pub(super) enum Setback {
    /// The provider's doing: another may do better.
    Provider(Failure),
    Final(Unanswered),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self::Provider(failure)
    }
}

pub(super) struct Errand<'a> {
    pub(super) providers: &'a Providers,
    pub(super) endpoint: &'a Endpoint,
    pub(super) model: &'a str,
    pub(super) tuning: &'a Tuning,
    pub(super) request: &'a Request,
    pub(super) meter: &'a dyn Meter,
    pub(super) observer: Observer<'a>,
}

impl Errand<'_> {
    pub(super) async fn run(&self) -> Result<Answer, Setback> {
        let key = self.providers.key(self.endpoint).await?;
        let limiter = self.providers.limiter(self.endpoint);
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(300))
            .with_jitter();
        let mut backoff = backoff
            .with_max_times(if self.tuning.once { 0 } else { RETRIES })
            .build();
        let (mut told, mut waited, mut adapted) = (0, Duration::ZERO, 0);
        loop {
            let slot = limiter.enter().await;
            let quirks = self.providers.quirks(self.endpoint, self.model);
            let prompt_tokens = self.request.estimated_tokens();
            let need = Need {
                prompt_tokens,
                max_tokens: self.output_limit(&quirks),
                price: self.endpoint.price(self.model, prompt_tokens),
            };
            let permit = self.meter.reserve(need).await.map_err(Setback::Final)?;
            let start = Instant::now();
            let sent = self.send(key.as_deref(), permit.max_tokens, &quirks).await;
            let sent = sent.map(|(completion, model)| self.answer(completion, model));
            let (tokens, cost) = sent.as_ref().map_or_else(
                |_| Default::default(),
                |answer| (answer.tokens, answer.cost_usd),
            );
            self.meter.settle(permit, tokens, cost.unwrap_or(0.0));

            let mut failure = match sent {
                Ok(answer) => {
                    limiter.succeeded();
                    self.providers
                        .record(&self.endpoint.name, Attempt::Succeeded(start.elapsed()));
                    return Ok(answer);
                }
                Err(Setback::Provider(failure)) => failure,
                Err(last) => return Err(last),
            };
            if adapted < ADAPTATIONS && self.adapt(&failure, &quirks, permit) {
                adapted += 1;
                continue;
            }
            match failure.cause {
                Cause::RateLimited => self
                    .providers
                    .record(&self.endpoint.name, Attempt::RateLimited),
                // These say nothing about the provider's health.
                Cause::ContextTooLong | Cause::OverAllowance(_) => {
                    let size = self.request.flat_text().chars().count();
                    failure.message = format!(
                        "the prompt of {size} characters is too long: {}",
                        failure.message
                    );
                }
                Cause::UnknownModel | Cause::Blocked => {}
                _ => self.providers.record(&self.endpoint.name, Attempt::Failed),
            }
            let pause = match failure.retry_after {
                _ if failure.class() != Class::Transient => None,
                Some(pause) if pause > LONGEST_WAIT || waited + pause > LONGEST_WAIT_IN_ALL => {
                    failure.message += &format!(" (it asks for a wait of {} s)", pause.as_secs());
                    None
                }
                Some(pause) if failure.cause == Cause::RateLimited && !self.tuning.once => {
                    told += 1;
                    (told <= TOLD_RETRIES)
                        .then(|| pause + Duration::from_millis(fastrand::u64(..100)))
                }
                told => backoff
                    .next()
                    .map(|pause| pause.max(told.unwrap_or_default())),
            };
            let Some(pause) = pause else {
                return Err(failure.into());
            };
            if failure.cause == Cause::RateLimited {
                limiter.rate_limited(pause);
            }
            drop(slot);
            let reason = format!(
                "{}: {}",
                self.endpoint.name,
                self.providers.plain(&failure.message)
            );
            (self.observer)(Signal::Wait {
                reason: &reason,
                duration: pause,
            });
            waited += pause;
            tokio::time::sleep(pause).await;
        }
    }

    fn output_limit(&self, quirks: &Quirks) -> u32 {
        let thinking = match self
            .tuning
            .effort
            .as_deref()
            .or(self.endpoint.row.default_effort)
        {
            _ if self.endpoint.row.wire == Wire::Embedded => 0,
            Some("none") => 0,
            None | Some("minimal" | "low") => 1024,
            Some("medium") => 4096,
            Some(_) => 16_384,
        };
        let wanted = self
            .tuning
            .max_tokens
            .unwrap_or(self.request.size + thinking);
        let wanted = if self.request.needs_more_room {
            wanted.saturating_mul(4)
        } else {
            wanted
        };
        let cap = self
            .providers
            .config
            .get("rate_limiting.max_tokens_cap")
            .unwrap_or(u32::MAX);
        let room = quirks.allowance.map_or(u64::MAX, |most| {
            most.saturating_sub(self.request.estimated_tokens())
                .max(LEAST_ROOM)
        });
        u64::from(wanted.min(cap)).min(room) as u32
    }

    /// One request. It also gives the name of the model that answered.
    async fn send(
        &self,
        key: Option<&str>,
        max_tokens: u32,
        quirks: &Quirks,
    ) -> Result<(Completion, String), Setback> {
        let pending = Mutex::new(crate::secrets::StreamScrubber::default());
        let observer = |signal: Signal<'_>| match signal {
            Signal::Delta(delta) => {
                let safe = lock(&pending).push(delta.as_bytes());
                (self.observer)(Signal::Delta(&String::from_utf8_lossy(&safe)));
            }
            other => (self.observer)(other),
        };
        #[cfg(feature = "local")]
        if self.endpoint.row.wire == Wire::Embedded {
            let done = self
                .providers
                .embedded
                .complete(self.model, self.request, max_tokens, &observer)
                .await;
            return done.map_err(|error| Setback::Final(error.into()));
        }
        let Self {
            endpoint,
            model,
            request,
            ..
        } = *self;
        let call = Call {
            endpoint,
            key,
            model,
            request,
            max_tokens,
            effort: self.tuning.effort.as_deref(),
            quirks,
            observer: &observer,
        };
        let completion = match wire::send(&self.providers.clients, &call).await {
            // The output was paid for, and the reader may cope where the server did not.
            Err(Failure {
                cause: Cause::BadGeneration(text),
                ..
            }) => Completion {
                cut_off: !text.contains('}')
                    || text.matches('{').count() > text.matches('}').count(),
                text,
                ..Completion::default()
            },
            other => other?,
        };
        Ok((completion, model.to_owned()))
    }

    fn answer(&self, completion: Completion, model: String) -> Answer {
        let tokens = completion.tokens.unwrap_or_else(|| Tokens {
            prompt: self.request.estimated_tokens(),
            completion: estimate_tokens(&completion.text),
            ..Tokens::default()
        });
        Answer {
            text: crate::secrets::scrub(&completion.text),
            cut_off: completion.cut_off,
            tokens,
            cost_usd: completion
                .cost_usd
                .or_else(|| Some(self.endpoint.price(self.model, tokens.prompt)?.of(tokens))),
            provider: self.endpoint.name.clone(),
            model,
        }
    }

    /// Learns from a refusal. True when the next request will differ in a way that may help.
    fn adapt(&self, failure: &Failure, used: &Quirks, sent: Need) -> bool {
        let learn = |lesson: &dyn Fn(&mut Quirks)| {
            self.providers.learn(self.endpoint, self.model, lesson);
            true
        };
        match failure.cause {
            Cause::FormatRefused => {
                let about_keywords = [
                    "minlength",
                    "maxlength",
                    "minimum",
                    "maximum",
                    "minitems",
                    "maxitems",
                    "keyword",
                    "grammar",
                ]
                .iter()
                .any(|word| failure.message.to_lowercase().contains(word));
                let next = match used.format.max(self.endpoint.row.format) {
                    Format::Schema if about_keywords => Format::PortableSchema,
                    Format::Schema | Format::PortableSchema => Format::JsonMode,
                    Format::JsonMode => Format::PromptOnly,
                    Format::PromptOnly => return false,
                };
                learn(&|quirks| quirks.format = quirks.format.max(next))
            }
            Cause::FieldRefused(Extra::Effort)
                if self.tuning.effort.is_some() || self.endpoint.row.default_effort.is_none() =>
            {
                false
            }
            Cause::FieldRefused(extra) if !used.refused.contains(&extra) => learn(&|quirks| {
                quirks.refused.retain(|known| *known != extra);
                quirks.refused.push(extra);
            }),
            Cause::OverAllowance(excess) => {
                let asked = u64::from(sent.max_tokens);
                let room = asked.saturating_sub(excess.map_or(asked / 2, |excess| excess + 64));
                let allowance = sent.prompt_tokens + room;
                room >= LEAST_ROOM
                    && learn(&|quirks| {
                        quirks.allowance =
                            Some(quirks.allowance.map_or(allowance, |old| old.min(allowance)))
                    })
            }
            _ => false,
        }
    }
}
