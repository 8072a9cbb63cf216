//! Policies: which waits come, and when they end.

mod back_off;
mod builders;
mod data;
#[cfg(feature = "std")]
mod erased;
mod execution;
mod iter;
mod jitter;
pub(crate) mod rules;
pub(crate) mod schedule;

pub(crate) use back_off::BuiltIn;
#[cfg(feature = "keyed")]
pub(crate) use back_off::forward_execution;
pub use back_off::{BackOff, BackOffExecution};
pub use builders::{
    DecorrelatedBackOff, DelaysBackOff, ExponentialBackOff, FibonacciBackOff, FixedBackOff,
    LinearBackOff,
};
pub use data::Policy;
pub(crate) use data::{DEFAULT_MAX_ATTEMPTS, Limits, OwnedDelays, Terms};
#[cfg(feature = "std")]
pub use erased::DynBackOff;
pub use execution::{PolicyExecution, Run};
pub use iter::{IterBackOff, IterExecution};
pub use jitter::Jitter;
