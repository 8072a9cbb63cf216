use proc_macro2::{Ident, TokenStream, TokenTree};

use super::tokens::{is_punct, nested_item_len, regroup};

/// Writes `__self` for the receiver, as `#[async_trait]` does, because `self` cannot be rebound.
pub(crate) fn rename_self(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    let mut index = 0;
    while index < tokens.len() {
        match &tokens[index] {
            TokenTree::Group(group) => {
                tokens[index] = regroup(group, rename_self(group.stream())).into()
            }
            TokenTree::Ident(ident) if ident == "self" && !is_path_start(&tokens, index) => {
                tokens[index] = Ident::new("__self", ident.span()).into();
            }
            _ => {}
        }
        index += nested_item_len(&tokens[index..]).max(1);
    }
    tokens.into_iter().collect()
}

fn is_path_start(tokens: &[TokenTree], index: usize) -> bool {
    is_punct(tokens.get(index + 1), ':') && is_punct(tokens.get(index + 2), ':')
}
