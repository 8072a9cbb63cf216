use core::fmt;
use core::time::Duration;

use crate::Fallible;
use crate::duration::DurationText;

/// The error of an attempt that ran past its `timeout`, or past the `deadline`.
///
/// It converts into `io::Error`, `Box<dyn Error>` and `anyhow::Error`. For an error type of your
/// own, implement `From<TimedOut>` or write `on_timeout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedOut {
    pub(super) limit: Duration,
}

impl TimedOut {
    /// How long the attempt was allowed to run.
    #[inline]
    pub fn limit(&self) -> Duration {
        self.limit
    }
}

impl fmt::Display for TimedOut {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the attempt timed out after {}", DurationText(self.limit))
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
