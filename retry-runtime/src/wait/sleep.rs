//! The built-in sleepers.

use core::time::Duration;

use crate::platform::host::{self, Timer};
use crate::platform::{HasSleeper, HasTimer, Platform};

/// Sleeps the thread.
#[cold]
#[cfg_attr(not(feature = "std"), expect(unused_variables, reason = "the bound never holds"))]
pub fn block(delay: Duration)
where
    for<'a> Platform<'a>: HasSleeper,
{
    #[cfg(feature = "std")]
    super::own::block_with(delay, std::thread::sleep);
}

/// Sleeps the task.
#[cold]
pub fn sleep(delay: Duration) -> Timer
where
    for<'a> Platform<'a>: HasTimer,
{
    #[cfg(feature = "test-util")]
    if let Some(timeline) = crate::platform::virtual_time::Timeline::current() {
        return crate::platform::virtual_time::sleep(timeline, delay);
    }
    host::timer(delay)
}
