//! How the waits are chosen and made.

mod executors;
#[cfg(feature = "test-util")]
mod settings;
#[cfg(all(feature = "test-util", feature = "tokio"))]
mod traps;
