//! How many requests one provider gets at once, across all runs in the process.

use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::Instant;

use crate::sync::lock;

pub(crate) struct Limiter {
    slots: Semaphore,
    most: usize,
    state: Mutex<Allowance>,
}

struct Allowance {
    allowed: usize,
    /// Slots still to be withdrawn, as their requests end.
    owed: usize,
    successes: usize,
    paused_until: Instant,
}

pub(crate) struct Slot<'a> {
    limiter: &'a Limiter,
    permit: Option<SemaphorePermit<'a>>,
}

impl Limiter {
    pub(crate) fn new(most: usize) -> Self {
        let state = Allowance {
            allowed: most,
            owed: 0,
            successes: 0,
            paused_until: Instant::now(),
        };
        Self {
            slots: Semaphore::new(most),
            most,
            state: Mutex::new(state),
        }
    }

    pub(crate) async fn enter(&self) -> Slot<'_> {
        let slot = Slot {
            limiter: self,
            permit: self.slots.acquire().await.ok(),
        };
        loop {
            let until = lock(&self.state).paused_until;
            if until <= Instant::now() {
                return slot;
            }
            tokio::time::sleep_until(until).await;
        }
    }

    /// Halves the allowance, once for a burst of refusals, and holds everyone back for `pause`.
    pub(crate) fn rate_limited(&self, pause: Duration) {
        let mut state = lock(&self.state);
        if state.paused_until <= Instant::now() {
            let withdrawn = state.allowed / 2;
            state.allowed -= withdrawn;
            state.owed += withdrawn - self.slots.forget_permits(withdrawn);
        }
        state.successes = 0;
        state.paused_until = state.paused_until.max(Instant::now() + pause);
    }

    /// A full round of successes wins one slot back.
    pub(crate) fn succeeded(&self) {
        let mut state = lock(&self.state);
        state.successes += 1;
        if state.allowed < self.most && state.successes >= state.allowed {
            state.allowed += 1;
            state.successes = 0;
            if state.owed > 0 {
                state.owed -= 1
            } else {
                self.slots.add_permits(1)
            }
        }
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.limiter.state);
        if let Some(permit) = self.permit.take().filter(|_| state.owed > 0) {
            state.owed -= 1;
            permit.forget();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn halves_once_for_a_burst_then_recovers() {
        let limiter = Limiter::new(8);
        let slots = futures_util::future::join_all((0..8).map(|_| limiter.enter())).await;
        for _ in 0..8 {
            limiter.rate_limited(Duration::from_secs(3));
        }
        drop(slots);
        assert_eq!(limiter.slots.available_permits(), 4);

        let start = Instant::now();
        drop(limiter.enter().await);
        assert_eq!(start.elapsed(), Duration::from_secs(3));
        for _ in 0..100 {
            limiter.succeeded();
        }
        assert_eq!(limiter.slots.available_permits(), 8);
    }
}
