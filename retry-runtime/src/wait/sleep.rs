//! The built-in sleepers.

use std::boxed::Box;
use std::fmt;
use std::mem::ManuallyDrop;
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

/// Drops the `outcome` and sleeps the thread. Done in one call, that leaves the caller nothing to keep
/// in a register meanwhile.
#[cold]
#[inline(never)]
pub fn block<O>(outcome: O, delay: Duration)
where
    for<'a> Platform<'a>: HasSleeper,
{
    drop(outcome);
    super::block_with(delay, std::thread::sleep);
}

/// Sleeps the task.
#[cold]
pub fn sleep(delay: Duration) -> Sleep
where
    for<'a> Platform<'a>: HasSleeper,
{
    #[cfg(feature = "test-util")]
    if let Some(timeline) = Timeline::current() {
        return Sleep::new(timeline.sleep(delay));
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
pub struct Sleep(ManuallyDrop<Option<Timer>>);

// `Sync`, so that a future which is `Sync` without the attribute stays so.
type Timer = Pin<Box<dyn Future<Output = ()> + Send + Sync>>;

impl Sleep {
    fn new(timer: impl Future<Output = ()> + Send + Sync + 'static) -> Self {
        Self(ManuallyDrop::new(Some(Box::pin(timer))))
    }

    fn real(delay: Duration) -> Self {
        if delay.is_zero() {
            return Self::new(YieldOnce::default());
        }
        let delay = delay.min(LONGEST_TIMER);
        #[cfg(feature = "tokio")]
        if tokio::runtime::Handle::try_current().is_ok() {
            // A runtime built without timers says so only by panicking.
            if let Ok(timer) = std::panic::catch_unwind(|| tokio::time::sleep(delay)) {
                // Or an attempt that uses up the task's budget would keep its timeout from firing.
                return Self::new(tokio::task::coop::unconstrained(timer));
            }
        }
        Self::new(futures_timer::Delay::new(delay))
    }
}

impl Future for Sleep {
    type Output = ();

    #[cold]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.0.as_mut().map_or(Poll::Ready(()), |timer| timer.as_mut().poll(cx))
    }
}

/// Frees the timer out of line. Otherwise the code for that is copied into every future's `poll` and
/// destructor, which then save registers for it even when the call succeeds at once.
impl Drop for Sleep {
    #[inline]
    fn drop(&mut self) {
        // `extern "C"` tells callers that it cannot unwind, so they need no clean-up code for that.
        #[cold]
        #[inline(never)]
        extern "C" fn clear(timer: &mut Option<Timer>) {
            *timer = None;
        }

        clear(&mut self.0);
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
