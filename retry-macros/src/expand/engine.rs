//! Reads the policy and the limits, and starts the engine that follows them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use retry_runtime::__language::{Control, Field};
use syn::spanned::Spanned;

use super::schedule::constant;
use super::{Expansion, at};
use crate::options::{Case, OptionValue, Options};

impl Expansion<'_> {
    /// Declares the `once` variables, a local for each limit that is no literal, `__waits` and `__cases`.
    pub(super) fn read_once(&self) -> TokenStream {
        let options = self.options;
        let mut code: TokenStream = options.once.iter().map(ToTokens::to_token_stream).collect();
        let limits = options.limits.iter().map(|(field, value)| (field.name(), Some(value)));
        let controls = [
            (Control::Timeout, &options.timeout),
            (Control::MaxRetryAfter, &options.max_retry_after),
            (Control::ResetAfter, &options.reset_after),
            (Control::TotalRetries, &options.total_retries),
        ];
        for (name, value) in
            limits.chain(controls.map(|(control, value)| (control.name(), value.as_ref())))
        {
            code.extend(value.map(|value| declare(&local(name), name, value)));
        }
        for (index, case) in options.cases.iter().enumerate() {
            let count = case.options.limit(Field::MaxRetries);
            code.extend(count.map(|count| declare(&case_local(index), "max_retries", count)));
        }
        if !self.has_constant_waits() {
            let waits = self.waits();
            code.extend(code!(let __waits = #waits;));
        }
        if !options.cases.is_empty() {
            let cases = self.cases();
            code.extend(code!(let __cases = #cases;));
        }
        code
    }

    /// Declares `__engine`, and with `total_retries` `__total`. A deadline runs from here.
    pub(super) fn engine(&self) -> TokenStream {
        let Self { options, private, .. } = self;
        let waits = if self.has_constant_waits() { self.waits() } else { code!(__waits) };
        let clock = self.clock();
        let engine = match options.limit(Field::Deadline) {
            Some(deadline) => {
                let (span, limit) = (deadline.expr.span(), value(&local("deadline"), deadline));
                let start = at(span, &code!(#private::Engine::with_deadline));
                code_at!(span=> #start(#waits, #limit, #clock))
            }
            None if options.policy.is_some() => code!(#private::Engine::timed(#waits, #clock)),
            None => code!(#private::Engine::new(#waits)),
        };
        let cases = (!options.cases.is_empty()).then(|| code!(.with_cases(__cases)));
        let total =
            self.read(Control::TotalRetries, options.total_retries.as_ref()).map(|retries| {
                let span = options.span_of(Control::TotalRetries);
                code_at!(span=> let __total = __engine.total_retries(#retries);)
            });
        code!(let mut __engine = #engine #cases; #total)
    }

    /// The call's policy, as the engine holds it.
    pub(super) fn waits(&self) -> TokenStream {
        let waits = self.waits_of(self.options, &self.limit_setters(true));
        // An owned policy keeps its seed between draws, as it always has where there is a deadline.
        if self.has_constant_waits() && self.may_have_deadline() {
            return code!(::core::clone::Clone::clone(#waits));
        }
        waits
    }

    /// The policy of the call or of a `case`. A written schedule gets the `limits`.
    fn waits_of(&self, options: &Options, limits: &TokenStream) -> TokenStream {
        if let Some(policy) = &options.policy {
            let private = at(policy.span(), &self.private);
            return code_at!(policy.span()=> #private::read_policy!(#policy));
        }
        let schedule = self.schedule(options, limits);
        match self.options.limit(Field::Seed).map(|seed| value(&local("seed"), seed)) {
            Some(seed) => code!(::core::clone::Clone::clone(#schedule).seed(#seed)),
            None => schedule,
        }
    }

    /// `(first, (second, ()))`
    pub(super) fn cases(&self) -> TokenStream {
        let Self { krate, private, .. } = self;
        let one = |index, Case { options, .. }: &Case| {
            let waits = if options.policy.is_some() || options.schedule.kind.is_some() {
                let waits = self.waits_of(options, &TokenStream::new());
                code!(::core::option::Option::Some(#waits))
            } else {
                code!(::core::option::Option::None::<&'static #krate::Policy>)
            };
            let count =
                options.limit(Field::MaxRetries).map(|count| value(&case_local(index), count));
            let count = super::optional(count);
            code!(#private::Case::new(#waits, #count))
        };
        self.options.cases.iter().enumerate().rfold(code!(()), |rest, (index, case)| {
            let case = one(index, case);
            code!((#case, #rest))
        })
    }

    fn has_constant_waits(&self) -> bool {
        self.options.policy.is_none() && self.options.limit(Field::Seed).is_none()
    }

    pub(super) fn may_have_deadline(&self) -> bool {
        self.options.policy.is_some() || self.options.limit(Field::Deadline).is_some()
    }

    pub(super) fn clock(&self) -> TokenStream {
        let private = &self.private;
        if self.target.is_async {
            code!(#private::Clock::Task)
        } else {
            code!(#private::Clock::Thread)
        }
    }

    /// The scope in which the call counts virtual time, if it has any use for that.
    pub(super) fn lane(&self) -> Option<TokenStream> {
        self.may_have_deadline().then(|| code!(__engine.lane()))
    }

    /// Evaluates `expression`, which does not await, with `scope` in force.
    pub(super) fn inside(&self, scope: &TokenStream, expression: &TokenStream) -> TokenStream {
        let private = &self.private;
        code!({ let __entered = #private::Scope::enter(&#scope); #expression })
    }

    /// Evaluates `expression`, which does not await, in the call's lane.
    pub(super) fn in_lane(&self, expression: TokenStream) -> TokenStream {
        match self.lane() {
            Some(lane) => self.inside(&lane, &expression),
            None => expression,
        }
    }

    /// Calls that set the counts and `max_elapsed`: those that are `in_constant`, or else the rest.
    /// Literals go into the written schedule's constant, where they cost no code.
    pub(super) fn limit_setters(&self, in_constant: bool) -> TokenStream {
        let mut setters = TokenStream::new();
        for field in [Field::MaxAttempts, Field::MaxRetries, Field::MaxElapsed] {
            let Some(given) = self.options.limit(field) else { continue };
            if in_constant == (given.is_literal() && self.options.policy.is_none()) {
                let setter = Ident::new(field.name(), Span::mixed_site());
                let value = value(&local(field.name()), given);
                setters.extend(code!(.#setter(#value)));
            }
        }
        if let Some(count) = self.options.draft.default_max_attempts().filter(|_| in_constant) {
            setters.extend(code!(.max_attempts(#count)));
        }
        setters
    }

    /// The value of a `control` that `read_once` has read, if it is written.
    pub(super) fn read(
        &self,
        control: Control,
        given: Option<&OptionValue>,
    ) -> Option<TokenStream> {
        given.map(|given| value(&local(control.name()), given))
    }
}

/// Reads the option called `name` into its `local`, unless it is a literal.
fn declare(local: &Ident, name: &str, given: &OptionValue) -> TokenStream {
    let ty = match name {
        _ if given.is_literal() => return TokenStream::new(),
        "max_attempts" | "max_retries" | "total_retries" => code!(::core::primitive::u32),
        "seed" => code!(::core::primitive::u64),
        _ => code!(::core::time::Duration),
    };
    let expr = &given.expr;
    code!(let #local: #ty = #expr;)
}

/// A literal stands where it is used, so that a future has no need to store it.
fn value(local: &Ident, given: &OptionValue) -> TokenStream {
    constant(given.setting).unwrap_or_else(|| local.to_token_stream())
}

fn local(name: &str) -> Ident {
    format_ident!("__{name}", span = Span::mixed_site())
}

fn case_local(index: usize) -> Ident {
    local(&format!("case{index}"))
}
