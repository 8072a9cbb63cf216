//! Reads what is read once, and makes the call.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use retry_runtime::__language::{Control, Field};
use syn::Expr;
use syn::spanned::Spanned;

use super::Expansion;
use super::schedule::literal;
use crate::options::OptionValue;
use crate::syntax::expr::ungroup;

impl Expansion<'_> {
    /// Declares the `once` variables, a local for each limit that is no literal, and `__call`.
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
        let (private, site, plan) = (&self.private, self.site(), self.plan());
        let wait =
            if self.target.is_async { code!(#private::Awaited) } else { code!(#private::Blocked) };
        code.extend(if self.may_have_deadline() {
            let timed =
                code!(#private::Call::<_, #wait, ::core::option::Option<#private::Deadline>>::timed);
            code!(let (mut __call, __policy_deadline) = #timed(#site, #plan);)
        } else if self.is_deferred(options) {
            code!(let mut __call = #private::Call::<_, #wait>::new(#site, #plan.0);)
        } else {
            code!(let mut __call = #private::Call::<_, #wait>::new(#site, #private::Written);)
        });
        if !options.cases.is_empty() {
            let cases = self.cases();
            code.extend(code!(let mut __call = __call.with_cases(#cases);));
        }
        if let Some(retries) = self.read(Control::TotalRetries, options.total_retries.as_ref()) {
            let span = options.span_of(Control::TotalRetries);
            code.extend(code_at!(span=> let mut __call = __call.with_total_retries(#retries);));
        }
        code
    }

    pub(super) fn start_deadline(&self) -> Option<TokenStream> {
        let Some(deadline) = self.options.limit(Field::Deadline) else {
            return self
                .options
                .policy
                .as_ref()
                .map(|_| code!(__call.end_within(__policy_deadline);));
        };
        let limit = value(&local("deadline"), deadline);
        Some(code_at!(deadline.expr.span()=> __call.start_deadline(#limit, __policy_deadline);))
    }

    pub(super) fn seed(&self) -> Option<TokenStream> {
        self.options.limit(Field::Seed).map(|seed| value(&local("seed"), seed))
    }

    /// The `max_retries` of case number `index`.
    pub(super) fn case_count(&self, index: usize) -> Option<TokenStream> {
        let count = self.options.cases[index].options.limit(Field::MaxRetries)?;
        Some(value(&case_local(index), count))
    }

    /// The `name`, if the site can hold it. The function's own would pass there for one that is not
    /// written, and count for less in an override.
    pub(super) fn literal_name(&self) -> Option<TokenStream> {
        let name = self.options.name.as_ref()?;
        let is_own = name.to_token_stream().to_string() == self.target.name.to_string();
        (matches!(ungroup(name), Expr::Lit(_)) && !is_own).then(|| name.to_token_stream())
    }

    pub(super) fn may_have_deadline(&self) -> bool {
        self.options.policy.is_some() || self.options.limit(Field::Deadline).is_some()
    }

    /// Evaluates `expression`, which does not await, in the scope of the call's hooks and waits.
    /// That only keeps virtual time, which a call without a deadline has no use for.
    pub(super) fn in_scope(&self, expression: TokenStream) -> TokenStream {
        if !self.may_have_deadline() {
            return expression;
        }
        code!({ let __entered = __call.scope().enter(); #expression })
    }

    /// The calls that put the literal limits into the written schedule, where they cost no code.
    pub(super) fn limit_setters(&self) -> TokenStream {
        let default = self.options.draft.default_max_attempts();
        let default = default.map(|count| code!(max_attempts(#count)));
        self.limits(true).chain(default).map(|setter| code!(.#setter)).collect()
    }

    /// `max_attempts(n)` and the like, for the limits that are `in_schedule`, or else for the rest.
    pub(super) fn limits(&self, in_schedule: bool) -> impl Iterator<Item = TokenStream> {
        let fields = [Field::MaxAttempts, Field::MaxRetries, Field::MaxElapsed];
        fields.into_iter().filter_map(move |field| {
            let given = self.options.limit(field)?;
            let setter = Ident::new(field.name(), Span::mixed_site());
            let value = value(&local(field.name()), given);
            let fits_schedule = given.is_literal() && self.options.policy.is_none();
            (in_schedule == fits_schedule).then(|| code!(#setter(#value)))
        })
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
    literal(given.setting).unwrap_or_else(|| local.to_token_stream())
}

pub(super) fn local(name: &str) -> Ident {
    format_ident!("__{name}", span = Span::mixed_site())
}

fn case_local(index: usize) -> Ident {
    local(&format!("case{index}"))
}
