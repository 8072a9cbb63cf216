use crate::report::describe::Description;
use crate::report::{Details, Names};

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
    /// A supervised routine returned `Ok`, and is meant to run again.
    Finished,
}

impl Verdict {
    /// Whether only a limit stands between this attempt and another.
    pub const fn is_retryable(self) -> bool {
        !matches!(self, Self::Succeeded | Self::NotRetryable)
    }

    /// The `reason` of a retry in logs and metrics.
    pub(super) const fn as_str(self) -> &'static str {
        match self {
            Self::Rejected => "rejected",
            Self::TimedOut => "timed_out",
            Self::Finished => "finished",
            Self::Succeeded | Self::NotRetryable | Self::Failed => "failed",
        }
    }
}

/// A failed attempt. Without `tracing` and `metrics` it is only the verdict.
#[derive(Clone, Copy, Debug)]
pub struct Failure<'a> {
    pub(super) verdict: Verdict,
    pub(super) names: Names<'a>,
    pub(crate) details: Details<'a>,
}

impl<'a> Failure<'a> {
    /// A failure of the function that is reported as `name`, and whose path is `function`.
    #[inline]
    pub fn new(
        name: &'a str,
        function: &'static str,
        verdict: Verdict,
        error: Description<'a>,
    ) -> Self {
        Self {
            verdict,
            names: Names::new(name, function),
            details: Details { error, ..Details::NONE },
        }
    }
}
