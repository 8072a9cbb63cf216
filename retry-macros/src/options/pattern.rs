use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Expr, Pat, Path, Result, Token};

use crate::syntax::mentions;
use crate::syntax::pattern::declared_by;
use crate::syntax::tokens::starts_uppercase;

/// The value of `on` or `except`: a match arm, for a reference to the error.
pub(crate) struct Pattern {
    pattern: Pat,
    guard: Option<Expr>,
}

impl Parse for Pattern {
    fn parse(input: ParseStream) -> Result<Self> {
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { pattern, guard })
    }
}

impl Pattern {
    /// Parses, and refuses what was meant for `when`.
    pub(super) fn read(input: ParseStream) -> Result<Self> {
        let ahead = input.fork();
        if let Ok(Expr::Closure(closure)) = ahead.parse() {
            let read_as_pattern = input.fork().parse::<Self>().is_ok_and(|p| p.guard.is_some());
            if ahead.is_empty() && !read_as_pattern && !starts_like_variant(&closure) {
                let message = "expected a pattern such as `Error::Busy`; for a closure, use `when`";
                return Err(Error::new_spanned(closure, message));
            }
        }
        let read: Self = input.parse()?;
        read.check_guard()?;
        match &read.pattern {
            Pat::Ident(binding)
                if read.guard.is_none()
                    && binding.subpat.is_none()
                    && !is_constant(&read.pattern) =>
            {
                let name = &binding.ident;
                let message = format!(
                    "as a pattern, `{name}` matches every error; for a function, write `when = {name}`"
                );
                Err(Error::new_spanned(name, message))
            }
            _ => Ok(read),
        }
    }
}

impl Pattern {
    /// The guard is tried with each alternative, so it can use only what all of them bind.
    fn check_guard(&self) -> Result<()> {
        let bound = Vec::from_iter(self.alternatives().into_iter().map(declared_by));
        let uses = mentions(self.guard.to_token_stream());
        let is_missed = |name: &&Ident| {
            !starts_uppercase(name)
                && uses.iter().any(|used| used.is_of(name))
                && !bound.iter().all(|names| names.contains(name))
        };
        let Some(name) = bound.iter().flatten().find(is_missed) else { return Ok(()) };
        let message = format!(
            "the guard applies to every alternative, and not all of them have `{name}`; write the \
             option twice, each with its own pattern and guard, as in `on = A, on = B({name}) if ..`"
        );
        Err(Error::new_spanned(name, message))
    }
}

/// `| A | B` is a pattern with a leading bar, although it also reads as a closure.
fn starts_like_variant(closure: &syn::ExprClosure) -> bool {
    closure.inputs.first().is_some_and(|first| {
        is_constant(first) || matches!(first, Pat::TupleStruct(_) | Pat::Struct(_))
    })
}

impl Pattern {
    /// Each alternative may be of another type, so each is matched on its own.
    pub(crate) fn alternatives(&self) -> Vec<&Pat> {
        fn collect<'a>(pattern: &'a Pat, all: &mut Vec<&'a Pat>) {
            match pattern {
                Pat::Or(or) => or.cases.iter().for_each(|case| collect(case, all)),
                Pat::Paren(paren) => collect(&paren.pat, all),
                single => all.push(single),
            }
        }
        let mut all = Vec::new();
        collect(&self.pattern, &mut all);
        all
    }

    /// Whether `alternative` and the guard hold for `__error`, a reference.
    pub(crate) fn test(&self, alternative: &Pat) -> TokenStream {
        let (span, guard) = (alternative.span(), self.guard.iter());
        let (check, pattern) = match alternative {
            // `Path { .. }` would fail on an enum.
            _ if type_path(alternative).is_some() => {
                let path = type_path(alternative);
                let binding = declared_by(alternative).pop().map_or(code!(_), |name| code!(#name));
                (Some(code_at!(span=> let __error: &#path = __error;)), binding)
            }
            // A name that is not in scope would be a binding, which matches every error.
            Pat::Ident(name) if is_constant(alternative) => {
                match name.ident.to_string().contains(char::is_lowercase) {
                    true => (None, code_at!(span=> #name { .. })),
                    false => (Some(code!(let _ = &#name;)), code_at!(span=> &(#name))),
                }
            }
            // Variants match through a reference by themselves. Constants and strings do not.
            _ if is_constant(alternative) => (None, code_at!(span=> &(#alternative))),
            _ => (None, alternative.to_token_stream()),
        };
        code!({ #check match __error { #pattern #(if #guard)* => true, _ => false } })
    }
}

/// If not, the pattern is about the error itself, and none of its causes.
pub(crate) fn names_a_type(pattern: &Pat) -> bool {
    match pattern {
        Pat::Path(_) | Pat::Struct(_) | Pat::TupleStruct(_) => true,
        Pat::Ident(name) => {
            name.subpat.as_ref().map_or(is_constant(pattern), |(_, inner)| names_a_type(inner))
        }
        Pat::Reference(syn::PatReference { pat, .. }) | Pat::Paren(syn::PatParen { pat, .. }) => {
            names_a_type(pat)
        }
        Pat::Or(or) => or.cases.iter().any(names_a_type),
        _ => false,
    }
}

/// The path in `module::Name` or `name @ module::Name`, which is that of a type. In `Type::Name` and
/// `module::NAME` it is that of a variant or a constant.
fn type_path(pattern: &Pat) -> Option<&Path> {
    let path = match pattern {
        Pat::Ident(name) => return type_path(&name.subpat.as_ref()?.1),
        Pat::Path(path) if path.qself.is_none() => &path.path,
        _ => return None,
    };
    let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
    let (name, owner) = (names.next()?, names.next()?);
    let is_type = starts_uppercase(name) && name.to_string().contains(char::is_lowercase);
    (is_type && !starts_uppercase(owner)).then_some(path)
}

fn is_constant(pattern: &Pat) -> bool {
    match pattern {
        Pat::Lit(_) | Pat::Path(_) | Pat::Range(_) => true,
        Pat::Ident(name) => name.subpat.is_none() && starts_uppercase(&name.ident),
        _ => false,
    }
}
