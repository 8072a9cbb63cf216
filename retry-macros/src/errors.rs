use std::fmt::Display;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::Error;

/// Every mistake found so far, so that they are reported together.
#[derive(Default)]
pub(crate) struct Errors(Vec<Error>);

impl Errors {
    pub(crate) fn add(&mut self, at: impl ToTokens, message: impl Display) {
        self.0.push(Error::new_spanned(at, message));
    }

    pub(crate) fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    /// An error that the function's `own` options do not give by themselves comes from its block's.
    pub(crate) fn blame_block_unless_in(&mut self, own: &Self, function: &Ident) {
        for error in &mut self.0 {
            if own.0.iter().all(|own| own.to_string() != error.to_string()) {
                let message = format!("the block's options do not fit `{function}`: {error}");
                *error = Error::new(error.span(), message);
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for error in &self.0 {
            tokens.extend(error.to_compile_error());
        }
    }
}
