//! Where the waits come from: the site's constant, `policy = ..`, or a schedule that is finished at
//! run time. The same goes for each `case`.

use proc_macro2::TokenStream;
use retry_runtime::__language::Field;
use syn::spanned::Spanned;

use super::schedule::Settings;
use super::{Expansion, at, optional};
use crate::options::Options;

impl Expansion<'_> {
    /// A `&'static Site`.
    pub(super) fn site(&self) -> TokenStream {
        let Self { target, options, private, .. } = self;
        let name = self.literal_name().unwrap_or_else(|| target.name.clone());
        let driver = if target.is_async { code!(Async) } else { code!(Sync) };
        let (policy, check) = if options.policy.is_some() || self.is_deferred(options) {
            (code!(None), None)
        } else if let Some(literal) = self.literal_policy() {
            (code!(Literal(#literal)), self.require_entropy())
        } else {
            let built = self.constant_policy(options, &self.limit_setters());
            (code!(Built(#built)), None)
        };
        let keeps_seed = options.limit(Field::Deadline).is_some();
        code!({
            struct __Here;
            #check
            &#private::Site {
                name: #name,
                type_name: ::core::any::type_name::<__Here>,
                driver: #private::Driver::#driver,
                policy: #private::SitePolicy::#policy,
                keeps_seed: #keeps_seed,
            }
        })
    }

    /// The call's own policy, as the runtime's `Plan` with its deadline.
    pub(super) fn plan(&self) -> TokenStream {
        let Self { options, private, .. } = self;
        if let Some(found) = self.find_policy(options, &code!(retry_plan)) {
            return found;
        }
        if !self.is_deferred(options) {
            return code!((#private::Written, ::core::option::Option::None));
        }
        let Settings { reads, names, policy } = self.settings(options, &self.limit_setters());
        code!({ #reads #private::Deferred::new((#(#names,)*), |(#(#names,)*)| #policy) })
    }

    /// `(first, (second, ()))`
    pub(super) fn cases(&self) -> TokenStream {
        let private = &self.private;
        self.options.cases.iter().enumerate().rfold(code!(()), |rest, (index, case)| {
            let (execution, count) =
                (self.case_execution(&case.options), optional(self.case_count(index)));
            code!((#private::Case::new(#execution, #count), #rest))
        })
    }

    fn case_execution(&self, options: &Options) -> TokenStream {
        let Self { krate, private, .. } = self;
        let no_limits = TokenStream::new();
        optional(Some(if let Some(found) = self.find_policy(options, &code!(retry_execution)) {
            found
        } else if options.schedule.kind.is_none() {
            return code!(::core::option::Option::None::<#private::Run<&#krate::Policy>>);
        } else if self.is_deferred(options) {
            let Settings { reads, policy, .. } = self.settings(options, &no_limits);
            code!({ #reads #private::Run::new(#policy) })
        } else {
            let policy = self.constant_policy(options, &no_limits);
            code!(#private::Run::reseeding(#policy))
        }))
    }

    fn find_policy(&self, options: &Options, method: &TokenStream) -> Option<TokenStream> {
        let policy = options.policy.as_ref()?;
        let private = at(policy.span(), &self.private);
        Some(code_at!(policy.span()=> #private::find_policy!(#policy, #method)))
    }

    /// Whether the schedule in `options` needs a value that is known only at run time.
    pub(super) fn is_deferred(&self, options: &Options) -> bool {
        self.seed().is_some() || options.schedule.run_time().next().is_some()
    }
}
