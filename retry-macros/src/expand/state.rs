//! Makes a compile error of each hazard that `state` finds. Many are hazards only for some types,
//! which only rustc knows, so this writes code that fails to compile for those.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, UnOp};

use super::{Expansion, at, tail};
use crate::state::{self, Access, Change, CloneOf, Effect, Hazard, Kind, Route, Wording};
use crate::syntax::expr::ungroup;
use crate::syntax::tokens::{is_punct, list};
use crate::target::{Origin, RefKind};

impl Expansion<'_> {
    /// The body, with the checks in an arm after it that is never taken. There they see the variables
    /// as the body does, and come late enough for the body to have helped infer the types. What comes
    /// before the body is the same either way, or an editor would not complete in a half-typed one.
    pub(super) fn checked_body(&self) -> TokenStream {
        let Self { target, options, private, .. } = self;
        let (body, parsed) = (&target.body, state::parse(target, options));
        let hazards = parsed.iter().flat_map(|parsed| state::hazards(parsed, target, options));
        let checks = TokenStream::from_iter(hazards.filter_map(|hazard| self.check(&hazard)));
        if checks.is_empty() {
            return tail(body);
        }
        code!(match () { () => #body, () => { #checks #private::never() } })
    }

    fn check(&self, hazard @ Hazard { change, .. }: &Hazard) -> Option<TokenStream> {
        let variable = &change.access.place.variable;
        let (may_clone, is_cloned) =
            (self.may_clone(change), self.options.clone.contains(variable));
        let kinds: &[Kind] = match change.effect {
            Effect::Assigns if is_cloned => return None,
            Effect::Writes | Effect::Lends => &[Kind::Stream, Kind::Buffer],
            Effect::Uses => &[Kind::Stream],
            _ => &[Kind::Any],
        };
        let mut code = TokenStream::new();
        if kinds != [Kind::Any] {
            let changeable = if change.is_mutable { code!(mutable) } else { code!(immutable) };
            let kind =
                self.ask(&self.subject(&change.access)?, &code!(#changeable().kind()), change);
            code.extend(code!(let __kind = #kind;));
        }
        for &kind in kinds {
            code.extend(match kind {
                Kind::Any => self.certain(change),
                Kind::Stream => code!(let __found = (__kind.0,);),
                Kind::Buffer => code!(let __found = (__kind.1,);),
            });
            if may_clone {
                let sort = if change.effect == Effect::Assigns {
                    code!(by_clone)
                } else {
                    code!(by_fresh_clone)
                };
                let question = code!(if_found(__found.0).#sort(__found.0));
                let sorted = self.ask(&variable.to_token_stream(), &question, change);
                code.extend(code!(let __found = #sorted;));
                code.extend((!is_cloned).then(|| self.refuse(hazard, kind, true)));
            }
            code.extend(self.refuse(hazard, kind, false));
        }
        let conditions = &change.conditions;
        Some(code!(#(#conditions)* { #code };))
    }

    /// Declares `__found` for a change that counts whatever the type, but for our own `Cooldown::extend`.
    fn certain(&self, change @ Change { effect, access, .. }: &Change) -> TokenStream {
        let private = &self.private;
        let subject = self.subject(access).filter(|_| *effect == Effect::Adds);
        let found = subject.map(|subject| self.ask(&subject, &code!(added_to()), change));
        let found = found.unwrap_or(code!(#private::state::Change));
        code!(let __found = (#found,);)
    }

    /// Whether `clone` may help, as far as that can be told without the variable's type.
    fn may_clone(&self, Change { effect, access, is_mutable, .. }: &Change) -> bool {
        let Access { place, route, .. } = access;
        let is_own = match self.target.binding(&place.variable) {
            // What changes without `mut` has a lock or a cell inside.
            Some(binding) if binding.origin == Origin::Pattern => {
                binding.is_mut && matches!(binding.ref_kind, RefKind::Owned | RefKind::Shared)
            }
            Some(_) => true,
            // To ask about the whole of a variable would make the attempt capture it all.
            None => place.fields.is_empty() && *is_mutable,
        };
        is_own && *route != Route::Lock && *effect != Effect::Receives
    }

    /// Puts a `question` about the type of `value`, which is the changed place or its variable.
    fn ask(&self, value: &TokenStream, question: &TokenStream, change: &Change) -> TokenStream {
        let private = &self.private;
        let is_inferred = match self.target.binding(&change.access.place.variable) {
            Some(binding) if binding.has_written_type => code!(#private::IS_WRITTEN),
            _ => code!(#private::is_inferred!(&*__place)),
        };
        code!(match &#value { __place => #private::probe(__place, #is_inferred).#question })
    }

    /// An expression with the type of what the body changes.
    fn subject(&self, Access { place, expr, .. }: &Access) -> Option<TokenStream> {
        let Some(expr) = expr else {
            let fields = place.fields.iter().map(|field| field.parse::<TokenStream>().ok());
            let (variable, fields) = (&place.variable, fields.collect::<Option<Vec<_>>>()?);
            return Some(code!(#variable #(.#fields)*));
        };
        self.retrace(expr)
    }

    /// `expr` without its awaits and `?`s, which would add to the future. `None` if it has arguments
    /// other than literals, as those may be the body's own variables.
    fn retrace(&self, expr: &Expr) -> Option<TokenStream> {
        let private = &self.private;
        let (inner, rest): (&Expr, _) = match ungroup(expr) {
            Expr::Path(variable) => return Some(variable.to_token_stream()),
            Expr::Field(syn::ExprField { base, member, .. }) => (base, code!(.#member)),
            Expr::MethodCall(syn::ExprMethodCall { receiver, method, turbofish, args, .. })
                if args.iter().all(|argument| matches!(argument, Expr::Lit(_))) =>
            {
                (receiver, code!(.#method #turbofish(#args)))
            }
            Expr::Await(wait) => {
                return self
                    .retrace(&wait.base)
                    .map(|inner| code!(#private::state::awaited(#inner)));
            }
            Expr::Try(attempt) => {
                return self
                    .retrace(&attempt.expr)
                    .map(|inner| code!(#private::state::tried(#inner)));
            }
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => {
                return self.retrace(expr).map(|inner| code!((*#inner)));
            }
            Expr::Reference(borrow) => {
                let mutability = borrow.mutability.map(|_| code!(mut));
                return self.retrace(&borrow.expr).map(|inner| code!((&#mutability #inner)));
            }
            _ => return None,
        };
        self.retrace(inner).map(|inner| code!(#inner #rest))
    }

    /// Fails if the first of `__found` is a change, or with `clone_helps` the second. The trait is
    /// written here so that its message can name the place. rustc points at the argument that lacks it
    /// and at the bound, so those get the spans of the change and of the step.
    fn refuse(
        &self,
        Hazard { change, step }: &Hazard,
        kind: Kind,
        clone_helps: bool,
    ) -> TokenStream {
        let (private, binding) =
            (&self.private, self.target.binding(&change.access.place.variable));
        let is_captured = binding.is_none_or(|binding| binding.origin == Origin::Outside);
        let clone =
            clone_helps.then_some(if is_captured { CloneOf::Captured } else { CloneOf::Own });
        let Wording { message, label, notes } =
            Wording::new(change, kind, clone, self.options.judges_values());
        let index = if clone_helps { code!(1) } else { code!(0) };
        let code = change.code.unwrap_or(&change.access.place.variable);
        let found = spread(code, &code!(__found), &code!(.#index));
        let bound = spread(*step, &code!(SafeToRetry), &code!(<>));
        let name = code!(a_later_step_that_can_fail);
        let (declared, called) =
            (spread(*step, &name, &TokenStream::new()), spread(code, &name, &code!(::<>)));
        code!({
            #[diagnostic::on_unimplemented(message = #message, label = #label, #(note = #notes),*)]
            trait SafeToRetry {}
            #[diagnostic::do_not_recommend]
            impl SafeToRetry for #private::state::NoChange {}
            fn #declared(_: impl #bound) {}
            #called(#found);
        })
    }
}

/// `start` and `end`, placed so that together they span `code`, but for its attributes.
fn spread(code: &dyn ToTokens, start: &TokenStream, end: &TokenStream) -> TokenStream {
    let tokens = list(code);
    let attributes = tokens.chunks(2).take_while(|pair| is_punct(pair.first(), '#')).count();
    // rust-analyzer shows macros no source, and would show our names on hovering over the user's.
    let span = |token: Option<&TokenTree>| {
        let written = token.map(TokenTree::span).filter(|span| span.source_text().is_some());
        written.unwrap_or_else(Span::call_site)
    };
    let (start, end) = (at(span(tokens.get(2 * attributes)), start), at(span(tokens.last()), end));
    code!(#start #end)
}
