use core::borrow::Borrow;
use core::fmt::{self, Display};
use core::time::Duration;

use crate::budget::Budget;
use crate::call::{Call, DEFAULT_MAX_RETRY_AFTER, Driver, Failure, Site, Started, Verdict};
use crate::clock::Deadline;
use crate::events::Reason;
use crate::policy::BackOff;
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
/// policy, owned or borrowed, and `B` is what holds the budget. It is `Send` if they are.
pub struct Retrier<P: BackOff, B = &'static Budget> {
    policy: P,
    call: Call<Started<P::Execution>, (), Option<Deadline>>,
    name: Name,
    budget: Option<B>,
    max_retry_after: Duration,
}

impl<P: BackOff> Retrier<P> {
    /// Starts a run through `policy`. The policy's deadline runs from here.
    pub fn new(policy: P) -> Self {
        Self {
            call: start(&policy),
            policy,
            name: Name::from("retrier"),
            budget: None,
            max_retry_after: DEFAULT_MAX_RETRY_AFTER,
        }
    }
}

impl<P: BackOff, B: Borrow<Budget>> Retrier<P, B> {
    /// The name in logs and metrics: a `&'static str`, or with `std` also a `String`. It is
    /// `"retrier"` by default.
    #[must_use]
    pub fn name(mut self, name: impl Into<Name>) -> Self {
        self.name = name.into();
        self
    }

    /// Shares `budget`, which may be a reference or an `Arc`.
    #[cfg(target_has_atomic = "ptr")]
    #[must_use]
    pub fn budget<C: Borrow<Budget>>(self, budget: C) -> Retrier<P, C> {
        let Self { policy, call, name, max_retry_after, .. } = self;
        Retrier { policy, call, name, budget: Some(budget), max_retry_after }
    }

    /// A longer hint than this gives [`Reason::HintTooLong`]. It is 5 minutes by default.
    #[must_use]
    pub fn max_retry_after(mut self, max: Duration) -> Self {
        self.max_retry_after = max;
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
        let mut failure = Failure::new(Verdict::Failed);
        (failure.hint, failure.max_retry_after) = (hint, self.max_retry_after);
        if let Some(budget) = &self.budget {
            failure.budget(budget.borrow());
        }
        self.call.rename(self.name.as_ref());
        self.call.failed(&failure, Description::new(Some(Shown::Display(&error, None)), None))
    }

    /// Starts the policy afresh, its deadline too. The budget is not touched.
    pub fn reset(&mut self) {
        self.call = start(&self.policy);
    }

    /// How many failures there have been since the last success or reset.
    pub fn failures(&self) -> u32 {
        self.call.attempts()
    }
}

fn start<P: BackOff>(policy: &P) -> Call<Started<P::Execution>, (), Option<Deadline>> {
    let (mut call, deadline) = Call::timed(SITE, Started::new(policy.start()));
    call.end_within(deadline);
    call
}

impl<P: BackOff, B> fmt::Debug for Retrier<P, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retrier")
            .field("name", &self.name)
            .field("failures", &self.call.attempts())
            .finish_non_exhaustive()
    }
}
