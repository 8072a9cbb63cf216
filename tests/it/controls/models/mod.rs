//! Random options and outcomes, against a plain reading of the reference.

#[cfg(feature = "test-util")]
mod model;
#[cfg(feature = "test-util")]
mod nested_model;
#[cfg(feature = "test-util")]
mod streak_model;
