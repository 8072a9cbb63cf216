//! What handles, guards and drivers share.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::vec::Vec;

use tokio::runtime::Handle;
use tokio::sync::Notify;

use super::driver::Driver;
use super::effects::{Effect, Effects};
use super::settings::Settings;
use super::slot::{Lease, Slot};
use super::table::Table;
use super::{CancellationToken, lock, shield};
use crate::wait::LONGEST_TIMER;

pub(super) struct Supervisor<K, E, D> {
    pub(super) settings: Settings<K, E, D>,
    runtime: Handle,
    table: Mutex<Table<K, E, D>>,
    hasher: RandomState,
    // Copies of the table's, for drivers, which hold only their slot's lock.
    is_paused: AtomicBool,
    is_closed: AtomicBool,
    drivers: AtomicUsize,
    no_drivers: Notify,
    /// Chosen where the `Send` bounds are known, which destructors cannot ask for.
    remove_later: RemoveLater<K, E, D>,
}

type RemoveLater<K, E, D> =
    fn(&Arc<Supervisor<K, E, D>>, Arc<Slot<K, E, D>>, u64, CancellationToken);

impl<K, E, D> Supervisor<K, E, D>
where
    K: Send + Sync + 'static,
    E: Send + Sync + 'static,
    D: Send + Sync + 'static,
{
    pub(super) fn start(settings: Settings<K, E, D>, runtime: Handle) -> Arc<Self> {
        let supervisor = Arc::new(Self {
            table: Mutex::new(Table::new(!settings.release_delay.is_zero())),
            settings,
            runtime,
            hasher: RandomState::new(),
            is_paused: AtomicBool::new(false),
            is_closed: AtomicBool::new(false),
            drivers: AtomicUsize::new(0),
            no_drivers: Notify::new(),
            remove_later,
        });
        if let Some(parent) = supervisor.settings.parent.clone() {
            let watcher = Arc::clone(&supervisor);
            supervisor.runtime.spawn(async move {
                parent.cancelled().await;
                watcher.close();
            });
        }
        supervisor
    }
}

impl<K, E, D> Supervisor<K, E, D> {
    pub(super) fn hash<Q: Hash + ?Sized>(&self, key: &Q) -> u64 {
        self.hasher.hash_one(key)
    }

    pub(super) fn read(&self) -> MutexGuard<'_, Table<K, E, D>> {
        lock(&self.table)
    }

    /// Runs `change` under the lock, and its effects after it.
    pub(super) fn change<T>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut Table<K, E, D>, &mut Effects<K, E, D>) -> T,
    ) -> T {
        let mut effects = Vec::new();
        let result = change(&mut lock(&self.table), &mut effects);
        self.apply(&mut effects);
        result
    }

    fn apply(self: &Arc<Self>, effects: &mut Effects<K, E, D>) {
        // Dropped last, so that a destructor which panics cannot cost another key its start.
        let mut remains = Vec::new();
        for effect in effects.drain(..) {
            match effect {
                Effect::Drive(slot) => {
                    (self.settings.spawn)(Driver::new(Arc::clone(self), slot), &self.runtime)
                }
                Effect::RemoveLater(slot, id, timer) => (self.remove_later)(self, slot, id, timer),
                Effect::Cancel(token) => token.cancel(),
                Effect::Wake(waker) => waker.wake(),
                Effect::Discard(remain) => remains.push(remain),
            }
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::SeqCst)
    }

    pub(super) fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::Acquire)
    }

    pub(super) fn set_paused(self: &Arc<Self>, is_paused: bool) {
        self.change(|table, effects| {
            table.is_paused = is_paused;
            self.is_paused.store(is_paused, Ordering::Release);
            for mut locked in table.present().filter(|locked| locked.is_active()) {
                if is_paused {
                    locked.interrupt(effects);
                } else {
                    locked.ensure_driver(effects);
                }
            }
        });
    }

    /// Removes every key at once, and takes no more.
    pub(super) fn close(self: &Arc<Self>) {
        self.is_closed.store(true, Ordering::SeqCst);
        let slots = lock(&self.table).close();
        let mut effects = Vec::from_iter(self.settings.parent.clone().map(Effect::Cancel));
        self.apply(&mut effects);
        for slot in slots {
            slot.lock().evict(&mut effects);
            self.apply(&mut effects);
            let _ = shield::<_, E>(|| drop(slot));
        }
    }

    /// Acts on a cancelled parent now, rather than when its watcher gets a turn.
    pub(super) fn heed_parent(self: &Arc<Self>) {
        if self.settings.parent.as_ref().is_some_and(CancellationToken::is_cancelled) {
            self.close();
        }
    }

    pub(super) fn driver_started(&self) {
        self.drivers.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn driver_ended(&self) {
        if self.drivers.fetch_sub(1, Ordering::SeqCst) == 1 {
            self.no_drivers.notify_waiters();
        }
    }

    /// Once closed, ends when no routine runs. A driver that starts later sees that, and runs none.
    pub(super) async fn drained(&self) {
        loop {
            let notified = self.no_drivers.notified();
            if self.drivers.load(Ordering::SeqCst) == 0 {
                return;
            }
            notified.await;
        }
    }
}

fn remove_later<K, E, D>(
    supervisor: &Arc<Supervisor<K, E, D>>,
    slot: Arc<Slot<K, E, D>>,
    id: u64,
    timer: CancellationToken,
) where
    K: Send + Sync + 'static,
    E: Send + Sync + 'static,
    D: Send + Sync + 'static,
{
    // The delay runs from now, on the runtime's clock, whichever thread this is.
    let _context = supervisor.runtime.enter();
    let delay = tokio::time::sleep(supervisor.settings.release_delay.min(LONGEST_TIMER));
    let owner = Arc::clone(supervisor);
    supervisor.runtime.spawn(async move {
        timer.run_until_cancelled(delay).await;
        owner.change(|table, effects| {
            let pending = |lease: &Lease| lease.removal.as_ref().map(|(id, _)| *id);
            let is_due = slot.lock().record.lease.as_ref().and_then(pending) == Some(id);
            if is_due {
                table.evict(&slot, effects);
            }
        });
    });
}
