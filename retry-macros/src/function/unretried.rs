//! Refuses a returned future that is no async block, since it would get only one attempt.
//!
//! Tokens cannot tell such a future from a call that never returns. So each is handed to a function
//! that takes only the never type, and rustc reports the others with our message.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Block, Expr, Stmt};

use super::returned::{FUTURE_ADAPTERS, WRAPPERS, is_async, is_in_closure};
use crate::code::at;
use crate::syntax::expr::{is_call_of, last_name};
use crate::syntax::tokens::{
    back, inside, is_among, is_ident, is_in_macro, nested_item_len, regroup, stream,
};

/// `body`, whose async blocks have been expanded. What does not parse is left for rustc to report.
pub(super) fn refuse_other_futures(body: &Group, krate: &TokenStream) -> Group {
    let mut refuser = Refuser { krate, count: 0 };
    let mut tokens = refuser.after_returns(inside(body));
    if let Ok(mut statements) = Block::parse_within.parse2(tokens.clone()) {
        refuser.in_tail(&mut statements);
        tokens = code!(#(#statements)*);
    }
    // The usual body keeps its own tokens.
    if refuser.count == 0 { body.clone() } else { regroup(body, tokens) }
}

struct Refuser<'a> {
    krate: &'a TokenStream,
    count: usize,
}

impl Refuser<'_> {
    /// A `return` in a closure or an async block is not the function's, and one in a macro may not be.
    fn after_returns(&mut self, mut tokens: Vec<TokenTree>) -> TokenStream {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            match token {
                _ if is_in_closure(&tokens, index) => {}
                TokenTree::Group(group)
                    if group.delimiter() == Delimiter::Brace && is_async(&tokens, index) => {}
                TokenTree::Group(_)
                    if is_in_macro(&tokens, index)
                        || is_ident(back(&tokens, index, 3), "macro_rules") => {}
                TokenTree::Group(group) => {
                    tokens[index] = regroup(group, self.after_returns(inside(group))).into();
                }
                _ if is_ident(Some(token), "return") => {
                    let value =
                        |input: ParseStream| Ok((input.parse()?, input.parse::<TokenStream>()?));
                    let after = stream(&tokens[index + 1..]);
                    if let Ok((mut value, rest)) = value.parse2(after) {
                        self.in_value(&mut value);
                        tokens.splice(index + 1.., code!(#value #rest));
                    }
                }
                _ => {}
            }
            index += nested_item_len(&tokens[index..]).max(1);
        }
        stream(&tokens)
    }

    fn in_tail(&mut self, statements: &mut [Stmt]) {
        match statements.last_mut() {
            Some(Stmt::Expr(value, None)) => self.in_value(value),
            Some(last @ Stmt::Macro(syn::StmtMacro { semi_token: None, .. })) => {
                *last = Stmt::Expr(self.refused(last), None);
            }
            _ => {}
        }
    }

    fn in_value(&mut self, value: &mut Expr) {
        match value {
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.in_tail(&mut block.stmts),
            Expr::Group(syn::ExprGroup { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => {
                self.in_value(expr)
            }
            Expr::If(choice) => {
                self.in_tail(&mut choice.then_branch.stmts);
                choice.else_branch.iter_mut().for_each(|(_, other)| self.in_value(other));
            }
            Expr::Match(choice) => {
                choice.arms.iter_mut().for_each(|arm| self.in_value(&mut arm.body))
            }
            Expr::Return(_) => {}
            _ if is_generated(value.to_token_stream()) => {}
            _ => match ready_call(value) {
                Some(call) => *call = self.refused_unless_ready(call),
                None => *value = self.refused(value),
            },
        }
    }

    /// Any function may be called `ready`, so the type decides. The ready futures of std and of
    /// futures have an `into_inner`. For others, lookup finds ours, whose bound gives the error.
    fn refused_unless_ready(&mut self, call: &Expr) -> Expr {
        self.count += 1;
        let (krate, span) = (self.krate, call.span());
        let test = at(span, &code!(|__ready| _ = __ready.into_inner()));
        Expr::Verbatim(code!({
            use #krate::__private as __helpers;
            use __helpers::NotReady as _;
            __helpers::tested(#call, #test)
        }))
    }

    /// With the branch that is never taken, rustc does not call our own code unreachable.
    fn refused(&mut self, value: &dyn ToTokens) -> Expr {
        self.count += 1;
        let (krate, span) = (self.krate, value.span());
        let private = at(span, &code!(#krate::__private));
        Expr::Verbatim(code_at! {span=>
            #private::diverges(if false { #private::never() } else { #value })
        })
    }
}

/// The `ready(..)`, or futures' `ok(..)` or `err(..)`, that `value` is, boxed or not.
fn ready_call(value: &mut Expr) -> Option<&mut Expr> {
    let is_ready = |name: &_| is_among(name, &["ready", "ok", "err"]);
    if matches!(value, Expr::Call(call) if last_name(&call.func).is_some_and(is_ready)) {
        return Some(value);
    }
    let is_wrapper = WRAPPERS.iter().any(|(owner, function)| is_call_of(value, owner, function));
    match value {
        Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. }) => ready_call(expr),
        Expr::MethodCall(call) if is_among(&call.method, &FUTURE_ADAPTERS) => {
            ready_call(&mut call.receiver)
        }
        Expr::Call(call) if is_wrapper => ready_call(call.args.first_mut()?),
        _ => None,
    }
}

/// Whether `tokens` hold a block that we have expanded, or the plumbing of another macro.
fn is_generated(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => is_generated(group.stream()),
        token => matches!(token, TokenTree::Ident(name) if name.to_string().starts_with("__")),
    })
}
