//! The written schedule, as a constant.

use std::time::Duration;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use retry_runtime::__language::{DEFAULT_INTERVAL, Field, Kind, Setting};
use retry_runtime::__private::Literal;
use retry_runtime::Jitter;
use syn::Expr;
use syn::spanned::Spanned;

use super::{Expansion, at, optional};
use crate::options::{OptionValue, Options, Schedule};

impl Expansion<'_> {
    /// The call's schedule and literal limits as the runtime's `Literal`, if they fit one.
    pub(super) fn literal_policy(&self) -> Option<TokenStream> {
        let Self { options, krate, private, .. } = self;
        let is_literal = options.schedule.expressions().next().is_none();
        let Literal { kind, initial, multiplier, step, max, max_retries, max_elapsed, .. } =
            Literal::of(&options.draft.policy()).filter(|_| is_literal)?;
        let kind = Ident::new(&format!("{kind:?}"), Span::mixed_site());
        let jitter = options.schedule.argument(Field::Jitter).and_then(|given| self.jitter(given));
        let jitter = jitter.unwrap_or_else(|| code!(#krate::Jitter::None));
        let max_retries = optional(max_retries.map(ToTokens::into_token_stream));
        let max_elapsed = optional(max_elapsed.map(ToTokens::into_token_stream));
        Some(code! {
            #private::Literal {
                kind: #private::Kind::#kind, initial: #initial, multiplier: #multiplier, step: #step,
                max: #max, jitter: #jitter, max_retries: #max_retries, max_elapsed: #max_elapsed,
            }
        })
    }

    /// The builders have this bound, and a literal does not go through them.
    pub(super) fn require_entropy(&self) -> Option<TokenStream> {
        let Options { schedule, draft, .. } = self.options;
        let (_, name) = schedule.kind.as_ref().filter(|_| draft.may_be_random())?;
        let span = schedule.argument(Field::Jitter).map_or(name.span(), |given| given.expr.span());
        let private = at(span, &self.private);
        Some(code_at!(span=> #private::require_entropy();))
    }

    /// The schedule in `options` with the `limits`, as a `&'static Policy`. The builders check the
    /// arguments that are no literals as it is evaluated.
    pub(super) fn constant_policy(&self, options: &Options, limits: &TokenStream) -> TokenStream {
        let arguments = &options.schedule.arguments;
        let mut chain = self.builder(&options.schedule);
        for (field, given) in arguments {
            chain = match self.setter(*field, given) {
                Some(setter) if given.is_literal() => code!(#chain #setter),
                Some(setter) => blaming(&given.expr, &chain, &setter),
                None => chain,
            };
        }
        let is_bound = |field: &Field| matches!(field, Field::Initial | Field::Max);
        if let Some((_, given)) =
            arguments.iter().find(|(field, given)| is_bound(field) && !given.is_literal())
        {
            chain = blaming(&given.expr, &chain, &code_at!(given.expr.span()=> .require_ordered()));
        }
        chain.extend(code!(.into_policy()));
        if let Some((expr, total)) =
            options.schedule.expressions().next().zip(options.draft.sole_max_elapsed())
        {
            let total = duration(total);
            chain = blaming(expr, &chain, &code_at!(expr.span()=> .require_reachable(#total)));
        }

        let krate = &self.krate;
        // `cargo check` evaluates an item, but only an inline constant can see `Self` and generics.
        if self.may_be_generic(&options.schedule) {
            code!(const { &#chain #limits })
        } else {
            code!({ const __POLICY: &#krate::Policy = &#chain #limits; __POLICY })
        }
    }

    fn builder(&self, schedule: &Schedule) -> TokenStream {
        let (kind, span) = schedule
            .kind
            .as_ref()
            .map_or((Kind::Exponential, Span::call_site()), |(kind, name)| (*kind, name.span()));
        let values = |wanted| {
            schedule
                .arguments
                .iter()
                .filter(move |(field, _)| *field == wanted)
                .map(|(_, given)| argument(given))
        };
        let constructor = match kind {
            Kind::Exponential => code_at!(span=> ExponentialBackOff::new()),
            Kind::Linear => code_at!(span=> LinearBackOff::new()),
            Kind::Fibonacci => code_at!(span=> FibonacciBackOff::new()),
            Kind::Decorrelated if self.is_seeded() => {
                code_at!(span=> DecorrelatedBackOff::seeded(0))
            }
            Kind::Decorrelated => code_at!(span=> DecorrelatedBackOff::new()),
            Kind::Fixed => {
                let interval =
                    values(Field::Interval).next().unwrap_or_else(|| duration(DEFAULT_INTERVAL));
                code_at!(span=> FixedBackOff::new(#interval))
            }
            Kind::Delays => {
                let delays = values(Field::Delays);
                code_at!(span=> DelaysBackOff::new(const { &[#(#delays),*] }))
            }
        };
        let krate = at(span, &self.krate);
        code_at!(span=> #krate::#constructor)
    }

    fn setter(&self, field: Field, given: &OptionValue) -> Option<TokenStream> {
        let span = given.expr.span();
        if field == Field::Jitter {
            let jitter = self.jitter(given)?;
            // The real seed is set when the call starts.
            return Some(if self.is_seeded() {
                code_at!(span=> .seeded_jitter(#jitter, 0))
            } else {
                code_at!(span=> .jitter(#jitter))
            });
        }
        let (setter, value) = (Ident::new(field.name(), span), argument(given));
        (!matches!(field, Field::Interval | Field::Delays))
            .then(|| code_at!(span=> .#setter(#value)))
    }

    fn jitter(&self, given: &OptionValue) -> Option<TokenStream> {
        let (krate, expr) = (&self.krate, &given.expr);
        Some(match given.setting {
            Setting::Jitter(Jitter::Full) => code!(#krate::Jitter::Full),
            Setting::Jitter(Jitter::Equal) => code!(#krate::Jitter::Equal),
            Setting::Jitter(Jitter::Fraction(fraction)) if fraction > 0.0 => {
                code!(#krate::Jitter::Fraction(#fraction))
            }
            Setting::Jitter(Jitter::Duration(spread)) if !spread.is_zero() => {
                let spread = duration(spread);
                code!(#krate::Jitter::Duration(#spread))
            }
            Setting::Opaque => {
                let private = at(expr.span(), &self.private);
                code_at!(expr.span()=> #private::JitterValue(#expr).duration_or_fraction_or_jitter())
            }
            _ => return None,
        })
    }

    fn is_seeded(&self) -> bool {
        self.options.limit(Field::Seed).is_some()
    }

    /// The parameters of an enclosing `impl` cannot be seen from here, so this goes by their looks.
    fn may_be_generic(&self, schedule: &Schedule) -> bool {
        schedule.expressions().any(|expr| {
            // A whole argument is a duration or a float, which no const parameter can be.
            let is_one_name = matches!(expr, Expr::Path(name) if name.qself.is_none() && name.path.get_ident().is_some());
            !is_one_name && self.names_a_parameter(expr.to_token_stream())
        })
    }

    fn names_a_parameter(&self, tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => self.names_a_parameter(group.stream()),
            TokenTree::Ident(ident) => {
                let name = ident.to_string();
                let is_capitalized = name.starts_with(char::is_uppercase);
                let is_letter =
                    is_capitalized && name.trim_end_matches(char::is_numeric).len() == 1;
                let is_type = is_capitalized
                    && name.contains(char::is_lowercase)
                    && name != "Duration"
                    && name != "Jitter";
                name == "Self"
                    || name == "const"
                    || is_letter
                    || self.target.generics.contains(&ident)
                    || (is_type && self.target.may_be_in_impl)
            }
            _ => false,
        })
    }
}

/// Calls `method` on `chain` so that a panic in it is reported at `culprit`.
fn blaming(culprit: &Expr, chain: &TokenStream, method: &TokenStream) -> TokenStream {
    code_at!(culprit.span()=> { let __builder = #chain; __builder #method })
}

fn argument(given: &OptionValue) -> TokenStream {
    literal(given.setting).unwrap_or_else(|| given.expr.to_token_stream())
}

/// A literal's meaning as Rust.
pub(super) fn literal(setting: Setting) -> Option<TokenStream> {
    match setting {
        Setting::Duration(value) => Some(duration(value)),
        Setting::Factor(factor) => Some(factor.to_token_stream()),
        Setting::Count(count) => Some(count.to_token_stream()),
        Setting::Seed(seed) => Some(seed.to_token_stream()),
        Setting::Jitter(_) | Setting::Flag(_) | Setting::Opaque => None,
    }
}

fn duration(value: Duration) -> TokenStream {
    let (seconds, nanos) = (value.as_secs(), value.subsec_nanos());
    code!(::core::time::Duration::new(#seconds, #nanos))
}
