//! `retrying!(OPTIONS, CLOSURE)`. The closure is taken apart, and its body written into the loop.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, Expr, ExprClosure, Result, ReturnType};

use crate::errors::Errors;
use crate::options::{Entry, Options};
use crate::syntax::closure::{braced, braces_round, parse_leniently};
use crate::syntax::expr::{ends_in_async_block, sole_expression};
use crate::syntax::tokens::{contains_ident, inside, is_ident, is_punct, list, may_hold_borrow};
use crate::target::{Binding, Origin, Output, OutputSource, Target};

pub(crate) struct Expression {
    pub(crate) body: TokenStream,
    as_written: TokenStream,
    /// Of the `||`.
    span: Span,
    output: ReturnType,
    pub(crate) is_async: bool,
    is_move: bool,
}

impl Expression {
    /// Returns the options too, so that their mistakes are reported even if the closure has one.
    pub(crate) fn read(tokens: TokenStream, errors: &mut Errors) -> (TokenStream, Option<Self>) {
        let (options, closure) = Entry::split_off_closure(tokens);
        (options, errors.keep(parse_closure(closure).and_then(Self::from_closure)))
    }

    fn from_closure(closure: ExprClosure) -> Result<Self> {
        if !closure.inputs.is_empty() {
            let message = "the closure takes no parameters; use variables directly, and for the \
                           attempt's number add `attempt = n`";
            return Err(Error::new_spanned(&closure.inputs, message));
        }
        let (mut is_async, mut is_move) = (closure.asyncness.is_some(), closure.capture.is_some());
        let mut body = closure.body.to_token_stream();
        match sole_expression(&closure.body) {
            _ if is_async => {}
            Expr::Async(block) => {
                (is_async, is_move) = (true, is_move || block.capture.is_some());
                body = block.block.to_token_stream();
            }
            // `|| { let copy = ..; async move { .. } }`: each attempt makes its future and awaits it.
            whole @ Expr::Block(block) if ends_in_async_block(whole) => {
                (is_async, body) = (true, code!(let __future = #body; __future.await));
                body = braced(block.block.brace_token.span.join(), body).into_token_stream();
            }
            _ => refuse_await(&body)?,
        }
        Ok(Self {
            body,
            as_written: closure.body.to_token_stream(),
            span: closure.inputs_begin.span,
            output: closure.output,
            is_async,
            is_move,
        })
    }

    pub(crate) fn target(&self, options: &Options) -> Target {
        let mut bindings = options.once_bindings();
        let origin =
            if self.is_async && self.is_move { Origin::Rebindable } else { Origin::Outside };
        for name in &options.clone {
            let is_of_attempt = options.attempt_names().contains(name);
            if !is_of_attempt && bindings.iter().all(|binding| binding.name != *name) {
                let origin = if name == "self" { Origin::Outside } else { origin };
                bindings.push(Binding::untyped(name.clone(), origin));
            }
        }
        let written = match &self.output {
            ReturnType::Type(_, ty) => ty.to_token_stream(),
            ReturnType::Default => code_at!(self.span=> _),
        };
        Target {
            body: self.body.clone(),
            as_written: self.as_written.clone(),
            braces: braces_round(&self.body, self.span),
            span: self.span,
            is_async: self.is_async,
            is_returned: false,
            output: Output { written, source: OutputSource::Inference },
            name: code!(::core::concat!(::core::file!(), ":", ::core::line!())),
            bindings,
            may_lend: matches!(self.output, ReturnType::Default) || may_hold_borrow(&self.output),
        }
    }

    /// The whole expression, round the statements that make the call.
    pub(crate) fn wrap(&self, call: &TokenStream) -> TokenStream {
        // A bare async block at a function's end would make clippy ask for an `async fn`.
        let identity = code!(::core::convert::identity);
        match (self.is_async, self.is_move) {
            (true, true) => code!(#identity(async move { #call })),
            (true, false) => code!(#identity(async { #call })),
            (false, true) => code!((move || { #call })()),
            (false, false) => code!({ #call }),
        }
    }
}

fn parse_closure(tokens: TokenStream) -> Result<ExprClosure> {
    const NEEDS_CLOSURE: &str =
        "`retrying!` ends with the code to retry, as a closure: `|| ..` or `async || ..`";
    let parser = |input: syn::parse::ParseStream| {
        if input.is_empty() {
            return Err(Error::new(Span::call_site(), NEEDS_CLOSURE));
        }
        let closure = match parse_leniently(input)? {
            Expr::Group(group) => *group.expr,
            expr => expr,
        };
        let Expr::Closure(closure) = closure else {
            return Err(Error::new_spanned(closure, NEEDS_CLOSURE));
        };
        input.parse::<Option<syn::Token![,]>>()?;
        let rest: TokenStream = input.parse()?;
        if !rest.is_empty() {
            return Err(Error::new_spanned(rest, "the closure comes last; move this before it"));
        }
        Ok(closure)
    };
    syn::parse::Parser::parse2(parser, tokens)
}

/// rustc would refuse it too, but with advice about a closure that the user cannot see.
fn refuse_await(body: &TokenStream) -> Result<()> {
    fn find(tokens: &[TokenTree]) -> Option<Span> {
        (0..tokens.len()).find_map(|index| match &tokens[index] {
            TokenTree::Group(group) => find(&inside(group)),
            dot if is_punct(Some(dot), '.') && is_ident(tokens.get(index + 1), "await") => {
                Some(tokens[index + 1].span())
            }
            _ => None,
        })
    }
    let tokens = list(body);
    match find(&tokens).filter(|_| !contains_ident(&tokens, "async")) {
        Some(span) => Err(Error::new(
            span,
            "`.await` needs an async closure; write `retrying!(async || ..).await`",
        )),
        None => Ok(()),
    }
}
