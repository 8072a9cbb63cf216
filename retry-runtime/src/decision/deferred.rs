//! A [`Retrier`] that exists only while a failure is decided on, so that a success pays for none.

use core::time::Duration;

use super::describe::Description;
use super::{Decision, Failure, Retrier, Verdict};
use crate::Policy;
use crate::policy::execution::LeanExecution;
use crate::policy::limits::Tally;

/// The part of an attribute that is known at compile time.
#[derive(Debug)]
pub struct Plan {
    /// Left out where nothing reports it, so that functions with equal policies share one plan.
    #[cfg(any(feature = "tracing", feature = "metrics"))]
    name: &'static str,
    /// The schedule, with the limits that are literals.
    pub policy: Policy,
}

impl Plan {
    /// The plan of the function called `name`.
    #[allow(unused_variables, reason = "the name is only for reports")]
    pub const fn new(name: &'static str, policy: Policy) -> Self {
        Self {
            #[cfg(any(feature = "tracing", feature = "metrics"))]
            name,
            policy,
        }
    }

    fn name(&self) -> &'static str {
        #[cfg(any(feature = "tracing", feature = "metrics"))]
        return self.name;
        #[cfg(not(any(feature = "tracing", feature = "metrics")))]
        ""
    }
}

/// For a written schedule with no deadline and no seed.
#[derive(Debug, Default)]
pub struct Deferred(Option<Memory>);

impl Deferred {
    /// Before the first attempt.
    #[inline]
    pub const fn new() -> Self {
        Self(None)
    }

    /// Decides what follows `failure`, and reports it.
    #[cold]
    pub fn decide(&mut self, plan: &'static Plan, failure: &Failure<'_>) -> Decision {
        self.0.get_or_insert(Memory::START).decide(plan, failure)
    }

    /// The wait, where `plan` holds every option. Each further argument, or a result in memory,
    /// would tie up a register that the success path then has to save.
    #[cold]
    pub fn next_delay(
        &mut self,
        plan: &'static Plan,
        verdict: Verdict,
        error: Description<'_>,
    ) -> Option<Duration> {
        self.0.get_or_insert(Memory::START).next_delay(plan, verdict, error)
    }

    /// The same for a sync function, where it pays to trade a little code for fewer instructions.
    #[inline]
    pub fn next_delay_with(
        &mut self,
        plan: impl FnOnce() -> &'static Plan,
        verdict: Verdict,
        error: Description<'_>,
    ) -> Option<Duration> {
        // The closure takes no register, and a generic function needs none for its address.
        #[cold]
        #[inline(never)]
        fn out_of_line(
            memory: &mut Memory,
            plan: impl FnOnce() -> &'static Plan,
            verdict: Verdict,
            error: Description<'_>,
        ) -> Option<Duration> {
            memory.next_delay(plan(), verdict, error)
        }

        // Only a copy is lent. So the optimiser sees that the first attempt alone starts with none,
        // and takes that attempt out of the loop if the body is small.
        let mut memory = self.0.unwrap_or(Memory::START);
        let delay = out_of_line(&mut memory, plan, verdict, error);
        self.0 = Some(memory);
        delay
    }

    /// How many attempts have failed.
    #[inline]
    pub fn failures(&self) -> u32 {
        self.0.as_ref().map_or(0, |memory| memory.failures)
    }
}

/// All that such a call must remember. Every future carries it, so it has nothing to drop and no
/// padding.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed)]
struct Memory {
    failures: u32,
    /// The last wait, before jitter.
    previous: PackedDuration,
    waited: PackedDuration,
}

impl Memory {
    const START: Self = Self {
        failures: 0,
        previous: PackedDuration::new(Duration::ZERO),
        waited: PackedDuration::new(Duration::ZERO),
    };

    #[inline(always)]
    fn decide(&mut self, plan: &'static Plan, failure: &Failure<'_>) -> Decision {
        let tally = Tally { retries: self.failures, waited: self.waited.get() };
        let execution = LeanExecution::resume(&plan.policy, self.previous.get(), tally);
        let mut retrier = Retrier::resume(execution, tally);
        let decision = retrier.decide_inline(failure);
        *self = Self {
            failures: retrier.failures(),
            previous: PackedDuration::new(retrier.execution.previous()),
            waited: PackedDuration::new(retrier.waited),
        };
        decision
    }

    fn next_delay(
        &mut self,
        plan: &'static Plan,
        verdict: Verdict,
        error: Description<'_>,
    ) -> Option<Duration> {
        match self.decide(plan, &Failure::without_options(plan.name(), verdict, error)) {
            Decision::Retry(delay) => Some(delay),
            Decision::Stop(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed)]
struct PackedDuration {
    seconds: u64,
    nanos: u32,
}

impl PackedDuration {
    const fn new(duration: Duration) -> Self {
        Self { seconds: duration.as_secs(), nanos: duration.subsec_nanos() }
    }

    const fn get(self) -> Duration {
        Duration::new(self.seconds, self.nanos)
    }
}
