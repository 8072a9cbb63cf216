//! Which variables of a `move` closure we can safely rebind, so as to borrow them mutably, like
//! arguments.
//!
//! An attempt that only borrows a variable is `Send` only if the variable is `Sync`, which a `Cell`
//! is not. A mutable borrow takes a `let mut x = x;`. That is right only for a variable from outside that
//! the closure takes whole and never changes: otherwise it would not compile, or would make the
//! user's own `mut` look unused. Tokens show that only for the uses below.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::syntax::mentions;
use crate::syntax::tokens::{back, is_group, is_ident, is_punct, nested_item_len};

/// The `&self` methods of the standard library's types that are `Send` but not `Sync`.
const CELL_METHODS: [&str; 10] = [
    "get",
    "set",
    "update",
    "borrow",
    "borrow_mut",
    "try_borrow",
    "try_borrow_mut",
    "get_or_init",
    "recv_timeout",
    "try_iter",
];

/// `options` are searched too, as a hook may change a variable that the body only reads.
pub(super) fn rebindable(body: &TokenStream, options: &TokenStream) -> Vec<Ident> {
    let mut scan = Scan::default();
    scan.group(body.clone(), false);
    let in_body = scan.names.len();
    scan.group(options.clone(), false);
    // A format string cannot follow a renamed `self`.
    let formats_self = mentions(code!(#body #options))
        .iter()
        .any(|used| used.name() == "self" && used.is_in_format_string);
    let is_rebindable = |name: &Name| match name.ident == "self" {
        true => name.is_receiver && !formats_self,
        false => name.is_only_read && is_variable(&name.ident),
    };
    scan.names.into_iter().take(in_body).filter(is_rebindable).map(|name| name.ident).collect()
}

#[derive(Default)]
struct Scan {
    names: Vec<Name>,
}

struct Name {
    ident: Ident,
    /// Every use is `x.get()` or the like, or `f(&x)`. None of those can be a pattern.
    is_only_read: bool,
    /// Some use is `x.method()`. A `move` closure that uses only `x.field` takes only that field.
    is_receiver: bool,
}

impl Scan {
    /// `is_call` says that these are the arguments of a function, and so not a pattern.
    fn group(&mut self, tokens: TokenStream, is_call: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let before = back(&tokens, index, 1);
            let is_member = is_punct(before, '.') && !is_punct(back(&tokens, index, 2), '.');
            match token {
                TokenTree::Group(group) => {
                    let is_call = group.delimiter() == Delimiter::Parenthesis
                        && matches!(before, Some(TokenTree::Ident(name)) if is_variable(name));
                    self.group(group.stream(), is_call);
                }
                TokenTree::Ident(ident) if !is_member => self.name(ident, &tokens, index, is_call),
                _ => {}
            }
            index += nested_item_len(&tokens[index..]).max(1);
        }
    }

    fn name(&mut self, ident: &Ident, tokens: &[TokenTree], index: usize, is_call: bool) {
        let (ahead, behind) = (|by: usize| tokens.get(index + by), |by| back(tokens, index, by));
        let is_receiver = is_punct(ahead(1), '.') && is_group(ahead(3), Delimiter::Parenthesis);
        let is_cell = is_receiver && CELL_METHODS.iter().any(|method| is_ident(ahead(2), method));
        let is_boundary = |token| Option::is_none(&token) || is_punct(token, ',');
        let is_lent =
            is_call && is_punct(behind(1), '&') && is_boundary(behind(2)) && is_boundary(ahead(1));
        let follows_closure = tokens[..index].iter().any(|token| is_punct(Some(token), '|'));
        let is_only_read = is_cell || (is_lent && !follows_closure);
        match self.names.iter_mut().find(|name| name.ident == *ident) {
            Some(name) => {
                name.is_only_read &= is_only_read;
                name.is_receiver |= is_receiver;
            }
            None => self.names.push(Name { ident: ident.clone(), is_only_read, is_receiver }),
        }
    }
}

/// Named like a variable or a function: not like a constant or a variant, and not a keyword.
fn is_variable(name: &Ident) -> bool {
    !name.to_string().contains(char::is_uppercase) && syn::parse2::<Ident>(code!(#name)).is_ok()
}
