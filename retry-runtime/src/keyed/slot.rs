//! One key's state, shared by the handles and the key's driver.
//!
//! A slot has at most one driver, and it stays in the table until that driver has ended, even when
//! its key is removed. A key that comes back meanwhile moves into the same slot. So two runs of one
//! key never overlap.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::Waker;

use super::effects::{Effect, Effects, Remains};
use super::settings::{Streak, Tenant};
use super::{CancellationToken, RunError, State, Status, lock};

pub(super) struct Slot<K, E, D> {
    pub(super) hash: u64,
    /// The current run or wait has been called off. Written under the lock, read without it.
    is_interrupted: AtomicBool,
    record: Mutex<Record<K, E, D>>,
}

pub(super) struct Record<K, E, D> {
    pub(super) tenant: Arc<Tenant<K, D>>,
    /// `None` once the key is removed.
    pub(super) lease: Option<Lease>,
    /// `Running` also stands for a run that is due.
    pub(super) state: State,
    pub(super) attempts: u32,
    pub(super) last_error: Option<RunError<E>>,
    /// The driver has it during a run.
    pub(super) streak: Option<Streak>,
    pub(super) has_driver: bool,
    /// Taken by an interrupt, and set again by the next run.
    pub(super) waker: Option<Waker>,
    /// The token of the current run.
    pub(super) stop: Option<CancellationToken>,
}

/// A key's stay in the supervisor, from its insertion to its removal.
pub(super) struct Lease {
    /// Tells this stay from earlier ones, whose guards may still be about.
    pub(super) id: u64,
    pub(super) guards: usize,
    /// A removal that waits for the release delay: its number, and how to end its timer.
    pub(super) removal: Option<(u64, CancellationToken)>,
}

impl<K, E, D> Slot<K, E, D> {
    /// A slot with no lease yet.
    pub(super) fn new(hash: u64, tenant: Arc<Tenant<K, D>>) -> Arc<Self> {
        let record = Record {
            tenant,
            lease: None,
            state: State::Running,
            attempts: 0,
            last_error: None,
            streak: None,
            has_driver: false,
            waker: None,
            stop: None,
        };
        Arc::new(Self { hash, is_interrupted: AtomicBool::new(false), record: Mutex::new(record) })
    }

    pub(super) fn lock(self: &Arc<Self>) -> Locked<'_, K, E, D> {
        Locked { slot: self, record: lock(&self.record) }
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Acquire)
    }
}

pub(super) struct Locked<'a, K, E, D> {
    pub(super) slot: &'a Arc<Slot<K, E, D>>,
    pub(super) record: MutexGuard<'a, Record<K, E, D>>,
}

impl<K, E, D> Locked<'_, K, E, D> {
    /// Whether the key has a run in progress or to come.
    pub(super) fn is_active(&self) -> bool {
        self.record.lease.is_some()
            && matches!(self.record.state, State::Running | State::Waiting(_))
    }

    /// Whether the slot holds neither a key nor a driver, and can leave the table.
    pub(super) fn is_vacant(&self) -> bool {
        self.record.lease.is_none() && !self.record.has_driver
    }

    pub(super) fn status(&self, is_paused: bool) -> Status<E> {
        Status {
            state: if is_paused && self.is_active() { State::Paused } else { self.record.state },
            attempts: self.record.attempts,
            last_error: self.record.last_error.clone(),
        }
    }

    /// Calls off the current run or wait, and makes a run due.
    pub(super) fn interrupt(&mut self, effects: &mut Effects<K, E, D>) {
        self.record.state = State::Running;
        self.slot.is_interrupted.store(true, Ordering::Release);
        effects.extend(self.record.stop.take().map(Effect::Cancel));
        effects.extend(self.record.waker.take().map(Effect::Wake));
    }

    pub(super) fn clear_interrupt(&mut self) {
        self.slot.is_interrupted.store(false, Ordering::Release);
    }

    pub(super) fn ensure_driver(&mut self, effects: &mut Effects<K, E, D>) {
        if !mem::replace(&mut self.record.has_driver, true) {
            effects.push(Effect::Drive(Arc::clone(self.slot)));
        }
    }

    /// Notes that the driver has ended, and says whether that leaves the slot vacant.
    pub(super) fn leave(&mut self) -> bool {
        self.record.has_driver = false;
        self.record.waker = None;
        self.is_vacant()
    }

    /// Starts over with new data and no history.
    pub(super) fn rehouse(&mut self, tenant: Arc<Tenant<K, D>>, effects: &mut Effects<K, E, D>) {
        let record = &mut *self.record;
        record.attempts = 0;
        effects.push(Effect::Discard(Remains::Tenant(mem::replace(&mut record.tenant, tenant))));
        effects.push(Effect::Discard(Remains::History(
            record.streak.take(),
            record.last_error.take(),
        )));
    }

    /// Calls off a pending removal, and says whether there was one.
    pub(super) fn retain(&mut self, effects: &mut Effects<K, E, D>) -> bool {
        let removal = self.record.lease.as_mut().and_then(|lease| lease.removal.take());
        removal.map(|(_, timer)| effects.push(Effect::Cancel(timer))).is_some()
    }

    /// Removes the key now.
    pub(super) fn evict(&mut self, effects: &mut Effects<K, E, D>) {
        self.retain(effects);
        self.record.lease = None;
        self.interrupt(effects);
    }
}
