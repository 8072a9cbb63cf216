//! Reads `policy = EXPR`, in two method lookups.
//!
//! The first looks through any pointer or guard until it finds a `BackOff`. The second copies a
//! built-in policy as plain data, which is half the size of its execution, and starts any other.

use crate::engine::Running;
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
    /// A copy, so that the body may change the original.
    #[inline]
    pub fn read_retry_policy(self) -> Policy {
        self.0.copy()
    }
}

/// The second lookup, for a policy that is not built in.
pub trait StartPolicy<B: BackOff + ?Sized> {
    /// A run through it.
    fn read_retry_policy(self) -> Running<B::Execution>;
}

impl<B: BackOff + ?Sized> StartPolicy<B> for Found<'_, B> {
    fn read_retry_policy(self) -> Running<B::Execution> {
        Running(self.0.start())
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __read_policy {
    ($policy:expr) => {{
        use $crate::__private::{AsPolicy as _, StartPolicy as _};
        $crate::__private::Found($policy.as_retry_policy()).read_retry_policy()
    }};
}
