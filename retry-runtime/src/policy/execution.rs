//! Stepping through a [`Policy`].

use core::ops::RangeInclusive;
use core::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::limits::{Deadline, Limits, Tally};
use super::schedule::Schedule;
use super::{BackOff, BackOffExecution, Policy};
use crate::duration::saturating_from_nanos;
use crate::platform::{Clock, fresh_seed};

/// One run through a [`Policy`] or a built-in schedule.
#[derive(Clone, Debug)]
pub struct PolicyExecution {
    policy: Policy,
    progress: Progress,
    deadline: Option<Deadline>,
}

impl BackOff for Policy {
    type Execution = PolicyExecution;

    #[inline]
    fn start(&self) -> PolicyExecution {
        PolicyExecution {
            policy: self.clone(),
            progress: Progress::START,
            deadline: self.deadline.map(|limit| Deadline::start(limit, Clock::Task)),
        }
    }
}

impl BackOffExecution for PolicyExecution {
    fn next_back_off(&mut self) -> Option<Duration> {
        let wait = self.progress.next(&self.policy)?;
        if self.deadline.as_ref().is_some_and(|deadline| deadline.is_reached_by(wait)) {
            // Stay stopped, although a later draw might fit.
            self.policy.limits.max_retries = Some(0);
            return None;
        }
        Some(wait)
    }

    #[inline]
    fn take_deadline(&mut self) -> Option<Duration> {
        self.deadline.take().map(|deadline| deadline.limit)
    }
}

/// A run through the schedule written in an attribute. It has nothing to copy or to drop.
#[derive(Debug)]
pub struct StaticExecution {
    policy: &'static Policy,
    progress: Progress,
}

impl StaticExecution {
    pub(crate) const fn new(policy: &'static Policy) -> Self {
        Self { policy, progress: Progress::START }
    }
}

impl BackOffExecution for StaticExecution {
    fn next_back_off(&mut self) -> Option<Duration> {
        self.progress.next(self.policy)
    }
}

/// How far a run has come.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    previous: Duration,
    pub(super) tally: Tally,
    /// Set at the first draw, so that starting needs no random number.
    seed: Option<u64>,
}

impl Progress {
    pub(super) const START: Self =
        Self { previous: Duration::ZERO, tally: Tally::ZERO, seed: None };

    fn next(&mut self, policy: &Policy) -> Option<Duration> {
        let mut seed = self.seed.or(policy.seed);
        let wait = self.advance(policy, &policy.limits, |range| draw(range, &mut seed));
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
        } else {
            pick(policy.jitter.range(self.previous, bounds))
        };
        self.tally.add(wait);
        Some(wait)
    }
}

fn draw(range: RangeInclusive<Duration>, seed: &mut Option<u64>) -> Duration {
    let (low, high) = range.into_inner();
    if low >= high {
        return high;
    }
    // Only a seed is kept between draws: a quarter of the generator's size.
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or_else(fresh_seed));
    *seed = Some(generator.next_u64());
    saturating_from_nanos(generator.random_range(low.as_nanos()..=high.as_nanos()))
}
