//! Waits `__delay`.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;

use super::{Expansion, at};
use crate::options::Callback;

impl Expansion<'_> {
    pub(super) fn wait(&self) -> TokenStream {
        if self.is_async { self.sleep() } else { self.block() }
    }

    /// A cancelled wait returns the outcome, and the built-in sync one drops it.
    pub(super) fn wait_takes_outcome(&self) -> bool {
        self.options.cancel.is_some() || (!self.is_async && self.options.sleep.is_none())
    }

    fn block(&self) -> TokenStream {
        let private = &self.private;
        let sleeper = self.options.sleep.as_ref().map(|sleep| self.sleeper(sleep));
        let Some(token) = self.token() else {
            return match sleeper {
                Some(sleeper) => code!(#private::block_with(__delay, #sleeper);),
                None => code!(#private::block(__outcome, __delay);),
            };
        };
        let private = at(token.span(), private);
        let was_cancelled = match sleeper {
            Some(sleeper) => {
                code!(#private::block_with_unless_cancelled(#token, __delay, #sleeper))
            }
            None => code!(#private::block_unless_cancelled(#token, __delay)),
        };
        let give_up = self.give_up(&code!(Cancelled));
        code!(if #was_cancelled { #give_up })
    }

    fn sleep(&self) -> TokenStream {
        let private = &self.private;
        let sleep = match &self.options.sleep {
            Some(sleep) => {
                let (private, sleeper) = (at(sleep.span(), private), self.sleeper(sleep));
                code_at!(sleep.span()=> #private::sleep_with(__delay, #sleeper))
            }
            None => code!(#private::sleep(__delay)),
        };
        let Some(cancelled) = self.cancel(&code!(cancelled)) else {
            return code!(#sleep.await;);
        };
        let give_up = self.give_up(&code!(Cancelled));
        let race = at(cancelled.span(), &code!(#private::unless_cancelled));
        code_at! {cancelled.span()=>
            let __sleep = #sleep;
            let __race = #race(#cancelled, __sleep).await;
            if let ::core::result::Result::Ok(()) = __race { #give_up }
        }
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
