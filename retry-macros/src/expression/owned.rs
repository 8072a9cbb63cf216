//! Which of the names in a `move` closure are surely variables from outside, that it takes whole.
//!
//! An attempt that merely borrowed such a variable would be `Send` only if the variable were `Sync`.
//! Each one that we find is claimed, as an argument is. A wrong guess would not compile, so a name
//! counts only if its very first use cannot be a pattern that declares it.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::syntax::mentions;
use crate::syntax::tokens::{back, is_group, is_punct, nested_item_len};

pub(super) fn whole_variables(body: TokenStream) -> Vec<Ident> {
    let mut scan = Scan::default();
    scan.group(body.clone(), false);
    let whole = scan.names.into_iter().filter(|name| name.is_from_outside && name.is_taken_whole);
    // A format string cannot follow a renamed `self`.
    let formatted =
        mentions(body).into_iter().filter(|used| used.is_in_format_string).collect::<Vec<_>>();
    let can_rebind = |name: &Ident| {
        if name == "self" {
            !formatted.iter().any(|used| used.is_of(name))
        } else {
            is_lower_case(name) && syn::parse2::<Ident>(code!(#name)).is_ok()
        }
    };
    whole.map(|name| name.ident).filter(can_rebind).collect()
}

#[derive(Default)]
struct Scan {
    names: Vec<Name>,
}

struct Name {
    ident: Ident,
    is_from_outside: bool,
    /// A `move` closure that uses only `a.b` takes only that field.
    is_taken_whole: bool,
}

impl Scan {
    /// `is_call` says that these are the arguments of a function, and so not a pattern.
    fn group(&mut self, tokens: TokenStream, is_call: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let before = back(&tokens, index, 1);
            match token {
                TokenTree::Group(group) => {
                    let follows_function =
                        matches!(before, Some(TokenTree::Ident(name)) if is_function(name));
                    self.group(
                        group.stream(),
                        follows_function && group.delimiter() == Delimiter::Parenthesis,
                    );
                }
                TokenTree::Ident(ident)
                    if !is_punct(before, '.') || is_punct(back(&tokens, index, 2), '.') =>
                {
                    self.name(ident, &tokens, index, is_call);
                }
                _ => {}
            }
            index += nested_item_len(&tokens[index..]).max(1);
        }
    }

    fn name(&mut self, ident: &Ident, tokens: &[TokenTree], index: usize, is_call: bool) {
        let (ahead, behind) = (|by: usize| tokens.get(index + by), |by| back(tokens, index, by));
        let has_member = is_punct(ahead(1), '.')
            && matches!(ahead(2), Some(TokenTree::Ident(_)))
            && !is_punct(behind(1), ':');
        let is_receiver = has_member && is_group(ahead(3), Delimiter::Parenthesis);
        let is_boundary = |token| Option::is_none(&token) || is_punct(token, ',');
        let is_lent = is_call
            && is_punct(behind(1), '&')
            && is_boundary(behind(2))
            && is_boundary(ahead(1))
            && !tokens[..index].iter().any(|token| is_punct(Some(token), '|'));
        let is_taken_whole = is_receiver || is_lent;
        match self.names.iter_mut().find(|name| name.ident == *ident) {
            Some(name) => name.is_taken_whole |= is_taken_whole,
            None => self.names.push(Name {
                ident: ident.clone(),
                is_from_outside: has_member || is_lent,
                is_taken_whole,
            }),
        }
    }
}

fn is_lower_case(name: &Ident) -> bool {
    !name.to_string().contains(char::is_uppercase)
}

/// Not a variant, and not a keyword such as `let` or `for`.
fn is_function(name: &Ident) -> bool {
    is_lower_case(name) && syn::parse2::<Ident>(code!(#name)).is_ok()
}
