//! Which outcomes are retried, and what a call ends with.

#[cfg(feature = "test-util")]
mod cases;
pub(super) mod causes;
#[cfg(feature = "test-util")]
mod conditions;
#[cfg(feature = "test-util")]
mod hooks;
#[cfg(feature = "test-util")]
mod retry_if;
#[cfg(feature = "test-util")]
mod until;
