//! Tells `tracing` and `metrics` what the engine decided. With neither feature, all of this is empty.

#[cfg(feature = "metrics")]
mod count;
pub mod describe;
#[cfg(feature = "tracing")]
mod log;
mod subject;

use core::time::Duration;

use crate::reason::Reason;
use describe::Description;
pub(crate) use subject::{Names, Subject};

pub(crate) const IS_REPORTING: bool = cfg!(any(feature = "tracing", feature = "metrics"));

/// What has happened to a call.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(any(feature = "tracing", feature = "metrics")),
    expect(dead_code, reason = "nobody is told")
)]
pub(crate) enum Event {
    Retry {
        delay: Duration,
        cause: &'static str,
    },
    GiveUp(Reason),
    /// A success that follows failures.
    Recovery,
}

/// The user's values that go with an event.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "tracing"), expect(dead_code, reason = "only logs show them"))]
pub(crate) struct Details<'a> {
    pub(crate) error: Description<'a>,
    pub(crate) key: Description<'a>,
}

impl Details<'_> {
    pub(crate) const NONE: Self = Self { error: Description::NONE, key: Description::NONE };
}

#[cfg_attr(not(feature = "tracing"), expect(unused_variables, reason = "nothing is logged"))]
pub(crate) fn report(subject: &Subject, attempt: u32, event: Event, details: Details<'_>) {
    #[cfg(feature = "tracing")]
    log::log(subject, attempt, event, details);
    #[cfg(feature = "metrics")]
    count::count(subject, attempt, event);
}
