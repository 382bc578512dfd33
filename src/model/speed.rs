//! Whether a model writes slowly, going by one reply.

use std::time::{Duration, Instant};

/// In tokens a second. A plan of twenty calls then takes more than a few minutes. A remote server may write more slowly,
/// since it works on several calls side by side.
const SLOW_ON_THIS_MACHINE: f64 = 40.0;
const SLOW_ELSEWHERE: f64 = 15.0;
/// A shorter time says little.
const LEAST_STREAMING: Duration = Duration::from_secs(1);
/// For a reply that comes in one piece, whose time includes the server's delay.
const LEAST_WAITING: Duration = Duration::from_secs(5);

/// A reply that streams is timed from its first piece, so that neither loading a model nor reading a prompt counts.
pub(super) struct Stopwatch {
    asked: Instant,
    first_piece: Option<Instant>,
    pieces: usize,
}

impl Stopwatch {
    pub(super) fn start(now: Instant) -> Self {
        Self {
            asked: now,
            first_piece: None,
            pieces: 0,
        }
    }

    pub(super) fn note_piece(&mut self, now: Instant) {
        self.first_piece.get_or_insert(now);
        self.pieces += 1;
    }

    /// In tokens a second, if that is slow.
    pub(super) fn slow_speed(
        &self,
        now: Instant,
        tokens: u64,
        is_on_this_machine: bool,
    ) -> Option<u32> {
        let (start, least) = match self.first_piece.filter(|_| self.pieces > 1) {
            Some(first) => (first, LEAST_STREAMING),
            None => (self.asked, LEAST_WAITING),
        };
        let speed = tokens as f64 / (now - start).as_secs_f64();
        let slow = if is_on_this_machine {
            SLOW_ON_THIS_MACHINE
        } else {
            SLOW_ELSEWHERE
        };
        (now - start >= least && speed < slow).then_some(speed.ceil() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a reply of 60 tokens, whose pieces come at these seconds.
    fn slow_speed(seconds: &[u64], is_on_this_machine: bool) -> Option<u32> {
        let start = Instant::now();
        let times: Vec<_> = seconds
            .iter()
            .map(|second| start + Duration::from_secs(*second))
            .collect();
        let mut stopwatch = Stopwatch::start(start);
        times.iter().for_each(|time| stopwatch.note_piece(*time));
        stopwatch.slow_speed(times[times.len() - 1], 60, is_on_this_machine)
    }

    #[test]
    fn only_the_writing_counts_where_it_can_be_seen() {
        assert_eq!(slow_speed(&[90, 91], true), None);
        assert_eq!(slow_speed(&[90, 93], true), Some(20));
        assert_eq!(slow_speed(&[90, 93], false), None);
        assert_eq!(slow_speed(&[90, 96], false), Some(10));
        assert_eq!(slow_speed(&[4], true), None);
        assert_eq!(slow_speed(&[6], true), Some(10));
    }
}
