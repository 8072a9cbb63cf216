use core::time::Duration;

#[cfg(feature = "test-util")]
pub(crate) use super::virtual_time::Lane;
#[cfg(feature = "test-util")]
use super::virtual_time::Skipped;
use super::{Clock, host};

/// Measures from a start. Nothing is ever added to an `Instant`, so nothing can overflow.
#[derive(Clone, Debug)]
pub(crate) struct Stopwatch {
    clock: Clock,
    started: host::Instant,
    #[cfg(feature = "test-util")]
    skipped: Skipped,
}

impl Stopwatch {
    /// Under virtual time it counts all the time that is skipped, by whomever.
    pub(crate) fn start(clock: Clock) -> Self {
        Self {
            clock,
            started: host::now(clock),
            #[cfg(feature = "test-util")]
            skipped: Skipped::by_anyone(),
        }
    }

    /// Under virtual time it counts only what is skipped in its own [`lane`](Self::lane).
    pub(crate) fn start_in_new_lane(clock: Clock) -> Self {
        Self {
            #[cfg(feature = "test-util")]
            skipped: Skipped::in_new_lane(),
            ..Self::start(clock)
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        let elapsed = host::since(self.started, self.clock);
        #[cfg(feature = "test-util")]
        let elapsed = elapsed.saturating_add(self.skipped.so_far());
        elapsed
    }

    #[inline]
    pub(crate) fn lane(&self) -> Lane {
        #[cfg(feature = "test-util")]
        return self.skipped.lane();
        #[cfg(not(feature = "test-util"))]
        Lane::NONE
    }
}

/// One call's share of virtual time. Without `test-util` there is none.
#[cfg(not(feature = "test-util"))]
#[derive(Debug)]
pub struct Lane;

#[cfg(not(feature = "test-util"))]
impl Lane {
    pub(crate) const NONE: Self = Self;
}

#[cfg(not(feature = "test-util"))]
impl crate::scope::Scope for Lane {
    type Guard = Self;

    #[inline]
    fn enter(&self) -> Self {
        Self
    }
}
