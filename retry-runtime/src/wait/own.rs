//! Waiting with the user's own `sleep`.

use core::time::Duration;

use super::step::Step;
use crate::platform::YieldOnce;
#[cfg(feature = "test-util")]
use crate::platform::virtual_time::{self, Timeline};

/// Calls `sleeper`, unless time is virtual.
pub fn block_with(delay: Duration, sleeper: impl FnOnce(Duration)) {
    #[cfg(feature = "test-util")]
    if let Some(timeline) = Timeline::current() {
        return virtual_time::block(&timeline, delay);
    }
    sleeper(delay);
}

/// Calls and awaits `sleeper`, unless time is virtual. The future does not hold on to `sleeper`.
pub fn sleep_with<F, R, Pace>(delay: Duration, sleeper: F) -> impl Future<Output = ()>
where
    F: FnOnce(Duration) -> R,
    R: Step<Pace, Output = ()>,
{
    #[cfg(feature = "test-util")]
    let rest = match Timeline::current() {
        Some(timeline) => Err(virtual_time::sleep(timeline, delay)),
        None => Ok(sleeper(delay).rest()),
    };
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
