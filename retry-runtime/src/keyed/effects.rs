//! Work that is decided under a lock and done after it, because it can run the user's code: their
//! destructors, their wakers, or a future that a closed runtime drops on the spot.

use std::sync::Arc;
use std::task::Waker;

use tokio_util::sync::CancellationToken;

/// `S` is a slot, and `G` whatever is to be dropped.
pub(super) enum Effect<S, G> {
    StartDriver(Arc<S>),
    /// Carries out the removal with this number after the release delay, unless the token is
    /// cancelled first.
    RemoveLater(Arc<S>, u64, CancellationToken),
    Cancel(CancellationToken),
    Wake(Waker),
    Drop(G),
}
