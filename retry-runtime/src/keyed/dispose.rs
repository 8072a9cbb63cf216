//! Drops the user's values in a loop, not by recursion.
//!
//! One key's data may hold the guard of another, whose data holds a third's, and so on. Dropping each
//! inside the one before would overflow the stack.

use std::boxed::Box;
use std::cell::RefCell;
use std::vec::Vec;

/// Anything that is held only to be dropped. Its destructor must not panic.
pub(super) type Garbage = Box<dyn Send>;

std::thread_local! {
    /// `Some` while `dispose` is running on this thread.
    static QUEUED: RefCell<Option<Vec<Garbage>>> = const { RefCell::new(None) };
}

/// Drops `garbage` now, or, if this is called from within such a drop, right after that one.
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
