mod agreement;
mod deadlines;
mod docs;
mod mutations;
mod snapshots;

use proc_macro2::TokenStream;

fn expand(options: &str, item: &str) -> TokenStream {
    crate::stages::attribute(options.parse().unwrap(), item.parse().unwrap())
}

/// The messages of the compile errors in `expansion`.
fn errors(expansion: TokenStream) -> Vec<String> {
    let message = |item: syn::Item| match item {
        syn::Item::Macro(error) => Some(error.mac.parse_body::<syn::LitStr>().unwrap().value()),
        _ => None,
    };
    syn::parse2::<syn::File>(expansion).unwrap().items.into_iter().filter_map(message).collect()
}
