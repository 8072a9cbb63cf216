//! The policy, its limits, and the retrier that follows them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use retry_runtime::__language::{Control, Field};
use syn::spanned::Spanned;

use super::schedule::constant;
use super::{Expansion, at};
use crate::options::OptionValue;

impl Expansion<'_> {
    /// Starts a policy that is only known at run time, and reads the limits that are no literals.
    pub(super) fn evaluate_once(&self) -> TokenStream {
        let Self { options, krate, .. } = self;
        let mut code = TokenStream::new();
        for (field, given) in &options.limits {
            code.extend(declare(field.name(), given));
        }
        if let Some(timeout) = &options.timeout {
            code.extend(declare(Control::Timeout.name(), timeout));
        }
        if let Some(max) = &options.max_retry_after {
            code.extend(declare(Control::MaxRetryAfter.name(), max));
        }
        let execution = match (&options.policy, self.limit(Field::Seed)) {
            _ if self.is_deferred() => return code,
            (Some(policy), _) => {
                let krate = at(policy.span(), krate);
                code_at!(policy.span()=> #krate::BackOff::start(&(#policy)))
            }
            (None, Some(seed)) => {
                let plan = self.plan();
                code!(#krate::BackOff::start(&::core::clone::Clone::clone(&(#plan).policy).seed(#seed)))
            }
            (None, None) => {
                let plan = self.plan();
                code!(#krate::BackOff::start(&(#plan).policy))
            }
        };
        code!(#code let mut __execution = #execution;)
    }

    /// Declares `__retrier`. A deadline runs from here.
    pub(super) fn retrier(&self) -> TokenStream {
        let private = &self.private;
        if self.is_deferred() {
            return code!(let mut __retrier = #private::Deferred::new(););
        }
        let clock = if self.is_async {
            code!(#private::Clock::Task)
        } else {
            code!(#private::Clock::Thread)
        };
        let deadline = self.options.limit(Field::Deadline).map(|given| {
            let limit = value("deadline", given);
            code_at!(given.expr.span()=> __retrier.deadline(#limit, #clock);)
        });
        code! {
            let mut __retrier = #private::Retrier::borrowing(&mut __execution, #clock);
            #deadline
        }
    }

    /// Whether nothing has to start before the first failure.
    pub(super) fn is_deferred(&self) -> bool {
        !self.may_have_deadline() && self.options.limit(Field::Seed).is_none()
    }

    pub(super) fn may_have_deadline(&self) -> bool {
        self.options.policy.is_some() || self.options.limit(Field::Deadline).is_some()
    }

    /// Calls that set the counts and `max_elapsed`: those that are `in_constant`, or else the rest.
    /// Literals go into the written schedule's constant, where they cost no code.
    pub(super) fn limit_setters(&self, in_constant: bool) -> TokenStream {
        let mut setters = TokenStream::new();
        for field in [Field::MaxAttempts, Field::MaxRetries, Field::MaxElapsed] {
            let Some(given) = self.options.limit(field) else { continue };
            if in_constant == (given.is_literal() && self.options.policy.is_none()) {
                let setter = Ident::new(field.name(), Span::mixed_site());
                let value = value(field.name(), given);
                setters.extend(code!(.#setter(#value)));
            }
        }
        if let Some(count) = self.options.draft.default_max_attempts().filter(|_| in_constant) {
            setters.extend(code!(.max_attempts(#count)));
        }
        setters
    }

    fn limit(&self, field: Field) -> Option<TokenStream> {
        self.options.limit(field).map(|given| value(field.name(), given))
    }

    pub(super) fn max_retry_after(&self) -> Option<TokenStream> {
        self.options
            .max_retry_after
            .as_ref()
            .map(|given| value(Control::MaxRetryAfter.name(), given))
    }

    /// How long the next attempt may run, if there is a `timeout`.
    pub(super) fn attempt_limit(&self) -> Option<TokenStream> {
        let timeout = value(Control::Timeout.name(), self.options.timeout.as_ref()?);
        Some(if self.is_deferred() { timeout } else { code!(__retrier.attempt_limit(#timeout)) })
    }
}

/// Reads a value into its local, unless it is a literal.
fn declare(name: &str, given: &OptionValue) -> TokenStream {
    let ty = match name {
        _ if given.is_literal() => return TokenStream::new(),
        "max_attempts" | "max_retries" => code!(::core::primitive::u32),
        "seed" => code!(::core::primitive::u64),
        _ => code!(::core::time::Duration),
    };
    let (local, expr) = (local(name), &given.expr);
    code!(let #local: #ty = #expr;)
}

/// A literal stands where it is used, so that a future has no need to store it.
fn value(name: &str, given: &OptionValue) -> TokenStream {
    constant(given.setting).unwrap_or_else(|| local(name).to_token_stream())
}

fn local(name: &str) -> Ident {
    format_ident!("__{name}", span = Span::mixed_site())
}
