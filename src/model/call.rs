//! Getting one answer out of one provider: sizing the request, adapting to refusals, and trying again.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

use super::catalog::{Format, Hosting};
use super::endpoint::Endpoint;
use super::failure::{Cause, Class, Extra, Failure};
use super::health::Attempt;
use super::meter::{Charge, LostRequest, Meter, Need, NoRoom, Permit, Settlement};
use super::providers::Providers;
use super::request::{Effort, Observer, Request, Signal};
use super::room::{self, Room};
use super::router::Tuning;
use super::wire::{Draft, Quirks, WireRequest};
use super::{Answer, Reason, window};
use crate::secrets::{self, StreamScrubber};
use crate::sync::lock;
use crate::text;

const RETRIES: usize = 3;
/// A server that says when to come back is believed more often than one that merely fails.
const TOLD_RETRIES: usize = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LONGEST_WAIT_IN_ALL: Duration = Duration::from_secs(300);
const ADAPTATIONS: usize = 10;

pub(super) enum CallError {
    /// The provider's doing: another may do better.
    Provider(Failure),
    NoRoom(NoRoom),
}

impl From<Failure> for CallError {
    fn from(failure: Failure) -> Self {
        Self::Provider(failure)
    }
}

/// One question to one provider, in as many requests as it takes.
pub(super) struct ProviderCall<'a> {
    pub(super) providers: &'a Providers,
    pub(super) endpoint: &'a Endpoint,
    pub(super) model: &'a str,
    pub(super) tuning: &'a Tuning,
    pub(super) request: &'a Request,
    pub(super) meter: &'a dyn Meter,
    pub(super) observer: Observer<'a>,
}

impl ProviderCall<'_> {
    pub(super) async fn run(&self) -> Result<Answer, CallError> {
        let key = self.providers.key(self.endpoint).await?;
        let limiter = self.providers.limiter(self.endpoint);
        let mut retries = Retries::new(!self.tuning.once);
        let mut adaptations = 0;
        loop {
            let slot = limiter.enter().await;
            let quirks = self.providers.quirks(self.endpoint, self.model).await;
            let permit = self
                .meter
                .reserve(self.need(&quirks))
                .await
                .map_err(CallError::NoRoom)?;
            let start = Instant::now();
            let mut failure = match self.send(key.as_deref(), permit, &quirks).await {
                Ok(answer) => {
                    limiter.succeeded();
                    self.providers
                        .record(&self.endpoint.name, Attempt::Succeeded(start.elapsed()));
                    return Ok(answer);
                }
                Err(failure) => failure,
            };
            if adaptations < ADAPTATIONS && self.adapt(&failure, &quirks, permit.granted) {
                tracing::debug!(provider = %self.endpoint.name, "trying again with a changed request");
                adaptations += 1;
                continue;
            }
            self.record(&failure);
            self.learn_window(&failure);
            let Some(pause) = retries.pause_after(&mut failure) else {
                return Err(self.described(failure).into());
            };
            if failure.cause == Cause::RateLimited {
                limiter.rate_limited(pause);
            }
            drop(slot);
            tracing::debug!(provider = %self.endpoint.name, ?pause, "retry");
            let reason = format!("{}: {}", self.endpoint.name, failure.in_one_line());
            (self.observer)(Signal::Wait {
                reason: &reason,
                duration: pause,
            });
            tokio::time::sleep(pause).await;
        }
    }

    fn need(&self, quirks: &Quirks) -> Need {
        let prompt_tokens = self.request.estimated_tokens();
        let room = self.room();
        if let Some(warning) = room.shortfall(quirks) {
            (self.observer)(Signal::Warning(&warning));
        }
        Need {
            prompt_tokens,
            max_tokens: room.granted(quirks),
            price: self.endpoint.price(self.model, prompt_tokens),
        }
    }

    fn room(&self) -> Room<'_> {
        let row = &self.endpoint.row;
        Room {
            request: self.request,
            given: self.tuning.max_tokens,
            cap: self.providers.settings.limits.max_tokens_cap,
            effort: match row.hosting {
                Hosting::Embedded => Some(Effort::None),
                _ => self.tuning.effort.or(row.default_effort),
            },
        }
    }

    /// One request.
    async fn send(
        &self,
        key: Option<&str>,
        permit: Permit,
        quirks: &Quirks,
    ) -> Result<Answer, Failure> {
        let scrubber = Mutex::new(StreamScrubber::default());
        let observer = |signal: Signal<'_>| match signal {
            Signal::Delta(delta) => {
                let safe = lock(&scrubber).push(delta.as_bytes());
                (self.observer)(Signal::Delta(&String::from_utf8_lossy(&safe)));
            }
            other => (self.observer)(other),
        };
        let request = WireRequest {
            connections: &self.providers.connections,
            endpoint: self.endpoint,
            key,
            model: self.model,
            request: self.request,
            max_tokens: permit.granted.max_tokens,
            effort: self.tuning.effort,
            quirks,
            observer: &observer,
        };
        let provider = &self.endpoint.name;
        let mut in_flight = InFlight {
            call: self,
            permit,
            draft: Draft::default(),
            is_answered: false,
        };
        tracing::debug!(%provider, kind = self.request.kind, model = self.model, max_tokens = request.max_tokens, "request");
        if let Err(failure) = self
            .endpoint
            .row
            .wire
            .send(&request, &mut in_flight.draft)
            .await
        {
            tracing::debug!(%provider, cause = ?failure.cause, said = failure.message, "failure");
            let Cause::BadGeneration(output) = failure.cause else {
                return Err(failure);
            };
            // The output was paid for, and the reader may cope where the server did not.
            in_flight.draft.cut_off =
                !output.contains('}') || output.matches('{').count() > output.matches('}').count();
            in_flight.draft.text = output;
        }
        in_flight.is_answered = true;
        let answer = Answer {
            text: secrets::scrub(&in_flight.draft.text),
            cut_off: in_flight.draft.cut_off,
            squeezed_by: permit.squeezed_by,
            charge: in_flight.charge(),
            provider: provider.to_string(),
            model: in_flight
                .draft
                .model
                .take()
                .unwrap_or_else(|| self.model.to_owned()),
        };
        tracing::debug!(%provider, tokens = ?answer.charge.tokens, cut_off = answer.cut_off, text = answer.text, "reply");
        Ok(answer)
    }

    fn record(&self, failure: &Failure) {
        let attempt = match failure.cause {
            Cause::RateLimited => Attempt::RateLimited,
            // These say nothing about the provider's health.
            Cause::ContextTooLong
            | Cause::OverAllowance(_)
            | Cause::OverOutputLimit(_)
            | Cause::UnknownModel
            | Cause::Blocked => return,
            _ => Attempt::Failed,
        };
        self.providers.record(&self.endpoint.name, attempt);
    }

    fn learn_window(&self, failure: &Failure) {
        if failure.reason() == Reason::TooLong
            && let Some(window) = window::stated_in(&failure.message)
        {
            self.providers.learn(self.endpoint, self.model, |quirks| {
                quirks.window = Some(window)
            });
        }
    }

    fn described(&self, mut failure: Failure) -> Failure {
        if matches!(
            failure.cause,
            Cause::ContextTooLong | Cause::OverAllowance(_)
        ) {
            let size = text::counted(self.request.flat_text().chars().count(), "character");
            failure.message = format!("the prompt of {size} is too long: {}", failure.message);
        }
        failure
    }

    /// Learns from a refusal. True when the next request will differ in a way that may help.
    fn adapt(&self, failure: &Failure, used: &Quirks, sent: Need) -> bool {
        let learn =
            |lesson: &dyn Fn(&mut Quirks)| self.providers.learn(self.endpoint, self.model, lesson);
        let allow = |room: u64| {
            let allowance = sent.prompt_tokens + room;
            learn(&|quirks| {
                quirks.allowance =
                    Some(quirks.allowance.map_or(allowance, |old| old.min(allowance)))
            });
        };
        match failure.cause {
            Cause::FormatRefused if self.request.shape.is_some() => {
                let Some(weaker) =
                    weaker_format(used.format.max(self.endpoint.row.format), &failure.message)
                else {
                    return false;
                };
                learn(&|quirks| quirks.format = quirks.format.max(weaker));
            }
            Cause::FieldRefused(extra) => {
                // An effort that the user chose is not dropped behind their back.
                let sent_own_effort =
                    self.tuning.effort.is_none() && self.endpoint.row.default_effort.is_some();
                if used.refused.contains(&extra) || (extra == Extra::Effort && !sent_own_effort) {
                    return false;
                }
                learn(&|quirks| {
                    quirks.refused.insert(extra);
                });
            }
            Cause::OverAllowance(excess) => {
                let asked = u64::from(sent.max_tokens);
                // Our count of the prompt is not the server's, so a stated excess gets a margin.
                let room = asked
                    .saturating_sub(excess.map_or(asked / 2, |excess| excess.saturating_add(64)));
                if room < room::LEAST.into() {
                    return false;
                }
                allow(room);
            }
            // The prompt may fit after all, without room for a reply as long as itself.
            Cause::ContextTooLong if sent.max_tokens > 2 * self.room().modest() => {
                allow(self.room().modest().into())
            }
            // In a small window, it is the room for the reply that does not fit.
            Cause::ContextTooLong => {
                let window = window::stated_in(&failure.message).unwrap_or(0);
                let room = window.saturating_sub(sent.prompt_tokens);
                if room < (window / 3).max(room::LEAST.into()) || room >= sent.max_tokens.into() {
                    return false;
                }
                allow(room);
            }
            Cause::OverOutputLimit(stated) => {
                let limit = stated
                    .filter(|limit| *limit < sent.max_tokens)
                    .unwrap_or(sent.max_tokens / 2);
                if limit < room::LEAST {
                    return false;
                }
                learn(&|quirks| quirks.output_limit = Some(limit));
            }
            _ => return false,
        }
        true
    }
}

/// The next way to ask for JSON. A server that only objects to a schema's bounds still gets the schema.
fn weaker_format(refused: Format, complaint: &str) -> Option<Format> {
    const BOUNDS: [&str; 8] = [
        "minlength",
        "maxlength",
        "minimum",
        "maximum",
        "minitems",
        "maxitems",
        "keyword",
        "grammar",
    ];
    let complaint = complaint.to_lowercase();
    match refused {
        Format::Schema if BOUNDS.iter().any(|word| complaint.contains(word)) => {
            Some(Format::PortableSchema)
        }
        Format::Schema | Format::PortableSchema => Some(Format::JsonMode),
        Format::JsonMode => Some(Format::PromptOnly),
        Format::PromptOnly => None,
    }
}

/// A request that holds a permit. It is settled on drop, so that one which is abandoned counts too.
struct InFlight<'a> {
    call: &'a ProviderCall<'a>,
    permit: Permit,
    draft: Draft,
    is_answered: bool,
}

impl InFlight<'_> {
    fn charge(&self) -> Charge {
        let tokens = self.draft.tokens(self.permit.granted.prompt_tokens);
        let by_price = self
            .call
            .endpoint
            .price(self.call.model, tokens.prompt)
            .map(|price| price.of(tokens));
        let cost_usd = match self.draft.usage.cost_usd {
            // Gateways state zero for what is billed elsewhere.
            Some(stated) if stated > 0.0 => Some(stated),
            stated => by_price.or(stated),
        };
        Charge { tokens, cost_usd }
    }

    fn loss(&self) -> LostRequest {
        if !self.draft.may_be_billed {
            let nothing = Charge {
                cost_usd: Some(0.0),
                ..Charge::default()
            };
            return LostRequest {
                charge: nothing,
                at_most: nothing,
            };
        }
        let charge = self.charge();
        let reserved = self.permit.granted.at_most();
        let is_known =
            self.draft.has_final_usage() || charge.tokens.total() > reserved.tokens.total();
        LostRequest {
            charge,
            at_most: if is_known { charge } else { reserved },
        }
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        let settlement = if self.is_answered {
            Settlement::Answered(self.charge())
        } else {
            Settlement::Lost(self.loss())
        };
        self.call.meter.settle(&self.permit, settlement);
        if !self.is_answered && !self.draft.text.is_empty() {
            (self.call.observer)(Signal::Dropped(&secrets::scrub(&self.draft.text)));
        }
    }
}

/// Decides whether a failure is tried again, and after how long.
struct Retries {
    backoff: ExponentialBackoff,
    told_left: usize,
    waited: Duration,
}

impl Retries {
    fn new(are_wanted: bool) -> Self {
        let (untold, told_left) = if are_wanted {
            (RETRIES, TOLD_RETRIES)
        } else {
            (0, 0)
        };
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(300))
            .with_jitter();
        Self {
            backoff: backoff.with_max_times(untold).build(),
            told_left,
            waited: Duration::ZERO,
        }
    }

    /// None to give up. A wait that is too long to keep is added to the failure's message.
    fn pause_after(&mut self, failure: &mut Failure) -> Option<Duration> {
        if failure.class() != Class::Transient {
            return None;
        }
        let pause = match failure.retry_after {
            Some(told) if told > LONGEST_WAIT || self.waited + told > LONGEST_WAIT_IN_ALL => {
                failure.message += &format!(" (it asks for a wait of {} s)", told.as_secs());
                return None;
            }
            Some(told) if failure.cause == Cause::RateLimited => {
                self.told_left = self.told_left.checked_sub(1)?;
                // Those who were turned away together should not all come back together.
                told + Duration::from_millis(fastrand::u64(..100))
            }
            told => self.backoff.next()?.max(told.unwrap_or_default()),
        };
        self.waited += pause;
        Some(pause)
    }
}
