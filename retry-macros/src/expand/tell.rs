//! Tells the engine how an attempt ended.

use proc_macro2::TokenStream;
use retry_runtime::__language::Control;
use syn::Expr;
use syn::spanned::Spanned;

use super::{Expansion, at, optional};
use crate::target::OutputSource;

impl Expansion<'_> {
    /// Leaves the loop unless the engine wants another attempt. Success and giving up share one
    /// `break`, because with two the outcome is copied on its way out.
    pub(super) fn tell_engine(&self) -> TokenStream {
        let private = &self.private;
        let (succeeded, verdict) = (self.succeeded(), self.current_verdict());
        let (name, error, budget) = (self.name(), self.error(), optional(self.budget()));
        let (hint, streak, settings) = (self.hint(), self.new_streak(), self.settings());
        code! {
            let __again = if #succeeded {
                #private::if_lost!(__engine, #name, continue);
                __engine.succeeded(#budget);
                false
            } else {
                #streak
                #hint
                __engine.failed(
                    #private::Failure::new(#name, #private::function_path!(), #verdict, #error),
                    #settings,
                )
            };
            if !__again {
                break __outcome;
            }
        }
    }

    /// The options that the engine does not hold, if any are written.
    fn settings(&self) -> TokenStream {
        let options = self.options;
        let limits = self.limit_setters(false);
        let case = (!options.cases.is_empty()).then(|| code!(.case(__case)));
        let hint = options.retry_after.as_ref().map(|_| code!(.retry_after(__hint)));
        let max_hint = self.read(Control::MaxRetryAfter, options.max_retry_after.as_ref());
        let max_hint = max_hint.map(|max| code!(.max_retry_after(#max)));
        let budget = self.budget().map(|budget| code!(.budget(#budget)));
        let total = options.total_retries.as_ref().map(|_| code!(.total_retries(&__total)));
        let cancel = self.cancel(&code!(is_cancelled)).map(|asked| code!(.cancel(#asked)));
        let (private, setters) =
            (&self.private, code!(#limits #case #hint #max_hint #budget #total #cancel));
        optional((!setters.is_empty()).then(|| code!(#private::Options::none() #setters)))
    }

    /// Declares `__hint`.
    fn hint(&self) -> Option<TokenStream> {
        let result = code!(::core::option::Option<::core::time::Duration>);
        let hint =
            self.invoke_for(&result, self.options.retry_after.as_ref()?, &[code!(&__outcome)]);
        let verdict = self.current_verdict();
        Some(
            code!(let __hint = if #verdict.is_retryable() { #hint } else { ::core::option::Option::None };),
        )
    }

    /// Reads the policy again if the attempt was healthy, by `reset_after` or `progress`.
    fn new_streak(&self) -> Option<TokenStream> {
        let has_lasted = self.options.reset_after.as_ref().map(|_| code!(__health.has_lasted()));
        let has_progressed = self.options.progress.as_ref().zip(self.progress()).map(|(written, value)| {
            code_at!(written.span()=> ::core::cmp::PartialEq::ne(&__progress, &#value))
        });
        let was_healthy =
            has_lasted.into_iter().chain(has_progressed).reduce(|a, b| code!(#a || #b))?;
        let fresh = self.new_engine();
        Some(code!(if #was_healthy { __engine.begin_streak(#fresh); }))
    }

    /// The name in logs and metrics.
    fn name(&self) -> TokenStream {
        match &self.options.name {
            Some(name) => code_at!(name.span()=> &(#name)),
            None => self.target.name.clone(),
        }
    }

    /// The error of `__outcome`, for the logs.
    pub(super) fn error(&self) -> TokenStream {
        let private = &self.private;
        match self.target.output.source {
            _ if self.options.is_redacted => code!(#private::describe::Description::NONE),
            OutputSource::Inference => code!(#private::describe_inferred_error!(__outcome)),
            _ => code!(#private::describe_error!(__outcome)),
        }
    }

    /// A `&Budget`. It is read where it is used, so that it does not hold `self` borrowed.
    fn budget(&self) -> Option<TokenStream> {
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
