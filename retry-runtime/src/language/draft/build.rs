//! From a draft to a policy.

use core::time::Duration;

use super::{Draft, Source};
use crate::error::PolicyError;
use crate::language::value::Setting;
use crate::platform::host::{HAS_CLOCK, HAS_ENTROPY};
use crate::policy::Limits;
use crate::policy::schedule::{
    Bounds, DEFAULT_INITIAL, DEFAULT_INTERVAL, DEFAULT_MAX, DEFAULT_MULTIPLIER, Schedule,
};
use crate::vocabulary::{Field, Kind};
use crate::{Jitter, Policy};

impl<At: Copy> Draft<At> {
    /// The policy, with defaults for whatever is missing or opaque.
    pub fn policy(&self) -> Policy {
        let bounds = self.bounds().clamped();
        let multiplier = match self.get(Field::Multiplier) {
            Some(Setting::Factor(factor)) => factor,
            _ => DEFAULT_MULTIPLIER,
        };
        let step = self.duration(Field::Step).unwrap_or(bounds.initial);
        let schedule = match self.source() {
            Source::Schedule(Kind::Fixed) => Schedule::Fixed {
                interval: self.duration(Field::Interval).unwrap_or(DEFAULT_INTERVAL),
            },
            Source::Schedule(Kind::Delays) => Schedule::Delays(self.delays.constant),
            Source::Schedule(kind) => Schedule::new(kind, bounds, multiplier, step),
            Source::Expression => Schedule::Exponential { bounds, multiplier },
        };
        let jitter = match self.get(Field::Jitter) {
            Some(Setting::Jitter(jitter)) => jitter,
            _ => Jitter::None,
        };
        let seed = match self.get(Field::Seed) {
            Some(Setting::Seed(seed)) => Some(seed),
            _ => None,
        };
        let attempts = self.count(Field::MaxAttempts).or(self.default_max_attempts());
        let limits = Limits {
            max_retries: self.count(Field::MaxRetries).or(attempts.map(|n| n.saturating_sub(1))),
            max_elapsed: self.duration(Field::MaxElapsed),
        };
        let mut policy = Policy::new(schedule, jitter, limits).seeded(seed);
        policy.owned_delays.clone_from(&self.delays.owned);
        policy.deadline = self.duration(Field::Deadline);
        policy
    }

    /// The policy that data describes, if it is valid and this target can run it.
    pub(in crate::language) fn finish(&self, start: At) -> Result<Policy, (PolicyError, At)> {
        if let Some(fault) = self.faults().next() {
            return Err(fault);
        }
        let policy = self.policy();
        let lacking = match policy {
            Policy { deadline: Some(_), .. } if !HAS_CLOCK => PolicyError::phrase(
                "deadline",
                "needs a clock, which this target lacks; use `max_elapsed`",
            ),
            _ if policy.terms.seed.is_none() && policy.is_random() && !HAS_ENTROPY => {
                PolicyError::phrase(
                    "seed",
                    "is missing, and this target has no random numbers; add one that differs between devices",
                )
            }
            _ => return Ok(policy),
        };
        Err((lacking, start))
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds {
            initial: self.duration(Field::Initial).unwrap_or(DEFAULT_INITIAL),
            max: self.duration(Field::Max).unwrap_or(DEFAULT_MAX),
        }
    }

    pub(super) fn duration(&self, field: Field) -> Option<Duration> {
        match self.get(field)? {
            Setting::Duration(duration) => Some(duration),
            _ => None,
        }
    }

    fn count(&self, field: Field) -> Option<u32> {
        match self.get(field)? {
            Setting::Count(count) => Some(count),
            _ => None,
        }
    }
}
