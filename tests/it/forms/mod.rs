//! The ways to retry other than the attribute on one function.

#![deny(warnings)]

mod block;
mod expression;
#[cfg(feature = "test-util")]
mod own_loop;
