//! Each provider's record, and the score that ranks fall-backs.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

const FAILURES_UNTIL_UNAVAILABLE: u32 = 3;
const REST: TimeDelta = TimeDelta::minutes(1);
const RECENT: TimeDelta = TimeDelta::minutes(60);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Health {
    pub(crate) requests: u64,
    pub(crate) successes: u64,
    pub(crate) rate_limit_hits: u64,
    pub(crate) failures_in_a_row: u32,
    pub(crate) mean_latency_ms: Option<f64>,
    pub(crate) min_latency_ms: Option<u64>,
    pub(crate) max_latency_ms: Option<u64>,
    pub(crate) last_success: Option<DateTime<Utc>>,
    pub(crate) last_failure: Option<DateTime<Utc>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Attempt {
    Succeeded(Duration),
    RateLimited,
    Failed,
}

impl Health {
    pub(super) fn record(&mut self, attempt: Attempt, now: DateTime<Utc>) {
        self.requests += 1;
        match attempt {
            Attempt::Succeeded(latency) => {
                let millis = latency.as_millis() as u64;
                let mean = self.mean_latency_ms.unwrap_or_default();
                self.successes += 1;
                self.mean_latency_ms = Some(mean + (millis as f64 - mean) / self.successes as f64);
                self.min_latency_ms = Some(
                    self.min_latency_ms
                        .map_or(millis, |least| least.min(millis)),
                );
                self.max_latency_ms = self.max_latency_ms.max(Some(millis));
                self.failures_in_a_row = 0;
                self.last_success = Some(now);
            }
            Attempt::RateLimited => self.rate_limit_hits += 1,
            Attempt::Failed => {
                (self.failures_in_a_row, self.last_failure) =
                    (self.failures_in_a_row + 1, Some(now))
            }
        }
    }

    /// An unavailable provider gets a trial call once it has rested.
    pub(crate) fn is_available(&self, now: DateTime<Utc>) -> bool {
        self.failures_in_a_row < FAILURES_UNTIL_UNAVAILABLE
            || self.last_failure.is_none_or(|time| now - time >= REST)
    }

    /// For ranking. It can pass 100, so that a recent success still tells two faultless providers apart.
    pub(super) fn merit(&self, now: DateTime<Utc>) -> f64 {
        let share = |count: u64| count as f64 / self.requests.max(1) as f64;
        let slowness =
            (self.mean_latency_ms.unwrap_or_default() / 1000.0 - 1.0).clamp(0.0, 10.0) / 10.0;
        let recency = self.last_success.map_or(0.0, |time| {
            1.0 - (now - time).as_seconds_f64() / RECENT.as_seconds_f64()
        });
        100.0
            - 40.0 * share(self.requests.saturating_sub(self.successes))
            - 30.0 * slowness
            - 15.0 * share(self.rate_limit_hits)
            + 15.0 * recency.clamp(0.0, 1.0)
    }

    pub(crate) fn score(&self, now: DateTime<Utc>) -> u8 {
        self.merit(now).clamp(0.0, 100.0).round() as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_weighs_failures_latency_limits_and_recency() {
        let mut health = Health::default();
        let now = Utc::now();
        for attempt in [
            Attempt::Succeeded(Duration::from_secs(4)),
            Attempt::Succeeded(Duration::from_secs(8)),
            Attempt::RateLimited,
            Attempt::Failed,
        ] {
            health.record(attempt, now);
        }
        assert_eq!(health.merit(now), 100.0 - 20.0 - 15.0 - 3.75 + 15.0);
        assert_eq!(health.score(now + RECENT), 61);
    }

    #[test]
    fn three_failures_in_a_row_rest_a_provider_for_a_minute() {
        let mut health = Health::default();
        let now = Utc::now();
        for _ in 0..2 {
            health.record(Attempt::Failed, now);
        }
        assert!(health.is_available(now));
        health.record(Attempt::Failed, now);
        assert!(!health.is_available(now) && health.is_available(now + REST));
    }
}
