use core::fmt;

/// Why there is no further attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The last attempt succeeded.
    Succeeded,
    /// `on`, `except` or `when` ruled the error out.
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
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
