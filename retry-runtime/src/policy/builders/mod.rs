//! One `const` builder for each schedule. All of them run as a [`Policy`](super::Policy).

#[macro_use]
mod setters;

mod decorrelated;
mod delays;
mod exponential;
mod fibonacci;
mod fixed;
mod linear;

pub use decorrelated::DecorrelatedBackOff;
pub use delays::DelaysBackOff;
pub use exponential::ExponentialBackOff;
pub use fibonacci::FibonacciBackOff;
pub use fixed::FixedBackOff;
pub use linear::LinearBackOff;

use super::schedule::Schedule;
use super::{Jitter, Limits, Policy};

/// What builders hold beside their schedule.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Common {
    jitter: Jitter,
    seed: Option<u64>,
    limits: Limits,
}

impl Common {
    const NONE: Self = Self { jitter: Jitter::None, seed: None, limits: Limits::NONE };

    #[inline]
    const fn with(self, schedule: Schedule) -> Policy {
        Policy::new(schedule, self.jitter, self.limits).seeded(self.seed)
    }
}
