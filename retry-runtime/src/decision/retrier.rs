use core::panic::UnwindSafe;
use core::time::Duration;

use super::{Failure, Reason, telemetry};
use crate::BackOffExecution;
use crate::platform::{Clock, HasClock, Platform};
use crate::policy::limits::{Deadline, Tally};

/// What follows a failed attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Another attempt, after this wait.
    Retry(Duration),
    /// Nothing.
    Stop(Reason),
}

/// The memory of one call, or of one key's streak of failures.
#[derive(Debug)]
pub struct Retrier<E: ?Sized> {
    failures: u32,
    /// The sum of the policy's waits.
    pub(super) waited: Duration,
    deadline: Option<Deadline>,
    pub(super) execution: E,
}

impl<E: BackOffExecution> Retrier<E> {
    /// Takes over `execution`, and the policy's deadline if it has one.
    #[inline]
    pub fn new(mut execution: E, clock: Clock) -> Self {
        let deadline = execution.take_deadline().map(|limit| Deadline::start(limit, clock));
        Self { failures: 0, waited: Duration::ZERO, deadline, execution }
    }

    /// Takes up a call that has no deadline, after the waits in `tally`.
    pub(super) fn resume(execution: E, tally: Tally) -> Self {
        Self { failures: tally.retries, waited: tally.waited, deadline: None, execution }
    }

    /// Adds a deadline, from now. The earlier of this and the policy's holds.
    pub fn deadline(&mut self, limit: Duration, clock: Clock)
    where
        for<'a> Platform<'a>: HasClock,
    {
        if self.deadline.as_ref().is_none_or(|deadline| limit < deadline.limit) {
            self.deadline = Some(Deadline::start(limit, clock));
        }
    }

    /// Decides what follows `failure`, and reports it.
    #[inline]
    pub fn decide(&mut self, failure: &Failure<'_>) -> Decision {
        // One copy of the decision serves every policy type.
        let erased: &mut Retrier<dyn BackOffExecution + '_> = self;
        erased.decide_erased(failure)
    }
}

impl<'a, E: BackOffExecution> Retrier<Borrowed<'a, E>> {
    /// Leaves `execution` where it was started. It may be large, and a move would copy it.
    #[inline]
    pub fn borrowing(execution: &'a mut E, clock: Clock) -> Self {
        Self::new(Borrowed(execution), clock)
    }
}

impl<E: ?Sized> Retrier<E> {
    /// How many attempts have failed.
    #[inline]
    pub fn failures(&self) -> u32 {
        self.failures
    }

    /// How long the next attempt may run.
    pub fn attempt_limit(&self, timeout: Duration) -> Duration {
        self.deadline.as_ref().map_or(timeout, |deadline| deadline.time_left().min(timeout))
    }

    /// Whether a wait would reach the deadline. Asked again after `on_retry`, which may take time.
    pub fn is_too_late_for(&self, delay: Duration) -> bool {
        self.deadline.as_ref().is_some_and(|deadline| deadline.is_reached_by(delay))
    }
}

impl Retrier<dyn BackOffExecution + '_> {
    #[cold]
    pub(crate) fn decide_erased(&mut self, failure: &Failure<'_>) -> Decision {
        self.decide_inline(failure)
    }
}

impl<E: BackOffExecution + ?Sized> Retrier<E> {
    /// The decision itself. It is inlined so that `Deferred`'s copy loses the options it cannot have.
    #[inline(always)]
    pub(super) fn decide_inline(&mut self, failure: &Failure<'_>) -> Decision {
        self.failures = self.failures.saturating_add(1);
        match self.next_delay(failure) {
            Ok(delay) => {
                telemetry::retry(failure, self.failures, delay);
                Decision::Retry(delay)
            }
            Err(reason) => Decision::Stop(failure.give_up(self.failures, reason)),
        }
    }

    /// Where several reasons to stop hold, the first below is given.
    #[inline(always)]
    fn next_delay(&mut self, failure: &Failure<'_>) -> Result<Duration, Reason> {
        if !failure.verdict.is_retryable() {
            return Err(Reason::NotRetryable);
        }
        // The last attempt's failure costs a token too.
        let is_within_budget = failure.withdraw();
        if failure.limits.are_reached(&Tally { retries: self.failures - 1, waited: self.waited }) {
            return Err(Reason::Exhausted);
        }
        let wait = self.execution.next_back_off().ok_or(Reason::Exhausted)?;
        self.waited = self.waited.saturating_add(wait);

        if failure.hint > failure.max_hint {
            return Err(Reason::HintTooLong);
        }
        let delay = wait.max(failure.hint);
        if self.is_too_late_for(delay) {
            return Err(Reason::Deadline);
        }
        if !is_within_budget {
            return Err(Reason::Budget);
        }
        if failure.is_cancelled {
            return Err(Reason::Cancelled);
        }
        Ok(delay)
    }
}

/// An execution behind a reference. Users may have implemented the trait for `&mut` of their own.
#[derive(Debug)]
pub struct Borrowed<'a, E>(&'a mut E);

// Nothing else sees the execution, so a future is as unwind safe as if this owned it.
impl<E: UnwindSafe> UnwindSafe for Borrowed<'_, E> {}

impl<E: BackOffExecution> BackOffExecution for Borrowed<'_, E> {
    fn next_back_off(&mut self) -> Option<Duration> {
        self.0.next_back_off()
    }

    fn take_deadline(&mut self) -> Option<Duration> {
        self.0.take_deadline()
    }
}
