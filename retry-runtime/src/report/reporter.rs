//! Follows one call from its first failure to its end.

use std::boxed::Box;

use super::{Description, Event};
use crate::call::{Driver, Site};
use crate::escape::Escaped;

#[derive(Default)]
pub(crate) struct Reporter {
    /// In place of the site's. It is kept from the last failure, so a success has no need to read it.
    name: Option<Box<str>>,
    /// The last failure, if there has been one.
    last: Option<Last>,
    #[cfg(feature = "tracing")]
    streak: Option<super::log::Streak>,
    #[cfg(feature = "metrics")]
    retrying: Option<super::count::Retrying>,
}

#[derive(Clone, Copy)]
struct Last {
    site: &'static Site,
    attempt: u32,
    has_ended: bool,
}

impl Reporter {
    pub(crate) fn rename(&mut self, name: &str) {
        if self.name.as_deref() != Some(name) {
            self.name = Some(name.into());
        }
    }

    pub(crate) fn begin_streak(&mut self) {
        #[cfg(feature = "tracing")]
        self.streak.take();
    }

    pub(crate) fn succeeded(&mut self, attempt: u32, about: Description<'_>) {
        if let Some(Last { site, .. }) = self.last {
            self.report(site, attempt, Event::Recovery, about);
        }
    }

    #[cfg_attr(not(feature = "tracing"), expect(unused_variables, reason = "nothing is logged"))]
    pub(crate) fn report(
        &mut self,
        site: &'static Site,
        attempt: u32,
        event: Event<'_>,
        about: Description<'_>,
    ) {
        self.last = Some(Last { site, attempt, has_ended: !matches!(event, Event::Retry { .. }) });
        let name = Escaped(self.name.as_deref().unwrap_or(site.name));
        #[cfg(feature = "tracing")]
        super::log::log(&name, site, attempt, event, about, &mut self.streak);
        #[cfg(feature = "metrics")]
        super::count::count(&name, site, attempt, event, &mut self.retrying);
    }
}

/// A `Retrier` or a key usually ends by being dropped, so that is no news.
impl Drop for Reporter {
    fn drop(&mut self) {
        if let Some(Last { site, attempt, has_ended: false }) = self.last {
            if matches!(site.driver, Driver::Sync | Driver::Async) {
                self.report(site, attempt, Event::Dropped, Description::NONE);
            }
        }
    }
}
