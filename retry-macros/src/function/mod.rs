//! The annotated function. Its body stays as tokens, so that errors land in it and a half-typed one
//! keeps its completions.

mod bindings;
mod mention;
mod output;
mod rename;
mod site;
mod tokens;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Result, Signature, Token, Visibility};

pub(crate) use bindings::{Binding, Holding};
pub(crate) use mention::{Mention, mentions};
pub(crate) use output::Output;
pub(crate) use rename::rename_self;
pub(crate) use site::Site;

pub(crate) struct Function {
    pub(crate) attributes: Vec<Attribute>,
    visibility: Visibility,
    defaultness: Option<Token![default]>,
    pub(crate) signature: Signature,
    inner_attributes: Vec<Attribute>,
    pub(crate) site: Site,
}

impl Function {
    pub(crate) fn read(item: TokenStream) -> Result<Self> {
        Self::parse.parse2(item)
    }

    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        let defaultness = input.parse()?;
        let start = input.span();
        let signature: Signature = input.parse().map_err(|_| {
            Error::new(
                start,
                "`#[retry]` goes on a function or a method; move it to each one that should retry",
            )
        })?;
        let body = match input.parse().map(tokens::ungroup) {
            Ok(TokenTree::Group(body)) if body.delimiter() == Delimiter::Brace => body,
            _ => {
                let name = &signature.ident;
                let message =
                    format!("`{name}` has no body to retry; put `#[retry]` on its implementations");
                return Err(Error::new(name.span(), message));
            }
        };
        let split = |input: ParseStream| Ok((input.call(Attribute::parse_inner)?, input.parse()?));
        let (inner_attributes, statements) = split.parse2(body.stream())?;
        let site = Site::find(&signature, tokens::regroup(&body, statements));
        Ok(Self { attributes, visibility, defaultness, signature, inner_attributes, site })
    }

    /// The name as logs and metrics show it.
    pub(crate) fn name(&self) -> String {
        self.signature.ident.unraw().to_string()
    }

    /// `self` and every name that the parameters bind.
    pub(crate) fn argument_names(&self) -> Vec<Ident> {
        bindings::declare(&mut self.signature.clone(), &mut self.site.clone(), &|_| false)
            .into_iter()
            .map(|binding| binding.name)
            .collect()
    }

    /// The variables that an attempt can capture. Those that `needs_mut` picks are made mutable.
    pub(crate) fn declare(&mut self, needs_mut: &dyn Fn(&Binding) -> bool) -> Vec<Binding> {
        bindings::declare(&mut self.signature, &mut self.site, needs_mut)
    }

    /// The function with `first` at its very start, and `statements` in place of what is retried.
    pub(crate) fn rebuild(self, first: &TokenStream, statements: TokenStream) -> TokenStream {
        let Self { attributes, visibility, defaultness, signature, inner_attributes, site } = self;
        let body: Group = site.replace(statements);
        let statements = body.stream();
        // With the user's braces the item is still theirs, so `dead_code` still fires.
        let body = tokens::regroup(&body, code!(#(#inner_attributes)* #first #statements));
        code!(#(#attributes)* #visibility #defaultness #signature #body).into_token_stream()
    }
}
