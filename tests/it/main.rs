//! One binary for all integration tests, so that they link once.

#![cfg(feature = "std")]

#[macro_use]
mod support;

#[cfg(all(feature = "keyed", feature = "test-util", feature = "tracing"))]
mod combinations;
mod config;
mod controls;
mod cost;
mod forms;
#[cfg(feature = "keyed")]
mod keyed;
#[cfg(feature = "tracing")]
mod logs;
mod policies;
mod real;
mod shapes;
mod state;
