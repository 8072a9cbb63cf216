//! The statements that make a closure or an async block capture variables the way a fresh call of
//! the function would see them. Take this function:
//!
//! ```text
//! #[retry(clone(request))]
//! async fn send(link: &mut Link, cache: RefCell<Cache>, request: Request) -> Result<Reply> {
//!     cache.borrow_mut().forget(&request);
//!     write_to(link, request).await
//! }
//! ```
//!
//! Put into an async block in a loop as it stands, the body has three faults. Each attempt therefore
//! starts with a statement for each:
//!
//! ```text
//! let _ = &mut cache;              // The block would hold a `&RefCell`, and so not be `Send`.
//! let request = request.clone();   // The first attempt would consume `request`.
//! let link = &mut *link;           // A generic `write_to` would move `link`, not reborrow it.
//! ```

use std::mem;

use proc_macro2::{Ident, TokenStream};

use super::Expansion;
use crate::options::{Callback, Options};
use crate::syntax::{Mention, mentions, rename_self};
use crate::target::{Binding, Origin, RefKind};

/// What is done with a variable at the start of each attempt.
#[derive(Clone, Copy)]
enum Treatment<'a> {
    /// Borrow it uniquely. An async block takes a shared borrow if it can, and is then `Send` only if
    /// the variable is `Sync`.
    BorrowMutably,
    /// Shadow it with a shorter borrow, or passing it to a generic function would move it.
    Reborrow,
    /// Shadow it with a clone, as asked for here.
    Clone(&'a Ident),
}

/// What the body uses. A listed clone counts whether or not a use can be seen, because tokens may
/// hide one, and changes would then carry over to the next attempt.
///
/// A block that `is_returned` takes every variable that we name in it, so there a doubtful use is none.
pub(crate) fn uses_in_body(
    body: &TokenStream,
    is_returned: bool,
    options: &Options,
) -> Vec<Mention> {
    let mut uses = mentions(body.clone());
    uses.retain(|mention| !(is_returned && mention.is_bound_first));
    for name in &options.clone {
        if !uses.iter().any(|mention| mention.is_of(name)) {
            uses.push(Mention::assumed(name));
        }
    }
    uses
}

/// The test for whether our statements need a variable to be declared `mut`.
pub(crate) fn needs_mut<'a>(
    in_body: &'a [Mention],
    is_async: bool,
    options: &'a Options,
) -> impl Fn(&Binding) -> bool + use<'a> {
    let mut in_hooks = Vec::new();
    for hook in [&options.on_retry, &options.recover, &options.sleep] {
        if let Some(Callback::Async(closure)) = hook {
            in_hooks.append(&mut mentions(closure.body.clone()));
        }
    }
    move |binding| {
        let is_mutated = |uses: &[Mention], cloned| {
            let uses = uses.iter().filter(|mention| mention.is_of(&binding.name));
            // `&mut *x` works on a plain `x: &mut T`. Every other borrow that we write needs `mut x`.
            uses.filter_map(|mention| treatment(binding, mention, cloned, is_async)).any(
                |treatment| match treatment {
                    Treatment::Clone(_) => is_async && binding.ref_kind == RefKind::Owned,
                    _ => binding.ref_kind != RefKind::Unique,
                },
            )
        };
        is_mutated(in_body, &options.clone) || is_mutated(&in_hooks, &[])
    }
}

impl Expansion<'_> {
    /// Rebinds, once, what has to be mutable and could not be declared so.
    pub(super) fn make_mutable(&self) -> TokenStream {
        let mut code = TokenStream::new();
        for binding in self.target.bindings.iter().filter(|binding| self.is_rebound(binding)) {
            let name = &binding.name;
            code.extend(conditional(binding, &code!(let mut #name = #name;)));
            code.extend(conditional(binding, &code!(let _ = &mut #name;)));
        }
        code
    }

    /// Moves each cloned argument in a branch that is never taken. The user's body consumes it, and
    /// without this clippy would tell them to take it by reference.
    pub(super) fn silence_needless_pass_by_value(&self) -> TokenStream {
        let mut code = TokenStream::new();
        for binding @ Binding { name, origin, .. } in &self.target.bindings {
            if !self.target.is_async
                && self.options.clone.contains(name)
                && *origin != Origin::Outside
            {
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

    /// Only in async code, where a shared borrow costs `Send`, and only if the body uses it: a
    /// rebinding moves the variable, which changes when it is dropped.
    fn is_rebound(&self, binding: &Binding) -> bool {
        let is_used = || self.uses.iter().any(|used| used.is_of(&binding.name) && !used.is_assumed);
        self.target.is_async
            && binding.origin == Origin::Rebindable
            && !binding.may_be_moved
            && is_used()
    }

    /// The statements to put before `block`, which makes the `uses`, and `block` as it must then be.
    pub(super) fn prepare(
        &self,
        block: &TokenStream,
        uses: &[Mention],
        cloned: &[Ident],
    ) -> (TokenStream, TokenStream) {
        let mut block = block.clone();
        let mut prelude = TokenStream::new();
        // In order of use, which is the order in which an `async move` block drops them.
        for mention in uses {
            for binding in
                self.target.bindings.iter().filter(|binding| mention.is_of(&binding.name))
            {
                let can_be_mut = binding.origin == Origin::Pattern || self.is_rebound(binding);
                let statements = match treatment(binding, mention, cloned, self.target.is_async) {
                    Some(Treatment::Clone(listed)) => {
                        let is_through_mut = can_be_mut
                            && self.target.is_async
                            && binding.ref_kind == RefKind::Owned;
                        let copy = copy(binding, listed, is_through_mut);
                        shadow(binding, &copy, mention, &mut block)
                    }
                    Some(Treatment::Reborrow) if can_be_mut => {
                        shadow(binding, &reborrow(binding), mention, &mut block)
                    }
                    Some(Treatment::BorrowMutably) if can_be_mut => vec![borrow_mutably(binding)],
                    _ => continue,
                };
                for statement in &statements {
                    prelude.extend(conditional(binding, statement));
                }
            }
        }
        (prelude, block)
    }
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
    // A macro would show a renamed `self` wrongly, and a change to a copy would not carry over.
    let is_assigned = mention.is_assigned && binding.is_mut;
    let can_shadow = !(is_assigned || (binding.name == "self" && mention.shown_at.is_some()));
    // A reborrow is always of the written type, so it is safe wherever the variable may be passed on.
    // A `mut` one is left alone where it can be, because the body may mean to point it elsewhere.
    let may_be_consumed = match binding.ref_kind {
        // It is `Copy`, and `Send` exactly if a borrow of it is.
        RefKind::Shared => return None,
        RefKind::Unique => mention.is_whole && (!binding.is_mut || binding.name == "__self"),
        RefKind::Pinned => true,
        RefKind::Optional => !binding.is_mut,
        RefKind::Owned => false,
    };
    if binding.may_be_moved {
        // Naming it could turn correct code into a use after a move.
        None
    } else if may_be_consumed && can_shadow {
        Some(Treatment::Reborrow)
    } else {
        is_async.then_some(Treatment::BorrowMutably)
    }
}

/// Cloning through `&mut` keeps the block `Send` too, as `BorrowMutably` would.
fn copy(binding: &Binding, listed: &Ident, is_through_mut: bool) -> TokenStream {
    let mut name = binding.name.clone();
    name.set_span(name.span().located_at(listed.span()));
    let through = (is_through_mut || binding.is_mut).then(|| code_at!(listed.span()=> *&mut));
    code_at!(listed.span()=> ::core::clone::Clone::clone(&#through #name))
}

fn borrow_mutably(Binding { name, ref_kind, is_mut, .. }: &Binding) -> TokenStream {
    if *ref_kind == RefKind::Unique && !is_mut {
        code!(let _ = &mut *#name;)
    } else {
        code!(let _ = &mut #name;)
    }
}

fn reborrow(Binding { name, ref_kind, .. }: &Binding) -> TokenStream {
    match ref_kind {
        RefKind::Pinned => code!(::core::pin::Pin::as_mut(&mut #name)),
        RefKind::Optional => code!(::core::option::Option::as_deref_mut(&mut #name)),
        _ => code!(&mut *#name),
    }
}

/// Makes `block` see `value` under the binding's name.
fn shadow(
    binding: &Binding,
    value: &TokenStream,
    mention: &Mention,
    block: &mut TokenStream,
) -> Vec<TokenStream> {
    let mut name = binding.name.clone();
    if name == "self" {
        name = Ident::new("__self", name.span());
        *block = rename_self(mem::take(block));
    }
    // The second statements keep the copy from being warned about, if it is not changed or not used.
    if binding.is_mut || binding.origin != Origin::Pattern {
        vec![code!(let mut #name = #value;), code!(let _ = &mut #name;)]
    } else if mention.is_assumed {
        vec![code!(let #name = #value;), code!(let _ = &#name;)]
    } else {
        vec![code!(let #name = #value;)]
    }
}

fn conditional(Binding { conditions, .. }: &Binding, statement: &TokenStream) -> TokenStream {
    code!(#(#conditions)* #statement)
}
