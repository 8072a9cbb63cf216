//! The set of keys. Every change to it happens here, under one lock, which is taken before a slot's.

use std::borrow::Borrow;
use std::mem;
use std::sync::Arc;
use std::vec::Vec;

use hashbrown::hash_table::{Entry, HashTable};

use super::CancellationToken;
use super::effects::{Effect, Effects, Remains};
use super::settings::Tenant;
use super::slot::{Lease, Locked, Slot};

/// Below this, shrinking is not worth a rehash.
const SMALLEST_CAPACITY: usize = 16;

/// A slot beside its hash, so that growing the table calls no `Hash` and touches no slot.
type Hashed<K, E, D> = (u64, Arc<Slot<K, E, D>>);

pub(super) struct Table<K, E, D> {
    slots: HashTable<Hashed<K, E, D>>,
    has_release_delay: bool,
    last_id: u64,
    pub(super) is_paused: bool,
    pub(super) is_closed: bool,
}

impl<K, E, D> Table<K, E, D> {
    pub(super) fn new(has_release_delay: bool) -> Self {
        Self {
            slots: HashTable::new(),
            has_release_delay,
            last_id: 0,
            is_paused: false,
            is_closed: false,
        }
    }

    /// The slot of a key that is present.
    pub(super) fn get<Q>(&self, hash: u64, key: &Q) -> Option<Locked<'_, K, E, D>>
    where
        K: Borrow<Q>,
        Q: Eq + ?Sized,
    {
        self.find(hash, key).map(Slot::lock).filter(|locked| locked.record.lease.is_some())
    }

    /// The slots of all keys that are present, locked one at a time.
    pub(super) fn present(&self) -> impl Iterator<Item = Locked<'_, K, E, D>> {
        self.slots
            .iter()
            .map(|(_, slot)| slot.lock())
            .filter(|locked| locked.record.lease.is_some())
    }

    fn find<Q>(&self, hash: u64, key: &Q) -> Option<&Arc<Slot<K, E, D>>>
    where
        K: Borrow<Q>,
        Q: Eq + ?Sized,
    {
        let is_match = |(other, slot): &Hashed<K, E, D>| {
            *other == hash && slot.lock().record.tenant.key.borrow() == key
        };
        self.slots.find(hash, is_match).map(|(_, slot)| slot)
    }

    /// Adds a key that is not present.
    pub(super) fn add(
        &mut self,
        hash: u64,
        tenant: Arc<Tenant<K, D>>,
        effects: &mut Effects<K, E, D>,
    ) -> Locked<'_, K, E, D>
    where
        K: Eq,
    {
        let lease = Lease { id: self.next_id(), guards: 0, removal: None };
        let is_paused = self.is_paused;
        let still_stopping = self.find(hash, &tenant.key).map(Arc::as_ptr);
        let is_reused = |(_, slot): &(u64, Arc<_>)| Some(Arc::as_ptr(slot)) == still_stopping;
        let mut locked = match self.slots.entry(hash, is_reused, |(hash, _)| *hash) {
            Entry::Occupied(entry) => {
                let mut locked = entry.into_mut().1.lock();
                locked.rehouse(tenant, effects);
                locked
            }
            Entry::Vacant(entry) => {
                entry.insert((hash, Slot::new(hash, tenant))).into_mut().1.lock()
            }
        };
        locked.record.lease = Some(lease);
        if !is_paused {
            locked.ensure_driver(effects);
        }
        locked
    }

    /// Runs the key again, as soon as its current run has stopped.
    pub(super) fn restart(&self, mut locked: Locked<'_, K, E, D>, effects: &mut Effects<K, E, D>) {
        locked.interrupt(effects);
        if !self.is_paused {
            locked.ensure_driver(effects);
        }
    }

    /// Removes a key that is present, after the release delay. Says whether that is news.
    pub(super) fn release(
        &mut self,
        slot: &Arc<Slot<K, E, D>>,
        effects: &mut Effects<K, E, D>,
    ) -> bool {
        if !self.has_release_delay {
            self.evict(slot, effects);
            return true;
        }
        let id = self.next_id();
        let mut locked = slot.lock();
        let Some(lease) = locked.record.lease.as_mut().filter(|lease| lease.removal.is_none())
        else {
            return false;
        };
        let (_, timer) = lease.removal.insert((id, CancellationToken::new()));
        effects.push(Effect::RemoveLater(Arc::clone(slot), id, timer.clone()));
        true
    }

    pub(super) fn evict(&mut self, slot: &Arc<Slot<K, E, D>>, effects: &mut Effects<K, E, D>) {
        slot.lock().evict(effects);
        self.sweep(slot, effects);
    }

    /// Takes no more keys, and hands over every slot. With no key to come, none needs to be kept.
    pub(super) fn close(&mut self) -> Vec<Arc<Slot<K, E, D>>> {
        self.is_closed = true;
        let mut slots: Vec<_> =
            mem::take(&mut self.slots).into_iter().map(|(_, slot)| slot).collect();
        // Hash order would wake and free the tasks at random addresses, several times more slowly.
        slots.sort_unstable_by_key(Arc::as_ptr);
        slots
    }

    /// Takes the slot out if it is vacant, and gives spare memory back.
    pub(super) fn sweep(&mut self, slot: &Arc<Slot<K, E, D>>, effects: &mut Effects<K, E, D>) {
        if !slot.lock().is_vacant() {
            return;
        }
        if let Ok(entry) = self.slots.find_entry(slot.hash, |(_, other)| Arc::ptr_eq(other, slot)) {
            let ((_, slot), _) = entry.remove();
            effects.push(Effect::Discard(Remains::Slot(slot)));
        }
        if self.slots.num_buckets() > (self.slots.len() * 8).max(SMALLEST_CAPACITY) {
            self.slots.shrink_to(self.slots.len() * 2, |(hash, _)| *hash);
        }
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }
}
