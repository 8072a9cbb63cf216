use core::time::Duration;

use super::Common;
use crate::policy::rules;
use crate::policy::schedule::Schedule;

/// A constant list of waits, then stop. `Policy::try_from_delays` takes a list made at run time.
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, DelaysBackOff};
/// use std::time::Duration;
///
/// const ONCE: DelaysBackOff = DelaysBackOff::new(&[Duration::from_secs(1)]);
/// let mut execution = ONCE.start();
/// assert_eq!(execution.next_back_off(), Some(Duration::from_secs(1)));
/// assert_eq!(execution.next_back_off(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct DelaysBackOff {
    delays: &'static [Duration],
    common: Common,
}

impl DelaysBackOff {
    /// Waits each of `delays` in turn.
    ///
    /// # Panics
    ///
    /// If there are no waits, or more than 1,024.
    #[track_caller]
    pub const fn new(delays: &'static [Duration]) -> Self {
        rules::enforce(rules::delay_count(delays.len()));
        Self { delays, common: Common::NONE }
    }

    #[inline]
    const fn schedule(self) -> Schedule {
        Schedule::Delays(self.delays)
    }
}

policy_methods!(DelaysBackOff);
