//! Judges an outcome by `on`, `except`, `when` and `until`.

use proc_macro2::{Span, TokenStream};
use retry_runtime::__language::Control;
use syn::Expr;
use syn::spanned::Spanned;

use super::{Expansion, at};
use crate::options::Callback;

impl Expansion<'_> {
    /// Declares `__verdict`, if there are conditions.
    pub(super) fn verdict(&self) -> TokenStream {
        if !self.has_conditions() {
            return TokenStream::new();
        }
        let Self { options, private, .. } = self;
        let value = self.value();
        let accepted = options.until.as_ref().map(|until| {
            let holds = self.test(until, &code!(__value));
            code!(if !#holds { #private::Verdict::Rejected } else)
        });
        let failed = self.error_verdict();
        let timed_out = options
            .timeout
            .as_ref()
            .map(|_| code!(_ if __timed_out => #private::Verdict::TimedOut,));
        code! {
            let __verdict = match #value {
                #timed_out
                ::core::option::Option::Some(__value) => { #accepted { #private::Verdict::Succeeded } }
                ::core::option::Option::None => #failed,
            };
        }
    }

    /// The condition of an `if`.
    pub(super) fn succeeded(&self) -> TokenStream {
        let (private, value) = (&self.private, self.value());
        if self.has_conditions() {
            code!(let #private::Verdict::Succeeded = __verdict)
        } else {
            code!(let ::core::option::Option::Some(_) = #value)
        }
    }

    fn value(&self) -> TokenStream {
        let (private, output) = (&self.private, &self.output.written);
        code!(#private::value::<#output, _>(&__outcome))
    }

    /// Whether `__verdict` is declared. If not, every failure is retryable.
    pub(super) fn has_conditions(&self) -> bool {
        self.first_error_condition().is_some()
            || self.options.until.is_some()
            || self.options.timeout.is_some()
    }

    fn first_error_condition(&self) -> Option<Control> {
        [Control::On, Control::Except, Control::When]
            .into_iter()
            .find(|&control| self.options.written(control).is_some())
    }

    fn error_verdict(&self) -> TokenStream {
        let Self { options, private, .. } = self;
        let Some(first) = self.first_error_condition() else {
            return code!(#private::Verdict::Failed);
        };
        let on = options.on.as_ref().map(|on| code!(&& match __error { #on => true, _ => false }));
        let except = (options.except.as_ref())
            .map(|except| code!(&& match __error { #except => false, _ => true }));
        let when = options.when.as_ref().map(|when| self.test(when, &code!(__error)));
        let when = when.map(|holds| code!(&& #holds));
        let error = self.fallible(first, &code!(error(&__outcome)));
        code! {
            match #error {
                ::core::option::Option::Some(__error) if !(true #on #except #when) => #private::Verdict::NotRetryable,
                _ => #private::Verdict::Failed,
            }
        }
    }

    fn test(&self, callback: &Callback, argument: &TokenStream) -> TokenStream {
        self.invoke_for(&code!(::core::primitive::bool), callback, argument)
    }

    /// A `call` that needs a `Fallible` output. If it is not one, the error is reported on `control`.
    pub(super) fn fallible(&self, control: Control, call: &TokenStream) -> TokenStream {
        let private = &self.private;
        let span = self.options.written(control).map_or_else(Span::call_site, |name| name.span());
        at(span, &code!(#private::#call))
    }

    /// A `&Budget`. It is read where it is used, so that it does not hold `self` borrowed.
    pub(super) fn budget(&self) -> Option<TokenStream> {
        let budget = self.options.budget.as_ref()?;
        let span = budget.span();
        let is_item = |path: &syn::Path| {
            path.segments
                .last()
                .is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase))
        };
        let private = at(span, &self.private);
        Some(match budget {
            Expr::Path(item) if is_item(&item.path) => {
                code_at!(span=> #private::static_budget(&#item))
            }
            _ => code_at!(span=> #private::budget(&(#budget))),
        })
    }
}
