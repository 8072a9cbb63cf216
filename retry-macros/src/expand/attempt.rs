//! One run of the body. Each gets a fresh closure or async block, so `?` and `return` end the
//! attempt without being rewritten.

use proc_macro2::TokenStream;
use retry_runtime::__language::Control;
use syn::Pat;

use super::{Expansion, at, tail};
use crate::function::mentions;

impl Expansion<'_> {
    /// Declares `__outcome`, and with a timeout `__timed_out`.
    pub(super) fn attempt(&self) -> TokenStream {
        let Self { options, private, .. } = self;
        let output = &self.output.written;
        let (captures, body) =
            self.captures.prepare(&self.function.site.body, &self.captures.in_body, &options.clone);
        let (count, number) = (options.attempt.as_ref())
            .map(|name| {
                (
                    code!(let __number = __retrier.failures().saturating_add(1);),
                    code!(let #name = __number;),
                )
            })
            .unzip();
        let mutability = options.on_retry.as_ref().map(|_| code!(mut));
        let fix_type = self.is_async.then(|| self.fix_type());
        let body = tail(&body);
        let block = code!({ #fix_type #captures #number #body });

        if !self.is_async {
            return code!(#count let #mutability __outcome = #private::attempt(|| -> #output #block););
        }
        let Some(limit) = self.attempt_limit() else {
            return code!(#count let #mutability __outcome = async #block.await;);
        };
        let span = options
            .written(Control::Timeout)
            .map_or_else(proc_macro2::Span::call_site, |name| name.span());
        let timeout = at(span, &code!(#private::timeout));
        let timed_out = self.timed_out(span);
        code! {
            #count
            let (#mutability __outcome, __timed_out) = {
                let __result = #timeout(#limit, async #block).await;
                match __result {
                    ::core::result::Result::Ok(__outcome) => (__outcome, false),
                    ::core::result::Result::Err(__error) => (#timed_out, true),
                }
            };
        }
    }

    /// The outcome that stands for `__error`, a `TimedOut`.
    fn timed_out(&self, timeout: proc_macro2::Span) -> TokenStream {
        match &self.options.on_timeout {
            Some(callback) => {
                let error = self.invoke(callback, &code!(__error));
                let from_error = self.fallible(Control::OnTimeout, &code!(from_error));
                code!(#from_error(#error))
            }
            None => {
                let private = at(timeout, &self.private);
                code_at!(timeout=> <_ as #private::FromTimedOut>::from_timed_out(__error))
            }
        }
    }

    /// Inlines an async closure. Unlike a call of it, that lets it capture as an attempt does.
    pub(super) fn inline_async(
        &self,
        parameter: &Pat,
        body: &TokenStream,
        argument: &TokenStream,
        fix_type: Option<TokenStream>,
    ) -> TokenStream {
        let (captures, body) = self.captures.prepare(body, &mentions(body.clone()), &[]);
        let body = tail(&body);
        code! {{
            let __argument = #argument;
            async {
                #fix_type
                #captures
                let __moved = __argument;
                let #parameter = __moved;
                #body
            }
            .await
        }}
    }

    /// Where an alias hides the output, ties `__returns` to it.
    pub(super) fn type_witness(&self) -> Option<TokenStream> {
        let private = &self.private;
        self.output.is_hidden.then(|| {
            code! {
                let __returns = #private::Returns::TYPE;
                if let ::core::option::Option::Some(__never) = __returns.future() {
                    return __never;
                }
            }
        })
    }

    /// A `return` that is never taken. It gives a block its type up front, so that `?` knows what to
    /// convert to and `Ok(Box::new(x))` coerces.
    pub(super) fn fix_type(&self) -> TokenStream {
        let output = &self.output.written;
        let nothing = if self.output.is_hidden {
            code!(__returns.value())
        } else {
            code!(::core::option::Option::None::<#output>)
        };
        code!(if let ::core::option::Option::Some(__never) = #nothing { return __never; })
    }
}
