//! Waits that a token ends early.

use std::future::pending;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::race::Race;
use super::{CancelToken, block_with};
use crate::platform::{HasSleeper, Platform};

/// What `cancel = ..` takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a cancellation token",
    label = "cannot end a wait",
    note = "use `reattempt::CancelToken`, or tokio-util's `CancellationToken` with reattempt's `tokio-util` feature"
)]
pub trait Cancel: Sync {
    /// Whether it has been cancelled.
    fn is_cancelled(&self) -> bool;

    /// Ends when it is cancelled.
    fn cancelled(&self) -> impl Future<Output = ()> + Send;
}

macro_rules! forward_cancel {
    ($([$($generics:tt)*] $token:ty => $target:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Cancel for $token {
            fn is_cancelled(&self) -> bool {
                <$target>::is_cancelled(self)
            }

            fn cancelled(&self) -> impl Future<Output = ()> + Send {
                <$target>::cancelled(self)
            }
        }
    )*};
}

forward_cancel! {
    [] CancelToken => CancelToken;
    [C: Cancel] &C => C;
    [C: Cancel] &mut C => C;
    [C: Cancel + Send] Arc<C> => C;
    [C: Cancel + Send] std::sync::LazyLock<C> => C;
}

#[cfg(feature = "tokio-util")]
forward_cancel! {
    [] tokio_util::sync::CancellationToken => tokio_util::sync::CancellationToken;
}

#[diagnostic::do_not_recommend]
impl<C: Cancel> Cancel for Option<C> {
    fn is_cancelled(&self) -> bool {
        self.as_ref().is_some_and(C::is_cancelled)
    }

    async fn cancelled(&self) {
        match self {
            Some(token) => token.cancelled().await,
            None => pending().await,
        }
    }
}

/// Ends with `Ok` if cancelled and with `Err` if `sleep` ran its course.
pub fn unless_cancelled<C: Future, S: Future>(cancelled: C, sleep: S) -> Race<C, S> {
    Race::new(cancelled, sleep)
}

/// Sleeps the thread, and says whether `token` was cancelled.
pub fn block_unless_cancelled(token: &impl Cancel, delay: Duration) -> bool
where
    for<'a> Platform<'a>: HasSleeper,
{
    block_with_unless_cancelled(token, delay, |delay| {
        let started = Instant::now();
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        let mut cancelled = pin!(token.cancelled());
        while cancelled.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
            match delay.checked_sub(started.elapsed()) {
                Some(left) if !left.is_zero() => thread::park_timeout(left),
                _ => break,
            }
        }
    })
}

/// The same with the user's sleeper, which cannot be woken, so `token` is checked on either side.
pub fn block_with_unless_cancelled(
    token: &impl Cancel,
    delay: Duration,
    sleeper: impl FnOnce(Duration),
) -> bool {
    if !token.is_cancelled() {
        block_with(delay, sleeper);
    }
    token.is_cancelled()
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
