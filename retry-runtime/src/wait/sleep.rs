//! The built-in sleepers.

use crate::engine::{Engine, Timing};
use crate::platform::host::{self, Timer};
use crate::platform::{HasSleeper, HasTimer, Platform};
use crate::scope::Scope;

/// Sleeps the thread for the engine's delay.
#[cold]
#[inline(never)]
pub fn block<W, T: Timing, C>(engine: &Engine<W, T, C>)
where
    for<'a> Platform<'a>: HasSleeper,
{
    let _entered = engine.lane().enter();
    #[cfg(feature = "std")]
    super::own::block_with(engine.delay(), std::thread::sleep);
}

/// Sleeps the task for the engine's delay.
#[cold]
#[inline(never)]
pub fn sleep<W, T: Timing, C>(engine: &Engine<W, T, C>) -> Timer
where
    for<'a> Platform<'a>: HasTimer,
{
    let (_entered, delay) = (engine.lane().enter(), engine.delay());
    #[cfg(feature = "test-util")]
    if let Some(timeline) = crate::platform::virtual_time::Timeline::current() {
        return crate::platform::virtual_time::sleep(timeline, delay);
    }
    host::timer(delay)
}
