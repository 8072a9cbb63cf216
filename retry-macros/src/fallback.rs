//! On an error the item is still emitted, so that its callers and the IDE see no cascade.

use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::errors::Errors;
use crate::function::Function;
use crate::options::Options;

pub(crate) fn item(errors: &Errors, item: TokenStream) -> TokenStream {
    code!(#errors #item)
}

pub(crate) fn function(errors: &Errors, function: Function, options: &Options) -> TokenStream {
    let body = &function.site.body;
    let body =
        match options.attempt.as_ref().filter(|name| !function.argument_names().contains(name)) {
            Some(number) => code!(let #number = 1_u32; let _ = #number; match () { () => #body }),
            None => body.stream(),
        };
    item(errors, function.rebuild(&TokenStream::new(), body).into_token_stream())
}
