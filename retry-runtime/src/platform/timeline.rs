//! The virtual time that a `VirtualTime` guard puts in force on its thread.

use std::cell::RefCell;
use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::Duration;
use std::vec::Vec;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

std::thread_local! {
    /// Innermost last.
    static ENTERED: RefCell<Vec<Timeline>> = const { RefCell::new(Vec::new()) };
}

/// How many polls a wait lets pass for an earlier one whose future nobody is polling.
const PATIENCE: u32 = 256;

#[derive(Clone, Debug)]
pub(crate) struct Timeline(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    skipped: Duration,
    waits: Vec<Duration>,
    /// When each async wait in progress ends.
    pending: Vec<Duration>,
    seeds: Xoshiro256PlusPlus,
}

impl Timeline {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(State {
            skipped: Duration::ZERO,
            waits: Vec::new(),
            pending: Vec::new(),
            seeds: Xoshiro256PlusPlus::seed_from_u64(seed),
        })))
    }

    pub(crate) fn current() -> Option<Self> {
        // A destructor may retry while the thread's locals are being torn down.
        ENTERED.try_with(|entered| entered.borrow().last().cloned()).ok()?
    }

    pub(crate) fn skipped_here() -> Duration {
        Self::current().map_or(Duration::ZERO, |timeline| timeline.skipped())
    }

    pub(crate) fn enter(&self) {
        ENTERED.with_borrow_mut(|entered| entered.push(self.clone()));
    }

    /// Guards may be dropped in any order.
    pub(crate) fn leave(&self) {
        let _ = ENTERED.try_with(|entered| {
            let mut entered = entered.borrow_mut();
            if let Some(index) = entered.iter().rposition(|other| Arc::ptr_eq(&other.0, &self.0)) {
                entered.remove(index);
            }
        });
    }

    pub(crate) fn skipped(&self) -> Duration {
        self.state().skipped
    }

    pub(crate) fn waits(&self) -> Vec<Duration> {
        self.state().waits.clone()
    }

    pub(crate) fn next_seed(&self) -> u64 {
        self.state().seeds.next_u64()
    }

    pub(crate) fn advance(&self, by: Duration) {
        let mut state = self.state();
        state.skipped = state.skipped.saturating_add(by);
    }

    pub(crate) fn block(&self, delay: Duration) {
        self.state().waits.push(delay);
        self.advance(delay);
    }

    /// Concurrent waits overlap and end in order, as real ones would, so one call's waits do not
    /// use up another's deadline.
    pub(crate) async fn sleep(self, delay: Duration) {
        let wait = &PendingWait::begin(&self, delay);
        let mut last_seen = None;
        let mut idle_polls = 0;
        // It owns the counters, or a future that awaits this would stop being `UnwindSafe`.
        poll_fn(move |cx| {
            let mut state = wait.timeline.state();
            let has_yielded = last_seen.is_some();
            let time_moved = last_seen.replace(state.skipped) != Some(state.skipped);
            idle_polls = if time_moved { 0 } else { idle_polls + 1 };
            // After time moves, whoever moved it gets a turn to begin its next wait.
            let is_next = !time_moved && state.pending.iter().all(|&end| end >= wait.end);
            if has_yielded && (state.skipped >= wait.end || is_next || idle_polls > PATIENCE) {
                state.skipped = state.skipped.max(wait.end);
                return Poll::Ready(());
            }
            drop(state);
            cx.waker().wake_by_ref();
            Poll::Pending
        })
        .await;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps a wait listed until it ends or is dropped.
struct PendingWait<'a> {
    timeline: &'a Timeline,
    end: Duration,
}

impl<'a> PendingWait<'a> {
    fn begin(timeline: &'a Timeline, delay: Duration) -> Self {
        let mut state = timeline.state();
        let end = state.skipped.saturating_add(delay);
        state.waits.push(delay);
        state.pending.push(end);
        Self { timeline, end }
    }
}

impl Drop for PendingWait<'_> {
    fn drop(&mut self) {
        let mut state = self.timeline.state();
        if let Some(index) = state.pending.iter().position(|&end| end == self.end) {
            state.pending.swap_remove(index);
        }
    }
}
