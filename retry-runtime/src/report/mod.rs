//! Tells `tracing` and `metrics` what a call decided. With neither feature, all of this is empty.

#[cfg(feature = "metrics")]
mod count;
pub mod describe;
#[cfg(feature = "tracing")]
mod log;
#[cfg_attr(not(any(feature = "tracing", feature = "metrics")), path = "absent.rs")]
mod reporter;

use core::time::Duration;

use crate::events::Reason;
pub(crate) use describe::{Description, Shown};
pub(crate) use reporter::Reporter;

/// What has happened to a call.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "tracing"), expect(dead_code, reason = "only logs show all of it"))]
pub(crate) enum Event<'a> {
    Retry {
        delay: Duration,
        cause: &'static str,
        /// Of the streak, with this one.
        retries: u32,
        overridden_by: Option<&'a str>,
    },
    GiveUp {
        reason: Reason,
        overridden_by: Option<&'a str>,
    },
    /// It was dropped, or it unwound, between a failure and its end.
    Dropped,
    /// A success that follows failures.
    Recovery,
}
