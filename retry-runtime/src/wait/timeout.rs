//! `timeout`: the limit on one attempt.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::lazy_timer::LazyTimer;
use super::race::Race;
use super::timed_out::TimedOut;
use crate::engine::{Engine, Timing};
use crate::platform::{HasClock, Platform};

/// Ends when an attempt has run for its `timeout`, or the call has reached its deadline.
#[derive(Debug)]
pub struct Timeout {
    error: TimedOut,
    timer: LazyTimer,
}

impl Timeout {
    /// Runs from now.
    #[inline]
    pub fn start<W, T: Timing, C>(timeout: Duration, engine: &Engine<W, T, C>) -> Self
    where
        for<'a> Platform<'a>: HasClock,
    {
        let error = match engine.deadline().map(|deadline| (deadline.time_left(), deadline.limit()))
        {
            Some((left, deadline)) if left <= timeout => TimedOut::by_deadline(left, deadline),
            _ => TimedOut::new(timeout),
        };
        Self { error, timer: LazyTimer::start(error.limit()) }
    }

    /// Drops `attempt` if this ends first.
    #[inline]
    pub fn limit<F: Future>(self, attempt: F) -> Race<F, Self> {
        Race::new(attempt, self)
    }
}

impl Future for Timeout {
    type Output = TimedOut;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<TimedOut> {
        self.timer.poll(cx).map(|()| self.error)
    }
}
