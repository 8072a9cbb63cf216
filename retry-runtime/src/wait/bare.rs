//! Without `std`. These exist for their bounds, which turn each call into an error that says what
//! to supply.

use core::future::{Pending, pending};
use core::time::Duration;

use super::TimedOut;
use crate::platform::{HasClock, HasSleeper, Platform};

/// Cannot be called.
pub fn block<O>(_: O, _: Duration)
where
    for<'a> Platform<'a>: HasSleeper,
{
}

/// Cannot be called.
pub fn sleep(_: Duration) -> Pending<()>
where
    for<'a> Platform<'a>: HasSleeper,
{
    pending()
}

/// Cannot be called.
pub fn timeout<F: Future>(_: Duration, _: F) -> Pending<Result<F::Output, TimedOut>>
where
    for<'a> Platform<'a>: HasClock,
{
    pending()
}
