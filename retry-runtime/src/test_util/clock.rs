//! Keeps concurrent calls from using up each other's deadlines.
//!
//! A call with a time limit has a clock of its own: its position on the timeline. A wait moves the
//! clock that it runs under, and the clocks round that one, but no other. Say A and B are both
//! called by C:
//!
//! ```text
//! A waits 3 minutes    A is at 3, B at 0, C at 3
//! B waits 1 minute     A is at 3, B at 1, C at 3
//! ```
//!
//! A clock may have an alarm, at which an attempt or a hook is dropped. A wait under that clock stops
//! at the alarm first, so that no more time passes than would in production.

use std::cell::RefCell;
use std::iter;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::timeline::Timeline;

std::thread_local! {
    /// The clock of the innermost call that has one, while that call's code runs.
    static CURRENT: RefCell<Option<VirtualClock>> = const { RefCell::new(None) };
}

/// One call's position in virtual time.
#[derive(Clone, Debug)]
pub(crate) struct VirtualClock(Arc<Node>);

#[derive(Debug)]
struct Node {
    outer: Place,
    position: Mutex<Duration>,
    alarm: Option<Duration>,
}

impl VirtualClock {
    /// A clock that starts at the time of the one in force. `None` if time is not virtual.
    pub(crate) fn branch(alarm_after: Option<Duration>) -> Option<Self> {
        let outer = Place::current(Timeline::current()?);
        let start = outer.position();
        let alarm = alarm_after.map(|limit| start.saturating_add(limit));
        Some(Self(Arc::new(Node { position: start.into(), alarm, outer })))
    }

    pub(crate) fn has_rung(&self) -> bool {
        self.0.alarm.is_some_and(|alarm| *self.position() >= alarm)
    }

    /// Puts the clock in force on this thread, until the result is dropped.
    pub(crate) fn enter(&self) -> InForce {
        InForce { outer: replace_current(Some(self.clone())) }
    }

    fn position(&self) -> MutexGuard<'_, Duration> {
        self.0.position.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Puts the outer clock back when dropped.
#[derive(Debug)]
pub struct InForce {
    outer: Option<VirtualClock>,
}

impl Drop for InForce {
    fn drop(&mut self) {
        replace_current(self.outer.take());
    }
}

/// A destructor may retry while the thread's locals are being torn down.
fn replace_current(clock: Option<VirtualClock>) -> Option<VirtualClock> {
    CURRENT.try_with(|current| current.replace(clock)).ok()?
}

/// Where a wait happens: on a timeline, and perhaps under a call's clock.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) timeline: Timeline,
    pub(super) clock: Option<VirtualClock>,
}

impl Place {
    /// The clock in force on this thread counts, unless it belongs to another guard.
    pub(super) fn current(timeline: Timeline) -> Self {
        let current = CURRENT.try_with(|current| current.borrow().clone()).ok().flatten();
        let clock = current.filter(|clock| clock.0.outer.timeline.is(&timeline));
        Self { timeline, clock }
    }

    pub(super) fn position(&self) -> Duration {
        self.clock.as_ref().map_or_else(|| self.timeline.state().reached, |clock| *clock.position())
    }

    fn clocks(&self) -> impl Iterator<Item = &VirtualClock> {
        iter::successors(self.clock.as_ref(), |clock| clock.0.outer.clock.as_ref())
    }

    /// The first alarm that is still to ring on the way to `end`.
    pub(super) fn alarm_before(&self, end: Duration) -> Option<Duration> {
        let alarms = self.clocks().filter(|clock| !clock.has_rung());
        alarms.filter_map(|clock| clock.0.alarm).min().filter(|&alarm| alarm <= end)
    }

    pub(super) fn reach(&self, end: Duration) {
        for clock in self.clocks() {
            let mut position = clock.position();
            *position = end.max(*position);
        }
        let mut state = self.timeline.state();
        state.reached = state.reached.max(end);
    }

    /// Passes time at once.
    pub(super) fn skip(&self, delay: Duration) {
        self.reach(self.position().saturating_add(delay));
    }
}

/// A reading of virtual time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skipped {
    /// `None` where time is not virtual.
    timeline: Option<usize>,
    time: Duration,
}

impl Skipped {
    /// Each timeline starts at zero, so a reading from another one takes nothing away.
    pub(crate) fn since(self, earlier: Self) -> Duration {
        if self.timeline == earlier.timeline {
            self.time.saturating_sub(earlier.time)
        } else {
            self.time
        }
    }

    /// Returns how far it moved. It stays put for a thread that has no guard, or else the next
    /// reading would count the whole of its timeline again.
    pub(crate) fn move_to(&mut self, now: Self) -> Duration {
        let distance = now.since(*self);
        if now.timeline.is_some() {
            *self = now;
        }
        distance
    }
}

/// The time that has been skipped, by a call's own `clock`, or else by anyone under this guard.
pub(crate) fn skipped_on(clock: Option<&VirtualClock>) -> Skipped {
    let place = match clock {
        Some(clock) => Some((clock.0.outer.timeline.clone(), Some(*clock.position()))),
        None => Timeline::current().map(|timeline| (timeline, None)),
    };
    let Some((timeline, position)) = place else {
        return Skipped { timeline: None, time: Duration::ZERO };
    };
    let state = timeline.state();
    let time = position.unwrap_or(state.reached).saturating_add(state.advanced);
    Skipped { timeline: Some(state.number), time }
}
