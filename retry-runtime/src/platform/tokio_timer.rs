//! tokio's timer, where there is one.

use std::panic::catch_unwind;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Instant;

use tokio::runtime::Handle;
use tokio::task::coop::{has_budget_remaining, unconstrained};
use tokio::time::{Sleep, sleep_until};

use super::boxed_timer::Timer;

/// `None` outside a runtime, and in one that was built without timers.
#[inline]
pub(super) fn until(end: Instant) -> Option<Timer> {
    Handle::try_current().ok()?;
    // A runtime without timers says so only by panicking.
    catch_unwind(|| Timer::new(Punctual { sleep: sleep_until(end.into()) })).ok()
}

pin_project_lite::pin_project! {
    /// A `Sleep` that ends even if its task has used up tokio's cooperative budget. Otherwise an
    /// attempt that always uses it up could never time out.
    struct Punctual {
        #[pin]
        sleep: Sleep,
    }
}

impl Future for Punctual {
    type Output = ();

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let sleep = self.project().sleep;
        if has_budget_remaining() {
            sleep.poll(cx)
        } else {
            Pin::new(&mut unconstrained(sleep)).poll(cx)
        }
    }
}
