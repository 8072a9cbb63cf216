//! Decides "again, and after how long?" for generated code, `Retrier` and the supervisor alike.
//!
//! Those three only run attempts, wait, and tell the [`Call`] what happened. It does no I/O.

mod case;
mod failure;
mod plan;
mod rules;
mod site;

use core::borrow::BorrowMut;
use core::time::Duration;

use crate::budget::Budget;
use crate::clock::{Deadline, Stopwatch};
use crate::events::Reason;
use crate::platform::{HasClock, HasStd, Platform};
use crate::policy::Tally;
use crate::report::{Description, Event, IS_REPORTING, Reporter};
use crate::scope::{Allowance, MaybeTotal, Scope, Total};
use crate::timeout::Timeout;
pub use case::Case;
use case::Cases;
pub(crate) use failure::DEFAULT_MAX_RETRY_AFTER;
pub use failure::{Failure, Health, Verdict};
pub use plan::{AnyPolicy, AsPolicy, Found, Written};
pub(crate) use plan::{Plan, Started};
use rules::Decision;
pub use site::{Driver, Site};

/// All that one call remembers.
///
/// `P` is its policy. `T` holds a deadline, `C` the `case`s and `A` the `total_retries`; each is `()`
/// where it is not written, so that a call pays only for its own options.
#[expect(missing_debug_implementations, reason = "an execution need not be `Debug`")]
pub struct Call<P: Plan, T = (), C = (), A = ()> {
    site: &'static Site,
    stage: Stage<P>,
    timing: T,
    cases: C,
    total: A,
}

enum Stage<P: Plan> {
    Planned(P),
    Failing(Stored<History<P::Execution>>),
}

/// Where there is an allocator the history is boxed, to keep it out of the future of every call
/// that never fails.
#[cfg(feature = "std")]
type Stored<T> = std::boxed::Box<T>;
#[cfg(not(feature = "std"))]
type Stored<T> = T;

/// What a call has been through since its first failure.
struct History<E> {
    /// The attempts that have ended without ending the call in success.
    attempts: u32,
    gave_up: Option<Reason>,
    has_lost_success: bool,
    reporter: Reporter,
    /// These two belong to the current streak.
    tally: Tally,
    execution: E,
}

/// Where a call keeps its deadline: `()` if it is known to have none.
pub trait Timing {
    /// The deadline.
    fn get(&self) -> Option<&Deadline> {
        None
    }

    /// The deadline, to move.
    fn get_mut(&mut self) -> Option<&mut Deadline> {
        None
    }

    /// Replaces the deadline.
    fn set(&mut self, _: Option<Deadline>) {}
}

impl Timing for () {}

/// `D` is a deadline, boxed or not.
impl<D: BorrowMut<Deadline> + From<Deadline>> Timing for Option<D> {
    fn get(&self) -> Option<&Deadline> {
        self.as_ref().map(D::borrow)
    }

    fn get_mut(&mut self) -> Option<&mut Deadline> {
        self.as_mut().map(D::borrow_mut)
    }

    fn set(&mut self, deadline: Option<Deadline>) {
        *self = deadline.map(D::from);
    }
}

impl<P: Plan> Call<P> {
    /// A call that has made no attempt.
    #[inline]
    pub fn new(site: &'static Site, plan: P) -> Self {
        Self { site, stage: Stage::Planned(plan), timing: (), cases: (), total: () }
    }

    /// Makes room for a deadline.
    #[inline]
    pub fn timed(self) -> Call<P, Option<Deadline>> {
        self.timed_by()
    }

    #[inline]
    pub(crate) fn timed_by<D>(self) -> Call<P, Option<D>> {
        Call { site: self.site, stage: self.stage, timing: None, cases: (), total: () }
    }
}

impl<P: Plan, T, C> Call<P, T, C> {
    /// Adds the `case`s.
    #[inline]
    pub fn with_cases<D: Cases>(self, cases: D) -> Call<P, T, D> {
        Call { site: self.site, stage: self.stage, timing: self.timing, cases, total: () }
    }

    /// Adds `total_retries`.
    pub fn with_total_retries(self, retries: u32) -> Call<P, T, C, Total>
    where
        for<'a> Platform<'a>: HasStd,
    {
        let Self { site, stage, timing, cases, total: () } = self;
        let total = Total::new(Allowance { retries, deadline: None });
        Call { site, stage, timing, cases, total }
    }
}

/// The events of a call.
impl<P: Plan, T: Timing, C: Cases, A: MaybeTotal> Call<P, T, C, A> {
    /// The first attempt is about to begin, so the policy's deadline runs from now.
    #[inline]
    pub fn start(&mut self) {
        if let Stage::Planned(plan) = &mut self.stage {
            if let Some(limit) = plan.take_deadline() {
                self.end_within(limit);
            }
        }
    }

    /// Adds a written `deadline`, which runs from now.
    #[inline]
    pub fn start_deadline(&mut self, limit: Duration)
    where
        for<'a> Platform<'a>: HasClock,
    {
        let of_policy = match &mut self.stage {
            Stage::Planned(plan) => plan.take_deadline(),
            Stage::Failing(_) => None,
        };
        self.end_within(of_policy.map_or(limit, |of_policy| of_policy.min(limit)));
    }

    /// Starts to time an attempt, for `reset_after`.
    pub fn time_attempt(&self) -> Stopwatch
    where
        for<'a> Platform<'a>: HasClock,
    {
        let _entered = self.scope().enter();
        self.site.driver.start_stopwatch()
    }

    /// Starts an attempt's `timeout`, which the deadline may cut shorter.
    #[inline]
    pub fn timeout(&self, limit: Duration) -> Timeout
    where
        for<'a> Platform<'a>: HasClock,
    {
        Timeout::start(limit, self.timing.get())
    }

    /// [`succeeded`](Self::succeeded) or [`failed`](Self::failed), for a call with no option that
    /// they need. One call in place of a branch is what keeps many annotated functions quick to build.
    #[inline]
    pub fn ended(&mut self, verdict: Verdict, error: Description<'_>) -> Option<Duration> {
        if let Verdict::Succeeded = verdict {
            self.succeeded(None, Description::NONE);
            return None;
        }
        self.failed(&Failure::new(verdict), error).ok()
    }

    /// An attempt succeeded, which ends the call.
    #[inline]
    pub fn succeeded(&mut self, budget: Option<&Budget>, about: Description<'_>) {
        if let Some(budget) = budget {
            budget.record_success();
        }
        if let (Stage::Failing(history), true) = (&self.stage, IS_REPORTING) {
            // A lost success leaves a history with no failure in it.
            if history.attempts > history.has_lost_success.into() {
                history.reporter.report(self.site, self.next_attempt(), Event::Recovery, about);
            }
        }
    }

    /// An attempt failed.
    ///
    /// # Errors
    ///
    /// Why there is no further attempt, in place of the wait before it.
    #[cold]
    pub fn failed(
        &mut self,
        failure: &Failure,
        about: Description<'_>,
    ) -> Result<Duration, Reason> {
        let history = self.stage.history(self.site);
        history.attempts = history.attempts.saturating_add(1);
        let decision = Decision {
            site: self.site,
            failure,
            execution: &mut history.execution,
            tally: &mut history.tally,
            case: failure.case.and_then(|index| self.cases.get(index)),
            deadline: self.timing.get_mut(),
            total: self.total.get(),
        };
        let next = decision.make();
        match next {
            Ok(delay) => {
                let retry = Event::Retry { delay, cause: failure.verdict.as_str() };
                history.reporter.report(self.site, history.attempts, retry, about);
            }
            Err(reason) => self.give_up(reason, about),
        }
        next
    }

    /// The failure that comes next is the first of a new streak, under these policies. The
    /// attempt's number and `total_retries` go on.
    pub fn begin_streak(&mut self, mut plan: impl Plan<Execution = P::Execution>, cases: C) {
        if self.site.driver.has_a_deadline_for_each_streak() {
            self.timing.set(None);
        }
        if let Some(limit) = plan.take_deadline() {
            self.end_within(limit);
        }
        self.cases.renew(cases);
        let history = self.stage.history(self.site);
        (history.execution, history.tally) = (plan.start(self.site), Tally::ZERO);
    }

    /// Gives the call a name that is known only at run time.
    pub fn rename(&mut self, name: &str) {
        self.stage.history(self.site).reporter.rename(name);
    }

    /// `on_retry` has ended, or was cut off. Returns whether the wait of `delay` still follows.
    pub fn hook_ended(
        &mut self,
        ended: Result<(), Reason>,
        delay: Duration,
        about: Description<'_>,
    ) -> bool {
        let is_too_late = self.time_left().is_some_and(|left| delay >= left);
        let reason = ended.err().or(is_too_late.then_some(Reason::Deadline));
        reason.inspect(|&reason| self.give_up(reason, about)).is_none()
    }

    /// Ends the call without a success.
    pub fn give_up(&mut self, reason: Reason, about: Description<'_>) {
        let history = self.stage.history(self.site);
        history.gave_up = Some(reason);
        history.reporter.report(self.site, history.attempts, Event::GiveUp(reason), about);
    }

    /// An attempt succeeded, and a test wants the first success lost. Returns whether this was it.
    #[cfg(feature = "test-util")]
    pub fn lose_success(&mut self) -> bool {
        let history = self.stage.history(self.site);
        let is_first = !core::mem::replace(&mut history.has_lost_success, true);
        history.attempts = history.attempts.saturating_add(is_first.into());
        is_first
    }

    /// A limit is never lost, so a deadline that is running can only come closer.
    fn end_within(&mut self, limit: Duration) {
        match self.timing.get_mut() {
            Some(deadline) => deadline.tighten(limit),
            None => {
                let stopwatch = self.site.driver.start_stopwatch();
                self.timing.set(Some(Deadline { stopwatch, limit }));
            }
        }
    }
}

/// What a driver can ask.
impl<P: Plan, T: Timing, C, A: MaybeTotal> Call<P, T, C, A> {
    /// The number of the attempt that runs next, from 1.
    #[inline]
    pub fn next_attempt(&self) -> u32 {
        self.attempts().saturating_add(1)
    }

    /// How many attempts have ended, not counting a success that ended the call.
    #[inline]
    pub fn attempts(&self) -> u32 {
        self.history().map_or(0, |history| history.attempts)
    }

    /// How many waits the current streak has been granted.
    #[cfg(feature = "keyed")]
    pub(crate) fn retries(&self) -> u32 {
        self.history().map_or(0, |history| history.tally.retries)
    }

    /// How many attempts a call that has ended made, and why it made no more.
    #[inline]
    pub fn end(&self) -> (u32, Reason) {
        match self.history().and_then(|history| history.gave_up) {
            Some(reason) => (self.attempts(), reason),
            None => (self.next_attempt(), Reason::Succeeded),
        }
    }

    /// The time until the call's own deadline, or that of an enclosing `total_retries`.
    pub fn time_left(&self) -> Option<Duration> {
        rules::time_left(self.timing.get())
    }

    /// The scope of the call's hooks and waits.
    #[inline]
    pub fn scope(&self) -> Scope {
        self.timing.get().map_or(Scope::EMPTY, |deadline| deadline.stopwatch.scope.clone())
    }

    /// The scope of the next attempt, which may be `timed` for `reset_after`.
    #[inline]
    pub fn attempt_scope(&self, timed: Option<&Stopwatch>) -> Scope<A> {
        if let Some(total) = self.total.get() {
            // A new streak may have moved it.
            total.update(|allowance| allowance.deadline = self.timing.get().cloned());
        }
        timed.map_or_else(|| self.scope(), |timed| timed.scope.clone()).sharing(self.total.clone())
    }

    fn history(&self) -> Option<&History<P::Execution>> {
        match &self.stage {
            Stage::Planned(_) => None,
            Stage::Failing(history) => Some(history),
        }
    }
}

impl<P: Plan> Stage<P> {
    /// Begins the first streak, if that has not happened yet.
    fn history(&mut self, site: &'static Site) -> &mut History<P::Execution> {
        match self {
            Self::Failing(history) => history,
            Self::Planned(plan) => {
                *self = Self::Failing(Stored::from(History {
                    attempts: 0,
                    gave_up: None,
                    has_lost_success: false,
                    reporter: Reporter::default(),
                    tally: Tally::ZERO,
                    execution: plan.start(site),
                }));
                self.history(site)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BackOff, FixedBackOff};

    #[test]
    fn the_largest_count_is_reached() {
        const SITE: &Site = &Site::new::<()>("", Driver::Sync, None);
        let mut call = Call::new(SITE, FixedBackOff::new(Duration::ZERO).to_policy());
        let history = call.stage.history(SITE);
        (history.attempts, history.tally.retries) = (u32::MAX - 1, u32::MAX - 1);
        let mut failure = Failure::new(Verdict::Failed);
        failure.max_retries(u32::MAX);
        let mut fail = || call.failed(&failure, Description::NONE).is_ok();
        assert_eq!([fail(), fail()], [true, false]);
        assert_eq!(call.end(), (u32::MAX, Reason::Exhausted));
    }
}
