//! What the target offers: a clock, random numbers and a way to wait.
//!
//! Each kind of target has a `host` module with the same items. The rest of the crate asks for a
//! capability with a bound such as `for<'a> Platform<'a>: HasClock`.

mod capabilities;
#[cfg_attr(all(not(feature = "std"), not(feature = "embassy")), path = "bare.rs")]
#[cfg_attr(all(not(feature = "std"), feature = "embassy"), path = "embassy.rs")]
#[cfg_attr(all(feature = "web", target_family = "wasm", target_os = "unknown"), path = "web.rs")]
#[cfg_attr(
    all(feature = "std", not(all(feature = "web", target_family = "wasm", target_os = "unknown"))),
    path = "system.rs"
)]
pub(crate) mod host;
#[cfg(any(all(feature = "std", target_family = "wasm", not(target_os = "unknown")), test))]
mod nap;
#[cfg(feature = "std")]
mod timer;

use core::pin::Pin;
use core::task::{Context, Poll};

pub(crate) use capabilities::*;

/// A seed that differs between calls, threads and processes, unless time is virtual.
pub(crate) fn fresh_seed() -> u64 {
    #[cfg(feature = "test-util")]
    if let Some(timeline) = crate::test_util::Timeline::current() {
        return timeline.next_seed();
    }
    host::random()
}

/// Lets other tasks run, on any executor.
#[derive(Debug, Default)]
pub(crate) struct YieldOnce {
    has_yielded: bool,
}

impl Future for YieldOnce {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if self.has_yielded {
            return Poll::Ready(());
        }
        self.has_yielded = true;
        cx.waker().wake_by_ref();
        Poll::Pending
    }
}
