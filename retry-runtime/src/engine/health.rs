use core::time::Duration;

use crate::platform::{Clock, Lane, Stopwatch};

/// Times one attempt against `reset_after`.
#[derive(Debug)]
pub struct Health {
    stopwatch: Stopwatch,
    reset_after: Duration,
}

impl Health {
    pub(super) fn start(reset_after: Duration, clock: Clock) -> Self {
        Self { stopwatch: Stopwatch::start_in_new_lane(clock), reset_after }
    }

    /// The attempt's share of virtual time.
    #[inline]
    pub fn lane(&self) -> Lane {
        self.stopwatch.lane()
    }

    /// Whether the attempt has run long enough to start a new streak.
    pub fn has_lasted(&self) -> bool {
        self.stopwatch.elapsed() >= self.reset_after
    }
}
