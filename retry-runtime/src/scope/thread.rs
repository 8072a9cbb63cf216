//! The scope that is in force on this thread.

use std::cell::RefCell;
use std::mem::{self, ManuallyDrop};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Allowance, MaybeTotal, Scope};

/// The innermost total and the innermost virtual clock, which may come from different calls.
type Current = Scope<Option<Total>>;

const NOTHING: Current = Scope {
    total: None,
    #[cfg(feature = "test-util")]
    clock: None,
};

std::thread_local! {
    /// With no destructor it is never torn down, so limits hold in other locals' destructors too.
    /// Nothing leaks, because it is empty again when the outermost scope is left.
    static CURRENT: RefCell<ManuallyDrop<Current>> = const { RefCell::new(ManuallyDrop::new(NOTHING)) };
}

/// The retries that one call shares with the calls inside it. It is in force on one thread at a
/// time, so the lock only keeps a future `Send`.
#[derive(Clone, Debug)]
pub struct Total(Arc<Mutex<Link>>);

/// The totals in force form a list, from the innermost outwards.
#[derive(Debug)]
struct Link {
    allowance: Allowance,
    outer: Option<Total>,
    #[cfg(feature = "tokio")]
    task: Option<tokio::task::Id>,
}

impl Total {
    pub(crate) fn new(allowance: Allowance) -> Self {
        Self(Arc::new(Mutex::new(Link {
            allowance,
            outer: None,
            #[cfg(feature = "tokio")]
            task: None,
        })))
    }

    pub(crate) fn update(&self, change: impl FnOnce(&mut Allowance)) {
        change(&mut self.link().allowance);
    }

    fn link(&self) -> MutexGuard<'_, Link> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Puts the outer scope back when dropped, also in a panic.
#[derive(Debug)]
pub struct Entered {
    outer: Current,
}

impl Entered {
    pub(super) fn new(scope: &Scope<impl MaybeTotal>) -> Self {
        CURRENT.with_borrow_mut(|current| {
            let outer = Current::clone(current);
            if let Some(total) = scope.total.get() {
                let mut link = total.link();
                link.outer = current.total.replace(total.clone());
                #[cfg(feature = "tokio")]
                (link.task = tokio::task::try_id());
            }
            #[cfg(feature = "test-util")]
            if scope.clock.is_some() {
                current.clock.clone_from(&scope.clock);
            }
            Self { outer }
        })
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.with_borrow_mut(|current| mem::swap(&mut **current, &mut self.outer));
    }
}

/// Visits the allowance of a call's `own` total, and those of the calls round it.
pub(crate) fn for_each_allowance(own: Option<&Total>, visit: &mut dyn FnMut(&mut Allowance)) {
    if let Some(own) = own {
        own.update(&mut *visit);
    }
    let mut next = CURRENT.with_borrow(|current| current.total.clone());
    while let Some(total) = next {
        let mut link = total.link();
        next = link.outer.clone();
        // A sync attempt that blocks on a runtime polls its spawned tasks too, and they are not
        // inside the call.
        #[cfg(feature = "tokio")]
        if link.task != tokio::task::try_id() {
            continue;
        }
        visit(&mut link.allowance);
    }
}

#[cfg(feature = "test-util")]
pub(crate) fn current_clock() -> Option<crate::test_util::VirtualClock> {
    CURRENT.with_borrow(|current| current.clock.clone())
}
