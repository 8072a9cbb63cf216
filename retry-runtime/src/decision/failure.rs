use core::time::Duration;

#[cfg(target_has_atomic = "ptr")]
use super::Budget;
use super::describe::Description;
use super::{Reason, telemetry};
use crate::policy::limits::Limits;

const DEFAULT_MAX_RETRY_AFTER: Duration = Duration::from_secs(5 * 60);

/// What the conditions make of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The call is done.
    Succeeded,
    /// An error that the conditions rule out.
    NotRetryable,
    /// An error that may be retried.
    Failed,
    /// A value that fails `until`.
    Rejected,
    /// The attempt ran past its `timeout`.
    TimedOut,
}

impl Verdict {
    /// Whether only a limit stands between this attempt and another.
    pub const fn is_retryable(self) -> bool {
        matches!(self, Self::Failed | Self::Rejected | Self::TimedOut)
    }
}

/// A failed attempt, and every option that bears on what follows it.
///
/// It is put together after the failure, so options take no room in a future and no time on success.
#[derive(Debug)]
#[cfg_attr(not(feature = "tracing"), allow(dead_code, reason = "some fields are only for reports"))]
pub struct Failure<'a> {
    pub(super) name: &'a str,
    pub(super) verdict: Verdict,
    pub(super) limits: Limits,
    pub(super) hint: Duration,
    pub(super) max_hint: Duration,
    #[cfg(target_has_atomic = "ptr")]
    pub(super) budget: Option<&'a Budget>,
    pub(super) is_cancelled: bool,
    pub(super) error: Description<'a>,
    pub(crate) key: Description<'a>,
}

impl<'a> Failure<'a> {
    /// A failure of the function called `name`.
    #[inline(never)]
    pub fn new(name: &'a str, verdict: Verdict, error: Description<'a>) -> Self {
        Self::without_options(name, verdict, error)
    }

    #[inline]
    pub(super) fn without_options(name: &'a str, verdict: Verdict, error: Description<'a>) -> Self {
        Self {
            name,
            verdict,
            limits: Limits::NONE,
            hint: Duration::ZERO,
            max_hint: DEFAULT_MAX_RETRY_AFTER,
            #[cfg(target_has_atomic = "ptr")]
            budget: None,
            is_cancelled: false,
            error,
            key: Description::NONE,
        }
    }

    /// Sets `max_attempts`. Zero is like one, as the first attempt has already run.
    pub fn max_attempts(&mut self, attempts: u32) -> &mut Self {
        self.max_retries(attempts.saturating_sub(1))
    }

    /// Sets `max_retries`.
    pub fn max_retries(&mut self, retries: u32) -> &mut Self {
        self.limits.max_retries = Some(retries);
        self
    }

    /// Sets `max_elapsed`.
    pub fn max_elapsed(&mut self, total: Duration) -> &mut Self {
        self.limits.max_elapsed = Some(total);
        self
    }

    /// Sets what `retry_after` returned.
    pub fn retry_after(&mut self, hint: Option<Duration>) -> &mut Self {
        self.hint = hint.unwrap_or_default();
        self
    }

    /// Sets `max_retry_after`.
    pub fn max_retry_after(&mut self, max: Duration) -> &mut Self {
        self.max_hint = max;
        self
    }

    /// Sets `budget`.
    #[cfg(target_has_atomic = "ptr")]
    pub fn budget(&mut self, budget: &'a Budget) -> &mut Self {
        self.budget = Some(budget);
        self
    }

    /// Sets whether the `cancel` token is cancelled already.
    pub fn cancel(&mut self, is_cancelled: bool) -> &mut Self {
        self.is_cancelled = is_cancelled;
        self
    }

    /// Ends the call after attempt number `attempt`, and reports that.
    pub fn give_up(&self, attempt: u32, reason: Reason) -> Reason {
        telemetry::give_up(self, attempt, reason);
        reason
    }

    /// Takes a token, and says whether the budget still allows a retry.
    pub(super) fn withdraw(&self) -> bool {
        #[cfg(target_has_atomic = "ptr")]
        if let Some(budget) = self.budget {
            return budget.record_failure();
        }
        true
    }
}
