//! The statements that make a closure or an async block capture variables the way a fresh call of
//! the function would see them.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use crate::function::{Binding, Function, Holding, Mention, mentions, rename_self};
use crate::options::{Callback, Options};

pub(super) struct Captures {
    bindings: Vec<Binding>,
    is_async: bool,
    /// What the function's body uses.
    pub(super) in_body: Vec<Mention>,
}

/// What is done with a variable at the start of each attempt.
#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    /// Borrow it uniquely. An async block takes a shared borrow if it can, and is then `Send` only if
    /// the variable is `Sync`.
    Claim,
    /// Shadow it with a shorter borrow, or passing it to a generic function would move it.
    Reborrow,
    Clone,
}

impl Captures {
    pub(super) fn new(function: &mut Function, options: &Options) -> Self {
        let is_async = function.site.is_async;
        let in_body = mentions(function.site.body.stream());
        let in_hooks: Vec<_> = [&options.on_retry, &options.recover, &options.sleep]
            .into_iter()
            .flat_map(|callback| match callback {
                Some(Callback::Async { body, .. }) => mentions(body.clone()),
                _ => Vec::new(),
            })
            .collect();
        let bindings = function.declare(|binding| {
            let in_body = in_body.iter().map(|mention| (mention, options.clone.as_slice()));
            let uses = in_body.chain(in_hooks.iter().map(|mention| (mention, [].as_slice())));
            uses.filter(|(mention, _)| mention.is_of(&binding.name))
                .filter_map(|(mention, cloned)| treatment(binding, mention, cloned, is_async))
                .any(|treatment| needs_mut(binding, treatment, is_async))
        });
        Self { bindings, is_async, in_body }
    }

    /// Rebinds, once, what has to be mutable and could not be declared so.
    pub(super) fn make_mutable(&self) -> TokenStream {
        let rebound = self.bindings.iter().filter(|binding| {
            let is_used = self.in_body.iter().any(|mention| mention.is_of(&binding.name));
            self.is_async && binding.is_behind_reference && is_used && !binding.may_be_moved
        });
        rebound
            .map(|Binding { name, conditions, .. }| code!(#(#conditions)* let mut #name = #name; #(#conditions)* let _ = &mut #name;))
            .collect()
    }

    /// The statements to put before `block`, which makes the `uses`, and `block` as it must then be.
    pub(super) fn prepare(
        &self,
        block: &impl ToTokens,
        uses: &[Mention],
        cloned: &[Ident],
    ) -> (TokenStream, TokenStream) {
        let mut block = block.to_token_stream();
        let mut statements = Vec::new();
        // In order of use, which is the order in which an `async move` block drops them.
        for mention in uses {
            for binding in self.bindings.iter().filter(|binding| mention.is_of(&binding.name)) {
                let Some(treatment) = treatment(binding, mention, cloned, self.is_async) else {
                    continue;
                };
                let is_rebound = self.in_body.iter().any(|mention| mention.is_of(&binding.name));
                if binding.is_behind_reference
                    && !(self.is_async && is_rebound)
                    && treatment != Treatment::Clone
                {
                    continue;
                }
                let mut fresh = binding.name.clone();
                if fresh == "self" && treatment != Treatment::Claim {
                    fresh = Ident::new("__self", fresh.span());
                    block = rename_self(block);
                }
                let conditions = &binding.conditions;
                statements.extend(
                    self.apply(treatment, binding, &fresh)
                        .map(|statement| code!(#(#conditions)* #statement)),
                );
            }
        }
        (code!(#(#statements)*), block)
    }

    fn apply(
        &self,
        treatment: Treatment,
        binding: &Binding,
        fresh: &Ident,
    ) -> impl Iterator<Item = TokenStream> {
        let name = &binding.name;
        let value = match (treatment, binding.holding) {
            (Treatment::Claim, Holding::Unique) if !binding.is_mut => {
                return vec![code!(let _ = &mut *#name;)].into_iter();
            }
            (Treatment::Claim, _) => return vec![code!(let _ = &mut #name;)].into_iter(),
            (Treatment::Reborrow, Holding::Pinned) => code!(::core::pin::Pin::as_mut(&mut #name)),
            (Treatment::Reborrow, Holding::Optional) => {
                code!(::core::option::Option::as_deref_mut(&mut #name))
            }
            (Treatment::Reborrow, _) => code!(&mut *#name),
            (Treatment::Clone, _)
                if binding.is_mut || needs_mut(binding, treatment, self.is_async) =>
            {
                code_at!(name.span()=> ::core::clone::Clone::clone(&*&mut #name))
            }
            (Treatment::Clone, _) => code_at!(name.span()=> ::core::clone::Clone::clone(&#name)),
        };
        if binding.is_mut {
            // Only a hook may need the `mut`, so the copy must not be warned about.
            vec![code!(let mut #fresh = #value;), code!(let _ = &mut #fresh;)].into_iter()
        } else {
            vec![code!(let #fresh = #value;)].into_iter()
        }
    }
}

fn treatment(
    binding: &Binding,
    mention: &Mention,
    cloned: &[Ident],
    is_async: bool,
) -> Option<Treatment> {
    if cloned.contains(&binding.name) {
        return Some(Treatment::Clone);
    }
    // A format string cannot follow a renamed `self`, and a change to a copy would not carry over.
    let can_shadow =
        !(mention.is_assigned || (binding.name == "self" && mention.is_in_format_string));
    let may_be_consumed = match binding.holding {
        Holding::Shared => return None,
        Holding::Unique => mention.is_whole && (!binding.is_mut || binding.name == "__self"),
        Holding::Pinned => true,
        Holding::Optional => !binding.is_mut,
        Holding::Owned => false,
    };
    if binding.may_be_moved {
        None
    } else if may_be_consumed && can_shadow {
        Some(Treatment::Reborrow)
    } else {
        is_async.then_some(Treatment::Claim)
    }
}

fn needs_mut(binding: &Binding, treatment: Treatment, is_async: bool) -> bool {
    match (treatment, binding.holding) {
        (Treatment::Clone, holding) => {
            is_async && holding == Holding::Owned && !binding.is_behind_reference
        }
        (_, Holding::Unique) => false,
        _ => true,
    }
}
