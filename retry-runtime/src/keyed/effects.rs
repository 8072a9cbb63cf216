//! Work that is decided under a lock and done after it, because it can run the user's code: their
//! destructors, their wakers, or a future that a closed runtime drops on the spot.

use std::sync::Arc;
use std::task::Waker;
use std::vec::Vec;

use super::settings::{Streak, Tenant};
use super::slot::Slot;
use super::{CancellationToken, RunError};

pub(super) type Effects<K, E, D> = Vec<Effect<K, E, D>>;

pub(super) enum Effect<K, E, D> {
    Drive(Arc<Slot<K, E, D>>),
    /// Removes the key after the release delay, unless the token calls that off.
    RemoveLater(Arc<Slot<K, E, D>>, u64, CancellationToken),
    Cancel(CancellationToken),
    Wake(Waker),
    Discard(Remains<K, E, D>),
}

/// Held only to be dropped outside the lock.
#[expect(dead_code, reason = "only dropped")]
pub(super) enum Remains<K, E, D> {
    Slot(Arc<Slot<K, E, D>>),
    Tenant(Arc<Tenant<K, D>>),
    History(Option<Streak>, Option<RunError<E>>),
}
