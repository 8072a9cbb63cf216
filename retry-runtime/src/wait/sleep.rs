//! The built-in sleepers.

use std::boxed::Box;
use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use super::TimedOut;
use super::race::Race;
use super::yield_once::YieldOnce;
#[cfg(feature = "test-util")]
use crate::platform::timeline::Timeline;
use crate::platform::{HasClock, HasSleeper, Platform};

/// Timers add their delay to an `Instant`, which can overflow. No process lives this long.
pub(crate) const LONGEST_TIMER: Duration = Duration::from_secs(30 * 365 * 24 * 60 * 60);

/// Sleeps the thread.
#[inline(never)]
pub fn block(delay: Duration)
where
    for<'a> Platform<'a>: HasSleeper,
{
    super::block_with(delay, std::thread::sleep);
}

/// Sleeps the task.
#[inline(never)]
pub fn sleep(delay: Duration) -> Sleep
where
    for<'a> Platform<'a>: HasSleeper,
{
    #[cfg(feature = "test-util")]
    if let Some(timeline) = Timeline::current() {
        return Sleep(Waiting::Timer(Box::pin(timeline.sleep(delay))));
    }
    Sleep::real(delay)
}

/// Drops `attempt` if it runs longer than `limit`.
pub fn timeout<F: Future>(limit: Duration, attempt: F) -> Race<F, Expiry>
where
    for<'a> Platform<'a>: HasClock,
{
    // Never virtual: skipping ahead would time out every attempt that awaits anything.
    Race::new(attempt, Expiry { limit, timer: Sleep::real(limit) })
}

/// A wait. The timer is boxed, to keep it out of the future of every call that never fails.
pub struct Sleep(Waiting);

enum Waiting {
    Yield(YieldOnce),
    // `Sync`, so that a future which is `Sync` without the attribute stays so.
    Timer(Pin<Box<dyn Future<Output = ()> + Send + Sync>>),
}

impl Sleep {
    fn real(delay: Duration) -> Self {
        if delay.is_zero() {
            return Self(Waiting::Yield(YieldOnce::default()));
        }
        let delay = delay.min(LONGEST_TIMER);
        #[cfg(feature = "tokio")]
        if tokio::runtime::Handle::try_current().is_ok() {
            // A runtime built without timers says so only by panicking.
            if let Ok(timer) = std::panic::catch_unwind(|| tokio::time::sleep(delay)) {
                // Or an attempt that uses up the task's budget would keep its timeout from firing.
                return Self(Waiting::Timer(Box::pin(tokio::task::coop::unconstrained(timer))));
            }
        }
        Self(Waiting::Timer(Box::pin(futures_timer::Delay::new(delay))))
    }
}

impl Future for Sleep {
    type Output = ();

    #[inline(never)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match &mut self.0 {
            Waiting::Yield(once) => Pin::new(once).poll(cx),
            Waiting::Timer(timer) => timer.as_mut().poll(cx),
        }
    }
}

impl fmt::Debug for Sleep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sleep").finish_non_exhaustive()
    }
}

/// The timer of one attempt.
#[derive(Debug)]
pub struct Expiry {
    limit: Duration,
    timer: Sleep,
}

impl Future for Expiry {
    type Output = TimedOut;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<TimedOut> {
        Pin::new(&mut self.timer).poll(cx).map(|()| TimedOut { limit: self.limit })
    }
}
