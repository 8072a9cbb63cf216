use super::Common;
use crate::platform::{HasEntropy, Platform};
use crate::policy::schedule::{Bounds, Schedule};

/// Random waits, each between `initial` and three times the one before, up to `max`.
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, DecorrelatedBackOff};
///
/// let first = DecorrelatedBackOff::new().start().next_back_off().unwrap();
/// assert!((2.0..=6.0).contains(&first.as_secs_f64()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct DecorrelatedBackOff {
    bounds: Bounds,
    common: Common,
}

impl DecorrelatedBackOff {
    /// Waits between 2 s and 30 s, with no limit.
    ///
    /// The `Platform` bound holds wherever the target has random numbers. Elsewhere, use
    /// [`seeded`](Self::seeded).
    pub const fn new() -> Self
    where
        for<'a> Platform<'a>: HasEntropy,
    {
        Self { bounds: Bounds::DEFAULT, common: Common::NONE }
    }

    /// Like [`new`](Self::new), but every run draws the same numbers, from `seed`. On a target with
    /// no random numbers, pass a seed that differs between devices.
    pub const fn seeded(seed: u64) -> Self {
        Self { bounds: Bounds::DEFAULT, common: Common { seed: Some(seed), ..Common::NONE } }
    }

    #[inline]
    const fn schedule(self) -> Schedule {
        Schedule::Decorrelated { bounds: self.bounds.clamped() }
    }
}

bounds_methods!(DecorrelatedBackOff);
policy_methods!(DecorrelatedBackOff);

/// The same as [`new`](Self::new), with the same `Platform` bound.
impl Default for DecorrelatedBackOff
where
    for<'a> Platform<'a>: HasEntropy,
{
    fn default() -> Self {
        Self::new()
    }
}
