//! What a call shows to the calls inside it: its retries left, its deadline, the hints that nobody
//! has waited for and, in tests, its virtual clock.
//!
//! A scope is in a thread-local while the call's attempt runs or is being polled. So it follows a
//! future from thread to thread, and other futures on those threads never see it. An inner call
//! looks there only after it has failed, so its success costs nothing.

#[cfg_attr(not(feature = "std"), path = "absent.rs")]
mod thread;

use core::pin::Pin;
use core::task::{Context, Poll};

use crate::clock::{Deadline, Hint};
#[cfg(feature = "test-util")]
use crate::test_util::VirtualClock;
#[cfg(feature = "test-util")]
pub(crate) use thread::current_clock;
pub(crate) use thread::for_each_allowance;
pub use thread::{Entered, Total};

/// What one call shows. `A` is its [`Total`], or `()`: most scopes then take no room in a future.
#[derive(Clone, Debug)]
pub struct Scope<A = ()> {
    total: A,
    #[cfg(feature = "test-util")]
    pub(crate) clock: Option<VirtualClock>,
}

/// What a `total_retries` leaves to the calls under it.
#[derive(Debug)]
pub(crate) struct Allowance {
    pub(crate) retries: u32,
    pub(crate) deadline: Option<Deadline>,
    /// From the calls that gave up without waiting for it. It counts as every call's own.
    pub(crate) hint: Hint,
    /// From the calls that wait for it. It concerns no other call, unless their wait is cut short.
    pub(crate) awaited_hint: Hint,
}

impl Allowance {
    pub(crate) fn new(retries: u32) -> Self {
        Self { retries, deadline: None, hint: Hint::NONE, awaited_hint: Hint::NONE }
    }
}

/// A [`Total`], or `()` for a call without `total_retries`.
pub trait MaybeTotal: Clone {
    /// The total, if there is one.
    fn get(&self) -> Option<&Total>;
}

impl MaybeTotal for () {
    fn get(&self) -> Option<&Total> {
        None
    }
}

impl MaybeTotal for Total {
    fn get(&self) -> Option<&Total> {
        Some(self)
    }
}

impl Scope {
    pub(crate) const EMPTY: Self = Self {
        total: (),
        #[cfg(feature = "test-util")]
        clock: None,
    };

    /// Under virtual time, a scope with a clock of its own, which only the waits inside it move.
    pub(crate) fn with_own_time() -> Self {
        Self {
            total: (),
            #[cfg(feature = "test-util")]
            clock: VirtualClock::branch(),
        }
    }

    pub(crate) fn sharing<A>(self, total: A) -> Scope<A> {
        Scope {
            total,
            #[cfg(feature = "test-util")]
            clock: self.clock,
        }
    }
}

impl<A: MaybeTotal> Scope<A> {
    /// Puts the scope in force on this thread, until the result is dropped.
    pub fn enter(&self) -> Option<Entered> {
        let shows_anything = self.total.get().is_some();
        #[cfg(feature = "test-util")]
        let shows_anything = shows_anything || self.clock.is_some();
        shows_anything.then(|| Entered::new(self))
    }

    /// Puts the scope in force during each poll of `future`.
    pub fn around<F: Future>(self, future: F) -> Scoped<A, F> {
        Scoped { scope: self, future }
    }
}

pin_project_lite::pin_project! {
    /// The future of [`Scope::around`].
    #[derive(Debug)]
    pub struct Scoped<A, F> {
        scope: Scope<A>,
        #[pin]
        future: F,
    }
}

impl<A: MaybeTotal, F: Future> Future for Scoped<A, F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        let _entered = this.scope.enter();
        this.future.poll(cx)
    }
}
