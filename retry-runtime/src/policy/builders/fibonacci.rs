use super::Common;
use crate::policy::schedule::{Bounds, Schedule};

/// Waits of `initial` times 1, 1, 2, 3, 5 and so on.
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, FibonacciBackOff};
/// use std::time::Duration;
///
/// let mut execution = FibonacciBackOff::new().max_retries(5).start();
/// let waits = std::iter::from_fn(|| execution.next_back_off());
/// assert!(waits.eq([2000, 2000, 4000, 6000, 10_000].map(Duration::from_millis)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct FibonacciBackOff {
    bounds: Bounds,
    common: Common,
}

impl FibonacciBackOff {
    /// Starts at 2 s and grows up to 30 s, with no jitter and no limit.
    pub const fn new() -> Self {
        Self { bounds: Bounds::DEFAULT, common: Common::NONE }
    }

    #[inline]
    const fn schedule(self) -> Schedule {
        Schedule::Fibonacci { bounds: self.bounds.clamped() }
    }
}

bounds_methods!(FibonacciBackOff);
jitter_methods!(FibonacciBackOff);
policy_methods!(FibonacciBackOff);

impl Default for FibonacciBackOff {
    fn default() -> Self {
        Self::new()
    }
}
