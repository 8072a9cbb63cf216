//! The one type of timer on a target with an allocator.

use std::boxed::Box;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::pin::Pin;
use std::task::{Context, Poll};

/// Any timer. It is boxed, to keep it out of the future of every call that never fails.
///
/// It has every auto trait, so that a future which has one without the attribute keeps it.
pub struct Timer(Kind);

#[cfg_attr(
    all(feature = "tokio", feature = "web", target_family = "wasm", target_os = "unknown"),
    expect(dead_code, reason = "a JavaScript host has its own timer")
)]
enum Kind {
    #[cfg(feature = "tokio")]
    Tokio(Pin<Box<tokio::time::Sleep>>),
    Other(Pin<Box<dyn Future<Output = ()> + Send + Sync>>),
}

impl UnwindSafe for Timer {}
impl RefUnwindSafe for Timer {}

impl Timer {
    pub(crate) fn new(timer: impl Future<Output = ()> + Send + Sync + 'static) -> Self {
        Self(Kind::Other(Box::pin(timer)))
    }

    /// `None` outside a runtime, and in one that was built without timers.
    #[cfg(all(
        feature = "tokio",
        not(all(feature = "web", target_family = "wasm", target_os = "unknown"))
    ))]
    pub(super) fn of_tokio(end: std::time::Instant) -> Option<Self> {
        tokio::runtime::Handle::try_current().ok()?;
        // A runtime without timers says so only by panicking.
        let sleep = std::panic::catch_unwind(|| Box::pin(tokio::time::sleep_until(end.into())));
        Some(Self(Kind::Tokio(sleep.ok()?)))
    }
}

impl Future for Timer {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match &mut self.0 {
            // It has to end even if its task has used up tokio's cooperative budget. Otherwise an
            // attempt that always uses it up could never time out.
            #[cfg(feature = "tokio")]
            Kind::Tokio(sleep) => Pin::new(&mut tokio::task::unconstrained(sleep)).poll(cx),
            Kind::Other(timer) => timer.as_mut().poll(cx),
        }
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timer").finish_non_exhaustive()
    }
}
