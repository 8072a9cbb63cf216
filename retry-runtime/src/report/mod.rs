//! Tells `tracing` and `metrics` what a call decided. With neither feature, all of this is empty.

#[cfg(feature = "metrics")]
mod count;
pub mod describe;
#[cfg(feature = "tracing")]
mod log;

use core::time::Duration;

use crate::call::Site;
use crate::events::Reason;
pub(crate) use describe::{Description, Shown};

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

/// Reports the events of one call.
#[derive(Default)]
pub(crate) struct Reporter {
    /// In place of the site's. It is kept from the last failure, so a success has no need to read it.
    #[cfg(any(feature = "tracing", feature = "metrics"))]
    name: Option<std::boxed::Box<str>>,
}

#[cfg(any(feature = "tracing", feature = "metrics"))]
impl Reporter {
    pub(crate) fn rename(&mut self, name: &str) {
        if self.name.as_deref() != Some(name) {
            self.name = Some(name.into());
        }
    }

    #[cfg_attr(not(feature = "tracing"), expect(unused_variables, reason = "nothing is logged"))]
    pub(crate) fn report(&self, site: &Site, attempt: u32, event: Event, about: Description<'_>) {
        let name = crate::escape::Escaped(self.name.as_deref().unwrap_or(site.name));
        #[cfg(feature = "tracing")]
        log::log(&name, site, attempt, event, about);
        #[cfg(feature = "metrics")]
        count::count(&name, site, attempt, event);
    }
}

#[cfg(not(any(feature = "tracing", feature = "metrics")))]
impl Reporter {
    pub(crate) fn rename(&mut self, _: &str) {}

    pub(crate) fn report(&self, _: &Site, _: u32, _: Event, _: Description<'_>) {}
}
