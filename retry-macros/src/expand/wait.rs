//! The wait between two attempts.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;

use super::{Expansion, at, optional};
use crate::options::Callback;

impl Expansion<'_> {
    pub(super) fn wait(&self) -> TokenStream {
        let wait = if self.target.is_async { self.sleep() } else { self.block() };
        let delay = self.options.sleep.as_ref().map(|_| code!(let __delay = __call.delay();));
        let wait = code!(#delay #wait);
        let Some(is_cancelled) = self.cancel(&code!(is_cancelled)) else { return wait };
        let (krate, error) = (&self.krate, self.error());
        code! {
            if !#is_cancelled { #wait }
            if #is_cancelled {
                __call.abandon_wait(#krate::Reason::Cancelled, #error);
                break __outcome;
            }
        }
    }

    fn block(&self) -> TokenStream {
        let private = &self.private;
        let sleeper = self.options.sleep.as_ref().map(|sleep| self.sleeper(sleep));
        let block = self.in_scope(match (sleeper, self.cancel(&code!(cancelled))) {
            (Some(sleeper), _) => code!(#private::block_with(__delay, #sleeper)),
            // The token's temporaries, such as a lock's guard, must not last through the wait.
            (None, Some(cancelled)) => {
                code!({ let __cancelled = #cancelled; #private::block_until(__cancelled, __call.delay()) })
            }
            (None, None) => return code!(__call.block();),
        });
        code!(let () = #block;)
    }

    fn sleep(&self) -> TokenStream {
        let private = &self.private;
        let sleep = match &self.options.sleep {
            Some(sleep) => {
                let (private, sleeper) = (at(sleep.span(), private), self.sleeper(sleep));
                self.in_scope(code_at!(sleep.span()=> #private::sleep_with(__delay, #sleeper)))
            }
            None => code!(__call.sleep()),
        };
        // Our own timer ends before the deadline, or the wait would not have begun.
        let may_oversleep = self.options.sleep.is_some() && self.may_have_deadline();
        if !may_oversleep && self.options.cancel.is_none() {
            return code!(let () = #sleep.await;);
        }
        let cutoff = self.cutoff(may_oversleep);
        code!(let __cutoff = #cutoff; let __sleep = #sleep; let __raced = __cutoff.limit(__sleep).await;)
    }

    /// A `Cutoff` for the `cancel` token, and for the deadline if asked.
    pub(super) fn cutoff(&self, with_deadline: bool) -> TokenStream {
        let private = &self.private;
        let time_left = if with_deadline { code!(__call.time_left()) } else { optional(None) };
        let cancelled = optional(self.cancel(&code!(cancelled)));
        code!(#private::Cutoff::new(#time_left, #cancelled))
    }

    /// A closure from a `Duration` to what the user's sleeper returns.
    fn sleeper(&self, sleep: &Callback) -> TokenStream {
        let call = self.invoke(sleep, &code!(__delay));
        match sleep {
            Callback::Async { .. } => code!(|_| async { #call }),
            _ => code_at!(sleep.span()=> |__delay| #call),
        }
    }

    /// Calls `method` on the `cancel` token. That is read where it is used, so that it does not hold
    /// `self` borrowed.
    pub(super) fn cancel(&self, method: &TokenStream) -> Option<TokenStream> {
        let (token, private) = (self.options.cancel.as_ref()?, &self.private);
        let function = at(token.span(), &code!(#private::Cancel::#method));
        Some(code_at!(token.span()=> #function(&(#token))))
    }
}
