//! The policy language. The attribute, text and serde each read their own syntax, look words up in
//! the [`vocabulary`], and put [`Value`]s into a [`Draft`], which applies the rules.
//!
//! Most programs never read or print a policy, yet this is two thirds of the crate's machine code.
//! So functions here are generic or `#[inline]`: code is then generated only where one is used.

mod advice;
mod delays;
mod display;
mod draft;
mod error;
mod scanner;
#[cfg(feature = "serde")]
mod serde;
mod suggest;
mod text;
mod value;
mod vocabulary;

pub use draft::Draft;
pub use error::PolicyError;
pub use value::{Setting, Value};
pub use vocabulary::{Control, Dialect, Field, Kind, Word};
