//! The decision after a failure. It is not generic, so one copy serves every call.

use core::time::Duration;

use super::case::AnyCase;
use super::failure::{Failure, Verdict};
use super::site::{Driver, Site};
use crate::clock::Deadline;
use crate::events::Reason;
use crate::overrides::Steering;
use crate::policy::BackOffExecution;
use crate::scope::{Total, for_each_allowance};

/// The parts of a call that the decision needs, whatever their types.
pub(super) struct Decision<'a> {
    pub(super) site: &'static Site,
    pub(super) failure: &'a Failure,
    pub(super) execution: &'a mut dyn BackOffExecution,
    pub(super) steering: &'a mut Steering,
    /// Set if an override changes what is decided.
    pub(super) is_overridden: bool,
    /// The waits granted in this streak, and their sum without what hints have added.
    pub(super) retries: &'a mut u32,
    pub(super) waited: &'a mut Duration,
    /// The first `case` that the error matches.
    pub(super) case: Option<&'a mut AnyCase<'a>>,
    pub(super) deadline: Option<&'a mut Deadline>,
    pub(super) total: Option<&'a Total>,
}

impl Decision<'_> {
    /// The wait before the next attempt, or why there is none.
    pub(super) fn make(&mut self) -> Result<Duration, Reason> {
        if !self.failure.is_named {
            self.steering.follow(self.site, None);
        }
        if self.failure.verdict == Verdict::TimedOut {
            pass_on_awaited_hints(self.total);
        }
        let left = Left::of(self.deadline.as_deref(), self.total);
        let next = self.next_delay(&left);
        if left.retries.is_some() {
            self.tell_totals(next, 1);
        }
        next
    }

    /// A wait for the hint alone, as a cooldown asks for. It is no retry, so nothing is counted.
    pub(super) fn wait_for_hint(&mut self) -> Result<Duration, Reason> {
        let hint = self.failure.hint.unwrap_or_default();
        require(hint <= self.failure.max_retry_after, Reason::HintTooLong)?;
        let time_left = self.time_left(&Left::of(self.deadline.as_deref(), self.total));
        require(time_left.is_none_or(|left| hint < left), Reason::Deadline)?;
        Ok(self.spread(hint, time_left))
    }

    /// `retries` is what a wait costs, if `next` is one.
    pub(super) fn tell_totals(&self, next: Result<Duration, Reason>, retries: u32) {
        let hint = self.failure.hint.unwrap_or_default();
        for_each_allowance(self.total, &mut |allowance| match next {
            Ok(_) => {
                allowance.retries = allowance.retries.saturating_sub(retries);
                allowance.awaited_hint.extend(hint);
            }
            // The service is overloaded, so the enclosing calls must not try it again either.
            Err(Reason::HintTooLong | Reason::Budget) => allowance.retries = 0,
            Err(_) => _ = allowance.hint.extend(hint),
        });
    }

    /// Where several reasons to stop hold, the first below is given.
    fn next_delay(&mut self, left: &Left) -> Result<Duration, Reason> {
        // With no retry left, another call's hint would only hide that reason.
        let passed_on = left.hint.filter(|_| left.retries != Some(0));
        let (failure, hint) = (self.failure, self.failure.hint.max(passed_on).unwrap_or_default());
        require(failure.verdict.is_retryable(), Reason::NotRetryable)?;
        let own = self.next_wait().ok_or(Reason::Exhausted)?;
        let steered = if self.steering.pattern().is_some() { self.steer(own)? } else { None };
        // The longer of the two is counted, so that an override lifts no limit.
        let (wait, counted) = steered.map_or((own, own), |wait| (wait, wait.max(own)));
        require(hint <= failure.max_retry_after, Reason::HintTooLong)?;

        let time_left = self.time_left(left);
        // A key that gives up stays down, so the time that a hint adds does not count against it.
        let is_hint_free = self.site.driver == Driver::Supervisor;
        let fits = |wait| time_left.is_none_or(|left| wait < left && (is_hint_free || hint < left));
        require(fits(wait), Reason::Deadline).inspect_err(|_| self.is_overridden = fits(own))?;

        require(failure.is_within_budget, Reason::Budget)?;
        require(left.retries != Some(0), Reason::TotalRetries)?;
        require(!failure.is_cancelled, Reason::Cancelled)?;

        *self.retries = self.retries.saturating_add(1);
        *self.waited = self.waited.saturating_add(counted);
        self.is_overridden = steered.is_some() && hint <= counted;
        if hint <= wait {
            return Ok(wait);
        }
        let delay = self.spread(hint, time_left.filter(|_| !is_hint_free));
        if let Some(deadline) = self.deadline.as_mut().filter(|_| is_hint_free) {
            deadline.limit = deadline.limit.saturating_add(delay - wait);
        }
        Ok(delay)
    }

    /// The wait that the override gives in place of `own`. The policies count it, if it is longer.
    #[cold]
    fn steer(&mut self, own: Duration) -> Result<Option<Duration>, Reason> {
        let steered = self.steering.next_wait(own, *self.retries, *self.waited);
        self.is_overridden = steered.is_err();
        if let Some(longer) = steered?.filter(|&wait| wait > own) {
            self.execution.replace_wait(own, longer);
            if let Some(case) = &mut self.case {
                case.execution.replace_wait(own, longer);
            }
        }
        steered
    }

    fn time_left(&self, left: &Left) -> Option<Duration> {
        let of_case = self.case.as_ref().and_then(|case| case.deadline.as_ref());
        least(left.time, of_case.map(Deadline::time_left))
    }

    /// Asks the call's own policy at every failure, so that its limits bound the `case`s too.
    fn next_wait(&mut self) -> Option<Duration> {
        if self.failure.limits.are_reached(*self.retries, *self.waited) {
            return None;
        }
        let own = self.execution.next_back_off()?;
        let Some(case) = &mut self.case else { return Some(own) };
        let wait = case.next_wait(own)?;
        self.execution.replace_wait(own, wait);
        Some(wait)
    }

    /// Clients that were all given one hint would all come back at once. So a random policy adds up
    /// to a quarter of the hint, as far as `max_retry_after` and the deadline leave room.
    fn spread(&mut self, hint: Duration, time_left: Option<Duration>) -> Duration {
        let in_time = time_left.map_or(Duration::MAX, |left| left - Duration::from_nanos(1));
        let longest = hint.saturating_add(hint / 4).min(self.failure.max_retry_after).min(in_time);
        let drawn = self.steering.draw(hint..=longest);
        let drawn = drawn.or_else(|| self.case.as_mut()?.execution.draw(hint..=longest));
        drawn.or_else(|| self.execution.draw(hint..=longest)).unwrap_or(hint)
    }
}

/// What a call's own deadline and every `total_retries` in force leave it.
pub(super) struct Left {
    pub(super) time: Option<Duration>,
    retries: Option<u32>,
    hint: Option<Duration>,
}

impl Left {
    pub(super) fn of(deadline: Option<&Deadline>, total: Option<&Total>) -> Self {
        let mut left = Self { time: deadline.map(Deadline::time_left), retries: None, hint: None };
        for_each_allowance(total, &mut |allowance| {
            left.time = least(left.time, allowance.deadline.as_ref().map(Deadline::time_left));
            left.retries = least(left.retries, Some(allowance.retries));
            left.hint = left.hint.max(allowance.hint.left());
        });
        left
    }
}

/// A wait may have been cut short, by its own call or by a timeout round it. Whoever tries next has
/// to wait out the rest of its hint.
pub(super) fn pass_on_awaited_hints(total: Option<&Total>) {
    for_each_allowance(total, &mut |allowance| {
        allowance.hint.extend(allowance.awaited_hint.left().unwrap_or_default());
    });
}

/// The stricter of two limits, where `None` is no limit.
pub(crate) fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        (one, other) => one.or(other),
    }
}

fn require(holds: bool, otherwise: Reason) -> Result<(), Reason> {
    if holds { Ok(()) } else { Err(otherwise) }
}
