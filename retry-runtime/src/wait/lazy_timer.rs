use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use crate::platform::{Clock, host};

/// A limit on a future. It makes a timer only if that future turns out to be pending.
///
/// It is never virtual: skipping ahead would cut off everything that awaits real I/O.
#[derive(Debug)]
pub(super) enum LazyTimer {
    Unset { started: host::Instant, limit: Duration },
    Set(host::Timer),
}

impl LazyTimer {
    #[inline]
    pub(super) fn start(limit: Duration) -> Self {
        Self::Unset { started: host::now(Clock::Task), limit }
    }

    pub(super) fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        match self {
            Self::Set(timer) => Pin::new(timer).poll(cx),
            Self::Unset { started, limit } => {
                *self = Self::Set(host::timer_from(*started, *limit));
                self.poll(cx)
            }
        }
    }
}
