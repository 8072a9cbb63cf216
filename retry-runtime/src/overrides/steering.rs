//! One call's way through the override that picks it.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Entry, HAS_ENTRIES, pick_installed};
use crate::call::Site;
use crate::events::Reason;
use crate::policy::{BackOffExecution, Policy, Run};

/// It belongs to a streak. Few calls are ever picked, so the state is on the heap. It is not shared,
/// but the code that frees a `Box` would be inlined into every call's destructor, and slow a success.
#[derive(Default)]
pub(crate) struct Steering(Option<Arc<State>>);

#[derive(Clone)]
struct State {
    entry: Arc<Entry>,
    run: Option<Run<Arc<Policy>>>,
    /// By how much the waits that were taken fall short of those that the call has counted.
    shortened: Duration,
}

impl Steering {
    /// Looks the entry up, once for each failure, so that a decision sees one set of overrides.
    #[inline]
    pub(crate) fn follow(&mut self, site: &Site, name: Option<&str>) {
        if self.0.is_some() || HAS_ENTRIES.load(Ordering::Relaxed) {
            self.look_up(site, name);
        }
    }

    #[cold]
    fn look_up(&mut self, site: &Site, name: Option<&str>) {
        let before = self.0.take().map(Arc::unwrap_or_clone);
        let Some(entry) = pick_installed(site, name) else { return };
        let shortened = before.as_ref().map_or(Duration::ZERO, |before| before.shortened);
        // A file that is read again must not start the same schedule over.
        let run = match before {
            Some(before) if before.entry.schedule == entry.schedule => before.run,
            _ => entry.schedule.clone().map(Run::new),
        };
        self.0 = Some(Arc::new(State { entry, run, shortened }));
    }

    /// The wait that takes the place of `own`, if any does. `retries` and `waited` are the call's.
    pub(crate) fn next_wait(
        &mut self,
        own: Duration,
        retries: u32,
        waited: Duration,
    ) -> Result<Option<Duration>, Reason> {
        let Some(state) = self.0.as_mut().map(Arc::make_mut) else { return Ok(None) };
        if state.entry.limits.are_reached(retries, waited.saturating_sub(state.shortened)) {
            return Err(Reason::Overridden);
        }
        let Some(run) = &mut state.run else { return Ok(None) };
        let wait = run.next_back_off().ok_or(Reason::Overridden)?;
        state.shortened = state.shortened.saturating_add(own.saturating_sub(wait));
        Ok(Some(wait))
    }

    pub(crate) fn draw(&mut self, range: RangeInclusive<Duration>) -> Option<Duration> {
        Arc::make_mut(self.0.as_mut()?).run.as_mut()?.draw(range)
    }

    pub(crate) fn pattern(&self) -> Option<&str> {
        Some(self.0.as_ref()?.entry.pattern.text())
    }
}
