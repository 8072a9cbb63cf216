//! Reads the policy and the limits, and starts the engine that follows them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use retry_runtime::__language::{Control, Field};
use syn::spanned::Spanned;

use super::schedule::constant;
use super::{Expansion, at, optional};
use crate::options::{Case, OptionValue, Options};

impl Expansion<'_> {
    /// Declares the `once` variables, a local for each limit that is no literal, and `__engine`.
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
        let engine = self.new_engine();
        code!(#code let mut __engine = #engine;)
    }

    /// Starts the deadline, and with `total_retries` declares `__total`.
    pub(super) fn start_engine(&self) -> TokenStream {
        let (options, clock) = (self.options, self.clock());
        let deadline = match options.limit(Field::Deadline) {
            Some(deadline) => {
                let limit = value(&local("deadline"), deadline);
                Some(
                    code_at!(deadline.expr.span()=> __engine.start_written_deadline(#limit, #clock);),
                )
            }
            None => options.policy.as_ref().map(|_| code!(__engine.start_deadline(#clock);)),
        };
        let total =
            self.read(Control::TotalRetries, options.total_retries.as_ref()).map(|retries| {
                let span = options.span_of(Control::TotalRetries);
                code_at!(span=> let __total = __engine.total_retries(#retries);)
            });
        code!(#deadline #total)
    }

    /// An engine that holds the policies of the call and of its cases.
    pub(super) fn new_engine(&self) -> TokenStream {
        let Self { options, private, .. } = self;
        let cases = (!options.cases.is_empty())
            .then(|| self.cases())
            .map(|cases| code!(.with_cases(#cases)));
        let engine = self.engine_for_policy(options).unwrap_or_else(|| {
            let waits = self.written_waits(options, &self.limit_setters(true));
            match (self.may_have_deadline(), options.limit(Field::Seed)) {
                (false, _) => code!(#private::Engine::new(#waits)),
                (true, Some(_)) => code!(#private::Engine::timed(#waits)),
                // A copy keeps one seed for the whole call. See the runtime's `Source::Written`.
                (true, None) => code!(#private::Engine::timed(::core::clone::Clone::clone(#waits))),
            }
        });
        code!(#engine #cases)
    }

    fn engine_for_policy(&self, options: &Options) -> Option<TokenStream> {
        let policy = options.policy.as_ref()?;
        let private = at(policy.span(), &self.private);
        Some(code_at!(policy.span()=> #private::engine_for!(#policy)))
    }

    /// The schedule of the call or of a `case`, with the `limits` and the call's `seed`.
    fn written_waits(&self, options: &Options, limits: &TokenStream) -> TokenStream {
        let schedule = self.schedule(options, limits);
        match self.options.limit(Field::Seed).map(|seed| value(&local("seed"), seed)) {
            Some(seed) => code!(::core::clone::Clone::clone(#schedule).seed(#seed)),
            None => schedule,
        }
    }

    /// `(first, (second, ()))`
    fn cases(&self) -> TokenStream {
        let Self { krate, private, .. } = self;
        let one = |index, Case { options, .. }: &Case| {
            let waits = match (self.engine_for_policy(options), &options.schedule.kind) {
                (Some(engine), _) => optional(Some(code!(#engine.into_waits()))),
                (None, Some(_)) => optional(Some(self.written_waits(options, &TokenStream::new()))),
                (None, None) => code!(::core::option::Option::None::<&'static #krate::Policy>),
            };
            let count =
                options.limit(Field::MaxRetries).map(|count| value(&case_local(index), count));
            let count = optional(count);
            code!(#private::Case::new(#waits, #count))
        };
        self.options.cases.iter().enumerate().rfold(code!(()), |rest, (index, case)| {
            let case = one(index, case);
            code!((#case, #rest))
        })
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
