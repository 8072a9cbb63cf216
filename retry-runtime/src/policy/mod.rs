//! Policies: which waits come, and when they end.

mod back_off;
mod builders;
mod data;
pub(crate) mod delay_list;
#[cfg(feature = "std")]
mod erased;
mod execution;
mod iter;
mod jitter;
pub(crate) mod limits;
mod preview;
pub(crate) mod progress;
pub(crate) mod rules;
pub(crate) mod schedule;

pub(crate) use back_off::BuiltIn;
pub use back_off::{BackOff, BackOffExecution};
pub use builders::{
    DecorrelatedBackOff, DelaysBackOff, ExponentialBackOff, FibonacciBackOff, FixedBackOff,
    LinearBackOff,
};
pub(crate) use data::DEFAULT_MAX_ATTEMPTS;
pub use data::Policy;
#[cfg(feature = "std")]
pub use erased::DynBackOff;
pub use execution::PolicyExecution;
pub use iter::{IterBackOff, IterExecution};
pub use jitter::Jitter;
