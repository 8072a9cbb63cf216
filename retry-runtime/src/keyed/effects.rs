//! Work that is decided under a lock and done after it, because it can run the user's code: their
//! destructors, their wakers, or a future that a closed runtime drops on the spot.

use std::sync::Arc;
use std::task::Waker;

use tokio_util::sync::CancellationToken;

/// `S` is a slot, and `G` whatever is to be dropped.
pub(super) enum Effect<S, G> {
    /// A reload began after the slot's policy was chosen, and did not see it.
    ReloadPolicy(Arc<S>),
    StartDriver(Arc<S>),
    RemoveLater(Arc<S>, Removal),
    Cancel(CancellationToken),
    Wake(Waker),
    Drop(G),
}

/// A removal that waits for the release delay.
#[derive(Clone)]
pub(super) struct Removal {
    /// Tells it from the key's earlier removals, which were called off.
    pub(super) id: u64,
    /// Ends the task that waits.
    pub(super) timer: CancellationToken,
}
