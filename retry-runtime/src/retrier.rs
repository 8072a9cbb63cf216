use core::borrow::Borrow;
use core::fmt::{self, Display};
use core::time::Duration;

use crate::budget::Budget;
use crate::call::{
    Call, DEFAULT_MAX_RETRY_AFTER, Driver, Failure, Health, Site, Started, Verdict, WithDeadline,
    least,
};
use crate::clock::{Deadline, Since, Stopwatch};
use crate::cooldown::Cooldown;
use crate::events::Reason;
use crate::platform::{Clock, HasClock, Platform};
use crate::policy::{BackOff, Limits};
use crate::report::{Description, Shown};

const SITE: &Site = &Site::of(Driver::Retrier, "retrier", || "reattempt::Retrier");

#[cfg(feature = "std")]
type Name = std::borrow::Cow<'static, str>;
#[cfg(not(feature = "std"))]
type Name = &'static str;

/// The decisions of `#[retry]`, for a loop of your own: you run the attempts and do the waiting.
///
/// ```
/// use reattempt::{Policy, Reason, Retrier};
///
/// let policy: Policy = "fixed(1ms), max_attempts = 3".parse()?;
/// let mut retrier = Retrier::new(&policy).name("feed");
/// let mut messages = [Ok(1), Err("reset"), Ok(2)].into_iter();
/// let reason = loop {
///     match messages.next().unwrap_or(Err("refused")) {
///         Ok(_) => retrier.succeeded(),
///         Err(error) => match retrier.failed(&error, None) {
///             Ok(wait) => std::thread::sleep(wait),
///             Err(reason) => break reason,
///         },
///     }
/// };
/// assert_eq!((reason, retrier.failures()), (Reason::Exhausted, 3));
/// # Ok::<(), reattempt::PolicyError>(())
/// ```
///
/// Limits, hints, logs, metrics and an enclosing `total_retries` work as in the attribute. `P` is the
/// policy, owned or borrowed. `B` holds the budget and `C` the cooldown. It is `Send` if they are.
pub struct Retrier<P: BackOff, B = &'static Budget, C = &'static Cooldown> {
    policy: P,
    call: Call<Started<P::Execution>, (), Option<Deadline>>,
    budget: Option<B>,
    cooldown: Option<C>,
    state: State,
}

/// All of a retrier whose type does not depend on its parameters.
struct State {
    name: Name,
    max_retry_after: Duration,
    limits: Limits,
    deadline: Option<Duration>,
    /// The deadline that the policy has handed over.
    policy_deadline: Option<Duration>,
    quiet: Option<Quiet>,
    failures: u32,
    first_failure: Since,
}

/// Measures how long nothing has failed, for `reset_after`.
struct Quiet {
    reset_after: Duration,
    since: Stopwatch,
    /// The wait that began then, which does not count.
    wait: Duration,
}

impl<P: BackOff> Retrier<P> {
    /// Starts a run through `policy`. The policy's deadline runs from here.
    pub fn new(policy: P) -> Self {
        let (mut call, policy_deadline) = Call::timed(SITE, Started::new(policy.start()));
        call.end_within(policy_deadline);
        let state = State {
            name: Name::from("retrier"),
            max_retry_after: DEFAULT_MAX_RETRY_AFTER,
            limits: Limits::NONE,
            deadline: None,
            policy_deadline,
            quiet: None,
            failures: 0,
            first_failure: Since::default(),
        };
        Self { policy, call, budget: None, cooldown: None, state }
    }
}

impl<P: BackOff, B: Borrow<Budget>, C: Borrow<Cooldown>> Retrier<P, B, C> {
    /// The name in logs and metrics: a `&'static str`, or with `std` also a `String`. It is
    /// `"retrier"` by default.
    #[must_use]
    pub fn name(mut self, name: impl Into<Name>) -> Self {
        self.state.name = name.into();
        self
    }

    /// Shares `budget`, which may be a reference or an `Arc`.
    #[cfg(target_has_atomic = "ptr")]
    #[must_use]
    pub fn budget<D: Borrow<Budget>>(self, budget: D) -> Retrier<P, D, C> {
        let Self { policy, call, cooldown, state, .. } = self;
        Retrier { policy, call, budget: Some(budget), cooldown, state }
    }

    /// Shares hints through `cooldown`, which may be a reference or an `Arc`.
    ///
    /// [`failed`](Self::failed) extends it, and takes what remains of it as a hint. To heed it before
    /// a first attempt, or if it grows during a wait, ask [`Cooldown::remaining`].
    #[cfg(feature = "std")]
    #[must_use]
    pub fn cooldown<D: Borrow<Cooldown>>(self, cooldown: D) -> Retrier<P, B, D> {
        let Self { policy, call, budget, state, .. } = self;
        Retrier { policy, call, budget, cooldown: Some(cooldown), state }
    }

    /// A longer hint than this gives [`Reason::HintTooLong`]. It is 5 minutes by default.
    #[must_use]
    pub fn max_retry_after(mut self, max: Duration) -> Self {
        self.state.max_retry_after = max;
        self
    }

    /// Stops after this many waits, or sooner if the policy does.
    #[must_use]
    pub fn max_retries(mut self, retries: u32) -> Self {
        self.state.limits.max_retries = Some(retries);
        self
    }

    /// Stops once the policy's waits add up to `total` or more, or sooner if the policy does.
    #[must_use]
    pub fn max_elapsed(mut self, total: Duration) -> Self {
        self.state.limits.max_elapsed = Some(total);
        self
    }

    /// Grants no wait that would end this long after the start, or after the latest fresh start. If
    /// the policy has a deadline too, the earlier one holds.
    ///
    /// The `Platform` bound holds wherever the target has a clock.
    #[must_use]
    pub fn deadline(mut self, deadline: Duration) -> Self
    where
        for<'a> Platform<'a>: HasClock,
    {
        self.state.deadline = Some(deadline);
        self.call.move_deadline(least(Some(deadline), self.state.policy_deadline));
        self
    }

    /// Starts afresh at a failure that comes `quiet` or more after the end of the last wait, or after
    /// the last success or reset. That failure then counts as the first, and the deadline runs from it.
    ///
    /// The `Platform` bound holds wherever the target has a clock.
    #[must_use]
    pub fn reset_after(mut self, quiet: Duration) -> Self
    where
        for<'a> Platform<'a>: HasClock,
    {
        let since = Stopwatch::start_unscoped();
        self.state.quiet = Some(Quiet { reset_after: quiet, since, wait: Duration::ZERO });
        self
    }

    /// Records a success: refunds the budget and [`reset`](Self::reset)s.
    pub fn succeeded(&mut self) {
        self.call.succeeded(self.budget.as_ref().map(B::borrow), Description::NONE);
        self.reset();
    }

    /// Records a retryable failure, and returns how long to wait before the next attempt. `hint` is
    /// the least wait that the server asked for.
    ///
    /// # Errors
    ///
    /// The reason why there should be no further attempt.
    pub fn failed(
        &mut self,
        error: impl Display,
        hint: Option<Duration>,
    ) -> Result<Duration, Reason> {
        if self.state.quiet.as_ref().is_some_and(Quiet::has_lasted) {
            let plan = self.start_afresh();
            self.call.begin_streak(plan, ());
        }
        if self.state.failures == 0 {
            self.state.first_failure = Since::now(Clock::Task);
        }
        self.state.failures = self.state.failures.saturating_add(1);
        let mut failure = Failure::new(Verdict::Failed);
        failure.limits = self.state.limits;
        (failure.hint, failure.max_retry_after) = (hint, self.state.max_retry_after);
        if let Some(budget) = &self.budget {
            failure.budget(budget.borrow());
        }
        if let Some(cooldown) = &self.cooldown {
            failure.cooldown(cooldown.borrow());
        }
        self.call.rename(self.state.name.as_ref(), &mut failure);
        let about = Description::new(Some(Shown::Display(&error, None)), None);
        self.call.failed(&failure, about).inspect(|&wait| self.state.keep_quiet_from_now(wait))
    }

    /// Starts the policy afresh, its deadline too. The budget is not touched.
    pub fn reset(&mut self) {
        let (call, deadline) = Call::timed(SITE, self.start_afresh());
        self.call = call;
        self.call.end_within(deadline);
    }

    /// How many failures there have been since it last started afresh.
    pub fn failures(&self) -> u32 {
        self.state.failures
    }

    /// How many waits it has granted since it last started afresh.
    pub fn retries(&self) -> u32 {
        self.call.retries()
    }

    /// The time since the first failure since it last started afresh, or zero if there is none.
    ///
    /// The `Platform` bound holds wherever the target has a clock.
    pub fn since_first_failure(&self) -> Duration
    where
        for<'a> Platform<'a>: HasClock,
    {
        self.state.first_failure.elapsed()
    }

    fn start_afresh(&mut self) -> WithDeadline<Started<P::Execution>> {
        let (plan, policy_deadline) = Started::new(self.policy.start());
        (self.state.policy_deadline, self.state.failures) = (policy_deadline, 0);
        self.state.first_failure = Since::default();
        self.state.keep_quiet_from_now(Duration::ZERO);
        (plan, least(self.state.deadline, policy_deadline))
    }
}

impl State {
    fn keep_quiet_from_now(&mut self, wait: Duration) {
        if let Some(quiet) = &mut self.quiet {
            (quiet.since, quiet.wait) = (Stopwatch::start_unscoped(), wait);
        }
    }
}

impl Quiet {
    fn has_lasted(&self) -> bool {
        let lasted = self.since.elapsed().saturating_sub(self.wait);
        let health = Health { lasted, reset_after: Some(self.reset_after), has_progressed: false };
        health.starts_streak(Verdict::Failed)
    }
}

impl<P: BackOff, B, C> fmt::Debug for Retrier<P, B, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retrier")
            .field("name", &self.state.name)
            .field("failures", &self.state.failures)
            .finish_non_exhaustive()
    }
}
