//! The wait between two attempts, with our sleepers or the user's. Virtual time replaces them all.

use core::time::Duration;

use crate::expansion::Step;
use crate::platform::host::{self, Timer};
use crate::platform::{HasSleeper, HasTimer, Platform, YieldOnce};

/// Sleeps the thread.
#[cfg_attr(not(feature = "std"), expect(unused_variables, reason = "the bound never holds"))]
pub fn block(delay: Duration)
where
    for<'a> Platform<'a>: HasSleeper,
{
    #[cfg(feature = "std")]
    block_with(delay, std::thread::sleep);
}

/// Calls `sleeper`.
pub fn block_with(delay: Duration, sleeper: impl FnOnce(Duration)) {
    #[cfg(feature = "test-util")]
    if crate::test_util::block(delay) {
        return;
    }
    sleeper(delay);
}

/// Sleeps the task.
pub fn sleep(delay: Duration) -> Timer
where
    for<'a> Platform<'a>: HasTimer,
{
    #[cfg(feature = "test-util")]
    if let Some(skipped) = crate::test_util::sleep(delay) {
        return skipped;
    }
    host::timer(delay)
}

/// Calls and awaits `sleeper`. The future does not hold on to `sleeper`.
pub fn sleep_with<F, R, Pace>(delay: Duration, sleeper: F) -> impl Future<Output = ()>
where
    F: FnOnce(Duration) -> R,
    R: Step<Pace, Output = ()>,
{
    #[cfg(feature = "test-util")]
    let rest = crate::test_util::sleep(delay).map_or_else(|| Ok(sleeper(delay).rest()), Err);
    #[cfg(not(feature = "test-util"))]
    let rest = sleeper(delay).rest();
    async move {
        #[cfg(feature = "test-util")]
        let rest = match rest {
            Ok(rest) => rest,
            Err(skipped) => return skipped.await,
        };
        rest.await;
        // A sleeper may return at once, and other tasks must still get a turn.
        if delay.is_zero() {
            YieldOnce::default().await;
        }
    }
}
