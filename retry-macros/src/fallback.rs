//! On an error the item is still emitted, so that its callers and the IDE see no cascade.

use proc_macro2::TokenStream;

use crate::errors::Errors;
use crate::function::Function;
use crate::options::Options;

pub(crate) fn item(errors: &Errors, item: TokenStream) -> TokenStream {
    code!(#errors #item)
}

/// The function with no retries, but with the variables that its options would have declared.
pub(crate) fn function(errors: &Errors, mut function: Function, options: &Options) -> TokenStream {
    let number = options.attempt.as_ref().filter(|name| !function.argument_names().contains(name));
    let number = number.map(|number| code!(let #number = 1_u32; let _ = #number;));
    let once = &options.once;
    let variables = code!(#(#once)* #number);
    loop {
        let body = function.body();
        let body = if variables.is_empty() {
            body.stream()
        } else {
            code!(#variables match () { () => #body })
        };
        if !function.replace_site(body) {
            return item(errors, function.rebuild(&TokenStream::new()));
        }
    }
}

/// An expression whose type is unknown, so the code round it gets no errors of its own.
pub(crate) fn expression(errors: &Errors) -> TokenStream {
    code!({ #errors })
}
