//! Getting one answer out of one provider: sizing the request, adapting to refusals, and trying again.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

use super::adapt::{Adaptation, Refused};
use super::endpoint::Endpoint;
use super::failure::{Cause, Failure};
use super::health::Attempt;
use super::meter::{Charge, LostRequest, Meter, Need, Permit, Settlement};
use super::providers::Providers;
use super::reply::{self, THINKING_TAGS};
use super::request::{Request, Tuning};
use super::speech::Speech;
use super::wire::{Draft, Quirks, ToolSupport, WireRequest};
use super::{Answer, Reason, Unanswered, full_name, room, window};
use crate::signal::{Observer, Signal};
use crate::sync::lock;
use crate::{queue_time, secrets, text};

const RETRIES: usize = 3;
/// A server that says when to come back is believed more often than one that merely fails.
const TOLD_RETRIES: usize = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LONGEST_WAIT_IN_ALL: Duration = Duration::from_secs(300);
const ADAPTATIONS: usize = 10;

/// One question to one provider, in as many requests as it takes.
pub(super) struct ProviderCall<'a> {
    pub(super) providers: &'a Providers,
    pub(super) endpoint: &'a Endpoint,
    pub(super) model: &'a str,
    pub(super) tuning: &'a Tuning,
    pub(super) request: &'a Request,
    pub(super) meter: &'a dyn Meter,
    pub(super) observer: Observer<'a>,
    /// Set once a reply that is passed on has begun.
    pub(super) has_spoken: &'a AtomicBool,
}

impl ProviderCall<'_> {
    pub(super) async fn run(&self) -> Result<Answer, Unanswered> {
        let answered = async { self.unless_truncated(self.answer().await?).await };
        match answered.await {
            Err(Unanswered::Failed(mut failed)) if self.has_spoken.load(Ordering::Relaxed) => {
                if failed.reason == Reason::Outage {
                    failed.error.message += "; what was printed is not the whole reply";
                    failed.error.hint =
                        "ask again; with --json, a reply that breaks off is retried".into();
                }
                Err(Unanswered::Failed(failed))
            }
            answered => answered,
        }
    }

    pub(super) fn failed(&self, failure: Failure) -> Unanswered {
        let failure = self.described(failure);
        let mut explained = self.endpoint.explain(&failure);
        self.suspect_blindness(&failure.cause, &mut explained.error);
        Unanswered::Failed(explained)
    }

    pub(super) async fn answer(&self) -> Result<Answer, Unanswered> {
        let failed = |failure| self.failed(failure);
        let key = self.providers.key(self.endpoint).await.map_err(failed)?;
        self.ensure_it_sees(key.as_deref()).await.map_err(failed)?;
        let limiter = self.providers.limiter(self.endpoint);
        let mut retries = Retries::new(!self.tuning.once);
        let mut adaptations: Vec<Adaptation> = Vec::new();
        loop {
            let slot = queue_time::waiting(limiter.enter()).await;
            let mut quirks = self.providers.quirks(self.endpoint, self.model).await;
            for adaptation in &adaptations {
                adaptation.apply(&mut quirks);
            }
            let permit = self
                .meter
                .reserve(self.need(&quirks))
                .await
                .map_err(Unanswered::NoRoom)?;
            let request = ToolSupport::of(self.endpoint, &quirks).fit(self.request);
            let start = Instant::now();
            let sending = self.send(&request, key.as_deref(), permit, &quirks);
            let mut failure = match queue_time::served(sending).await {
                Ok(answer) => {
                    limiter.succeeded();
                    if !adaptations.is_empty() {
                        self.providers.learn(self.endpoint, self.model, |quirks| {
                            Adaptation::remember(&adaptations, quirks)
                        });
                    }
                    self.providers
                        .record(&self.endpoint.name, Attempt::Succeeded(start.elapsed()));
                    return Ok(answer);
                }
                Err(failure) => failure,
            };
            if self.request.is_passed_on && self.has_spoken.load(Ordering::Relaxed) {
                self.record(&failure);
                return Err(failed(failure));
            }
            let refused = Refused {
                call: self,
                request: &request,
                quirks: &quirks,
                sent: permit.granted,
            };
            if adaptations.len() < ADAPTATIONS
                && let Some(adaptation) = refused.adaptation(&failure)
            {
                tracing::debug!(provider = %self.endpoint.name, "trying again with a changed request");
                adaptations.push(adaptation);
                continue;
            }
            self.record(&failure);
            self.learn_window(&failure);
            let Some(pause) = retries.pause_after(&mut failure) else {
                return Err(failed(failure));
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
        if let Some(warning) = self.shortfall(quirks) {
            (self.observer)(Signal::Warning(&warning));
        }
        Need {
            prompt_tokens,
            max_tokens: self.granted_room(quirks),
            price: self.endpoint.price(self.model, prompt_tokens),
        }
    }

    /// One request.
    async fn send(
        &self,
        request: &Request,
        key: Option<&str>,
        permit: Permit,
        quirks: &Quirks,
    ) -> Result<Answer, Failure> {
        let speech = Mutex::new(Speech::new(quirks.thinks_untagged));
        let observer = |signal: Signal<'_>| match signal {
            Signal::Delta(delta) => {
                if let Some(signal) = lock(&speech).hear(delta) {
                    let speaks = request.is_passed_on && matches!(signal, Signal::Delta(_));
                    self.has_spoken.fetch_or(speaks, Ordering::Relaxed);
                    (self.observer)(signal);
                }
            }
            other => (self.observer)(other),
        };
        let request = WireRequest {
            connections: &self.providers.connections,
            endpoint: self.endpoint,
            key,
            model: self.model,
            request,
            max_tokens: permit.granted.max_tokens,
            effort: self.tuning.effort,
            has_own_temperature: self.tuning.temperature.is_some(),
            quirks,
            observer: &observer,
        };
        let provider = &self.endpoint.name;
        let mut in_flight = InFlight {
            call: self,
            permit,
            draft: Draft::default(),
            speech: &speech,
            is_answered: false,
        };
        tracing::debug!(%provider, kind = self.request.kind, model = self.model, max_tokens = request.max_tokens, "request");
        request.send(&mut in_flight.draft).await.inspect_err(|failure| {
            tracing::debug!(%provider, cause = ?failure.cause, said = failure.message, "failure")
        })?;
        in_flight.is_answered = true;
        self.learn_of_thinking(&in_flight.draft.text, quirks);
        let charge = in_flight.charge();
        let answer = Answer {
            text: secrets::scrub(&in_flight.draft.text),
            parts: in_flight.draft.parts(provider.as_str(), self.model),
            cut_off: in_flight.draft.cut_off,
            squeezed_by: permit.squeezed_by,
            charge,
            counted_prompt: in_flight.draft.usage.whole_prompt(),
            provider: provider.to_string(),
            model: self.model.into(),
        };
        tracing::debug!(%provider, tokens = ?answer.charge.tokens, cut_off = answer.cut_off, text = answer.text, parts = ?answer.parts, "reply");
        Ok(answer)
    }

    /// Some servers drop the tag that opens a model's thinking. A stream shows that too late, so it is kept for the next.
    fn learn_of_thinking(&self, text: &str, quirks: &Quirks) {
        let text = text.trim();
        let is_tagged = THINKING_TAGS.iter().any(|(open, _)| text.starts_with(open));
        if quirks.thinks_untagged || is_tagged || !text.contains(THINKING_TAGS[0].1) {
            return;
        }
        if reply::after_thinking(text, &self.request.flat_text()) != Ok(text) {
            (self.providers).learn(self.endpoint, self.model, |quirks| {
                quirks.thinks_untagged = true
            });
        }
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

    pub(super) fn learn_window(&self, failure: &Failure) {
        if failure.reason() == Reason::TooLong
            && let Some(window) = window::stated_in(&failure.message)
        {
            self.providers.learn(self.endpoint, self.model, |quirks| {
                quirks.window = Some(window)
            });
        }
    }

    fn described(&self, mut failure: Failure) -> Failure {
        if failure.reason() == Reason::TooLong {
            let size = text::counted(self.request.flat_text().chars().count(), "character");
            let verdict = if self.request.estimated_tokens() < room::LEAST.into() {
                format!("the server has no room for a reply, even beside a prompt of {size}")
            } else {
                format!("the prompt of {size} is too long")
            };
            failure.message = format!("{verdict}: {}", failure.message);
        }
        failure
    }
}

/// A request that holds a permit. It is settled on drop, so that one which is abandoned counts too.
struct InFlight<'a> {
    call: &'a ProviderCall<'a>,
    permit: Permit,
    draft: Draft,
    speech: &'a Mutex<Speech>,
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
        let mut charge = self.charge();
        if self.draft.has_hidden_cost {
            charge.cost_usd = charge.cost_usd.filter(|cost| *cost == 0.0);
        }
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
        let call = self.call;
        call.meter.settle(&self.permit, settlement);
        let model = full_name(call.endpoint.name.as_str(), call.model);
        (call.providers).record_expense(call.tuning.command, model, settlement);
        if self.is_answered {
            return;
        }
        // The embedded model's draft is empty until it has ended.
        let speech = lock(self.speech);
        if let Some(text) = [&self.draft.text, &speech.said]
            .into_iter()
            .find(|text| !text.is_empty())
        {
            (call.observer)(Signal::Dropped(&secrets::scrub(text)));
        }
    }
}

/// Decides whether a failure is tried again, and after how long.
struct Retries {
    backoff: ExponentialBackoff,
    told_left: usize,
    waited: Duration,
    has_timed_out: bool,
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
            has_timed_out: false,
        }
    }

    /// None to give up. A wait that is too long to keep is added to the failure's message.
    fn pause_after(&mut self, failure: &mut Failure) -> Option<Duration> {
        // A request that timed out may have been billed in full, so it is repeated only once.
        let is_second_time_out =
            failure.cause == Cause::TimedOut && std::mem::replace(&mut self.has_timed_out, true);
        if !failure.is_transient() || is_second_time_out {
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
