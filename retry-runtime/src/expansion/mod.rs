//! Small functions that steer type inference and borrowing in the code that `#[retry]` writes.

mod hook;
mod jitter;

use core::marker::PhantomData;

pub use hook::hook_now;
pub use jitter::JitterValue;

use crate::{Fallible, Outcome};

/// Calls an attempt. As `FnOnce`, the closure may move what it captures and return a borrow of it.
#[inline(always)]
pub fn attempt<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Calls an option's closure. The argument comes first, so the closure needs no type annotation.
#[inline(always)]
pub fn apply<A, R>(argument: A, closure: impl FnOnce(A) -> R) -> R {
    closure(argument)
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
