//! Stepping through a [`Policy`].

use core::num::NonZeroU64;
use core::ops::RangeInclusive;
use core::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::data::Policy;
use super::jitter::Jitter;
use super::limits::Tally;
use super::schedule::Schedule;
use crate::duration::saturating_from_nanos;
use crate::platform::fresh_seed;

/// How far a run through a policy has come.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub(crate) tally: Tally,
    /// The schedule's last wait, before jitter.
    previous: Duration,
    /// Set at the first draw, so that starting needs no random number.
    seed: Option<NonZeroU64>,
}

impl Progress {
    pub(crate) const START: Self =
        Self { tally: Tally::ZERO, previous: Duration::ZERO, seed: None };

    /// The policy's next wait. The caller adds the wait that it really takes to the tally.
    pub(crate) fn propose(&mut self, policy: &Policy) -> Option<Duration> {
        if policy.limits.are_reached(&self.tally) {
            return None;
        }
        let mut seed = self.seed;
        let wait = self.step(policy, |range| {
            if range.start() >= range.end() {
                return *range.end();
            }
            // Only a seed is kept between draws: a quarter of the generator's size.
            let mut generator = Xoshiro256PlusPlus::seed_from_u64(current_seed(seed, policy));
            seed = Some(NonZeroU64::MIN | generator.next_u64());
            draw(&mut generator, range)
        });
        self.seed = seed;
        wait
    }

    /// Takes one step whatever the limits, leaving the choice within the wait's range to `pick`.
    pub(super) fn step(
        &mut self,
        policy: &Policy,
        pick: impl FnOnce(RangeInclusive<Duration>) -> Duration,
    ) -> Option<Duration> {
        let bounds = policy.schedule.bounds();
        self.previous = policy.schedule.wait(self.tally.retries, self.previous, policy.delays())?;
        Some(if let Schedule::Decorrelated { .. } = policy.schedule {
            self.previous = pick(bounds.initial..=self.previous);
            self.previous
        } else if let Jitter::None = policy.jitter {
            self.previous
        } else {
            pick(policy.jitter.range(self.previous, bounds))
        })
    }

    /// A draw from `range`, if the policy is random. It leaves the policy's own draws as they are.
    pub(crate) fn draw_aside(
        &self,
        policy: &Policy,
        range: RangeInclusive<Duration>,
    ) -> Option<Duration> {
        policy.is_random().then(|| {
            draw(&mut Xoshiro256PlusPlus::seed_from_u64(!current_seed(self.seed, policy)), range)
        })
    }

    pub(crate) fn forget_seed(&mut self) -> &mut Self {
        self.seed = None;
        self
    }
}

fn current_seed(kept: Option<NonZeroU64>, policy: &Policy) -> u64 {
    kept.map(NonZeroU64::get).or(policy.seed).unwrap_or_else(fresh_seed)
}

fn draw(generator: &mut Xoshiro256PlusPlus, range: RangeInclusive<Duration>) -> Duration {
    saturating_from_nanos(generator.random_range(range.start().as_nanos()..=range.end().as_nanos()))
}
