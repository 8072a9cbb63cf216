//! What `test-util` offers.

#[cfg(feature = "test-util")]
mod fault_variables;
#[cfg(all(feature = "test-util", feature = "tokio"))]
mod interrupt;
#[cfg(feature = "test-util")]
mod lost_reply;
#[cfg(feature = "test-util")]
mod virtual_time;
