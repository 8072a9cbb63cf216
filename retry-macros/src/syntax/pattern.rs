//! Which variables a pattern declares.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Pat;

use super::tokens::{is_punct, list};

/// The variables that `pattern` declares.
pub(crate) fn declared_by(pattern: &Pat) -> Vec<Ident> {
    let parts = match pattern {
        Pat::Ident(name) => {
            let inner = name.subpat.iter().flat_map(|(_, inner)| declared_by(inner));
            return inner.chain([name.ident.clone()]).collect();
        }
        Pat::Macro(_) | Pat::Verbatim(_) => return bare_names(pattern.to_token_stream()),
        Pat::Guard(syn::PatGuard { pat, .. })
        | Pat::Paren(syn::PatParen { pat, .. })
        | Pat::Reference(syn::PatReference { pat, .. })
        | Pat::Type(syn::PatType { pat, .. }) => vec![&**pat],
        Pat::Or(or) => or.cases.iter().collect(),
        Pat::Slice(syn::PatSlice { elems, .. })
        | Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => elems.iter().collect(),
        Pat::Struct(record) => record.fields.iter().map(|field| &*field.pat).collect(),
        _ => Vec::new(),
    };
    parts.into_iter().flat_map(declared_by).collect()
}

/// The names at any depth that no `.` follows. A macro or a `use` may declare any of them.
pub(crate) fn bare_names(tokens: TokenStream) -> Vec<Ident> {
    let tokens = list(&tokens);
    let names = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => bare_names(group.stream()),
        TokenTree::Ident(name) if !is_punct(tokens.get(index + 1), '.') => vec![name.clone()],
        _ => Vec::new(),
    };
    tokens.iter().enumerate().flat_map(names).collect()
}
