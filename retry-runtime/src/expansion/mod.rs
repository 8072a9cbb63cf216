//! Small functions that steer type inference and borrowing in the code that `#[retry]` writes.

mod hook;

use core::marker::PhantomData;

pub use hook::hook_now;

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

/// Stands for a return type that cannot be written out, because it holds an `impl Trait` or hides
/// behind an alias. A `return` of one of its `None`s, never taken, tells rustc what the type is.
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
