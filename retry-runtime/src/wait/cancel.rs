//! Waits that a token ends early.

use std::future::pending;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::own::block_with;
use super::token::CancelToken;
use crate::platform::host::Timer;
use crate::platform::{HasSleeper, Platform};

/// What `cancel = ..` takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a cancellation token",
    label = "cannot end a wait",
    note = "use `reattempt::CancelToken`, or tokio-util's `CancellationToken` with reattempt's `tokio-util` feature"
)]
pub trait Cancel {
    /// Whether it has been cancelled.
    fn is_cancelled(&self) -> bool;

    /// Ends when it is cancelled. It holds a clone of the token, and so borrows nothing.
    fn cancelled(&self) -> Timer;
}

macro_rules! tokens {
    ($($token:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Cancel for $token {
            #[inline]
            fn is_cancelled(&self) -> bool {
                Self::is_cancelled(self)
            }

            #[inline]
            fn cancelled(&self) -> Timer {
                let token = self.clone();
                Timer::new(async move { Self::cancelled(&token).await })
            }
        }
    )*};
}

tokens!(CancelToken);
#[cfg(feature = "tokio-util")]
tokens!(tokio_util::sync::CancellationToken);

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<C: Cancel> Cancel for $pointer {
            fn is_cancelled(&self) -> bool {
                C::is_cancelled(self)
            }

            fn cancelled(&self) -> Timer {
                C::cancelled(self)
            }
        }
    )*};
}

pointers!(&C, &mut C, Arc<C>, std::sync::LazyLock<C>);

#[diagnostic::do_not_recommend]
impl<C: Cancel> Cancel for Option<C> {
    fn is_cancelled(&self) -> bool {
        self.as_ref().is_some_and(C::is_cancelled)
    }

    fn cancelled(&self) -> Timer {
        self.as_ref().map_or_else(|| Timer::new(pending()), C::cancelled)
    }
}

/// Sleeps the thread, until `token` is cancelled at the latest.
pub fn block_unless_cancelled(token: &impl Cancel, delay: Duration)
where
    for<'a> Platform<'a>: HasSleeper,
{
    block_with_unless_cancelled(token, delay, |delay| {
        let started = Instant::now();
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        let mut cancelled = token.cancelled();
        while Pin::new(&mut cancelled).poll(&mut Context::from_waker(&waker)).is_pending() {
            match delay.checked_sub(started.elapsed()) {
                Some(left) if !left.is_zero() => thread::park_timeout(left),
                _ => break,
            }
        }
    });
}

/// Calls the user's sleeper, which cannot be woken, unless `token` is cancelled already.
pub fn block_with_unless_cancelled(
    token: &impl Cancel,
    delay: Duration,
    sleeper: impl FnOnce(Duration),
) {
    if !token.is_cancelled() {
        block_with(delay, sleeper);
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
