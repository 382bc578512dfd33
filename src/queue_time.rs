//! Time that work spends in rtk's own queues, behind other work. An evaluation does not count it against a task.

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

use crate::sync::lock;

tokio::task_local! {
    // The queues lie in layers that know of no run, so the clock goes with the future and not with its arguments.
    static CLOCK: Mutex<Clock>;
}

/// It runs while some of the work waits and none of it is being served.
#[derive(Default)]
struct Clock {
    waiting: usize,
    served: usize,
    running_since: Option<Instant>,
    total: Duration,
}

impl Clock {
    fn reading(&self) -> Duration {
        self.total
            + self
                .running_since
                .map_or(Duration::ZERO, |since| since.elapsed())
    }
}

fn update(change: impl FnOnce(&mut Clock)) {
    // Work that is not measured has no clock.
    let _ = CLOCK.try_with(|clock| {
        let mut clock = lock(clock);
        clock.total = clock.reading();
        change(&mut clock);
        clock.running_since = (clock.waiting > 0 && clock.served == 0).then(Instant::now);
    });
}

/// Holds one of the clock's counts up by one, until the work ends or is dropped.
struct Counted(fn(&mut Clock) -> &mut usize);

impl Counted {
    async fn during<T>(self, work: impl Future<Output = T>) -> T {
        update(|clock| *(self.0)(clock) += 1);
        work.await
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        update(|clock| {
            let count = (self.0)(clock);
            *count = count.saturating_sub(1);
        });
    }
}

pub(crate) async fn measured<T>(work: impl Future<Output = T>) -> T {
    CLOCK.scope(Mutex::default(), work).await
}

pub(crate) async fn waiting<T>(turn: impl Future<Output = T>) -> T {
    Counted(|clock| &mut clock.waiting).during(turn).await
}

pub(crate) async fn served<T>(work: impl Future<Output = T>) -> T {
    Counted(|clock| &mut clock.served).during(work).await
}

/// Zero outside of [`measured`].
pub(crate) fn so_far() -> Duration {
    CLOCK
        .try_with(|clock| lock(clock).reading())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_waiting_with_nothing_under_way_counts() {
        let seconds = |count| sleep(Duration::from_secs(count));
        let work = async {
            tokio::join!(waiting(seconds(5)), served(seconds(2)));
            seconds(7).await;
            so_far()
        };
        assert_eq!(measured(work).await.as_secs(), 3);
    }
}
