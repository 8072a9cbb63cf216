//! Tells a schedule's argument that is known only at run time from a constant one.
//!
//! Only tokens can be asked. A constant that is taken for a variable works all the same, without its
//! check. A variable that is taken for a constant is a compile error.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use retry_runtime::__language::{Control, Word};
use syn::Expr;

use super::{Entry, Once};
use crate::syntax::expr::ungroup;
use crate::syntax::mentions;

/// The variables that options can see.
#[derive(Clone)]
pub(crate) enum Variables {
    /// `self`, a function's parameters and its `once` variables.
    Listed(Vec<Ident>),
    /// Those round a `retrying!`, or of the functions in a block, which cannot be seen from here.
    Unknown,
}

/// Words in lower case that a constant expression may hold.
const NOT_VARIABLES: [&str; 24] = [
    "as", "const", "else", "false", "if", "let", "match", "true", "_", "bool", "f32", "f64", "i8",
    "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

impl Variables {
    /// Options come in any order, so `once` is looked for before the others are read.
    pub(super) fn with_once(mut self, entries: &[&Entry]) -> Self {
        if let Self::Listed(names) = &mut self {
            let lists =
                entries.iter().filter(|entry| entry.word() == Some(Word::Control(Control::Once)));
            for list in lists.filter_map(|entry| Once::read_all(entry).ok()) {
                names.extend(list.into_iter().map(|once| once.name));
            }
        }
        self
    }

    pub(super) fn are_used_in(&self, expr: &Expr) -> bool {
        !matches!(ungroup(expr), Expr::Lit(_) | Expr::Const(_))
            && self.are_among(expr.to_token_stream())
    }

    pub(super) fn are_among(&self, tokens: TokenStream) -> bool {
        mentions(tokens).iter().any(|used| match self {
            Self::Listed(names) => names.iter().any(|name| used.is_of(name)),
            // In `secs(5)`, the name is far more often a `const fn` than a closure.
            Self::Unknown => {
                used.is_value
                    && !used.name().contains(char::is_uppercase)
                    && !NOT_VARIABLES.contains(&used.name())
            }
        })
    }
}
