use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Pat, Result, Token};

/// The value of `on` or `except`: a match arm, for a reference to the error.
pub(crate) struct Pattern {
    pattern: Pat,
    guard: Option<Expr>,
}

impl Parse for Pattern {
    fn parse(input: ParseStream) -> Result<Self> {
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { pattern, guard })
    }
}

impl Pattern {
    /// Parses, and refuses what was meant for `when`.
    pub(super) fn read(input: ParseStream) -> Result<Self> {
        let ahead = input.fork();
        if let Ok(Expr::Closure(closure)) = ahead.parse() {
            let read_as_pattern = input.fork().parse::<Self>().is_ok_and(|p| p.guard.is_some());
            if ahead.is_empty() && !read_as_pattern && !starts_like_variant(&closure) {
                let message = "expected a pattern such as `Error::Busy`; for a closure, use `when`";
                return Err(Error::new_spanned(closure, message));
            }
        }
        let read: Self = input.parse()?;
        match &read.pattern {
            Pat::Ident(binding)
                if read.guard.is_none()
                    && binding.subpat.is_none()
                    && !is_constant(&read.pattern) =>
            {
                let name = &binding.ident;
                let message = format!(
                    "as a pattern, `{name}` matches every error; for a function, write `when = {name}`"
                );
                Err(Error::new_spanned(name, message))
            }
            _ => Ok(read),
        }
    }
}

/// `| A | B` is a pattern with a leading bar, although it also reads as a closure.
fn starts_like_variant(closure: &syn::ExprClosure) -> bool {
    closure.inputs.first().is_some_and(|first| {
        is_constant(first) || matches!(first, Pat::TupleStruct(_) | Pat::Struct(_))
    })
}

impl ToTokens for Pattern {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let alternatives = match &self.pattern {
            Pat::Or(or) => or.cases.iter().collect(),
            single => vec![single],
        };
        // Variants match through a reference by themselves. Constants and strings do not.
        let alternatives = alternatives.into_iter().map(|pattern| match pattern {
            _ if is_constant(pattern) => {
                code_at!(syn::spanned::Spanned::span(pattern)=> &(#pattern))
            }
            _ => pattern.to_token_stream(),
        });
        let guard = self.guard.iter();
        tokens.extend(code!(#(#alternatives)|* #(if #guard)*));
    }
}

fn is_constant(pattern: &Pat) -> bool {
    match pattern {
        Pat::Lit(_) | Pat::Path(_) | Pat::Range(_) => true,
        Pat::Ident(name) => {
            name.subpat.is_none() && name.ident.to_string().starts_with(char::is_uppercase)
        }
        _ => false,
    }
}
