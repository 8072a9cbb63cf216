//! `sync`: makes the table hold exactly the wanted keys, in one step.
//!
//! The user's constructors must not run under the table's lock. So a look at the table that finds new keys
//! changes nothing. Those are constructed, and the second look makes the change.
//!
//! Another thread may remove a wanted key between the two looks. To look again until none is missing
//! would take for as long as the removals go on. So such keys are put back right after the change,
//! unless a later `sync` has had its say by then.

use std::collections::HashSet;
use std::sync::Arc;
use std::vec::Vec;

use super::handle::Keyed;
use super::key::Key;
use super::panics::Contained;
use super::settings::{Constructed, KeyData};
use super::slot::{Effects, Slot};
use super::status::Changes;
use super::table::Table;

/// One of the keys that `sync` was given.
struct Wanted<'a, K, D> {
    key: &'a K,
    hash: u64,
    /// Made once the key is known to be missing.
    constructed: Option<Constructed<K, D>>,
    is_added: bool,
}

impl<K: Key, E, D> Keyed<K, E, D> {
    /// Inserts `keys` and removes all others, in one step. Other calls have to wait while the keys are
    /// compared, but not while the constructors of new ones run. One of `keys` that another
    /// thread removes meanwhile comes back just after that step.
    pub fn sync(&self, keys: impl IntoIterator<Item = K>) -> Changes<K> {
        let supervisor = self.supervisor();
        supervisor.close_if_parent_cancelled();
        // Contained first, so that a panic below does not drop the rest unguarded.
        let keys = Vec::from_iter(keys.into_iter().map(Contained::new));
        let mut seen = HashSet::with_capacity(keys.len());
        let distinct = keys.iter().map(|key| &**key).filter(move |key| seen.insert(*key));
        let mut wanted = Vec::from_iter(distinct.map(|key| Wanted {
            key,
            hash: supervisor.hash(key),
            constructed: None,
            is_added: false,
        }));
        let first_look = supervisor.change(|table, effects| match missing(&wanted, table) {
            missing if missing.is_empty() => Ok(apply(&mut wanted, table, effects)),
            missing => Err(missing),
        });
        let Applied { number, removed, still_missing } = first_look.unwrap_or_else(|missing| {
            self.construct_each(&mut wanted, &missing);
            supervisor.change(|table, effects| apply(&mut wanted, table, effects))
        });
        self.construct_each(&mut wanted, &still_missing);
        supervisor.change(|table, effects| {
            if table.syncs == number && !table.is_closed {
                still_missing.iter().for_each(|&index| _ = wanted[index].keep(table, effects));
            }
        });
        Changes {
            added: wanted.iter().filter(|one| one.is_added).map(|one| one.key.clone()).collect(),
            removed: removed.iter().map(|one| K::clone(&one.key)).collect(),
        }
    }

    fn construct_each(&self, wanted: &mut [Wanted<'_, K, D>], indices: &[usize]) {
        for &index in indices {
            let key = Contained::new(wanted[index].key.clone());
            wanted[index].constructed = Some(self.supervisor().construct(key));
        }
    }
}

impl<K: Key, D> Wanted<'_, K, D> {
    /// Makes sure that the key stays, and gives its slot. `None` if it is missing, and not constructed.
    fn keep<E>(
        &mut self,
        table: &mut Table<K, E, D>,
        effects: &mut Effects<K, E, D>,
    ) -> Option<*const Slot<K, E, D>> {
        if let Some(mut locked) = table.get(self.hash, self.key) {
            self.is_added = locked.cancel_removal(effects);
            return Some(Arc::as_ptr(locked.slot));
        }
        let locked = table.add(self.hash, self.constructed.clone()?, effects);
        self.is_added = true;
        Some(Arc::as_ptr(locked.slot))
    }
}

/// What the change has done, and has left to do.
struct Applied<K, D> {
    /// Which of the table's `syncs` it was.
    number: u64,
    removed: Vec<Arc<KeyData<K, D>>>,
    /// The indices of the wanted keys that were removed since the first look.
    still_missing: Vec<usize>,
}

/// The indices of the `wanted` keys that `table` lacks and would take.
fn missing<K: Key, E, D>(wanted: &[Wanted<'_, K, D>], table: &Table<K, E, D>) -> Vec<usize> {
    let lacks = |one: &Wanted<'_, K, D>| !table.is_closed && table.get(one.hash, one.key).is_none();
    (0..wanted.len()).filter(|&index| lacks(&wanted[index])).collect()
}

/// Makes `table` hold exactly the `wanted` keys, as far as they are present or constructed.
fn apply<K: Key, E, D>(
    wanted: &mut [Wanted<'_, K, D>],
    table: &mut Table<K, E, D>,
    effects: &mut Effects<K, E, D>,
) -> Applied<K, D> {
    table.syncs += 1;
    let mut applied =
        Applied { number: table.syncs, removed: Vec::new(), still_missing: Vec::new() };
    if table.is_closed {
        return applied;
    }
    let mut kept = HashSet::with_capacity(wanted.len());
    for (index, one) in wanted.iter_mut().enumerate() {
        match one.keep(table, effects) {
            Some(slot) => _ = kept.insert(slot),
            None => applied.still_missing.push(index),
        }
    }
    let unwanted = table.present().filter(|locked| !kept.contains(&Arc::as_ptr(locked.slot)));
    let unwanted =
        Vec::from_iter(unwanted.map(|locked| (Arc::clone(locked.slot), locked.key_data())));
    for (slot, key_data) in unwanted {
        if table.release(&slot, effects) {
            applied.removed.push(key_data);
        }
    }
    applied
}
