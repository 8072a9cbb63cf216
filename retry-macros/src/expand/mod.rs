//! Writes the loop. In outline:
//!
//! ```text
//! let mut retrier = ..;                   policy.rs
//! loop {
//!     let delay = {
//!         let outcome = attempt();        attempt.rs, capture.rs
//!         let verdict = ..;               verdict.rs
//!         if done { break outcome }       decision.rs
//!         on_retry(..)                    hooks.rs
//!     };
//!     sleep(delay);                       wait.rs
//! }
//! ```
//!
//! The outcome's scope ends before the wait, so that it holds no resource meanwhile, and so that
//! one which is not `Send` does not cross an await.

mod attempt;
mod capture;
mod decision;
mod docs;
mod hooks;
mod policy;
mod schedule;
mod verdict;
mod wait;

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, ReturnType};

use crate::function::{Function, Output};
use crate::options::{Callback, Options};
use capture::Captures;

pub(crate) fn function(mut function: Function, options: &Options) -> TokenStream {
    docs::append(&mut function.attributes, options);
    let captures = Captures::new(&mut function, options);
    let krate =
        options.krate.as_ref().map_or_else(|| code!(::reattempt), ToTokens::to_token_stream);
    let expansion = Expansion {
        options,
        private: code!(#krate::__private),
        krate,
        output: function.output(),
        is_async: function.site.is_async,
        captures,
        function: &function,
    };
    let (witness, once) = (expansion.type_witness(), expansion.evaluate_once());
    let call = expansion.call();
    // A returned future may have to outlive `self`, so what is read once is read outside it.
    if function.site.is_returned_future() {
        function.rebuild(&code!(#witness #once), call)
    } else {
        function.rebuild(&TokenStream::new(), code!(#witness #once #call))
    }
}

struct Expansion<'a> {
    function: &'a Function,
    options: &'a Options,
    captures: Captures,
    output: Output,
    is_async: bool,
    /// The path of `reattempt`.
    krate: TokenStream,
    /// The path of its helpers.
    private: TokenStream,
}

impl Expansion<'_> {
    fn call(&self) -> TokenStream {
        let retrier = self.retrier();
        let (attempt, verdict, decide) = (self.attempt(), self.verdict(), self.decide());
        let round = code!(#attempt #verdict #decide);
        let wait = self.wait();
        let round = if self.wait_takes_outcome() {
            let hook = self.on_retry();
            code!(#round #hook #wait)
        } else {
            let round = self.then_on_retry(&round);
            code!(let __delay = { #round __delay }; #wait)
        };
        let finished = self.finish(code!(loop { #round }));
        let (rebound, moves) =
            (self.captures.make_mutable(), self.captures.feign_moves(&self.options.clone));
        code!(#rebound #moves #retrier #finished)
    }

    /// Leaves the loop with the outcome.
    fn stop(&self, reason: &TokenStream) -> TokenStream {
        match self.options.on_finish {
            Some(_) => code!(break (__outcome, #reason)),
            None => code!(break __outcome),
        }
    }

    /// The name in logs and metrics.
    fn name(&self) -> TokenStream {
        match &self.options.name {
            Some(name) => code_at!(name.span()=> &(#name)),
            None => self.function.name().to_token_stream(),
        }
    }

    /// Calls `callback`, and awaits it if it is an async closure.
    fn invoke(&self, callback: &Callback, argument: &TokenStream) -> TokenStream {
        self.invoke_for(&code!(_), callback, argument)
    }

    /// The same where the type of the `result` is known, so that a closure which returns another
    /// gets the error in its own body.
    fn invoke_for(
        &self,
        result: &TokenStream,
        callback: &Callback,
        argument: &TokenStream,
    ) -> TokenStream {
        let span = callback.span();
        let private = at(span, &self.private);
        match callback {
            // Called directly, it coerces its argument and is not moved.
            Callback::Function(function) => {
                code_at!(span=> ::core::convert::identity::<#result>((#function)(#argument)))
            }
            Callback::Closure(closure) => {
                // With a body of ours, clippy does not call `|error| error.is_busy()` redundant.
                let mut closure = closure.clone();
                if let ReturnType::Default = closure.output {
                    *closure.body = Expr::Verbatim(tail(&closure.body));
                }
                code_at!(span=> #private::apply::<_, #result>(#argument, #closure))
            }
            Callback::Async { parameter, body, .. } => {
                self.inline_async(parameter, body, argument, None)
            }
        }
    }
}

/// `tokens`, moved so that an error in them is reported at `span`.
fn at(span: Span, tokens: &TokenStream) -> TokenStream {
    let relocate = |token: TokenTree| {
        let located = token.span().located_at(span);
        let mut token = match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), at(span, &group.stream())).into()
            }
            token => token,
        };
        token.set_span(located);
        token
    };
    tokens.clone().into_iter().map(relocate).collect()
}

/// A user's block as the last expression of one of ours, without an `unused_braces` warning.
fn tail(block: &dyn ToTokens) -> TokenStream {
    code!(match () { () => #block })
}
