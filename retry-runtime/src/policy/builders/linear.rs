use core::time::Duration;

use super::Common;
use crate::policy::schedule::{Bounds, Schedule};

/// Waits that grow by a constant step.
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, LinearBackOff};
/// use std::time::Duration;
///
/// let mut execution = LinearBackOff::new().step(Duration::from_secs(1)).max_retries(3).start();
/// let waits = std::iter::from_fn(|| execution.next_back_off());
/// assert!(waits.eq([2000, 3000, 4000].map(Duration::from_millis)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct LinearBackOff {
    bounds: Bounds,
    step: Option<Duration>,
    common: Common,
}

impl LinearBackOff {
    /// Starts at 2 s and grows by as much up to 30 s, with no jitter and no limit.
    pub const fn new() -> Self {
        Self { bounds: Bounds::DEFAULT, step: None, common: Common::NONE }
    }

    /// What is added to each wait. By default it equals `initial`.
    pub const fn step(mut self, step: Duration) -> Self {
        self.step = Some(step);
        self
    }

    #[inline]
    const fn schedule(self) -> Schedule {
        let bounds = self.bounds.clamped();
        let step = match self.step {
            Some(step) => step,
            None => bounds.initial,
        };
        Schedule::Linear { bounds, step }
    }
}

bounds_methods!(LinearBackOff);
jitter_methods!(LinearBackOff);
policy_methods!(LinearBackOff);

impl Default for LinearBackOff {
    fn default() -> Self {
        Self::new()
    }
}
