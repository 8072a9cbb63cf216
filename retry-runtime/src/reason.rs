use core::fmt;

/// Why there is no further attempt.
///
/// ```
/// use reattempt::{Reason, retrying};
///
/// let mut reason = None;
/// let parsed = retrying!(when = |_| false, on_finish = |end| reason = Some(end.reason()), || {
///     "many".parse::<u8>()
/// });
/// assert!(parsed.is_err());
/// assert_eq!(reason, Some(Reason::NotRetryable));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The last attempt succeeded.
    Succeeded,
    /// `on`, `except`, `when` or `retry_timeouts` ruled the error out.
    NotRetryable,
    /// The policy has no more waits: a count, `max_elapsed`, or its own end.
    Exhausted,
    /// The next wait, whether the policy's or a hint's, would reach the `deadline`.
    Deadline,
    /// The `budget` is at half or below.
    Budget,
    /// The `cancel` token was cancelled.
    Cancelled,
    /// `retry_after` asked for more than `max_retry_after`.
    HintTooLong,
    /// The `total_retries` of this call, or of one that it runs inside, are used up.
    TotalRetries,
    /// `on_retry` returned an error.
    HookFailed,
}

impl Reason {
    /// The name used in logs and metrics, such as `not_retryable`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Succeeded => "succeeded",
            Self::NotRetryable => "not_retryable",
            Self::Exhausted => "exhausted",
            Self::Deadline => "deadline",
            Self::Budget => "budget",
            Self::Cancelled => "cancelled",
            Self::HintTooLong => "hint_too_long",
            Self::TotalRetries => "total_retries",
            Self::HookFailed => "hook_failed",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
