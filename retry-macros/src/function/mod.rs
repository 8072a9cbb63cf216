//! The annotated function. Its body stays as tokens, so that errors land in it and a half-typed one
//! keeps its completions.

mod bindings;
mod body;
mod docs;
mod output;
mod returned;
mod unretried;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Result, Signature, Token, Visibility};

use crate::options::Options;
use crate::syntax::tokens::{contains_ident, inside, is_ident, may_contain, regroup, ungroup};
use crate::target::{Binding, Target};
use body::Body;

pub(crate) struct Function {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    defaultness: Option<Token![default]>,
    pub(crate) signature: Signature,
    inner_attributes: Vec<Attribute>,
    /// The block that is retried. Of several returned futures, the last that is not yet expanded.
    body: Body,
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
                "`#[retry]` goes on a function, or with shared options on an `impl`, a `trait` or \
                 an inline `mod`; move it there",
            )
        })?;
        let body = match input.parse().map(ungroup) {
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
        let body = Body::last(&signature, regroup(&body, statements));
        Ok(Self { attributes, visibility, defaultness, signature, inner_attributes, body })
    }

    pub(crate) fn is_async(&self) -> bool {
        self.body.is_async
    }

    /// Whether the function returns before the attempts begin.
    pub(crate) fn returns_future(&self) -> bool {
        self.body.is_returned_future()
    }

    /// Once every block is expanded, makes any other future that it returns a compile error.
    pub(crate) fn refuse_other_futures(&mut self, krate: &TokenStream) {
        if self.returns_future() {
            let body = unretried::refuse_other_futures(&self.body.whole_body(), krate);
            self.body = Body::whole(body, false);
        }
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.path().is_ident(name))
    }

    pub(crate) fn whole_body(&self) -> TokenStream {
        self.body.whole_body().stream()
    }

    /// `#[cached]` moves the body to a new function, `name_no_cache`, and copies our attribute to
    /// that and to the wrappers that call it. Retrying those too would multiply the attempts.
    pub(crate) fn is_cache_wrapper(&self) -> bool {
        if !may_contain(&self.body.block, "__cached_result") {
            return false;
        }
        let name = self.signature.ident.unraw().to_string();
        let original = format!("{}_no_cache", name.strip_suffix("_prime_cache").unwrap_or(&name));
        let body = inside(&self.body.block);
        // Its sibling macros declare that function in the wrapper, and without the attribute.
        let declares_original =
            |pair: &[TokenTree]| is_ident(pair.first(), "fn") && is_ident(pair.last(), &original);
        let is_original_retried = (body.windows(2).position(declares_original))
            .is_none_or(|index| contains_ident(&body[..index], "retry"));
        let has = |name| contains_ident(&body, name);
        is_original_retried && has("__cached_result") && has(&original)
    }

    /// Makes options that mention `self` work in the body.
    pub(crate) fn adopt(&self, options: TokenStream) -> TokenStream {
        self.body.adopt(options)
    }

    /// `self`, every name that the parameters bind, and the locals before a returned future.
    pub(crate) fn argument_names(&self) -> Vec<Ident> {
        bindings::declare(&mut self.signature.clone(), &mut self.body.clone(), &[], &|_| false)
            .into_iter()
            .map(|binding| binding.name)
            .collect()
    }

    /// The statements of the block that is retried.
    pub(crate) fn body(&self) -> &Group {
        &self.body.block
    }

    /// Adds the paragraph that says how the function retries.
    pub(crate) fn document(&mut self, options: &Options) {
        docs::append(&mut self.attributes, &self.inner_attributes, options, self.body.is_async);
    }

    /// The current body. The variables that `needs_mut` picks are made mutable.
    pub(crate) fn target(
        &mut self,
        options: &Options,
        needs_mut: &dyn Fn(&Binding) -> bool,
    ) -> Target {
        let once = options.once_bindings();
        let bindings = bindings::declare(&mut self.signature, &mut self.body, &once, needs_mut);
        let name = self.signature.ident.unraw().to_string();
        let written = self.body.written_braces().map(Group::span);
        Target {
            body: self.body.block.to_token_stream(),
            as_written: self.body.block.to_token_stream(),
            braces: written.unwrap_or(self.body.block.span()),
            // rust-analyzer shows macros no source, and has no error to underline.
            span: written.unwrap_or(Span::call_site()),
            is_async: self.body.is_async,
            is_returned: self.returns_future(),
            output: self.output(),
            name: name.to_token_stream(),
            may_lend: self.may_lend(&bindings),
            bindings,
        }
    }

    /// Puts `statements` in the body. Returns `false` if there is no earlier one to move on to.
    pub(crate) fn replace_body(&mut self, statements: TokenStream) -> bool {
        self.body.replace_and_move_on(statements)
    }

    /// The function, once every body is replaced, with `first` at its very start.
    pub(crate) fn rebuild(self, first: &TokenStream) -> TokenStream {
        let Self { attributes, visibility, defaultness, signature, inner_attributes, body } = self;
        let body = body.whole_body();
        let statements = body.stream();
        // With the user's braces the item is still theirs, so `dead_code` still fires.
        let body = regroup(&body, code!(#(#inner_attributes)* #first #statements));
        code!(#(#attributes)* #visibility #defaultness #signature #body).into_token_stream()
    }
}
