use core::fmt;
use core::time::Duration;

use crate::duration::DurationText;
use crate::outcome::Fallible;

/// The error of an attempt that ran past its `timeout`, or past the `deadline`.
///
/// It converts into `io::Error`, `Box<dyn Error>` and `anyhow::Error`. For an error type of your
/// own, implement `From<TimedOut>` or write `on_timeout`.
///
/// ```
/// use reattempt::TimedOut;
/// use std::{io, time::Duration};
///
/// let error = io::Error::from(TimedOut::new(Duration::from_secs(5)));
/// assert_eq!(error.kind(), io::ErrorKind::TimedOut);
/// assert_eq!(error.to_string(), "the attempt timed out after 5s");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedOut {
    limit: Duration,
    /// The call's deadline, if that is what set the limit.
    deadline: Option<Duration>,
}

impl TimedOut {
    /// The error of an attempt that ran past a `timeout` of `limit`, for tests and mocks.
    #[inline]
    pub const fn new(limit: Duration) -> Self {
        Self { limit, deadline: None }
    }

    #[inline]
    pub(super) const fn by_deadline(limit: Duration, deadline: Duration) -> Self {
        Self { limit, deadline: Some(deadline) }
    }

    /// Whether it was the call's `deadline`, and not the `timeout`, that cut the attempt short.
    #[inline]
    pub fn is_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    /// How long the attempt was allowed to run.
    #[inline]
    pub fn limit(&self) -> Duration {
        self.limit
    }
}

impl fmt::Display for TimedOut {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.deadline.map(DurationText) {
            Some(deadline) => {
                write!(f, "the deadline of {deadline} was reached during the attempt")
            }
            None => write!(f, "the attempt timed out after {}", DurationText(self.limit)),
        }
    }
}

impl core::error::Error for TimedOut {}

#[cfg(feature = "std")]
impl From<TimedOut> for std::io::Error {
    #[inline]
    fn from(timed_out: TimedOut) -> Self {
        Self::new(std::io::ErrorKind::TimedOut, timed_out)
    }
}

/// A return type that can stand for an attempt that timed out.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold the error of an attempt that times out",
    label = "needs a way to make an error from `TimedOut`",
    note = "add `on_timeout = |timed_out| your_error`, or implement `From<reattempt::TimedOut>` for the error type"
)]
pub trait FromTimedOut {
    /// The failure.
    fn from_timed_out(timed_out: TimedOut) -> Self;
}

#[diagnostic::do_not_recommend]
impl<O: Fallible<Error: From<TimedOut>>> FromTimedOut for O {
    #[inline]
    fn from_timed_out(timed_out: TimedOut) -> Self {
        Self::from_error(timed_out.into())
    }
}

#[diagnostic::do_not_recommend]
impl<T> FromTimedOut for Option<T> {
    #[inline]
    fn from_timed_out(_: TimedOut) -> Self {
        None
    }
}
