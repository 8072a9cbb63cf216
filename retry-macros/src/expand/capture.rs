//! The statements that make a closure or an async block capture variables the way a fresh call of
//! the function would see them.

use std::mem;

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
#[derive(Clone, Copy)]
enum Treatment<'a> {
    /// Borrow it uniquely. An async block takes a shared borrow if it can, and is then `Send` only if
    /// the variable is `Sync`.
    Claim,
    /// Shadow it with a shorter borrow, or passing it to a generic function would move it.
    Reborrow,
    /// Shadow it with a clone, as asked for here.
    Clone(&'a Ident),
}

impl Captures {
    pub(super) fn new(function: &mut Function, options: &Options) -> Self {
        let is_async = function.site.is_async;
        let in_body = mentions(function.site.body.stream());
        let mut in_hooks = Vec::new();
        for hook in [&options.on_retry, &options.recover, &options.sleep] {
            if let Some(Callback::Async { body, .. }) = hook {
                in_hooks.append(&mut mentions(body.clone()));
            }
        }
        let is_mutated = |binding: &Binding, uses: &[Mention], cloned: &[Ident]| {
            uses.iter().any(|mention| {
                mention.is_of(&binding.name)
                    && treatment(binding, mention, cloned, is_async)
                        .is_some_and(|treatment| needs_mut(binding, treatment, is_async))
            })
        };
        let bindings = function.declare(&|binding| {
            is_mutated(binding, &in_body, &options.clone) || is_mutated(binding, &in_hooks, &[])
        });
        Self { bindings, is_async, in_body }
    }

    /// Rebinds, once, what has to be mutable and could not be declared so.
    pub(super) fn make_mutable(&self) -> TokenStream {
        let mut code = TokenStream::new();
        for binding in self.bindings.iter().filter(|binding| self.is_rebound(binding)) {
            let name = &binding.name;
            code.extend(conditional(binding, &code!(let mut #name = #name;)));
            code.extend(conditional(binding, &code!(let _ = &mut #name;)));
        }
        code
    }

    /// Moves each `cloned` argument in a branch that is never taken. The user's body consumes it, and
    /// without this clippy would tell them to take it by reference.
    pub(super) fn feign_moves(&self, cloned: &[Ident]) -> TokenStream {
        let mut code = TokenStream::new();
        for binding @ Binding { name, .. } in &self.bindings {
            if !self.is_async && cloned.contains(name) {
                let feigned = code! {
                    let () = if let ::core::option::Option::Some(__never) = ::core::option::Option::None::<::core::convert::Infallible> {
                        let __moved = #name;
                        match __never {}
                    };
                };
                code.extend(conditional(binding, &feigned));
            }
        }
        code
    }

    fn is_rebound(&self, binding: &Binding) -> bool {
        let is_used = self.in_body.iter().any(|mention| mention.is_of(&binding.name));
        self.is_async && binding.is_behind_reference && is_used && !binding.may_be_moved
    }

    /// The statements to put before `block`, which makes the `uses`, and `block` as it must then be.
    pub(super) fn prepare(
        &self,
        block: &dyn ToTokens,
        uses: &[Mention],
        cloned: &[Ident],
    ) -> (TokenStream, TokenStream) {
        let mut block = block.to_token_stream();
        let mut prelude = TokenStream::new();
        // In order of use, which is the order in which an `async move` block drops them.
        for mention in uses {
            for binding in self.bindings.iter().filter(|binding| mention.is_of(&binding.name)) {
                let is_stuck = binding.is_behind_reference && !self.is_rebound(binding);
                let statements = match treatment(binding, mention, cloned, self.is_async) {
                    Some(Treatment::Clone(listed)) => {
                        shadow(binding, &self.copy(binding, listed), &mut block)
                    }
                    Some(Treatment::Reborrow) if !is_stuck => {
                        shadow(binding, &reborrow(binding), &mut block)
                    }
                    Some(Treatment::Claim) if !is_stuck => vec![claim(binding)],
                    _ => continue,
                };
                for statement in &statements {
                    prelude.extend(conditional(binding, statement));
                }
            }
        }
        (prelude, block)
    }

    fn copy(&self, binding: &Binding, listed: &Ident) -> TokenStream {
        let mut name = binding.name.clone();
        name.set_span(name.span().located_at(listed.span()));
        // Through `&mut`, it is claimed as well.
        let unique = binding.is_mut || needs_mut(binding, Treatment::Clone(listed), self.is_async);
        let through = unique.then(|| code_at!(listed.span()=> *&mut));
        code_at!(listed.span()=> ::core::clone::Clone::clone(&#through #name))
    }
}

fn claim(Binding { name, holding, is_mut, .. }: &Binding) -> TokenStream {
    if *holding == Holding::Unique && !is_mut {
        code!(let _ = &mut *#name;)
    } else {
        code!(let _ = &mut #name;)
    }
}

fn reborrow(Binding { name, holding, .. }: &Binding) -> TokenStream {
    match holding {
        Holding::Pinned => code!(::core::pin::Pin::as_mut(&mut #name)),
        Holding::Optional => code!(::core::option::Option::as_deref_mut(&mut #name)),
        _ => code!(&mut *#name),
    }
}

/// Makes `block` see `value` under the binding's name.
fn shadow(binding: &Binding, value: &TokenStream, block: &mut TokenStream) -> Vec<TokenStream> {
    let mut name = binding.name.clone();
    if name == "self" {
        name = Ident::new("__self", name.span());
        *block = rename_self(mem::take(block));
    }
    if binding.is_mut {
        // It may be only a hook that needs the `mut`, and the copy must not be warned about.
        vec![code!(let mut #name = #value;), code!(let _ = &mut #name;)]
    } else {
        vec![code!(let #name = #value;)]
    }
}

fn conditional(Binding { conditions, .. }: &Binding, statement: &TokenStream) -> TokenStream {
    code!(#(#conditions)* #statement)
}

fn treatment<'a>(
    binding: &Binding,
    mention: &Mention,
    cloned: &'a [Ident],
    is_async: bool,
) -> Option<Treatment<'a>> {
    if let Some(listed) = cloned.iter().find(|listed| **listed == binding.name) {
        return Some(Treatment::Clone(listed));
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

fn needs_mut(binding: &Binding, treatment: Treatment<'_>, is_async: bool) -> bool {
    match (treatment, binding.holding) {
        (Treatment::Clone(_), holding) => {
            is_async && holding == Holding::Owned && !binding.is_behind_reference
        }
        (_, Holding::Unique) => false,
        _ => true,
    }
}
