//! `#[retry]` and `retrying!`, of `reattempt`. Depend on that crate, which re-exports them.
//!
//! The `stages`, in order: read a `function` or an `expression` and its `options`, `check` one against
//! the other, make a `target` of it, then `expand`, or else report the `errors`. A `block` only hands
//! its options down to the functions in it.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[macro_use]
mod code;

mod block;
mod check;
mod errors;
mod expand;
mod expression;
mod function;
mod options;
mod stages;
mod state;
mod syntax;
mod target;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

#[doc = include_str!("retry.md")]
#[proc_macro_attribute]
pub fn retry(options: TokenStream, item: TokenStream) -> TokenStream {
    stages::attribute(options.into(), item.into()).into()
}

#[doc = include_str!("retrying.md")]
#[proc_macro]
pub fn retrying(input: TokenStream) -> TokenStream {
    stages::expression(input.into()).into()
}
