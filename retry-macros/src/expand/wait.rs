//! Waits for the engine's delay.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;

use super::{Expansion, at, optional};
use crate::options::Callback;

impl Expansion<'_> {
    pub(super) fn wait(&self) -> TokenStream {
        let wait = if self.target.is_async { self.sleep() } else { self.block() };
        let delay = self.options.sleep.as_ref().map(|_| code!(let __delay = __engine.delay();));
        let if_cancelled = self.cancel(&code!(is_cancelled)).map(|is_cancelled| {
            let error = self.error();
            code!(if #is_cancelled { __engine.cancelled(#error); break __outcome; })
        });
        code!(#delay #wait #if_cancelled __engine.waited();)
    }

    fn block(&self) -> TokenStream {
        let sleeper = self.options.sleep.as_ref().map(|sleep| self.sleeper(sleep));
        let token = self.token();
        let private =
            token.as_ref().map_or(self.private.clone(), |token| at(token.span(), &self.private));
        let block = self.in_lane(match (token, sleeper) {
            (None, None) => return code!(#private::block(&__engine);),
            (None, Some(sleeper)) => code!(#private::block_with(__delay, #sleeper)),
            (Some(token), None) => {
                code!(#private::block_unless_cancelled(#token, __engine.delay()))
            }
            (Some(token), Some(sleeper)) => {
                code!(#private::block_with_unless_cancelled(#token, __delay, #sleeper))
            }
        });
        code!(let () = #block;)
    }

    fn sleep(&self) -> TokenStream {
        let private = &self.private;
        let sleep = match &self.options.sleep {
            Some(sleep) => {
                let (private, sleeper) = (at(sleep.span(), private), self.sleeper(sleep));
                self.in_lane(code_at!(sleep.span()=> #private::sleep_with(__delay, #sleeper)))
            }
            None => code!(#private::sleep(&__engine)),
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
        let time_left = if with_deadline { code!(__engine.time_left()) } else { optional(None) };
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

    /// Calls `method` on the `cancel` token.
    pub(super) fn cancel(&self, method: &TokenStream) -> Option<TokenStream> {
        let (token, private) = (self.token()?, &self.private);
        let function = at(token.span(), &code!(#private::Cancel::#method));
        Some(code_at!(token.span()=> #function(#token)))
    }

    /// It is read where it is used, so that it does not hold `self` borrowed.
    fn token(&self) -> Option<TokenStream> {
        self.options.cancel.as_ref().map(|token| code_at!(token.span()=> &(#token)))
    }
}
