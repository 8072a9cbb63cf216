//! The policy language. The attribute, text and serde each read their own syntax, look words up in
//! the [`vocabulary`], and put [`Value`]s into a [`Draft`], which applies the rules.
//!
//! Keep functions here generic or `#[inline]`. One that is neither has code generated for all it
//! calls, in every build, although most programs never read or print a policy.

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
