use super::Common;
use crate::error::PolicyError;
use crate::policy::rules;
use crate::policy::schedule::{Bounds, DEFAULT_MULTIPLIER, Schedule};

/// Waits that grow by a factor, equal to Spring's `ExponentialBackOff` to the millisecond.
///
/// Where a wait is not whole milliseconds, or rounding down would stop it growing, it keeps
/// nanoseconds.
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, ExponentialBackOff};
/// use std::time::Duration;
///
/// let mut execution = ExponentialBackOff::new().max_retries(4).start();
/// let waits = std::iter::from_fn(|| execution.next_back_off());
/// assert!(waits.eq([2000, 3000, 4500, 6750].map(Duration::from_millis)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ExponentialBackOff {
    bounds: Bounds,
    multiplier: f64,
    common: Common,
}

impl ExponentialBackOff {
    /// Starts at 2 s and grows by 1.5 up to 30 s, with no jitter and no limit.
    pub const fn new() -> Self {
        Self { bounds: Bounds::DEFAULT, multiplier: DEFAULT_MULTIPLIER, common: Common::NONE }
    }

    /// The factor from one wait to the next, 1.5 by default.
    ///
    /// # Panics
    ///
    /// If `multiplier` is below 1 or not finite.
    #[track_caller]
    pub const fn multiplier(mut self, multiplier: f64) -> Self {
        rules::enforce(rules::multiplier(multiplier));
        self.multiplier = multiplier;
        self
    }

    /// The fallible form of [`multiplier`](Self::multiplier).
    ///
    /// # Errors
    ///
    /// If `multiplier` is below 1 or not finite.
    pub fn try_multiplier(self, multiplier: f64) -> Result<Self, PolicyError> {
        rules::multiplier(multiplier)?;
        Ok(self.multiplier(multiplier))
    }

    #[inline]
    const fn schedule(self) -> Schedule {
        Schedule::Exponential { bounds: self.bounds.clamped(), multiplier: self.multiplier }
    }
}

bounds_methods!(ExponentialBackOff);
jitter_methods!(ExponentialBackOff);
policy_methods!(ExponentialBackOff);

impl Default for ExponentialBackOff {
    fn default() -> Self {
        Self::new()
    }
}
