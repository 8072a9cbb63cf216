//! A server's hints, and the headers that carry them.

#[cfg(all(feature = "test-util", feature = "tokio"))]
mod cooldown;
#[cfg(feature = "http")]
mod http;
#[cfg(feature = "http")]
mod providers;
#[cfg(feature = "http")]
mod rate_limit;
#[cfg(feature = "test-util")]
mod spread;
