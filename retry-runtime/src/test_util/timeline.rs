//! What all calls under one guard share.

use std::cell::RefCell;
use std::string::String;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::vec::Vec;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::wait::Queue;

std::thread_local! {
    /// Innermost last.
    static ENTERED: RefCell<Vec<Timeline>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Debug)]
pub(crate) struct Timeline(Arc<Mutex<State>>);

#[derive(Debug)]
pub(crate) struct State {
    /// The furthest point that any wait has reached.
    pub(super) reached: Duration,
    /// What `advance` has added to every call's time, on top of its waits.
    pub(super) advanced: Duration,
    pub(super) queue: Queue,
    pub(crate) waits: Vec<Duration>,
    /// The names of the functions that lose their first success.
    pub(crate) lossy_names: Vec<String>,
    seeds: Xoshiro256PlusPlus,
}

impl Timeline {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(State {
            reached: Duration::ZERO,
            advanced: Duration::ZERO,
            queue: Queue::default(),
            waits: Vec::new(),
            lossy_names: Vec::new(),
            seeds: Xoshiro256PlusPlus::seed_from_u64(seed),
        })))
    }

    pub(crate) fn current() -> Option<Self> {
        // A destructor may retry while the thread's locals are being torn down.
        ENTERED.try_with(|entered| entered.borrow().last().cloned()).ok()?
    }

    pub(crate) fn enter(&self) {
        ENTERED.with_borrow_mut(|entered| entered.push(self.clone()));
    }

    /// Guards may be dropped in any order.
    pub(crate) fn leave(&self) {
        let _ = ENTERED.try_with(|entered| {
            let mut entered = entered.borrow_mut();
            if let Some(index) = entered.iter().rposition(|other| other.is(self)) {
                entered.remove(index);
            }
        });
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn skipped(&self) -> Duration {
        let state = self.state();
        state.reached.saturating_add(state.advanced)
    }

    pub(crate) fn next_seed(&self) -> u64 {
        self.state().seeds.next_u64()
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether a test has asked for any success to be lost.
pub fn are_any_lost() -> bool {
    Timeline::current().is_some_and(|timeline| !timeline.state().lossy_names.is_empty())
}

/// Whether a test has asked for the first success of `name` to be lost.
pub fn is_lossy(name: &str) -> bool {
    let timeline = Timeline::current();
    timeline.is_some_and(|timeline| timeline.state().lossy_names.iter().any(|lossy| lossy == name))
}
