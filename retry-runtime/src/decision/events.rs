//! What the hooks see.

use core::time::Duration;

use super::Reason;

/// What `on_retry` sees before each wait. `O` is the function's return type.
#[derive(Debug)]
pub struct RetryEvent<'a, O> {
    attempt: u32,
    delay: Duration,
    // Unique, so that an async hook is `Send` if the outcome is, without it being `Sync`.
    outcome: &'a mut O,
}

impl<O> RetryEvent<'_, O> {
    /// The number of the attempt that failed, from 1.
    pub fn attempt(&self) -> u32 {
        self.attempt
    }

    /// The wait that comes next.
    pub fn delay(&self) -> Duration {
        self.delay
    }

    /// What the attempt returned.
    pub fn outcome(&self) -> &O {
        self.outcome
    }
}

/// What `on_finish` sees once per finished call. `O` is the function's return type.
#[derive(Debug)]
pub struct FinishEvent<'a, O> {
    attempts: u32,
    reason: Reason,
    outcome: &'a O,
}

impl<O> FinishEvent<'_, O> {
    /// How many attempts were made, the last included.
    pub fn attempts(&self) -> u32 {
        self.attempts
    }

    /// Why the call ended.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// What the last attempt returned, before any `recover`.
    pub fn outcome(&self) -> &O {
        self.outcome
    }
}

/// The event for a call whose latest failure is number `failures`.
pub fn retry_event<O>(outcome: &mut O, failures: u32, delay: Duration) -> RetryEvent<'_, O> {
    RetryEvent { attempt: failures, delay, outcome }
}

/// The event for a call that ended for `reason` with `failures` on record.
pub fn finish_event<O>(outcome: &O, failures: u32, reason: Reason) -> FinishEvent<'_, O> {
    let attempts = failures.saturating_add(u32::from(reason == Reason::Succeeded));
    FinishEvent { attempts, reason, outcome }
}
