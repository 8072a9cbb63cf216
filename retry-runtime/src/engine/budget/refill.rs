//! Tokens that come back with time.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::platform::{Clock, Stopwatch};

/// Works out the tokens that are due whenever someone needs the count, so it takes no timer.
#[derive(Debug)]
pub(super) struct Refill {
    /// Zero if there is no refill.
    pub(super) period: Duration,
    /// Started by a failure that finds the budget full, with the periods paid out since.
    running: Mutex<Option<(Stopwatch, u128)>>,
}

impl Refill {
    pub(super) const fn none() -> Self {
        Self { period: Duration::ZERO, running: Mutex::new(None) }
    }

    /// Hands `deposit` the tokens that are due. It returns whether the budget is full afterwards, in
    /// which case the next period starts now, so that quiet time cannot be saved up.
    pub(super) fn pay(&self, deposit: impl FnOnce(usize) -> bool) {
        if self.period.is_zero() {
            return;
        }
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let due = running.as_mut().map_or(0, |(stopwatch, paid)| {
            let due =
                (stopwatch.elapsed().as_nanos() / self.period.as_nanos()).saturating_sub(*paid);
            *paid += due;
            due
        });
        if deposit(due.try_into().unwrap_or(usize::MAX)) || running.is_none() {
            *running = Some((Stopwatch::start(Clock::Task), 0));
        }
    }
}
