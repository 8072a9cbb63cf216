//! When a call stops.

#[cfg(feature = "test-util")]
mod budget;
mod cancel;
#[cfg(feature = "test-util")]
mod counts;
#[cfg(feature = "tokio")]
mod cutoff;
#[cfg(feature = "tokio")]
mod deadline;
#[cfg(feature = "test-util")]
mod default_limit;
#[cfg(feature = "test-util")]
mod time_left;
#[cfg(feature = "tokio")]
mod timeout;
