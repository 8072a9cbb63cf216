//! Calls inside calls.

#[cfg(all(feature = "test-util", feature = "tokio"))]
mod independence;
#[cfg(feature = "tokio")]
mod layers;
mod total;
