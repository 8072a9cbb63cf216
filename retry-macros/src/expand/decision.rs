//! Hands a failure to the runtime, which decides.

use proc_macro2::TokenStream;

use super::Expansion;

impl Expansion<'_> {
    /// Declares `__delay`, or leaves the loop. Success and giving up share one `break`, because with
    /// two the outcome is copied on its way out.
    pub(super) fn decide(&self) -> TokenStream {
        let Self { options, krate, private, .. } = self;
        let stop = self.stop(&code!(__reason));
        let (succeeded, verdict) = (self.succeeded(), self.current_verdict());
        let settings = self.settings();
        let is_all_planned = self.is_deferred()
            && settings.is_empty()
            && options.name.is_none()
            && options.on_finish.is_none();
        if is_all_planned {
            let plan = self.plan();
            let (next_delay, plan) = if self.is_async {
                (code!(next_delay), plan)
            } else {
                (code!(next_delay_with), code!(|| #plan))
            };
            return code! {
                let __next = if #succeeded {
                    ::core::option::Option::None
                } else {
                    __retrier.#next_delay(#plan, #verdict, #private::describe_error!(__outcome))
                };
                let ::core::option::Option::Some(__delay) = __next else { #stop };
            };
        }

        let plan = self.is_deferred().then(|| self.plan()).map(|plan| code!(#plan,));
        let (hint, failure) = (self.hint(), self.failure(&verdict));
        let deposit = self.budget().map(|budget| code!(#krate::Budget::record_success(#budget);));
        code! {
            let __decision = if #succeeded {
                #deposit
                #private::Decision::Stop(#krate::Reason::Succeeded)
            } else {
                #hint
                __retrier.decide(#plan &#failure #settings)
            };
            let __delay = match __decision {
                #private::Decision::Retry(__delay) => __delay,
                #private::Decision::Stop(__reason) => #stop,
            };
        }
    }

    /// Calls on the `Failure`, for the options that the plan cannot hold.
    fn settings(&self) -> TokenStream {
        let limits = self.limit_setters(false);
        let max_hint = self.max_retry_after().map(|max| code!(.max_retry_after(#max)));
        let budget = self.budget().map(|budget| code!(.budget(#budget)));
        let cancel = self.cancel(&code!(is_cancelled)).map(|asked| code!(.cancel(#asked)));
        let hint = self.options.retry_after.as_ref().map(|_| code!(.retry_after(__hint)));
        code!(#limits #max_hint #budget #cancel #hint)
    }

    /// Declares `__hint`.
    fn hint(&self) -> Option<TokenStream> {
        let result = code!(::core::option::Option<::core::time::Duration>);
        let hint = self.invoke_for(&result, self.options.retry_after.as_ref()?, &code!(&__outcome));
        let verdict = self.current_verdict();
        Some(
            code!(let __hint = if #verdict.is_retryable() { #hint } else { ::core::option::Option::None };),
        )
    }

    /// Leaves the loop although a retry had been decided on.
    pub(super) fn give_up(&self, reason: &TokenStream) -> TokenStream {
        let (krate, failure) = (&self.krate, self.failure(&self.failed()));
        let stop = self.stop(&code!(__reason));
        code! {
            let __reason = #failure.give_up(__retrier.failures(), #krate::Reason::#reason);
            #stop;
        }
    }

    fn failure(&self, verdict: &TokenStream) -> TokenStream {
        let (private, name) = (&self.private, self.name());
        code!(#private::Failure::new(#name, #verdict, #private::describe_error!(__outcome)))
    }

    fn current_verdict(&self) -> TokenStream {
        if self.has_conditions() { code!(__verdict) } else { self.failed() }
    }

    fn failed(&self) -> TokenStream {
        let private = &self.private;
        code!(#private::Verdict::Failed)
    }
}
