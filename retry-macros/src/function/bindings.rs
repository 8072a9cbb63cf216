//! The variables that an attempt can capture: `self`, the arguments, and the locals declared before
//! a returned async block.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::parse::Parser;
use syn::{
    Attribute, Block, FnArg, GenericArgument, Local, Pat, PathArguments, Receiver, ReceiverKind,
    Signature, Stmt, Token, Type,
};

use super::tokens::is_punct;
use super::{Site, mentions};

#[derive(Clone)]
pub(crate) struct Binding {
    pub(crate) name: Ident,
    pub(crate) holding: Holding,
    /// The user wrote `mut`.
    pub(crate) is_mut: bool,
    /// It is bound through a reference, where a pattern cannot say `mut`.
    pub(crate) is_behind_reference: bool,
    /// A statement before the site may have moved it, or a part of it.
    pub(crate) may_be_moved: bool,
    /// Its `#[cfg]`s, which whatever names it must repeat.
    pub(crate) conditions: Vec<Attribute>,
}

/// How a variable holds its value, as far as its written type tells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holding {
    /// `&T`
    Shared,
    /// `&mut T`
    Unique,
    /// `Pin<&mut T>`
    Pinned,
    /// `Option<&mut T>`
    Optional,
    Owned,
}

/// Lists the bindings in scope at `site`, and adds `mut` to those that `needs_mut` picks. Unlike
/// rebinding them, that leaves their drop order alone.
pub(super) fn declare(
    signature: &mut Signature,
    site: &mut Site,
    needs_mut: &dyn Fn(&Binding) -> bool,
) -> Vec<Binding> {
    let mut scope =
        Scope { bindings: Vec::new(), hidden: Vec::new(), moved: Vec::new(), needs_mut };
    if let Some(preamble) = site.preamble() {
        let end = preamble
            .iter()
            .rposition(|token| is_punct(Some(token), ';'))
            .map_or(0, |last| last + 1);
        if let Ok(mut statements) =
            Block::parse_within.parse2(preamble[..end].iter().cloned().collect())
        {
            // Last first, because a later `let` hides an earlier one.
            for statement in statements.iter_mut().rev() {
                scope.statement(statement, signature);
            }
            let rest = preamble.split_off(end);
            *preamble = code!(#(#statements)* #(#rest)*).into_iter().collect();
        }
    }
    for input in &mut signature.inputs {
        match input {
            FnArg::Receiver(receiver) => scope.receiver(receiver),
            FnArg::Typed(typed) => scope.parameter(&mut typed.pat, Some(&typed.ty), &typed.attrs),
        }
    }
    scope.bindings
}

struct Scope<'a> {
    bindings: Vec<Binding>,
    /// Names taken by the `let`s seen so far.
    hidden: Vec<Ident>,
    moved: Vec<super::Mention>,
    needs_mut: &'a dyn Fn(&Binding) -> bool,
}

impl Scope<'_> {
    fn statement(&mut self, statement: &mut Stmt, signature: &Signature) {
        if let Stmt::Local(local) = statement {
            let known = self.bindings.len();
            let source = moved_argument(local, signature);
            match &mut local.pat {
                Pat::Type(typed) => self.parameter(&mut typed.pat, Some(&typed.ty), &local.attrs),
                pattern => self.parameter(pattern, source.as_ref(), &local.attrs),
            }
            self.hidden.extend(self.bindings[known..].iter().map(|binding| binding.name.clone()));
        }
        self.moved
            .extend(mentions(statement.to_token_stream()).into_iter().filter(|used| used.may_move));
    }

    fn receiver(&mut self, receiver: &mut Receiver) {
        let name = Ident::from(receiver.self_token);
        let holding = holding(&receiver_type(receiver));
        self.bind(&name, &mut receiver.mutability, holding, false, &receiver.attrs);
    }

    fn parameter(&mut self, pattern: &mut Pat, ty: Option<&Type>, attributes: &[Attribute]) {
        match pattern {
            Pat::Ident(simple) if simple.by_ref.is_none() && simple.subpat.is_none() => {
                let holding = ty.map_or(Holding::Owned, holding);
                self.bind(&simple.ident, &mut simple.mutability, holding, false, attributes);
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
            let holding = match (part.by_ref, part.mutability) {
                (Some(_), Some(_)) => Holding::Unique,
                (Some(_), None) => Holding::Shared,
                (None, _) => ty.map_or(Holding::Owned, holding),
            };
            let mutability = if part.by_ref.is_some() { &mut None } else { &mut part.mutability };
            return self.bind(&part.ident, mutability, holding, behind, attributes);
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
        holding: Holding,
        is_behind_reference: bool,
        attributes: &[Attribute],
    ) {
        // A name in upper case is a unit struct, as in `fn f(Marker: Marker)`.
        if self.hidden.contains(name) || name.to_string().starts_with(char::is_uppercase) {
            return;
        }
        let binding = Binding {
            name: name.clone(),
            holding,
            is_mut: mutability.is_some(),
            is_behind_reference: is_behind_reference && mutability.is_none(),
            may_be_moved: self.moved.iter().any(|used| used.is_of(name)),
            conditions: attributes
                .iter()
                .filter(|attribute| attribute.path().is_ident("cfg"))
                .cloned()
                .collect(),
        };
        if !binding.is_behind_reference && (self.needs_mut)(&binding) {
            mutability.get_or_insert(Token![mut](name.span()));
        }
        self.bindings.push(binding);
    }
}

/// The type of `y` in `let x = y;`, if `y` is an argument.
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
    Type::Verbatim(proc_macro2::TokenStream::new())
}

fn holding(ty: &Type) -> Holding {
    let last = match ungroup(ty) {
        Type::Reference(reference) if reference.mutability.is_some() => return Holding::Unique,
        Type::Reference(_) => return Holding::Shared,
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    let wraps_unique = |arguments: &PathArguments| match arguments {
        PathArguments::AngleBracketed(list) => {
            matches!(list.args.first(), Some(GenericArgument::Type(inner)) if holding(inner) == Holding::Unique)
        }
        _ => false,
    };
    match last.filter(|last| wraps_unique(&last.arguments)) {
        Some(last) if last.ident == "Pin" => Holding::Pinned,
        Some(last) if last.ident == "Option" => Holding::Optional,
        _ => Holding::Owned,
    }
}

fn ungroup(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        _ => ty,
    }
}
