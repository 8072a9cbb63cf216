//! `#[retry(..)]` on an `impl`, a `trait` or an inline `mod`.
//!
//! It expands nothing. It copies its options into the `#[retry]` of each function directly inside,
//! so each of those still runs at its own place among the function's other attributes.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;

use crate::check;
use crate::errors::Errors;
use crate::options::{Defaults, Options};
use crate::syntax::tokens::{inside, is_group, is_ident, is_punct, regroup, ungroup};

const BLOCK_KEYWORDS: [&str; 3] = ["impl", "trait", "mod"];

pub(crate) struct Block {
    head: Vec<TokenTree>,
    keyword: Ident,
    items: Group,
}

impl Block {
    pub(crate) fn read(item: TokenStream) -> Option<Self> {
        let mut head: Vec<_> = item.into_iter().collect();
        if let [TokenTree::Group(whole)] = &head[..] {
            return Self::read(whole.stream());
        }
        let keyword = item_keyword(&head).filter(|keyword| *keyword != "fn")?.clone();
        match head.pop().map(ungroup)? {
            TokenTree::Group(items) if items.delimiter() == Delimiter::Brace => {
                Some(Self { head, keyword, items })
            }
            _ => None,
        }
    }

    pub(crate) fn hand_down(self, tokens: &TokenStream) -> TokenStream {
        let mut marks = Vec::new();
        rewrite_items(&self.items, &mut |own| {
            marks.push(own.clone());
            own
        });
        let mut errors = Errors::default();
        let options = Options::read_defaults(tokens.clone(), &marks, &mut errors);
        check::block(&options, &self.keyword, !marks.is_empty(), &mut errors);

        let defaults = Defaults::to_tokens(tokens, errors.is_empty());
        let mut items = rewrite_items(&self.items, &mut |own| code!(#defaults, #own)).stream();
        if self.keyword == "mod" {
            // A glob, so that it yields to the user's own import.
            let krate = options.krate();
            items.extend(code!(use #krate::__attribute::*;));
        }
        let (head, items) = (&self.head, regroup(&self.items, items));
        code!(#errors #(#head)* #items)
    }
}

/// `fn`, or the keyword of a block, if `tokens` start with such an item.
fn item_keyword(tokens: &[TokenTree]) -> Option<&Ident> {
    let is_end = |token| is_punct(token, ';') || is_group(token, Delimiter::Brace);
    let head = tokens.iter().take_while(|token| !is_end(Some(token)));
    let others = ["struct", "enum", "union", "type", "static", "use"];
    let is_keyword = |word: &&Ident| {
        *word == "fn" || BLOCK_KEYWORDS.iter().chain(&others).any(|keyword| *word == keyword)
    };
    head.filter_map(|token| if let TokenTree::Ident(word) = token { Some(word) } else { None })
        .find(is_keyword)
        .filter(|word| !others.iter().any(|other| *word == other))
}

/// Passes the options of each marked function through `change`.
fn rewrite_items(items: &Group, change: &mut dyn FnMut(TokenStream) -> TokenStream) -> Group {
    let mut tokens = inside(items);
    for index in 0..tokens.len() {
        let TokenTree::Group(group) = &tokens[index] else { continue };
        let is_attribute = index > 0 && is_punct(tokens.get(index - 1), '#');
        if group.delimiter() == Delimiter::None {
            // An `$item` from `macro_rules!`.
            tokens[index] = rewrite_items(group, change).into();
        } else if is_attribute && item_keyword(&tokens[index..]).is_some_and(|word| word == "fn") {
            tokens[index] = regroup(group, rewrite_attribute(&inside(group), change)).into();
        }
    }
    regroup(items, tokens.into_iter().collect())
}

fn rewrite_attribute(
    tokens: &[TokenTree],
    change: &mut dyn FnMut(TokenStream) -> TokenStream,
) -> TokenStream {
    match tokens {
        // A `$meta` from `macro_rules!`.
        [TokenTree::Group(whole)] => rewrite_attribute(&inside(whole), change),
        [name, TokenTree::Group(list)] if is_ident(Some(name), "cfg_attr") => {
            let list = inside(list);
            let parts = list.split(|token| is_punct(Some(token), ','));
            let parts = parts.enumerate().map(|(index, part)| match index {
                0 => code!(#(#part)*),
                _ => rewrite_attribute(part, change),
            });
            code!(#name(#(#parts),*))
        }
        [path @ .., TokenTree::Group(own)] if is_retry(path) => {
            let options = regroup(own, change(own.stream()));
            code!(#(#path)* #options)
        }
        path if is_retry(path) => {
            let mut options = Group::new(Delimiter::Parenthesis, change(TokenStream::new()));
            options.set_span(path[0].span());
            code!(#(#path)* #options)
        }
        _ => code!(#(#tokens)*).into_token_stream(),
    }
}

fn is_retry(path: &[TokenTree]) -> bool {
    is_ident(path.last(), "retry") && !path.iter().any(|token| is_punct(Some(token), '='))
}
