use std::borrow::Borrow;
use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, Weak};
use std::vec::Vec;

use super::settings::Tenant;
use super::supervisor::Supervisor;
use super::{Key, Status};

/// Keeps one task running for each key, and restarts each after a failure at its own pace.
///
/// `K` is the key, `E` the routine's error and `D` the data of a key. The handle is cheap to clone
/// and works from any thread. Dropping the last one stops everything, so a routine or a listener
/// should hold a [`WeakKeyed`].
///
/// ```
/// use reattempt::{ExponentialBackOff, Keyed};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() {
/// let peers = Keyed::builder(|address: String, stop| async move {
///     println!("serving {address}");
///     stop.cancelled().await;
///     std::io::Result::Ok(())
/// })
/// .retry(ExponentialBackOff::new())
/// .build();
///
/// peers.insert("north".to_owned());
/// assert!(peers.contains("north"));
/// peers.shutdown().await;
/// # }
/// ```
pub struct Keyed<K, E, D = ()>(Arc<Owner<K, E, D>>);

/// Shared by handles alone, so that it is dropped with the last of them.
struct Owner<K, E, D>(Arc<Supervisor<K, E, D>>);

impl<K, E, D> Drop for Owner<K, E, D> {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl<K, E, D> Keyed<K, E, D> {
    pub(super) fn new(supervisor: Arc<Supervisor<K, E, D>>) -> Self {
        Self(Arc::new(Owner(supervisor)))
    }

    pub(super) fn supervisor(&self) -> &Arc<Supervisor<K, E, D>> {
        &self.0.0
    }

    /// Stops all routines and keeps the keys. Keys inserted or restarted meanwhile wait too.
    pub fn pause(&self) {
        self.supervisor().set_paused(true);
    }

    /// Starts the keys that were running or waiting, now, each at its place in its backoff.
    pub fn resume(&self) {
        self.supervisor().set_paused(false);
    }

    /// Removes every key with no release delay, and returns when every routine has ended. The
    /// supervisor takes no keys after that.
    pub async fn shutdown(&self) {
        self.supervisor().close();
        self.supervisor().drained().await;
    }

    /// A handle that does not keep the supervisor running.
    pub fn downgrade(&self) -> WeakKeyed<K, E, D> {
        WeakKeyed(Arc::downgrade(&self.0))
    }

    fn tenants(&self) -> Vec<Arc<Tenant<K, D>>> {
        self.supervisor().read().present().map(|locked| Arc::clone(&locked.record.tenant)).collect()
    }
}

impl<K: Key, E, D> Keyed<K, E, D> {
    /// Runs `key` again now, once its current run has stopped. Says whether the key is present.
    ///
    /// It keeps its data and its place in the backoff. A key that had given up gets a fresh backoff.
    pub fn restart<Q>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let hash = self.supervisor().hash(key);
        self.supervisor().change(|table, effects| {
            table.get(hash, key).map(|locked| table.restart(locked, effects)).is_some()
        })
    }

    /// Like [`restart`](Self::restart), with new data, a new policy and no history.
    pub fn reset<Q>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let Some(old) = self.tenant(key) else { return false };
        let new = self.supervisor().settings.tenant(old.key.clone());
        let hash = self.supervisor().hash(key);
        self.supervisor().change(|table, effects| {
            let Some(mut locked) = table.get(hash, key) else { return false };
            locked.rehouse(Arc::clone(&new), effects);
            table.restart(locked, effects);
            true
        })
    }

    /// Restarts the keys that `matches` picks, and says how many.
    pub fn restart_where(&self, mut matches: impl FnMut(&K) -> bool) -> usize {
        self.tenants()
            .iter()
            .filter(|tenant| matches(&tenant.key) && self.restart(&tenant.key))
            .count()
    }

    /// Resets the keys that `matches` picks, and says how many.
    pub fn reset_where(&self, mut matches: impl FnMut(&K) -> bool) -> usize {
        self.tenants()
            .iter()
            .filter(|tenant| matches(&tenant.key) && self.reset(&tenant.key))
            .count()
    }

    /// Whether `key` is present. It still is during its release delay.
    pub fn contains<Q>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        self.tenant(key).is_some()
    }

    /// The keys that are present, in no particular order.
    pub fn keys(&self) -> Vec<K> {
        self.tenants().iter().map(|tenant| tenant.key.clone()).collect()
    }

    /// A clone of the data of `key`.
    pub fn data<Q>(&self, key: &Q) -> Option<D>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
        D: Clone,
    {
        self.tenant(key).map(|tenant| tenant.data.clone())
    }

    /// What `key` is doing.
    pub fn status<Q>(&self, key: &Q) -> Option<Status<E>>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let hash = self.supervisor().hash(key);
        let table = self.supervisor().read();
        table.get(hash, key).map(|locked| locked.status(table.is_paused))
    }

    /// What every key is doing, in no particular order.
    pub fn statuses(&self) -> Vec<(K, Status<E>)> {
        let table = self.supervisor().read();
        let statuses: Vec<_> = (table.present())
            .map(|locked| (Arc::clone(&locked.record.tenant), locked.status(table.is_paused)))
            .collect();
        drop(table);
        statuses.into_iter().map(|(tenant, status)| (tenant.key.clone(), status)).collect()
    }

    fn tenant<Q>(&self, key: &Q) -> Option<Arc<Tenant<K, D>>>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let hash = self.supervisor().hash(key);
        self.supervisor().read().get(hash, key).map(|locked| Arc::clone(&locked.record.tenant))
    }
}

impl<K, E, D> Clone for Keyed<K, E, D> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<K, E, D> fmt::Debug for Keyed<K, E, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyed")
            .field("name", &self.supervisor().settings.name)
            .finish_non_exhaustive()
    }
}

/// A [`Keyed`] handle that does not keep the supervisor running, for its own routines and listeners.
pub struct WeakKeyed<K, E, D = ()>(Weak<Owner<K, E, D>>);

impl<K, E, D> WeakKeyed<K, E, D> {
    /// A full handle, unless the last one has been dropped.
    pub fn upgrade(&self) -> Option<Keyed<K, E, D>> {
        self.0.upgrade().map(Keyed)
    }
}

impl<K, E, D> Clone for WeakKeyed<K, E, D> {
    fn clone(&self) -> Self {
        Self(Weak::clone(&self.0))
    }
}

impl<K, E, D> fmt::Debug for WeakKeyed<K, E, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeakKeyed").finish_non_exhaustive()
    }
}
