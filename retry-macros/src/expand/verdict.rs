//! Judges an outcome by `on`, `except`, `when`, `case`, `until` and `retry_if`.

use proc_macro2::TokenStream;
use retry_runtime::__language::Control;
use syn::spanned::Spanned;

use super::{Expansion, at};
use crate::options::{Callback, Pattern, names_a_type};
use crate::syntax::tokens::{contains_ident, is_ident, list};
use crate::target::OutputSource;

impl Expansion<'_> {
    /// Declares `__retry` and `__is_value`, and sets `__matched` if there are cases.
    pub(super) fn verdict(&self) -> TokenStream {
        let Self { options, krate, private, .. } = self;
        let (value, case) =
            (self.ask_outcome(&code!(#private::value), &TokenStream::new()), self.case());
        if let Some(test) = &options.retry_if {
            let retry = self.answer(test, &self.invoke_on_outcome(&code!(_), test));
            return code!(#case let __retry = #retry; let __is_value = #value.is_some(););
        }
        let until = options
            .until
            .as_ref()
            .map(|until| self.invoke_for(&code!(::core::primitive::bool), until, &code!(__value)));
        let (no, yes) = (code!(#krate::Retry::No), code!(#krate::Retry::Yes));
        let of_value = until.map_or(no.clone(), |holds| code!(if #holds { #no } else { #yes }));
        let of_error = self.error_verdict();
        code! {
            #case
            let (__retry, __is_value) = match #value {
                ::core::option::Option::Some(__value) => (#of_value, true),
                ::core::option::Option::None => (#of_error, false),
            };
        }
    }

    /// An author who writes out a nested `Result`, or judges its value, has seen the inner error. That
    /// is not taken on trust where the outer one is only a wrapper's, such as tokio's `Elapsed`.
    pub(super) fn refuse_nested_result(&self) -> Option<TokenStream> {
        let Self { target, options, private, .. } = self;
        let written = list(&target.output.written);
        let is_unwritten =
            target.output.source == OutputSource::Inference && is_ident(written.first(), "_");
        let is_wrapped = ["Elapsed", "JoinError"].iter().any(|name| contains_ident(&written, name));
        ((is_unwritten || is_wrapped) && !options.judges_values()).then(|| {
            let refuse = at(target.span, &code!(#private::nested::refuse(__nesting)));
            code!(if false { let __nesting = #private::nesting!(__outcome); #refuse; })
        })
    }

    /// Calls a `function` of the outcome and the `rest` of its arguments. If the output is no
    /// `Outcome`, the error is reported on it.
    pub(super) fn ask_outcome(&self, function: &TokenStream, rest: &TokenStream) -> TokenStream {
        let output = &self.target.output.written;
        match self.target.output.source {
            OutputSource::Inference => at(self.target.span, &code!(#function(&__outcome #rest))),
            _ => code!(#function::<#output, _>(&__outcome #rest)),
        }
    }

    /// If not, every failure is retryable.
    pub(super) fn has_conditions(&self) -> bool {
        self.first_error_condition().is_some() || self.options.judges_values()
    }

    fn first_error_condition(&self) -> Option<Control> {
        self.options.first_written(&[Control::On, Control::Except, Control::When, Control::Case])
    }

    /// The outcome's error. All uses blame one option, so that an `Option` gets one message.
    fn error_in_outcome(&self) -> Option<TokenStream> {
        Some(self.fallible(self.first_error_condition()?, &code!(error(&__outcome))))
    }

    fn case(&self) -> Option<TokenStream> {
        let error = self.error_in_outcome().filter(|_| !self.options.cases.is_empty())?;
        let tests = self.options.cases.iter().map(|case| self.matches(&case.pattern));
        let indices = 0..self.options.cases.len();
        Some(code! {
            __matched = match #error {
                #(::core::option::Option::Some(__error) if #tests => ::core::option::Option::Some(#indices),)*
                _ => ::core::option::Option::None,
            };
        })
    }

    /// Whether `__error` matches `pattern`, or for an error such as anyhow's, whether a cause does.
    fn matches(&self, pattern: &Pattern) -> TokenStream {
        let (private, is_inferred) = (&self.private, self.is_inferred());
        let tests = pattern.alternatives().into_iter().map(|alternative| {
            let test = pattern.test(alternative);
            if !names_a_type(alternative) {
                return test;
            }
            let any_cause = at(alternative.span(), &code!(#private::any_cause!));
            code_at!(alternative.span()=> #any_cause(__error, #is_inferred, |__error| #test))
        });
        code!((#(#tests)||*))
    }

    /// The `Retry` for an error. `when` comes last, as it alone can say how long to wait.
    fn error_verdict(&self) -> TokenStream {
        let Self { options, krate, .. } = self;
        let yes = code!(#krate::Retry::Yes);
        let Some(error) = self.error_in_outcome() else { return yes };
        let or_case = (!options.cases.is_empty()).then(|| code!(|| __matched.is_some()));
        let patterns = options.on.iter().map(|on| self.matches(on));
        let on = (!options.on.is_empty()).then(|| code!(#(#patterns)||*)).into_iter();
        let except = options.except.iter().map(|except| self.matches(except));
        let ask = |when| self.answer(when, &self.invoke(when, &code!(__error)));
        let when = options.when.as_ref().map_or(yes.clone(), ask);
        code! {
            match #error {
                #(::core::option::Option::Some(__error) if !(#on #or_case) => #krate::Retry::No,)*
                #(::core::option::Option::Some(__error) if #except => #krate::Retry::No,)*
                ::core::option::Option::Some(__error) => #when,
                ::core::option::Option::None => #yes,
            }
        }
    }

    /// Makes a `Retry` of what the `call` of `when` or `retry_if` returns.
    fn answer(&self, callback: &Callback, call: &TokenStream) -> TokenStream {
        let private = &self.private;
        let retry = at(callback.span(), &code!(#private::Answer(__answer).into_retry()));
        let import = self.import(&code!(AnyAnswer));
        code!({ #import let __answer = #call; #retry })
    }

    /// A `call` that needs a `Fallible` output. If it is not one, the error is reported on `control`.
    pub(super) fn fallible(&self, control: Control, call: &TokenStream) -> TokenStream {
        let private = &self.private;
        at(self.options.span_of(control), &code!(#private::#call))
    }
}
