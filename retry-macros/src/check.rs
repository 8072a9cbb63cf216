//! Mistakes that show only with the function and its options side by side.

use quote::ToTokens;
use retry_runtime::__language::Control;
use syn::ReturnType;

use crate::errors::Errors;
use crate::function::{Function, mentions};
use crate::options::{Callback, Options};

pub(crate) fn all(function: &Function, options: &Options, errors: &mut Errors) {
    signature(function, errors);
    if !function.site.is_async {
        needs_async(options, errors);
    }
    arguments(function, options, errors);
}

fn signature(function: &Function, errors: &mut Errors) {
    let signature = &function.signature;
    if let Some(constness) = signature.constness {
        errors.add(constness, "a `const fn` cannot wait between attempts; remove `const`");
    }
    if let ReturnType::Default = signature.output {
        let name = &signature.ident;
        errors.add(
            name,
            format!(
                "`{name}` returns nothing, so it cannot fail and `#[retry]` has nothing to retry; \
                 return a `Result` or an `Option`"
            ),
        );
    }
}

fn needs_async(options: &Options, errors: &mut Errors) {
    if let Some(name) = options.written(Control::Timeout) {
        errors.add(
            name,
            "`timeout` needs an async function, because a running sync call cannot be interrupted; \
             use the client's own timeout, and `deadline` to limit the whole call",
        );
    }
    for callback in [&options.on_retry, &options.recover, &options.sleep] {
        if let Some(Callback::Async { keyword, .. }) = callback {
            errors.add(
                keyword,
                "a sync function cannot await this; remove `async`, or make the function async",
            );
        }
    }
}

fn arguments(function: &Function, options: &Options, errors: &mut Errors) {
    let names = function.argument_names();
    for name in options.clone.iter().filter(|name| !names.contains(name)) {
        let choices: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
        let advice = match choices.as_slice() {
            [] => "it has none, so remove `clone`".to_owned(),
            _ => format!("`clone` can take {}", choices.join(", ")),
        };
        errors.add(
            name,
            format!("`{name}` is not an argument of `{}`; {advice}", function.signature.ident),
        );
    }
    if let Some(number) = options.attempt.as_ref().filter(|number| names.contains(number)) {
        errors.add(
            number,
            format!("`{number}` would hide the argument of that name; choose another name"),
        );
    }
    for constant in options.schedule.expressions() {
        let mentioned = mentions(constant.to_token_stream());
        if mentioned.iter().any(|mention| names.iter().any(|name| mention.is_of(name))) {
            errors.add(
                constant,
                "a schedule takes only literals and constants; for a value known at run time, \
                 build the policy, as in `policy = FixedBackOff::new(interval), max_attempts = 3`",
            );
        }
    }
}
