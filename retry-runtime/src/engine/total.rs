//! `total_retries`: one allowance for a call and for every retrying call inside its attempts.
//!
//! While an attempt runs, or is being polled, its call's allowance is on a thread-local stack. An
//! inner call looks there only after it has failed, so its success costs nothing.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::vec::Vec;

use crate::policy::limits::Deadline;
use crate::scope::Scope;

std::thread_local! {
    /// Innermost last.
    static ENTERED: RefCell<Vec<(Task, Total)>> = const { RefCell::new(Vec::new()) };
}

/// The retries that one call has left to share.
#[derive(Clone, Debug)]
pub struct Total(Arc<Allowance>);

#[derive(Debug)]
struct Allowance {
    /// Atomic only so that a future stays `Send`. It is on one thread's stack at a time.
    left: AtomicU32,
    deadline: Option<Deadline>,
}

pub(super) fn new(retries: u32, deadline: Option<&Deadline>) -> Total {
    Total(Arc::new(Allowance { left: AtomicU32::new(retries), deadline: deadline.cloned() }))
}

impl Scope for Total {
    type Guard = Entered;

    fn enter(&self) -> Entered {
        // A destructor may retry while the thread's locals are being torn down.
        let _ = ENTERED.try_with(|entered| entered.borrow_mut().push((task(), self.clone())));
        Entered(())
    }
}

/// Takes the allowance off the stack when dropped, also in a panic.
#[derive(Debug)]
pub struct Entered(());

impl Drop for Entered {
    fn drop(&mut self) {
        let _ = ENTERED.try_with(|entered| entered.borrow_mut().pop());
    }
}

pub(super) fn has_one_left() -> bool {
    let mut has_one = true;
    for_each_in_force(|allowance| has_one &= allowance.left.load(Relaxed) > 0);
    has_one
}

pub(super) fn take_one() {
    for_each_in_force(|allowance| _ = allowance.left.fetch_sub(1, Relaxed));
}

pub(super) fn take_all() {
    for_each_in_force(|allowance| allowance.left.store(0, Relaxed));
}

/// The time until the earliest deadline of the calls whose allowances are in force.
pub(super) fn time_left() -> Option<Duration> {
    let mut earliest = None;
    for_each_in_force(|allowance| {
        let left = allowance.deadline.as_ref().map(Deadline::time_left);
        earliest = earliest.into_iter().chain(left).min();
    });
    earliest
}

/// Leaves out those of another task. A sync attempt that blocks on a runtime polls the runtime's
/// spawned tasks too, and they are not inside the call.
fn for_each_in_force(mut visit: impl FnMut(&Allowance)) {
    let _ = ENTERED.try_with(|entered| {
        let entered = entered.borrow();
        let in_force = entered.iter().filter(|(owner, _)| *owner == task());
        in_force.for_each(|(_, total)| visit(&total.0));
    });
}

#[cfg(feature = "tokio")]
type Task = Option<tokio::task::Id>;
#[cfg(not(feature = "tokio"))]
type Task = Option<core::convert::Infallible>;

fn task() -> Task {
    #[cfg(feature = "tokio")]
    return tokio::task::try_id();
    #[cfg(not(feature = "tokio"))]
    None
}
