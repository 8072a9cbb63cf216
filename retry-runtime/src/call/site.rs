//! What is known of a place that retries, before any call.

use core::time::Duration;

use crate::clock::Stopwatch;
use crate::platform::Clock;
use crate::policy::schedule::{Bounds, Schedule};
use crate::policy::{BuiltIn, Jitter, Limits, Policy};
use crate::scope::Scope;
use crate::vocabulary::Kind;

/// One attribute or `retrying!`, as one constant. `Retrier` and each supervisor have one too.
///
/// Generated code writes it as a literal. A `const` item and the calls in it would add a seventh to
/// the build time of each function.
#[derive(Debug)]
pub struct Site {
    /// The name in reports, unless a call is given another at run time.
    pub name: &'static str,
    /// `type_name` of a type `__Here`, which is declared on the spot.
    pub type_name: fn() -> &'static str,
    /// What makes the calls.
    pub driver: Driver,
    /// The written schedule with its literal limits.
    pub policy: SitePolicy,
    /// Whether one seed serves a whole streak, where otherwise each draw takes a new one. Either
    /// would do, but users' tests have recorded the waits that each gives under `VirtualTime`.
    pub keeps_seed: bool,
}

/// A site's constant policy.
#[derive(Debug)]
pub enum SitePolicy {
    /// Each call brings its own.
    None,
    /// The macro has checked it.
    Literal(Literal),
    /// The builders have checked it.
    Built(&'static Policy),
}

/// A policy with its times in nanoseconds, because a `Duration` cannot be written as a literal.
#[derive(Debug)]
#[expect(missing_docs, reason = "they are named as in the language")]
pub struct Literal {
    pub kind: Kind,
    pub initial: u64,
    pub multiplier: f64,
    pub step: u64,
    pub max: u64,
    pub jitter: Jitter,
    pub max_retries: Option<u32>,
    pub max_elapsed: Option<u64>,
}

/// What runs the attempts and does the waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// Generated code that blocks its thread.
    Sync,
    /// Generated code that awaits.
    Async,
    /// The user's own loop.
    Retrier,
    /// A key's task.
    Supervisor,
}

impl Site {
    /// For a driver other than generated code.
    pub(crate) const fn of(
        driver: Driver,
        name: &'static str,
        type_name: fn() -> &'static str,
    ) -> Self {
        Self { name, type_name, driver, policy: SitePolicy::None, keeps_seed: true }
    }

    /// The path of the function, or of the supervisor's routine.
    #[cfg(feature = "std")]
    pub(crate) fn path(&self) -> &'static str {
        let path = (self.type_name)();
        path.strip_suffix("::__Here").unwrap_or(path).trim_end_matches("::{{closure}}")
    }
}

impl BuiltIn for Site {
    fn copy(&self) -> Policy {
        match &self.policy {
            SitePolicy::None => Policy::default().max_retries(0),
            SitePolicy::Literal(literal) => literal.policy(),
            SitePolicy::Built(policy) => policy.copy(),
        }
    }
}

impl Literal {
    /// `None` for what does not fit: a list, a jitter that is a duration, or a time of centuries.
    #[inline]
    pub fn of(policy: &Policy) -> Option<Self> {
        let (terms, nanos) = (policy.terms, |time: Duration| u64::try_from(time.as_nanos()).ok());
        let Bounds { initial, max } = terms.schedule.bounds();
        let (multiplier, step, max) = match (terms.schedule, terms.jitter) {
            (Schedule::Delays(_), _) | (_, Jitter::Duration(_)) => return None,
            (
                Schedule::Exponential { multiplier, .. }
                | Schedule::Decorrelated { multiplier, .. },
                _,
            ) => (multiplier, 0, nanos(max)?),
            (Schedule::Linear { step, .. }, _) => (1.0, nanos(step)?, nanos(max)?),
            (Schedule::Fixed { .. }, _) => (1.0, 0, 0),
            _ => (1.0, 0, nanos(max)?),
        };
        Some(Self {
            kind: terms.schedule.kind(),
            initial: nanos(initial)?,
            multiplier,
            step,
            max,
            jitter: terms.jitter,
            max_retries: terms.limits.max_retries,
            max_elapsed: terms
                .limits
                .max_elapsed
                .map_or(Some(None), |total| nanos(total).map(Some))?,
        })
    }

    fn policy(&self) -> Policy {
        let [initial, step, max] = [self.initial, self.step, self.max].map(Duration::from_nanos);
        let schedule = Schedule::new(self.kind, Bounds { initial, max }, self.multiplier, step);
        let max_elapsed = self.max_elapsed.map(Duration::from_nanos);
        Policy::new(schedule, self.jitter, Limits { max_retries: self.max_retries, max_elapsed })
    }
}

impl Driver {
    pub(crate) fn clock(self) -> Clock {
        if self == Self::Sync { Clock::Thread } else { Clock::Task }
    }

    /// Generated code runs its call in a scope, which the other drivers cannot do.
    pub(super) fn start_stopwatch(self) -> Stopwatch {
        match self {
            Self::Sync | Self::Async => Stopwatch::start(self.clock(), Scope::with_own_time()),
            Self::Retrier | Self::Supervisor => Stopwatch::start_unscoped(),
        }
    }

    /// A loop that is meant to run for ever has no start that a deadline could usefully count from.
    pub(super) fn has_a_deadline_for_each_streak(self) -> bool {
        matches!(self, Self::Retrier | Self::Supervisor)
    }
}
