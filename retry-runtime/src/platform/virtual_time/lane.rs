//! Keeps concurrent calls from using up each other's deadlines.
//!
//! A call with a time limit has a lane: its own position on the timeline. A wait moves the lane that
//! it runs in, and the lanes round that one, but no other. Say A and B are both called by C:
//!
//! ```text
//! A waits 3 minutes    A is at 3, B at 0, C at 3
//! B waits 1 minute     A is at 3, B at 1, C at 3
//! ```

use std::cell::RefCell;
use std::iter;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::timeline::Timeline;
use crate::scope::Scope;

std::thread_local! {
    static CURRENT: RefCell<Lane> = const { RefCell::new(Lane::NONE) };
}

/// One call's position in virtual time. `NONE` stands for the timeline's own.
#[derive(Clone, Debug)]
pub struct Lane(Option<Arc<Node>>);

#[derive(Debug)]
struct Node {
    timeline: Timeline,
    parent: Lane,
    /// The position at the start, with what `advance` had added by then.
    began: Duration,
    position: Mutex<Duration>,
}

impl Lane {
    pub(crate) const NONE: Self = Self(None);

    /// The lane in force on this thread, unless it belongs to another guard.
    pub(super) fn current(timeline: &Timeline) -> Self {
        let node = CURRENT.try_with(|current| current.borrow().0.clone()).ok().flatten();
        Self(node.filter(|node| node.timeline.is(timeline)))
    }

    pub(super) fn is_none(&self) -> bool {
        self.0.is_none()
    }

    /// Where a wait of `delay` that begins now would end.
    pub(super) fn after(&self, delay: Duration, timeline: &Timeline) -> Duration {
        let position = self.0.as_ref().map_or_else(|| timeline.state().reached, |n| *n.position());
        position.saturating_add(delay)
    }

    pub(super) fn reach(&self, end: Duration, timeline: &Timeline) {
        for node in iter::successors(self.0.as_ref(), |node| node.parent.0.as_ref()) {
            let mut position = node.position();
            *position = end.max(*position);
        }
        let mut state = timeline.state();
        state.reached = state.reached.max(end);
    }
}

impl Node {
    fn position(&self) -> MutexGuard<'_, Duration> {
        self.position.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Scope for Lane {
    type Guard = Entered;

    fn enter(&self) -> Entered {
        let replace = || CURRENT.try_with(|current| current.replace(self.clone())).ok();
        Entered { outer: if self.is_none() { None } else { replace() } }
    }
}

/// Puts the outer lane back when dropped.
#[derive(Debug)]
pub struct Entered {
    outer: Option<Lane>,
}

impl Drop for Entered {
    fn drop(&mut self) {
        if let Some(outer) = self.outer.take() {
            CURRENT.set(outer);
        }
    }
}

/// The skipped time that a stopwatch counts.
#[derive(Clone, Debug)]
pub(crate) enum Skipped {
    ByAnyone { before: Duration },
    In(Lane),
}

impl Skipped {
    pub(crate) fn by_anyone() -> Self {
        Self::ByAnyone { before: skipped_here() }
    }

    pub(crate) fn in_new_lane() -> Self {
        let Some(timeline) = Timeline::current() else { return Self::by_anyone() };
        let parent = Lane::current(&timeline);
        let position = parent.after(Duration::ZERO, &timeline);
        let began = position.saturating_add(timeline.state().advanced);
        Self::In(Lane(Some(Arc::new(Node { timeline, parent, began, position: position.into() }))))
    }

    pub(crate) fn lane(&self) -> Lane {
        match self {
            Self::ByAnyone { .. } => Lane::NONE,
            Self::In(lane) => lane.clone(),
        }
    }

    pub(crate) fn so_far(&self) -> Duration {
        match self {
            Self::ByAnyone { before } => skipped_here().saturating_sub(*before),
            Self::In(lane) => lane.0.as_ref().map_or(Duration::ZERO, |node| {
                let advanced = node.timeline.state().advanced;
                node.position().saturating_add(advanced).saturating_sub(node.began)
            }),
        }
    }
}

fn skipped_here() -> Duration {
    Timeline::current().map_or(Duration::ZERO, |timeline| timeline.skipped())
}
