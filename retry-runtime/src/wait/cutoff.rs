//! Keeps a hook or a sleeper from outlasting the `deadline` or the `cancel` token.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::lazy_timer::LazyTimer;
use super::race::Race;
use crate::platform::host::Timer;
use crate::reason::Reason;

/// Ends with the first of those two. It borrows nothing, so a hook beside it may use `&mut self`.
#[derive(Debug)]
pub struct Cutoff {
    deadline: Option<LazyTimer>,
    cancelled: Option<Timer>,
}

impl Cutoff {
    /// Ends after `time_left`, or when `cancelled` does.
    #[inline]
    pub fn new(time_left: Option<Duration>, cancelled: Option<Timer>) -> Self {
        Self { deadline: time_left.map(LazyTimer::start), cancelled }
    }

    /// Drops `future` if this ends first.
    pub fn limit<F: Future>(self, future: F) -> Race<F, Self> {
        Race::new(future, self)
    }
}

impl Future for Cutoff {
    type Output = Reason;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Reason> {
        if self.deadline.as_mut().is_some_and(|timer| timer.poll(cx).is_ready()) {
            return Poll::Ready(Reason::Deadline);
        }
        let cancelled = self.cancelled.as_mut().map_or(Poll::Pending, |c| Pin::new(c).poll(cx));
        cancelled.map(|()| Reason::Cancelled)
    }
}
