use core::borrow::Borrow;
use core::fmt::{self, Display};
use core::time::Duration;

use crate::engine::{
    Budget, DEFAULT_MAX_RETRY_AFTER, Engine, Failure, Options, Running, Timed, Verdict,
};
use crate::policy::BackOff;
use crate::reason::Reason;
use crate::report::describe::{Description, Shown};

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
    engine: Engine<Running<P::Execution>, Timed>,
    name: Name,
    budget: Option<B>,
    max_retry_after: Duration,
}

impl<P: BackOff> Retrier<P> {
    /// Starts a run through `policy`. The policy's deadline runs from here.
    pub fn new(policy: P) -> Self {
        Self {
            engine: start(&policy),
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
        let Self { policy, engine, name, max_retry_after, .. } = self;
        Retrier { policy, engine, name, budget: Some(budget), max_retry_after }
    }

    /// A longer hint than this gives [`Reason::HintTooLong`]. It is 5 minutes by default.
    #[must_use]
    pub fn max_retry_after(mut self, max: Duration) -> Self {
        self.max_retry_after = max;
        self
    }

    /// Records a success: refunds the budget and [`reset`](Self::reset)s.
    pub fn succeeded(&mut self) {
        self.engine.succeeded(self.budget.as_ref().map(B::borrow));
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
        let error = Description::new(Some(Shown::Display(&error, None)));
        #[cfg_attr(
            not(feature = "std"),
            expect(clippy::needless_borrow, reason = "not a `Cow` here")
        )]
        let failure = Failure::new(&self.name, "reattempt::Retrier", Verdict::Failed, error);
        let mut options = Options::none();
        options.budget = self.budget.as_ref().map(B::borrow);
        options.retry_after(hint).max_retry_after(self.max_retry_after);
        self.engine.failed(failure, Some(&options));
        self.engine.next()
    }

    /// Starts the policy afresh, its deadline too. The budget is not touched.
    pub fn reset(&mut self) {
        self.engine = start(&self.policy);
    }

    /// How many failures there have been since the last success or reset.
    pub fn failures(&self) -> u32 {
        self.engine.attempts()
    }
}

fn start<P: BackOff>(policy: &P) -> Engine<Running<P::Execution>, Timed> {
    Engine::driven_by_hand(Running(policy.start()), |deadline| deadline)
}

impl<P: BackOff, B> fmt::Debug for Retrier<P, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retrier")
            .field("name", &self.name)
            .field("failures", &self.engine.attempts())
            .finish_non_exhaustive()
    }
}
