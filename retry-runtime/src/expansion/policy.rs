//! Makes the engine for `policy = EXPR`, in two method lookups.
//!
//! The first looks through any pointer or guard until it finds a `BackOff`. The second copies a
//! built-in policy as plain data, which is half the size of its execution, and starts any other.

use crate::engine::{Engine, Running, Timed};
use crate::policy::{BackOff, BuiltIn, Policy};

/// The first lookup.
pub trait AsPolicy {
    /// The policy itself.
    #[inline]
    fn as_retry_policy(&self) -> &Self {
        self
    }
}

impl<B: BackOff + ?Sized> AsPolicy for B {}

/// The policy that the first lookup found.
#[derive(Debug)]
pub struct Found<'a, B: ?Sized>(pub &'a B);

impl<B: BuiltIn + ?Sized> Found<'_, B> {
    /// An engine with a copy of it, so that the body may change the original.
    #[inline]
    pub fn into_retry_engine(self) -> Engine<Policy, Timed> {
        Engine::timed(self.0.copy())
    }
}

/// The second lookup, for a policy that is not built in.
pub trait StartPolicy<B: BackOff + ?Sized> {
    /// An engine with a run through it.
    fn into_retry_engine(self) -> Engine<Running<B::Execution>, Timed>;
}

impl<B: BackOff + ?Sized> StartPolicy<B> for Found<'_, B> {
    fn into_retry_engine(self) -> Engine<Running<B::Execution>, Timed> {
        Engine::timed(Running(self.0.start()))
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __engine_for {
    ($policy:expr) => {{
        use $crate::__private::{AsPolicy as _, StartPolicy as _};
        $crate::__private::Found($policy.as_retry_policy()).into_retry_engine()
    }};
}
