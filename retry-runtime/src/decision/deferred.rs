//! A [`Retrier`] that exists only while a failure is decided on, so that a success pays for none.

use core::num::NonZeroU32;
use core::time::Duration;

use super::describe::Description;
use super::{Decision, Failure, Retrier, Verdict};
use crate::Policy;
use crate::policy::execution::LeanExecution;
use crate::policy::limits::Tally;

/// The part of an attribute that is known at compile time.
#[derive(Debug)]
pub struct Plan {
    /// The function's name.
    pub name: &'static str,
    /// The schedule, with the limits that are literals.
    pub policy: Policy,
}

/// For a written schedule with no deadline and no seed.
#[derive(Debug, Default)]
pub struct Deferred(Option<Memory>);

/// All that such a call must remember. Every future carries it, so it has nothing to drop and none
/// of the padding that two `Duration`s would bring.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
struct Memory {
    failures: NonZeroU32,
    /// Of the previous wait, and of the sum of the waits.
    seconds: [u64; 2],
    nanos: [u32; 2],
}

impl Deferred {
    /// Before the first attempt.
    #[inline]
    pub const fn new() -> Self {
        Self(None)
    }

    /// Decides what follows `failure`, and reports it.
    #[cold]
    pub fn decide(&mut self, plan: &'static Plan, failure: &Failure<'_>) -> Decision {
        let recall = |index: usize| {
            self.0.map_or(Duration::ZERO, |memory| {
                Duration::new(memory.seconds[index], memory.nanos[index])
            })
        };
        let tally = Tally { retries: self.failures(), waited: recall(1) };
        let mut retrier =
            Retrier::resume(LeanExecution::resume(&plan.policy, recall(0), tally), tally);
        let decision = retrier.decide(failure);

        let durations = [retrier.execution.previous(), retrier.waited];
        self.0 = NonZeroU32::new(retrier.failures()).map(|failures| Memory {
            failures,
            seconds: durations.map(|duration| duration.as_secs()),
            nanos: durations.map(|duration| duration.subsec_nanos()),
        });
        decision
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
        match self.decide(plan, &Failure::new(plan.name, verdict, error)) {
            Decision::Retry(delay) => Some(delay),
            Decision::Stop(_) => None,
        }
    }

    /// The same with fewer registers again: the closure takes none, and a generic function is called
    /// directly. It costs a little code each time, so only sync functions use it, where that shows.
    #[cold]
    #[inline(never)]
    pub fn next_delay_with(
        &mut self,
        plan: impl FnOnce() -> &'static Plan,
        verdict: Verdict,
        error: Description<'_>,
    ) -> Option<Duration> {
        self.next_delay(plan(), verdict, error)
    }

    /// How many attempts have failed.
    #[inline]
    pub fn failures(&self) -> u32 {
        self.0.as_ref().map_or(0, |memory| memory.failures.get())
    }
}
