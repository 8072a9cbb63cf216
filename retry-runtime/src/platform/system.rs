//! The clock and seeds of `std`.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use super::Clock;
#[cfg(feature = "test-util")]
use super::timeline::Timeline;

/// Measures from a start. Nothing is ever added to an `Instant`, so nothing can overflow.
#[derive(Clone, Debug)]
pub(crate) struct Stopwatch {
    clock: Clock,
    started: Instant,
    #[cfg(feature = "test-util")]
    skipped_before: Duration,
}

impl Stopwatch {
    pub(crate) fn start(clock: Clock) -> Self {
        Self {
            clock,
            started: now(clock),
            #[cfg(feature = "test-util")]
            skipped_before: Timeline::skipped_here(),
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        let elapsed = now(self.clock).saturating_duration_since(self.started);
        #[cfg(feature = "test-util")]
        let elapsed =
            elapsed.saturating_add(Timeline::skipped_here().saturating_sub(self.skipped_before));
        elapsed
    }
}

fn now(clock: Clock) -> Instant {
    match clock {
        #[cfg(feature = "tokio")]
        Clock::Task => tokio::time::Instant::now().into_std(),
        _ => Instant::now(),
    }
}

/// A seed that differs between calls, threads and processes.
pub(crate) fn fresh_seed() -> u64 {
    #[cfg(feature = "test-util")]
    if let Some(timeline) = Timeline::current() {
        return timeline.next_seed();
    }
    // `RandomState` is keyed by the operating system. A fork copies its keys, so the time goes in too.
    RandomState::new().hash_one(Instant::now())
}
