//! Cuts a list of options at its commas, so that a mistake in one does not hide the rest.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, Expr, Result};

use super::Pattern;

/// How many commas one value may hold outside brackets, as in `|a, b|` or `f::<A, B>`.
const MOST_INNER_COMMAS: usize = 12;

/// The tokens between two commas. Never empty.
pub(super) struct Entry(Vec<TokenTree>);

impl Entry {
    pub(super) fn split(tokens: TokenStream) -> Vec<Self> {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = tokens.as_slice();
        let mut entries = Vec::new();
        while !rest.is_empty() {
            // A stray comma becomes an entry of its own, and is refused as one.
            let (entry, after) = rest.split_at(entry_len(rest).max(1));
            entries.push(Self(entry.to_vec()));
            rest = match after {
                [comma, after @ ..] if is_punct(comma, ',') => after,
                _ => after,
            };
        }
        entries
    }

    pub(super) fn tokens(&self) -> TokenStream {
        self.0.iter().cloned().collect()
    }

    /// The word that the entry starts with.
    pub(super) fn name(&self) -> Option<&Ident> {
        match self.0.first()? {
            TokenTree::Ident(name) => Some(name),
            _ => None,
        }
    }

    pub(super) fn is_bare(&self) -> bool {
        self.0.len() == 1
    }

    pub(super) fn is_assignment(&self) -> bool {
        assigned(&self.0).is_some()
    }

    /// What follows `name =`. `example` is a value to suggest.
    pub(super) fn value<T: Parse>(&self, example: &str) -> Result<T> {
        self.value_with(T::parse, example)
    }

    pub(super) fn value_with<T>(
        &self,
        parser: fn(ParseStream) -> Result<T>,
        example: &str,
    ) -> Result<T> {
        match assigned(&self.0) {
            Some(value @ [_, ..]) => whole(value, parser),
            _ => Err(self.misshapen(&format!("needs a value, as in `{} = {example}`", self.0[0]))),
        }
    }

    /// The entry as a value with no name.
    pub(super) fn unnamed(&self) -> Result<Expr> {
        whole(&self.0, Expr::parse)
    }

    /// What stands in `name(..)`. `example` is a list to suggest.
    pub(super) fn list(&self, example: &str) -> Result<Vec<Self>> {
        match &self.0[1..] {
            [TokenTree::Group(list), rest @ ..] if list.delimiter() == Delimiter::Parenthesis => {
                match rest.first() {
                    Some(extra) => Err(Error::new(extra.span(), MISSING_COMMA)),
                    None => Ok(Self::split(list.stream())),
                }
            }
            _ => {
                Err(self.misshapen(&format!("takes parentheses, as in `{}({example})`", self.0[0])))
            }
        }
    }

    fn misshapen(&self, advice: &str) -> Error {
        Error::new(self.0[0].span(), format!("`{}` {advice}", self.0[0]))
    }
}

const MISSING_COMMA: &str = "expected a comma before this";

fn whole<T>(tokens: &[TokenTree], parser: fn(ParseStream) -> Result<T>) -> Result<T> {
    let parser = |input: ParseStream| {
        let value = parser(input)?;
        if input.is_empty() { Ok(value) } else { Err(input.error(MISSING_COMMA)) }
    };
    parser.parse2(tokens.iter().cloned().collect()).map_err(|error| {
        // syn puts this on the whole attribute, having no token to put it on.
        match tokens.last().filter(|_| error.to_string().starts_with("unexpected end of input")) {
            Some(last) => Error::new(last.span(), error),
            None => error,
        }
    })
}

fn assigned(entry: &[TokenTree]) -> Option<&[TokenTree]> {
    match entry {
        [TokenTree::Ident(_), TokenTree::Punct(equals), value @ ..] if equals.as_char() == '=' => {
            let is_comparison = equals.spacing() == Spacing::Joint
                && value.first().is_some_and(|next| is_punct(next, '='));
            (!is_comparison).then_some(value)
        }
        _ => None,
    }
}

/// Up to the first comma at which the value is complete, or else the first comma.
fn entry_len(tokens: &[TokenTree]) -> usize {
    let commas = (0..tokens.len()).filter(|&index| is_punct(&tokens[index], ','));
    let mut ends = commas.chain([tokens.len()]).take(MOST_INNER_COMMAS).peekable();
    let first = ends.peek().copied().unwrap_or(tokens.len());
    if !tokens[..first].iter().any(|token| is_punct(token, '|') || is_punct(token, '<')) {
        return first;
    }
    let takes_pattern =
        matches!(&tokens[0], TokenTree::Ident(name) if name == "on" || name == "except");
    ends.find(|&end| {
        let value = assigned(&tokens[..end]).unwrap_or(&tokens[..end]);
        whole(value, Expr::parse).is_ok() || (takes_pattern && whole(value, Pattern::parse).is_ok())
    })
    .unwrap_or(first)
}

fn is_punct(token: &TokenTree, expected: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == expected)
}
