//! Work that is decided under a lock and done after it, because it can run the user's code: their
//! destructors, their wakers, or a future that a closed runtime drops on the spot.

use std::boxed::Box;
use std::cell::RefCell;
use std::sync::Arc;
use std::task::Waker;
use std::vec::Vec;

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

/// Anything that is held only to be dropped. Its destructor must not panic.
pub(super) type Garbage = Box<dyn Send>;

std::thread_local! {
    /// `Some` while `dispose` is running on this thread.
    static QUEUED: RefCell<Option<Vec<Garbage>>> = const { RefCell::new(None) };
}

/// Drops `garbage` now, or, if this is called from within such a drop, right after that one.
///
/// One key's data may hold the guard of another, whose data holds a third's, and so on. Dropping each
/// inside the one before would overflow the stack.
pub(super) fn dispose(garbage: Garbage) {
    let is_outermost = QUEUED.try_with(|queued| {
        let mut queued = queued.borrow_mut();
        let is_outermost = queued.is_none();
        queued.get_or_insert_default().push(garbage);
        is_outermost
    });
    if is_outermost == Ok(true) {
        while let Some(next) = QUEUED.with_borrow_mut(|queued| queued.as_mut()?.pop()) {
            drop(next);
        }
        QUEUED.set(None);
    }
}
