//! Without `test-util` no wait is skipped, so a call needs no clock of its own.

use core::time::Duration;

/// Holds nothing, so a call needs no `cfg` of its own.
#[derive(Clone, Debug, Default)]
pub struct OwnClock {}

/// Has nothing to put back.
#[derive(Debug)]
pub struct InForce;

pub(crate) type OnClock<F> = F;

impl OwnClock {
    #[inline]
    pub(crate) fn branch() -> Self {
        Self {}
    }

    #[inline]
    pub(crate) fn with_alarm(&self, _: Option<Duration>) -> Self {
        Self {}
    }

    #[inline]
    pub(crate) fn has_rung(&self) -> bool {
        false
    }

    /// Does nothing.
    #[inline]
    pub fn enter(&self) -> InForce {
        InForce
    }

    /// The future itself.
    #[inline]
    pub fn around<F: Future>(self, future: F) -> F {
        future
    }
}
