//! Measuring time, with what a test has skipped. Nothing is ever added to an `Instant`, so nothing
//! can overflow.

use core::time::Duration;

use crate::platform::{Clock, host};
use crate::scope::Scope;

/// A point in time. It has no destructor, so a `const fn` can drop what holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    clock: Clock,
    real: host::Instant,
    #[cfg(feature = "test-util")]
    skipped: Duration,
}

#[cfg_attr(not(feature = "test-util"), expect(unused_variables, reason = "no time is skipped"))]
impl Moment {
    /// Virtual time is that of `scope`. In an empty one, every skipped wait counts, whoever's.
    pub(crate) fn now(clock: Clock, scope: &Scope) -> Self {
        Self {
            clock,
            real: host::now(clock),
            #[cfg(feature = "test-util")]
            skipped: crate::test_util::skipped_in(scope),
        }
    }

    pub(crate) fn elapsed(&self, scope: &Scope) -> Duration {
        let elapsed = host::since(self.real, self.clock);
        #[cfg(feature = "test-util")]
        let elapsed = elapsed
            .saturating_add(crate::test_util::skipped_in(scope).saturating_sub(self.skipped));
        elapsed
    }
}

/// Measures from a start.
#[derive(Clone, Debug)]
pub struct Stopwatch {
    started: Moment,
    /// The work that is measured has to run in this.
    pub(crate) scope: Scope,
}

impl Stopwatch {
    pub(crate) fn start(clock: Clock, scope: Scope) -> Self {
        Self { started: Moment::now(clock, &scope), scope }
    }

    /// For a loop that we do not control, and so cannot run in a scope.
    pub(crate) fn start_unscoped() -> Self {
        Self::start(Clock::Task, Scope::EMPTY)
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed(&self.scope)
    }
}

/// A limit in clock time that has begun to run.
#[derive(Clone, Debug)]
pub struct Deadline {
    pub(crate) stopwatch: Stopwatch,
    pub(crate) limit: Duration,
}

impl Deadline {
    pub(crate) fn start_unscoped(limit: Duration) -> Self {
        Self { stopwatch: Stopwatch::start_unscoped(), limit }
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.limit.saturating_sub(self.stopwatch.elapsed())
    }

    /// Ends `time_left` from now, unless it ends sooner already.
    pub(crate) fn tighten(&mut self, time_left: Duration) {
        self.limit = self.limit.min(self.stopwatch.elapsed().saturating_add(time_left));
    }
}
