//! What is known of a place that retries, before any call.

use core::any::type_name;

use crate::clock::Stopwatch;
use crate::platform::Clock;
use crate::policy::Policy;
use crate::scope::Scope;

/// One attribute or `retrying!`, as one constant. `Retrier` and each supervisor have one too.
#[derive(Debug)]
pub struct Site {
    /// The name in reports, unless a call is given another at run time.
    #[cfg_attr(not(any(feature = "tracing", feature = "metrics")), expect(dead_code))]
    pub(crate) name: &'static str,
    /// `type_name` is not `const`, so this is the function.
    type_name: fn() -> &'static str,
    pub(super) driver: Driver,
    /// The written schedule with its literal limits, unless the policy comes at run time.
    pub(super) policy: Option<Policy>,
    /// Whether one seed serves a whole streak, where otherwise each draw takes a new one. Either
    /// would do, but users' tests have recorded the waits that each gives under `VirtualTime`.
    pub(super) keeps_seed: bool,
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
    /// `Here` is a type declared on the spot, whose path starts with that of the function.
    pub const fn new<Here>(name: &'static str, driver: Driver, policy: Option<Policy>) -> Self {
        Self { name, type_name: type_name::<Here>, driver, policy, keeps_seed: false }
    }

    /// Sets `keeps_seed`.
    #[must_use]
    pub const fn keeping_seed(mut self) -> Self {
        self.keeps_seed = true;
        self
    }

    /// The path of the function, or of the supervisor's routine.
    #[cfg_attr(not(any(feature = "tracing", feature = "metrics")), expect(dead_code))]
    pub(crate) fn path(&self) -> &'static str {
        if self.driver == Driver::Retrier {
            return "reattempt::Retrier";
        }
        let path = (self.type_name)();
        path.strip_suffix("::__Here").unwrap_or(path).trim_end_matches("::{{closure}}")
    }
}

impl Driver {
    /// Generated code runs its call in a scope, which the other drivers cannot do.
    pub(super) fn start_stopwatch(self) -> Stopwatch {
        match self {
            Self::Sync => Stopwatch::start(Clock::Thread, Scope::with_own_time()),
            Self::Async => Stopwatch::start(Clock::Task, Scope::with_own_time()),
            Self::Retrier | Self::Supervisor => Stopwatch::start_unscoped(),
        }
    }

    /// A loop that is meant to run for ever has no start that a deadline could usefully count from.
    pub(super) fn has_a_deadline_for_each_streak(self) -> bool {
        matches!(self, Self::Retrier | Self::Supervisor)
    }
}
