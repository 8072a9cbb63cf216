//! The set of keys. Every change to it happens here, under one lock, which is taken before a slot's.

use std::borrow::Borrow;
use std::boxed::Box;
use std::mem;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::vec::Vec;

use hashbrown::hash_table::{Entry, HashTable};
use tokio_util::sync::CancellationToken;

use super::effects::{Effect, Removal};
use super::settings::Constructed;
use super::slot::{DeferredDrop, Effects, Lease, Locked, Slot};

/// Below this, shrinking is not worth a rehash.
const SMALLEST_CAPACITY: usize = 16;

/// A slot beside its hash, so that growing the table calls no `Hash` and touches no slot.
type Hashed<K, E, D> = (u64, Arc<Slot<K, E, D>>);

pub(super) struct Table<K, E, D> {
    slots: HashTable<Hashed<K, E, D>>,
    has_release_delay: bool,
    last_id: NonZeroU64,
    /// How many keys are present. Slots may outlive their keys.
    pub(super) len: usize,
    /// How many times `reload_policies` has begun.
    pub(super) reloads: u32,
    /// How many times `sync` has changed the set of keys.
    pub(super) syncs: u64,
    pub(super) is_paused: bool,
    pub(super) is_closed: bool,
}

impl<K, E, D> Table<K, E, D> {
    pub(super) fn new(has_release_delay: bool) -> Self {
        Self {
            slots: HashTable::new(),
            has_release_delay,
            last_id: NonZeroU64::MIN,
            len: 0,
            reloads: 0,
            syncs: 0,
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
        self.slots_with(hash).find(|Locked { record, .. }| {
            record.lease.is_some() && (*record.key_data.key).borrow() == key
        })
    }

    /// The slots of all keys that are present, locked one at a time.
    pub(super) fn present(&self) -> impl Iterator<Item = Locked<'_, K, E, D>> {
        self.slots
            .iter()
            .map(|(_, slot)| slot.lock())
            .filter(|locked| locked.record.lease.is_some())
    }

    fn slots_with(&self, hash: u64) -> impl Iterator<Item = Locked<'_, K, E, D>> {
        self.slots.iter_hash(hash).filter(move |slot| slot.0 == hash).map(|(_, slot)| slot.lock())
    }

    /// Adds a key that is not present.
    pub(super) fn add(
        &mut self,
        hash: u64,
        new: Constructed<K, D>,
        effects: &mut Effects<K, E, D>,
    ) -> Locked<'_, K, E, D>
    where
        K: Eq,
    {
        // The key's `Eq` may panic, so it runs before anything changes.
        let still_stopping = (self.slots_with(hash))
            .find(|locked| *locked.record.key_data.key == *new.key_data.key)
            .map(|locked| Arc::as_ptr(locked.slot));
        let lease = Lease { id: self.next_id(), guards: 0, removal: None };
        self.len += 1;
        let is_reused = |(_, slot): &(u64, Arc<_>)| Some(Arc::as_ptr(slot)) == still_stopping;
        let mut locked = match self.slots.entry(hash, is_reused, |(hash, _)| *hash) {
            Entry::Occupied(entry) => {
                let mut locked = entry.into_mut().1.lock();
                locked.replace_data(new, effects);
                locked
            }
            Entry::Vacant(entry) => entry.insert((hash, Slot::new(hash, new))).into_mut().1.lock(),
        };
        locked.record.lease = Some(lease);
        locked.catch_up(self.reloads, effects);
        if !self.is_paused {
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

    /// Removes a key that is present, after the release delay. Returns `false` if the removal was
    /// already scheduled.
    pub(super) fn release(
        &mut self,
        slot: &Arc<Slot<K, E, D>>,
        effects: &mut Effects<K, E, D>,
    ) -> bool {
        if !self.has_release_delay {
            self.evict(slot, effects);
            return true;
        }
        let id = self.next_id().get();
        let mut locked = slot.lock();
        let Some(lease) = locked.record.lease.as_mut().filter(|lease| lease.removal.is_none())
        else {
            return false;
        };
        let removal = Removal { id, timer: CancellationToken::new() };
        lease.removal = Some(Box::new(removal.clone()));
        effects.push(Effect::RemoveLater(Arc::clone(slot), removal));
        true
    }

    /// Removes a key that is present, now.
    pub(super) fn evict(&mut self, slot: &Arc<Slot<K, E, D>>, effects: &mut Effects<K, E, D>) {
        // Once the table is closed the count is zero, while keys are still on their way out.
        self.len = self.len.saturating_sub(1);
        slot.lock().evict(effects);
        self.sweep(slot, effects);
    }

    /// Takes no more keys, and hands over every slot. With no key to come, none needs to be kept.
    pub(super) fn close(&mut self) -> Vec<Arc<Slot<K, E, D>>> {
        (self.is_closed, self.len) = (true, 0);
        mem::take(&mut self.slots).into_iter().map(|(_, slot)| slot).collect()
    }

    /// Takes the slot out if it is vacant, and gives spare memory back.
    pub(super) fn sweep(&mut self, slot: &Arc<Slot<K, E, D>>, effects: &mut Effects<K, E, D>) {
        if !slot.lock().is_vacant() {
            return;
        }
        if let Ok(entry) = self.slots.find_entry(slot.hash, |(_, other)| Arc::ptr_eq(other, slot)) {
            let ((_, slot), _) = entry.remove();
            effects.push(Effect::Drop(DeferredDrop::Slot(slot)));
        }
        if self.slots.num_buckets() > (self.slots.len() * 8).max(SMALLEST_CAPACITY) {
            self.slots.shrink_to(self.slots.len() * 2, |(hash, _)| *hash);
        }
    }

    fn next_id(&mut self) -> NonZeroU64 {
        self.last_id = self.last_id.saturating_add(1);
        self.last_id
    }
}
