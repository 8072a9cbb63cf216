//! A quick look at whether a function's body has anything to check. Parsing is slow in a macro, which
//! is built without optimisation.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::{names, syntax};
use crate::syntax::tokens::{back, is_ident, is_punct};
use crate::target::Target;

pub(super) fn may_change(target: &Target) -> bool {
    let variables = target.bindings.iter();
    let variables = variables.map(|it| (it.name.to_string(), it.may_change() || it.is_channel));
    in_tokens(target.as_written.clone(), &Vec::from_iter(variables))
}

/// `variables` has each name, and whether any use of it may be a change.
fn in_tokens(tokens: TokenStream, variables: &[(String, bool)]) -> bool {
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().any(|(index, token)| {
        let (before, after) = (back(&tokens, index, 1), &tokens[index + 1..]);
        match token {
            TokenTree::Group(group) => {
                // As in `(*self.rows).push(row)`, or `&mut $place` in a macro.
                let is_operand = group.delimiter() != Delimiter::Brace
                    && !matches!(before, Some(TokenTree::Ident(_)));
                (is_operand && leads_to_change(after))
                    || is_ident(before, "mut")
                    || in_tokens(group.stream(), variables)
            }
            TokenTree::Ident(_) if is_punct(before, '.') => false,
            TokenTree::Ident(word) => {
                let word = word.to_string();
                let Some((_, is_changeable)) = variables.iter().find(|(name, _)| *name == word)
                else {
                    return word.starts_with("write") && is_punct(after.first(), '!');
                };
                let is_field_of_self = word.ends_with("self") && is_punct(after.first(), '.');
                let mut marks = tokens[..index].iter().rev();
                let is_lent = is_ident(marks.find(|mark| !is_punct(Some(mark), '*')), "mut");
                (*is_changeable && !is_field_of_self) || is_lent || leads_to_change(after)
            }
            _ => false,
        }
    })
}

/// Whether the fields and calls that `tokens` start with hold a change, or end in one.
fn leads_to_change(mut tokens: &[TokenTree]) -> bool {
    loop {
        tokens = match tokens {
            [TokenTree::Punct(mark), next, rest @ ..] => match mark.as_char() {
                '.' if names::may_change(&next.to_string()) => return true,
                '.' => rest,
                '?' => &tokens[1..],
                '+' => return mark.spacing() == Spacing::Joint && !syntax::is_number(rest.first()),
                '=' => return syntax::is_empty_buffer(&tokens[1..]),
                _ => return false,
            },
            [TokenTree::Group(group), rest @ ..] if group.delimiter() != Delimiter::Brace => rest,
            _ => return false,
        };
    }
}
