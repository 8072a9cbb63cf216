//! When the waits end.

use core::time::Duration;

use crate::platform::{Clock, Lane, Stopwatch};

/// The limits that need no clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    pub(crate) max_retries: Option<u32>,
    pub(crate) max_elapsed: Option<Duration>,
}

impl Limits {
    pub(crate) const NONE: Self = Self { max_retries: None, max_elapsed: None };

    pub(crate) fn are_reached(&self, tally: &Tally) -> bool {
        self.max_retries.is_some_and(|max| tally.retries >= max)
            || self.max_elapsed.is_some_and(|max| tally.waited >= max)
    }
}

/// The waits handed out so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    pub(crate) retries: u32,
    pub(crate) waited: Duration,
}

impl Tally {
    pub(crate) const ZERO: Self = Self { retries: 0, waited: Duration::ZERO };

    pub(crate) fn add(&mut self, wait: Duration) {
        self.retries = self.retries.saturating_add(1);
        self.waited = self.waited.saturating_add(wait);
    }
}

/// A limit in clock time that has begun to run.
#[derive(Clone, Debug)]
pub struct Deadline {
    stopwatch: Stopwatch,
    limit: Duration,
}

impl Deadline {
    /// For a call that runs in the deadline's [`lane`](Self::lane).
    pub(crate) fn start(limit: Duration, clock: Clock) -> Self {
        Self { stopwatch: Stopwatch::start_in_new_lane(clock), limit }
    }

    /// For a loop that we do not control.
    pub(crate) fn start_without_lane(limit: Duration) -> Self {
        Self { stopwatch: Stopwatch::start(Clock::Task), limit }
    }

    pub(crate) fn limit(&self) -> Duration {
        self.limit
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.limit.saturating_sub(self.stopwatch.elapsed())
    }

    pub(crate) fn postpone(&mut self, by: Duration) {
        self.limit = self.limit.saturating_add(by);
    }

    #[inline]
    pub(crate) fn lane(&self) -> Lane {
        self.stopwatch.lane()
    }
}
