//! Without `std`. The `HasClock` and `HasEntropy` bounds keep every caller away from here.

use core::time::Duration;

use super::Clock;

#[derive(Clone, Debug)]
pub(crate) struct Stopwatch;

impl Stopwatch {
    pub(crate) fn start(_: Clock) -> Self {
        unreachable!("a deadline cannot be set without a clock")
    }

    pub(crate) fn elapsed(&self) -> Duration {
        Duration::ZERO
    }
}

pub(crate) fn fresh_seed() -> u64 {
    unreachable!("jitter cannot be set without a seed")
}
