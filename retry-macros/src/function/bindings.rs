//! The variables that an attempt can capture: `self`, the arguments, and the locals declared before
//! a returned async block.
//!
//! `expand::capture` starts each attempt by borrowing these, and needs three facts about each: whether
//! its type is a reference, whether it can be declared `mut`, and whether earlier code may have moved
//! it. A macro sees no types, so all three come from tokens. In doubt a variable is left alone, which
//! can cost a compile error but never changes a value.

use std::slice;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::{
    Attribute, Block, FnArg, GenericArgument, Local, Pat, PathArguments, Receiver, ReceiverKind,
    Signature, Stmt, Token, Type,
};

use super::body::{Body, Preamble};
use crate::syntax::tokens::{
    contains_ident, inside, is_any_punct, is_group, is_ident, is_punct, list, regroup,
    starts_uppercase, stream,
};
use crate::syntax::{Mention, mentions};
use crate::target::{Binding, Origin, RefKind};

/// Lists the bindings in scope at `body`, and adds `mut` to those that `needs_mut` picks. Unlike
/// rebinding them, that leaves their drop order alone. The `once` variables are among them.
pub(super) fn declare(
    signature: &mut Signature,
    body: &mut Body,
    once: &[Binding],
    needs_mut: &dyn Fn(&Binding) -> bool,
) -> Vec<Binding> {
    let mut scope =
        Scope { bindings: Vec::new(), hidden: Vec::new(), moved: Vec::new(), needs_mut };
    // Innermost first, because a later `let` hides an earlier one.
    let is_once_first = body.is_returned_future();
    if !is_once_first {
        scope.add(once);
    }
    for preamble in body.preambles() {
        scope.preamble(preamble, signature);
    }
    if is_once_first {
        scope.add(once);
    }
    for input in &mut signature.inputs {
        match input {
            FnArg::Receiver(receiver) => scope.receiver(receiver),
            FnArg::Typed(typed) => scope.parameter(&mut typed.pat, Some(&typed.ty), &typed.attrs),
        }
    }
    for binding in scope.bindings.iter_mut().filter(|binding| binding.is_mut) {
        let name = binding.name.to_string();
        binding.is_mut_argument = contains_ident(&list(&signature.inputs), &name);
    }
    scope.bindings
}

struct Scope<'a> {
    bindings: Vec<Binding>,
    /// Names taken by the `let`s seen so far.
    hidden: Vec<Ident>,
    moved: Vec<Mention>,
    needs_mut: &'a dyn Fn(&Binding) -> bool,
}

impl Scope<'_> {
    fn add(&mut self, bindings: &[Binding]) {
        for binding in bindings {
            if !self.hidden.contains(&binding.name) {
                let may_be_moved = self.moved.iter().any(|used| used.is_of(&binding.name));
                self.bindings.push(Binding { may_be_moved, ..binding.clone() });
                self.hidden.push(binding.name.clone());
            }
        }
    }

    fn preamble(&mut self, Preamble { tokens, opens_branch }: Preamble<'_>, signature: &Signature) {
        // Only whole statements can be parsed. What follows the last `;` leads up to the block.
        let end = tokens.iter().rposition(|token| is_punct(Some(token), ';'));
        let rest = tokens.split_off(end.map_or(0, |last| last + 1));
        if opens_branch {
            // The head of an `if let` or a match arm may move a variable, or declare one that hides it.
            let mut head = rest.clone();
            head.retain(|token| {
                !is_group(Some(token), Delimiter::Brace)
                    && !contains_ident(slice::from_ref(token), "async")
            });
            self.note_moves(&head);
        }
        if let Ok(mut statements) = Block::parse_within.parse2(stream(tokens)) {
            for statement in statements.iter_mut().rev() {
                self.statement(statement, signature);
            }
            *tokens = list(&code!(#(#statements)*));
        }
        tokens.extend(rest);
    }

    /// Statements come last first. So `moved` holds the uses between a `let` and the block when that
    /// `let` is reached, and its own value counts only against the variables before it.
    fn statement(&mut self, statement: &mut Stmt, signature: &Signature) {
        if let Stmt::Local(local) = statement {
            let known = self.bindings.len();
            let source = moved_argument(local, signature);
            match &mut local.pat {
                Pat::Type(typed) => self.parameter(&mut typed.pat, Some(&typed.ty), &local.attrs),
                pattern => self.parameter(pattern, source.as_ref(), &local.attrs),
            }
            for binding in &self.bindings[known..] {
                self.hidden.push(binding.name.clone());
            }
        }
        self.note_moves(&without_returns(list(statement)));
    }

    fn note_moves(&mut self, tokens: &[TokenTree]) {
        let mut uses = mentions(stream(tokens));
        uses.retain(|used| used.may_move);
        self.moved.append(&mut uses);
    }

    fn receiver(&mut self, receiver: &mut Receiver) {
        let name = Ident::from(receiver.self_token);
        let ref_kind = Some(ref_kind(&receiver_type(receiver)));
        self.bind(&name, &mut receiver.mutability, ref_kind, false, &receiver.attrs);
    }

    fn parameter(&mut self, pattern: &mut Pat, ty: Option<&Type>, attributes: &[Attribute]) {
        match pattern {
            Pat::Ident(simple) if simple.by_ref.is_none() && simple.subpat.is_none() => {
                let ref_kind = ty.map(ref_kind);
                let known = self.bindings.len();
                self.bind(&simple.ident, &mut simple.mutability, ref_kind, false, attributes);
                for binding in &mut self.bindings[known..] {
                    binding.is_channel = ty.is_some_and(is_channel);
                }
            }
            _ => self.parts(pattern, ty, false, attributes),
        }
    }

    /// The bindings within a pattern. `ty` is known only for parts of tuples.
    fn parts(
        &mut self,
        pattern: &mut Pat,
        ty: Option<&Type>,
        mut behind: bool,
        attributes: &[Attribute],
    ) {
        let ty = ty.map(ungroup);
        if let Pat::Ident(part) = pattern {
            let ref_kind = match (part.by_ref, part.mutability) {
                (Some(_), Some(_)) => Some(RefKind::Unique),
                (Some(_), None) => Some(RefKind::Shared),
                (None, _) => ty.map(ref_kind),
            };
            let mutability = if part.by_ref.is_some() { &mut None } else { &mut part.mutability };
            return self.bind(&part.ident, mutability, ref_kind, behind, attributes);
        }
        // Where the type is not known, the pattern may be looking through a reference.
        behind |= matches!(ty, None | Some(Type::Reference(_)));
        let mut types = Vec::new();
        let parts: Vec<&mut Pat> = match (pattern, ty) {
            (Pat::Tuple(tuple), Some(Type::Tuple(known)))
                if tuple.elems.len() == known.elems.len() =>
            {
                types.extend(&known.elems);
                tuple.elems.iter_mut().collect()
            }
            (Pat::Tuple(tuple), _) => tuple.elems.iter_mut().collect(),
            (Pat::TupleStruct(tuple), _) => tuple.elems.iter_mut().collect(),
            (Pat::Slice(slice), _) => slice.elems.iter_mut().collect(),
            (Pat::Struct(record), _) => {
                record.fields.iter_mut().map(|field| &mut *field.pat).collect()
            }
            (Pat::Reference(reference), _) => vec![&mut reference.pat],
            (Pat::Paren(paren), _) => vec![&mut paren.pat],
            _ => Vec::new(),
        };
        // A type that shows no reference and no lifetime can hardly hold one.
        let plain = ty
            .filter(|ty| !ty.to_token_stream().to_string().contains(['&', '\'']))
            .map(|_| owned_type());
        for (index, part) in parts.into_iter().enumerate() {
            self.parts(part, types.get(index).copied().or(plain.as_ref()), behind, attributes);
        }
    }

    fn bind(
        &mut self,
        name: &Ident,
        mutability: &mut Option<Token![mut]>,
        ref_kind: Option<RefKind>,
        is_behind_reference: bool,
        attributes: &[Attribute],
    ) {
        // A name in upper case is a unit struct, as in `fn f(Marker: Marker)`.
        if self.hidden.contains(name) || starts_uppercase(name) {
            return;
        }
        let binding = Binding {
            name: name.clone(),
            ref_kind: ref_kind.unwrap_or(RefKind::Owned),
            has_written_type: ref_kind.is_some(),
            is_mut_argument: false,
            is_channel: false,
            is_mut: mutability.is_some(),
            // Where a pattern looks through a reference, it cannot say `mut`.
            origin: if is_behind_reference && mutability.is_none() {
                Origin::Rebindable
            } else {
                Origin::Pattern
            },
            may_be_moved: self.moved.iter().any(|used| used.is_of(name)),
            conditions: attributes
                .iter()
                .filter(|attribute| attribute.path().is_ident("cfg"))
                .cloned()
                .collect(),
        };
        // rustc does not call this `mut` unused, because the attempt does borrow the variable mutably.
        if binding.origin == Origin::Pattern && (self.needs_mut)(&binding) {
            mutability.get_or_insert(Token![mut](name.span()));
        }
        self.bindings.push(binding);
    }
}

/// Leaves out each `return ..`, because what that moves is not missed by the code after it.
fn without_returns(mut tokens: Vec<TokenTree>) -> Vec<TokenTree> {
    let mut is_returning = false;
    tokens.retain_mut(|token| {
        is_returning =
            is_ident(Some(token), "return") || (is_returning && !is_any_punct(Some(token), ";,"));
        if let TokenTree::Group(group) = token {
            *group = regroup(group, stream(&without_returns(inside(group))));
        }
        !is_returning
    });
    tokens
}

/// The type of `y` in `let x = y;`, if `y` is an argument. `#[async_trait]` passes each one on so.
fn moved_argument(local: &Local, signature: &Signature) -> Option<Type> {
    let syn::Expr::Path(source) = &*local.init.as_ref()?.expr else { return None };
    let source = source.path.get_ident()?;
    signature.inputs.iter().find_map(|input| match input {
        FnArg::Receiver(receiver) => (source == "self").then(|| receiver_type(receiver)),
        FnArg::Typed(typed) => matches!(&*typed.pat, Pat::Ident(name) if name.ident == *source)
            .then(|| (*typed.ty).clone()),
    })
}

fn receiver_type(receiver: &Receiver) -> Type {
    match &receiver.kind {
        ReceiverKind::Reference(_, _, mutability) => syn::parse_quote!(&#mutability Self),
        ReceiverKind::Typed(_, ty) => (**ty).clone(),
        _ => owned_type(),
    }
}

fn owned_type() -> Type {
    Type::Verbatim(TokenStream::new())
}

/// An alias of a reference reads as `Owned`, so it is borrowed but never reborrowed.
fn ref_kind(ty: &Type) -> RefKind {
    let last = match ungroup(ty) {
        Type::Reference(reference) if reference.mutability.is_some() => return RefKind::Unique,
        Type::Reference(_) => return RefKind::Shared,
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    let wraps_unique = |arguments: &PathArguments| match arguments {
        PathArguments::AngleBracketed(list) => {
            matches!(list.args.first(), Some(GenericArgument::Type(inner)) if ref_kind(inner) == RefKind::Unique)
        }
        _ => false,
    };
    match last.filter(|last| wraps_unique(&last.arguments)) {
        Some(last) if last.ident == "Pin" => RefKind::Pinned,
        Some(last) if last.ident == "Option" => RefKind::Optional,
        _ => RefKind::Owned,
    }
}

fn is_channel(ty: &Type) -> bool {
    match ungroup(ty) {
        Type::Reference(reference) => is_channel(&reference.elem),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| last.ident == "Receiver"),
        _ => false,
    }
}

fn ungroup(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        _ => ty,
    }
}
