//! Under virtual time, makes the waits that are skipped inside a call count towards its time limits.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use crate::test_util::clock::{InForce, VirtualClock};

/// A call's own position in virtual time. It is empty if time is real, or if the call measures none.
#[derive(Clone, Debug, Default)]
pub struct OwnClock(pub(crate) Option<VirtualClock>);

impl OwnClock {
    /// A clock that starts at the time of the one in force.
    pub(crate) fn branch() -> Self {
        Self(VirtualClock::branch(None))
    }

    /// A clock inside this one, which rings once `limit` has been skipped on it.
    pub(crate) fn with_alarm(&self, limit: Option<Duration>) -> Self {
        let _in_force = self.enter();
        limit.map_or_else(|| self.clone(), |limit| Self(VirtualClock::branch(Some(limit))))
    }

    pub(crate) fn has_rung(&self) -> bool {
        self.0.as_ref().is_some_and(VirtualClock::has_rung)
    }

    /// Puts the clock in force on this thread, until the result is dropped.
    pub fn enter(&self) -> Option<InForce> {
        self.0.as_ref().map(VirtualClock::enter)
    }

    /// Puts the clock in force during each poll of `future`.
    pub fn around<F: Future>(self, future: F) -> OnClock<F> {
        OnClock { clock: self, future }
    }
}

pin_project_lite::pin_project! {
    /// The future of [`OwnClock::around`].
    #[derive(Debug)]
    pub struct OnClock<F> {
        clock: OwnClock,
        #[pin]
        future: F,
    }
}

impl<F: Future> Future for OnClock<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        let _in_force = this.clock.enter();
        this.future.poll(cx)
    }
}
