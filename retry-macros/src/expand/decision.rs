//! Hands a failure to the runtime, which decides.

use proc_macro2::TokenStream;

use super::Expansion;

impl Expansion<'_> {
    /// Declares `__delay`, or leaves the loop. Success and giving up share one `break`, because with
    /// two the outcome is copied on its way out.
    pub(super) fn decide(&self) -> TokenStream {
        let Self { options, krate, private, .. } = self;
        let mut settings = self.limit_setters(false);
        settings.extend(self.max_retry_after().map(|max| code!(.max_retry_after(#max))));
        settings.extend(self.budget().map(|budget| code!(.budget(#budget))));
        settings.extend(
            self.cancel(&code!(is_cancelled)).map(|is_cancelled| code!(.cancel(#is_cancelled))),
        );
        let hint = options.retry_after.as_ref().map(|callback| {
            settings.push(code!(.retry_after(__hint)));
            let result = code!(::core::option::Option<::core::time::Duration>);
            let hint = self.invoke_for(&result, callback, &code!(&__outcome));
            let verdict = self.current_verdict();
            code!(let __hint = if #verdict.is_retryable() { #hint } else { ::core::option::Option::None };)
        });

        let stop = self.stop(&code!(__reason));
        let (succeeded, verdict) = (self.succeeded(), self.current_verdict());
        let plan = self.is_deferred().then(|| self.plan());
        if plan.is_some()
            && settings.is_empty()
            && options.name.is_none()
            && options.on_finish.is_none()
        {
            let (next_delay, plan) = if self.is_async {
                (code!(next_delay), code!(#plan))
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
        let (plan, failure) = (plan.into_iter(), self.failure(&verdict));
        let deposit = self.budget().map(|budget| code!(#krate::Budget::record_success(#budget);));
        code! {
            let __decision = if #succeeded {
                #deposit
                #private::Decision::Stop(#krate::Reason::Succeeded)
            } else {
                #hint
                __retrier.decide(#(#plan,)* &#failure #(#settings)*)
            };
            let __delay = match __decision {
                #private::Decision::Retry(__delay) => __delay,
                #private::Decision::Stop(__reason) => #stop,
            };
        }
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
