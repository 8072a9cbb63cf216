//! The operations that add and remove keys.
//!
//! The user's constructors run between two looks at the table, never under its lock. If another
//! thread adds the key meanwhile, what they made is dropped.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;
use std::vec::Vec;

use super::effects::Effects;
use super::settings::Tenant;
use super::slot::Locked;
use super::table::Table;
use super::{Changes, Key, KeyGuard, Keyed};

/// A key that `sync` was given.
struct Wanted<K, D> {
    key: K,
    hash: u64,
    /// Made once the key is known to be missing.
    tenant: Option<Arc<Tenant<K, D>>>,
}

impl<K: Key, E, D> Keyed<K, E, D> {
    /// Starts `key` if it is new, and says whether it was.
    ///
    /// A key that is present is left alone, its pending retry too, except that a pending removal is
    /// called off. After a shutdown nothing is started.
    pub fn insert(&self, key: K) -> bool {
        self.ensure(key, |_, is_new| is_new).unwrap_or(false)
    }

    /// Like [`insert`](Self::insert), and keeps the key until its last guard is dropped.
    pub fn acquire(&self, key: K) -> KeyGuard<K, E, D> {
        let lease = self.ensure(key, |mut locked, _| {
            let lease = locked.record.lease.as_mut()?;
            lease.guards += 1;
            Some((Arc::downgrade(locked.slot), lease.id))
        });
        let (slot, lease) = lease.flatten().unwrap_or_default();
        KeyGuard { supervisor: Arc::clone(self.supervisor()), slot, lease }
    }

    /// Cancels and forgets `key`, after the release delay if there is one. Says whether the key was
    /// present with no removal pending.
    pub fn remove<Q>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let hash = self.supervisor().hash(key);
        self.supervisor().change(|table, effects| {
            let slot = table.get(hash, key).map(|locked| Arc::clone(locked.slot));
            slot.is_some_and(|slot| table.release(&slot, effects))
        })
    }

    /// Inserts `keys` and removes all others, in one step.
    pub fn sync(&self, keys: impl IntoIterator<Item = K>) -> Changes<K> {
        let supervisor = self.supervisor();
        supervisor.heed_parent();
        let mut seen = HashSet::new();
        let mut wanted: Vec<_> = (keys.into_iter().filter(|key| seen.insert(key.clone())))
            .map(|key| Wanted { hash: supervisor.hash(&key), key, tenant: None })
            .collect();
        loop {
            let missing =
                match supervisor.change(|table, effects| try_sync(table, &wanted, effects)) {
                    Ok(changes) => return changes.keys(),
                    Err(missing) => missing,
                };
            for index in missing {
                wanted[index].tenant = Some(supervisor.settings.tenant(wanted[index].key.clone()));
            }
        }
    }

    /// Makes sure that `key` is present and stays, then calls `then` under the lock with whether it
    /// is new. `None` after a shutdown.
    fn ensure<T>(&self, key: K, then: impl Fn(Locked<'_, K, E, D>, bool) -> T) -> Option<T> {
        let supervisor = self.supervisor();
        supervisor.heed_parent();
        let hash = supervisor.hash(&key);
        let keep = |table: &Table<K, E, D>, key: &K, effects: &mut Effects<K, E, D>| {
            if table.is_closed {
                return Some(None);
            }
            let mut locked = table.get(hash, key)?;
            locked.retain(effects);
            Some(Some(then(locked, false)))
        };
        if let Some(done) = supervisor.change(|table, effects| keep(table, &key, effects)) {
            return done;
        }
        let tenant = supervisor.settings.tenant(key);
        supervisor.change(|table, effects| {
            keep(table, &tenant.key, effects)
                .unwrap_or_else(|| Some(then(table.add(hash, Arc::clone(&tenant), effects), true)))
        })
    }
}

/// Changes nothing, and says which keys need a tenant, unless all that are missing have one.
fn try_sync<K: Eq, E, D>(
    table: &mut Table<K, E, D>,
    wanted: &[Wanted<K, D>],
    effects: &mut Effects<K, E, D>,
) -> Result<Changes<Arc<Tenant<K, D>>>, Vec<usize>> {
    let mut changes = Changes { added: Vec::new(), removed: Vec::new() };
    if table.is_closed {
        return Ok(changes);
    }
    let is_missing = |wanted: &Wanted<K, D>| {
        wanted.tenant.is_none() && table.get(wanted.hash, &wanted.key).is_none()
    };
    let missing: Vec<_> = (0..wanted.len()).filter(|&index| is_missing(&wanted[index])).collect();
    if !missing.is_empty() {
        return Err(missing);
    }

    let mut kept = HashSet::with_capacity(wanted.len());
    for Wanted { key, hash, tenant } in wanted {
        let mut note = |locked: Locked<'_, K, E, D>, is_news: bool| {
            kept.insert(Arc::as_ptr(locked.slot));
            changes.added.extend(is_news.then(|| Arc::clone(&locked.record.tenant)));
        };
        if let Some(mut locked) = table.get(*hash, key) {
            let was_leaving = locked.retain(effects);
            note(locked, was_leaving);
            continue;
        }
        if let Some(tenant) = tenant {
            note(table.add(*hash, Arc::clone(tenant), effects), true);
        }
    }
    let unwanted = table.present().filter(|locked| !kept.contains(&Arc::as_ptr(locked.slot)));
    let unwanted: Vec<_> = unwanted
        .map(|locked| (Arc::clone(locked.slot), Arc::clone(&locked.record.tenant)))
        .collect();
    for (slot, tenant) in unwanted {
        if table.release(&slot, effects) {
            changes.removed.push(tenant);
        }
    }
    Ok(changes)
}

impl<K: Clone, D> Changes<Arc<Tenant<K, D>>> {
    fn keys(self) -> Changes<K> {
        let keys = |tenants: Vec<Arc<Tenant<K, D>>>| {
            tenants.iter().map(|tenant| tenant.key.clone()).collect()
        };
        Changes { added: keys(self.added), removed: keys(self.removed) }
    }
}
