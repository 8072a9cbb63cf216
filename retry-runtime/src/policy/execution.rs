//! Stepping through a [`Policy`].

use core::num::NonZeroU64;
use core::ops::{Deref, RangeInclusive};
use core::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::limits::{Deadline, Limits, Tally};
use super::schedule::Schedule;
use super::{BackOff, BackOffExecution, Jitter, Policy};
use crate::duration::saturating_from_nanos;
use crate::platform::{Clock, Stopwatch, fresh_seed};

/// One run through a [`Policy`] or a built-in schedule.
#[derive(Clone, Debug)]
pub struct PolicyExecution {
    policy: Policy,
    progress: Progress,
    /// Runs against the policy's deadline, unless that was taken.
    stopwatch: Option<Stopwatch>,
}

impl PolicyExecution {
    fn deadline(&self) -> Option<Deadline> {
        Some(Deadline { stopwatch: self.stopwatch.clone()?, limit: self.policy.deadline? })
    }
}

impl BackOff for Policy {
    type Execution = PolicyExecution;

    #[inline]
    fn start(&self) -> PolicyExecution {
        // This comes first, so that the policy is cloned straight into its place.
        let stopwatch = self.deadline.map(|_| Stopwatch::start(Clock::Task));
        PolicyExecution { policy: self.clone(), progress: Progress::START, stopwatch }
    }

    fn to_policy(&self) -> Option<Policy> {
        Some(self.clone())
    }
}

impl BackOffExecution for PolicyExecution {
    fn next_back_off(&mut self) -> Option<Duration> {
        let wait = self.progress.next(&self.policy)?;
        if self.deadline().is_some_and(|deadline| deadline.is_reached_by(wait)) {
            // Stay stopped, although a later draw might fit.
            self.policy.limits.max_retries = Some(0);
            return None;
        }
        Some(wait)
    }

    #[inline]
    fn take_deadline(&mut self) -> Option<Duration> {
        self.stopwatch.take().and(self.policy.deadline)
    }
}

/// A run that points to its policy instead of holding a copy, which makes it a third of the size.
/// Its driver has to keep the deadline.
#[derive(Debug)]
pub(crate) struct LeanExecution<P> {
    policy: P,
    progress: Progress,
}

impl<P> LeanExecution<P> {
    /// Takes up a run after the waits in `tally`, of which the last was `previous` before jitter.
    pub(crate) fn resume(policy: P, previous: Duration, tally: Tally) -> Self {
        Self { policy, progress: Progress { previous, tally, seed: None } }
    }

    #[cfg(feature = "keyed")]
    pub(crate) fn new(policy: P) -> Self {
        Self { policy, progress: Progress::START }
    }

    pub(crate) fn previous(&self) -> Duration {
        self.progress.previous
    }
}

impl<P: Deref<Target = Policy>> BackOffExecution for LeanExecution<P> {
    fn next_back_off(&mut self) -> Option<Duration> {
        self.progress.next(&self.policy)
    }

    fn take_deadline(&mut self) -> Option<Duration> {
        self.policy.deadline
    }
}

/// How far a run has come.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    previous: Duration,
    pub(super) tally: Tally,
    /// Set at the first draw, so that starting needs no random number.
    seed: Option<NonZeroU64>,
}

impl Progress {
    pub(super) const START: Self =
        Self { previous: Duration::ZERO, tally: Tally::ZERO, seed: None };

    #[inline]
    fn next(&mut self, policy: &Policy) -> Option<Duration> {
        let mut seed = self.seed;
        let wait = self.advance(policy, &policy.limits, |range| draw(range, &mut seed, policy));
        self.seed = seed;
        wait
    }

    /// Takes one step, leaving the choice within the wait's range to `pick`.
    pub(super) fn advance(
        &mut self,
        policy: &Policy,
        limits: &Limits,
        pick: impl FnOnce(RangeInclusive<Duration>) -> Duration,
    ) -> Option<Duration> {
        if limits.are_reached(&self.tally) {
            return None;
        }
        let bounds = policy.schedule.bounds();
        self.previous = policy.schedule.wait(self.tally.retries, self.previous)?;
        let wait = if let Schedule::Decorrelated { .. } = policy.schedule {
            self.previous = pick(bounds.initial..=self.previous);
            self.previous
        } else if let Jitter::None = policy.jitter {
            self.previous
        } else {
            pick(policy.jitter.range(self.previous, bounds))
        };
        self.tally.add(wait);
        Some(wait)
    }
}

fn draw(
    range: RangeInclusive<Duration>,
    seed: &mut Option<NonZeroU64>,
    policy: &Policy,
) -> Duration {
    let (low, high) = range.into_inner();
    if low >= high {
        return high;
    }
    // Only a seed is kept between draws: a quarter of the generator's size.
    let current = seed.map(NonZeroU64::get).or(policy.seed).unwrap_or_else(fresh_seed);
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(current);
    *seed = Some(NonZeroU64::MIN | generator.next_u64());
    saturating_from_nanos(generator.random_range(low.as_nanos()..=high.as_nanos()))
}
