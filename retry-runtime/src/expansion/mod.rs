//! Small functions that steer type inference and borrowing in the code that the macros write.

#[cfg(target_has_atomic = "ptr")]
mod budget;
mod events;
mod hook;
mod jitter;
mod lost;
mod policy;
mod returned;

use core::marker::PhantomData;

#[cfg(target_has_atomic = "ptr")]
pub use budget::{budget, static_budget};
pub use events::{FinishEvent, RecoverEvent, RetryEvent, finish_event, recover_event, retry_event};
pub use hook::hook_now;
pub use jitter::JitterValue;
#[cfg(feature = "test-util")]
pub use lost::{are_any_lost, is_lossy};
pub use policy::{AsPolicy, Found, StartPolicy};
pub use returned::{MayFail, Returned};

use crate::outcome::{Fallible, Outcome};

/// Calls an attempt. As `FnOnce`, the closure may return a borrow of what it captures.
#[inline(always)]
pub fn attempt<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Runs a whole loop. If the body consumes a variable, the `FnMut` bound puts the error on that use,
/// and rustc shows the comment below with it.
#[inline(always)]
pub fn repeatable<R>(
    mut retries: impl FnMut() -> R, // The body may run again: borrow the value, or add `clone(its_name)` to the options.
) -> R {
    retries()
}

/// Calls an option's closure. The argument comes first, so the closure needs no type annotation.
#[inline(always)]
pub fn apply<A, R>(argument: A, closure: impl FnOnce(A) -> R) -> R {
    closure(argument)
}

/// Like `apply`, for a closure with two parameters.
#[inline(always)]
pub fn apply_two<A, B, R>(first: A, second: B, closure: impl FnOnce(A, B) -> R) -> R {
    closure(first, second)
}

// These stand in for trait methods. With the associated type as a parameter, a type that lacks the
// trait gets one error rather than one for each mention.

/// [`Outcome::value`].
#[inline(always)]
pub fn value<O: Outcome<Value = T>, T>(outcome: &O) -> Option<&T> {
    outcome.value()
}

/// [`Fallible::error`].
pub fn error<O: Fallible<Error = E>, E>(outcome: &O) -> Option<&E> {
    outcome.error()
}

/// [`Fallible::into_error`].
pub fn into_error<O: Fallible<Error = E>, E>(outcome: O) -> Result<E, O> {
    outcome.into_error()
}

/// [`Fallible::from_error`].
pub fn from_error<O: Fallible<Error = E>, E>(error: E) -> O {
    O::from_error(error)
}

/// Stands for the output of a future whose type is an alias. A `return` of one of its `None`s, never
/// taken, tells rustc what that output is.
#[derive(Debug)]
pub struct Returns<R>(PhantomData<fn() -> R>);

impl<R> Returns<R> {
    /// The witness.
    pub const TYPE: Self = Self(PhantomData);

    /// No value of the type.
    #[inline(always)]
    pub fn value(&self) -> Option<R> {
        None
    }

    /// No future of the type.
    #[inline(always)]
    pub fn future<F: Future<Output = R>>(&self) -> Option<F> {
        None
    }
}
