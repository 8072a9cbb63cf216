//! What is retried. A function and an expression both come down to this, and the later stages know
//! nothing else about them.

use proc_macro2::{Ident, Span, TokenStream};
use syn::Attribute;

pub(crate) struct Target {
    /// One attempt, as a block or an expression.
    pub(crate) body: TokenStream,
    /// The same, without the await that we add where a closure ends in an async block.
    pub(crate) as_written: TokenStream,
    /// The user's own span round the body, for the braces of an attempt.
    pub(crate) braces: Span,
    /// Where an error about the attempt as a whole belongs. In an editor it must cover none of the
    /// user's names, as that shows every name of ours whose span covers the cursor.
    pub(crate) span: Span,
    pub(crate) is_async: bool,
    /// It is an async block that a plain function returns, perhaps one of several.
    pub(crate) is_returned: bool,
    pub(crate) output: Output,
    /// The default name in logs and metrics.
    pub(crate) name: TokenStream,
    /// The variables that the body may use, as far as they are known.
    pub(crate) bindings: Vec<Binding>,
    /// The body may return a borrow of a `&mut` that it captures.
    pub(crate) may_lend: bool,
}

impl Target {
    pub(crate) fn binding(&self, name: &Ident) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.name == *name)
    }
}

/// The type that one attempt returns.
pub(crate) struct Output {
    /// The type as far as it can be written in a body, with `_` for the rest.
    pub(crate) written: TokenStream,
    pub(crate) source: OutputSource,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OutputSource {
    Signature,
    /// It hides behind an alias of a future, such as `BoxFuture`, so only rustc can find it.
    FutureAlias,
    /// A closure's, which rustc infers from the body or from the code after it.
    Inference,
}

#[derive(Clone)]
pub(crate) struct Binding {
    pub(crate) name: Ident,
    pub(crate) ref_kind: RefKind,
    pub(crate) origin: Origin,
    /// If not, it may be a `&mut` although `ref_kind` says `Owned`.
    pub(crate) has_written_type: bool,
    /// It is `mut`, and has the name of a parameter, unlike a `once` variable or most locals.
    pub(crate) is_mut_argument: bool,
    /// It is a parameter that is written as a channel's `Receiver`, or a reference to one.
    pub(crate) is_channel: bool,
    /// The user wrote `mut`.
    pub(crate) is_mut: bool,
    /// A statement before the body may have moved it, or a part of it.
    pub(crate) may_be_moved: bool,
    /// Its `#[cfg]`s, which whatever names it must repeat.
    pub(crate) conditions: Vec<Attribute>,
}

/// Where a variable is declared, which decides how we can make it mutable.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// In a pattern that has `mut`, or to which we can add it.
    Pattern,
    /// In a pattern that we cannot change, but the call owns it: we can write `let mut x = x;`.
    Rebindable,
    /// In the function round a `retrying!`, which goes on using it. We leave it alone.
    Outside,
}

/// How a variable holds its value, as far as its written type tells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RefKind {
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

impl Binding {
    /// Whether it holds a `&mut`, as far as its written type leaves that open.
    pub(crate) fn may_be_unique(&self) -> bool {
        match self.ref_kind {
            RefKind::Shared => false,
            RefKind::Owned => !self.has_written_type,
            RefKind::Unique | RefKind::Pinned | RefKind::Optional => true,
        }
    }

    /// Whether the body can change it without a lock or a cell.
    pub(crate) fn may_change(&self) -> bool {
        self.is_mut || self.may_be_unique()
    }

    /// A variable whose type is not known.
    pub(crate) fn untyped(name: Ident, origin: Origin) -> Self {
        Self {
            name,
            ref_kind: RefKind::Owned,
            origin,
            has_written_type: false,
            is_mut_argument: false,
            is_channel: false,
            is_mut: false,
            may_be_moved: false,
            conditions: Vec::new(),
        }
    }
}
