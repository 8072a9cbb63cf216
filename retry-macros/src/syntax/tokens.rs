//! Reading and rewriting raw tokens.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;

pub(crate) fn is_ident(token: Option<&TokenTree>, expected: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == expected)
}

pub(crate) fn is_punct(token: Option<&TokenTree>, expected: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == expected)
}

pub(crate) fn is_any_ident(token: Option<&TokenTree>, expected: &[&str]) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if is_among(ident, expected))
}

pub(crate) fn is_any_punct(token: Option<&TokenTree>, expected: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if expected.contains(punct.as_char()))
}

pub(crate) fn is_among(ident: &Ident, names: &[&str]) -> bool {
    names.contains(&&*ident.to_string())
}

/// As the name of a type, a variant or a constant does, and that of no variable.
pub(crate) fn starts_uppercase(ident: &Ident) -> bool {
    ident.to_string().starts_with(char::is_uppercase)
}

pub(crate) fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

pub(crate) fn is_group(token: Option<&TokenTree>, expected: Delimiter) -> bool {
    matches!(token, Some(TokenTree::Group(group)) if group.delimiter() == expected)
}

/// The token `distance` places before `index`.
pub(crate) fn back(tokens: &[TokenTree], index: usize, distance: usize) -> Option<&TokenTree> {
    tokens.get(index.checked_sub(distance)?)
}

pub(crate) fn list(tokens: &dyn ToTokens) -> Vec<TokenTree> {
    tokens.to_token_stream().into_iter().collect()
}

pub(crate) fn inside(group: &Group) -> Vec<TokenTree> {
    list(&group.stream())
}

/// Whether `name` stands anywhere in `tokens`, at any depth.
pub(crate) fn contains_ident(tokens: &[TokenTree], name: &str) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(group) => contains_ident(&inside(group), name),
        token => is_ident(Some(token), name),
    })
}

/// Like `contains_ident`, but it also finds `name` in a string. The compiler prints the tokens, and is
/// much faster at that than a macro without optimisation is at walking them.
pub(crate) fn may_contain(group: &Group, name: &str) -> bool {
    group.to_string().contains(name)
}

/// Whether a type shows a reference, a lifetime or an `impl Trait`, other than for `'static`.
pub(crate) fn may_hold_borrow(ty: &dyn ToTokens) -> bool {
    let text = ty.to_token_stream().to_string().replace(' ', "");
    text.replace("&'static", "").replace("'static", "").contains(['&', '\''])
        || contains_ident(&list(ty), "impl")
}

/// Looks through the invisible group that `macro_rules!` puts round a `$body`.
pub(crate) fn ungroup(token: TokenTree) -> TokenTree {
    match &token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            <[_; 1]>::try_from(inside(group)).map_or(token, |[only]| ungroup(only))
        }
        _ => token,
    }
}

/// `group`'s brackets and span round other tokens.
pub(crate) fn regroup(group: &Group, tokens: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), tokens);
    new.set_span(group.span());
    new
}

/// How many tokens at the start belong to an item or an attribute, which sees no local variable.
pub(crate) fn nested_item_len(tokens: &[TokenTree]) -> usize {
    let through = |is_end: fn(Option<&TokenTree>) -> bool| {
        tokens.iter().position(|token| is_end(Some(token))).map_or(0, |end| end + 1)
    };
    match tokens {
        [TokenTree::Ident(keyword), TokenTree::Ident(_), ..] if keyword == "fn" => {
            through(|token| is_group(token, Delimiter::Brace) || is_punct(token, ';'))
        }
        [TokenTree::Ident(keyword), ..] if keyword == "use" => {
            through(|token| is_punct(token, ';'))
        }
        [TokenTree::Ident(keyword), TokenTree::Group(_), ..] if keyword == "pub" => 2,
        [TokenTree::Punct(pound), TokenTree::Group(_), ..] if pound.as_char() == '#' => 2,
        _ => 0,
    }
}

/// A `|` opens a closure where it has no left operand.
pub(crate) fn opens_closure(tokens: &[TokenTree], index: usize) -> bool {
    let before = back(tokens, index, 1);
    is_punct(tokens.get(index), '|')
        && (before.is_none()
            || is_any_punct(before, "=,:&;")
            || is_any_ident(before, &["move", "async", "return"]))
}

/// Whether the group at `index` holds a macro's arguments. In `if !(..)` it does not.
pub(crate) fn is_in_macro(tokens: &[TokenTree], index: usize) -> bool {
    let name = back(tokens, index, 2);
    matches!(name, Some(TokenTree::Ident(_)))
        && is_punct(back(tokens, index, 1), '!')
        && !is_any_ident(name, &["if", "while", "match", "return", "break", "in"])
}
