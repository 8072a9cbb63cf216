//! One binary for all integration tests, so that they link once.

#![cfg(feature = "std")]

#[macro_use]
mod support;

mod config;
mod controls;
mod cost;
mod forms;
#[cfg(feature = "keyed")]
mod keyed;
mod policies;
mod real;
mod shapes;
