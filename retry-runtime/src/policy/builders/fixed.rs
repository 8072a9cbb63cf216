use core::time::Duration;

use super::Common;
use crate::policy::schedule::{DEFAULT_INTERVAL, Schedule};

/// The same wait each time, like Spring's `FixedBackOff`. The default is 5 s.
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, FixedBackOff};
/// use std::time::Duration;
///
/// let mut execution = FixedBackOff::new(Duration::from_secs(1)).max_retries(2).start();
/// let waits = std::iter::from_fn(|| execution.next_back_off());
/// assert!(waits.eq([1000, 1000].map(Duration::from_millis)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct FixedBackOff {
    interval: Duration,
    common: Common,
}

impl FixedBackOff {
    /// Waits `interval` each time, with no jitter and no limit.
    pub const fn new(interval: Duration) -> Self {
        Self { interval, common: Common::NONE }
    }

    #[inline]
    const fn schedule(self) -> Schedule {
        Schedule::Fixed { interval: self.interval }
    }
}

jitter_methods!(FixedBackOff);
policy_methods!(FixedBackOff);

impl Default for FixedBackOff {
    fn default() -> Self {
        Self::new(DEFAULT_INTERVAL)
    }
}
