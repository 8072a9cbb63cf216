//! `on_retry`, `on_finish` and `recover`.

use proc_macro2::TokenStream;
use retry_runtime::__language::Control;

use super::{Expansion, at};
use crate::options::Callback;

impl Expansion<'_> {
    /// Runs `on_retry` where the outcome may be kept across an await.
    pub(super) fn on_retry(&self) -> TokenStream {
        let Some(hook) = &self.options.on_retry else { return TokenStream::new() };
        let mut call = self.call_on_retry(hook, &code!(&mut __outcome));
        if self.is_async && hook.may_return_future() {
            let private = at(hook.span(), &self.private);
            call =
                code_at!(hook.span()=> { let __rest = #private::Step::rest(#call); __rest.await });
        }
        let check = self.recheck_deadline(|give_up| give_up);
        code!(let () = #call; #check)
    }

    /// `round` and then `on_retry`, keeping the outcome across an await only if the hook is async.
    pub(super) fn then_on_retry(&self, round: &TokenStream) -> TokenStream {
        let Some(hook) =
            self.options.on_retry.as_ref().filter(|hook| self.is_async && hook.may_return_future())
        else {
            let hook = self.on_retry();
            return code!(#round #hook);
        };
        let now = self.call_on_retry(hook, &code!(&mut __outcome));
        let later = self.call_on_retry(hook, &code!(__outcome));
        let check_now = self.recheck_deadline(|give_up| give_up);
        let check_later = self.recheck_deadline(|give_up| {
            code!(if let ::core::option::Option::Some(__outcome) = __held.take() { #give_up })
        });
        let private = at(hook.span(), &self.private);
        code_at! {hook.span()=>
            let (__delay, mut __held) = {
                #round
                let __pace = #private::hook_now(|| #now);
                #check_now
                (__delay, __pace.hold(__outcome))
            };
            let __rest = __held.finish(|__outcome| #later);
            __rest.await;
            #check_later
        }
    }

    fn call_on_retry(&self, hook: &Callback, outcome: &TokenStream) -> TokenStream {
        let private = &self.private;
        let result = if self.is_async && hook.may_return_future() { code!(_) } else { code!(()) };
        self.invoke_for(
            &result,
            hook,
            &code!(#private::retry_event(#outcome, __retrier.failures(), __delay)),
        )
    }

    /// The hook may have used up the time that the wait needs.
    fn recheck_deadline(
        &self,
        wrap: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Option<TokenStream> {
        let give_up = self.may_have_deadline().then(|| wrap(self.give_up(&code!(Deadline))))?;
        Some(code!(if __retrier.is_too_late_for(__delay) { #give_up }))
    }

    /// The value of the call, from that of the `retry_loop`.
    pub(super) fn finish(&self, retry_loop: TokenStream) -> TokenStream {
        let private = &self.private;
        let finished = match &self.options.on_finish {
            Some(hook) => {
                let event =
                    code!(#private::finish_event(&__outcome, __retrier.failures(), __reason));
                let call = self.invoke_for(&code!(()), hook, &event);
                code!({ let (__outcome, __reason) = #retry_loop; let () = #call; __outcome })
            }
            None => retry_loop,
        };
        let Some(recover) = &self.options.recover else { return finished };
        let recovered = match recover {
            Callback::Async { parameter, body, .. } => {
                self.inline_async(parameter, body, &code!(__error), Some(self.fix_type()))
            }
            _ => self.invoke_for(&self.output.written, recover, &code!(__error)),
        };
        let error = self.fallible(Control::Recover, &code!(into_error(__outcome)));
        code! {
            let __outcome = #finished;
            match #error {
                ::core::result::Result::Err(__success) => __success,
                ::core::result::Result::Ok(__error) => #recovered,
            }
        }
    }
}
