//! The `#[retry]` attribute of `reattempt`. Depend on that crate, which re-exports it.
//!
//! The stages, in order: read the `function`, read its `options`, `check` one against the other,
//! then `expand`, or on any error `fallback`.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[macro_use]
mod code;

mod check;
mod errors;
mod expand;
mod fallback;
mod function;
mod options;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;

use errors::Errors;
use function::Function;
use options::Options;

/// Retries a function that returns `Result` or `Option`, sync or async.
///
/// Every option may be left out. A bare `#[retry]` is `exponential, max_attempts = 3`. The body must
/// be safe to run twice, and a sync function blocks its thread while it waits.
///
/// | Schedule | Defaults |
/// |---|---|
/// | `exponential(initial, multiplier, max, jitter)` | `"2s"`, `1.5`, `"30s"` |
/// | `fixed(interval, jitter)`, `fixed("1s")` | `"5s"` |
/// | `linear(initial, step, max, jitter)` | `"2s"`, `initial`, `"30s"` |
/// | `fibonacci(initial, max, jitter)` | `"2s"`, `"30s"` |
/// | `decorrelated(initial, max)` | `"2s"`, `"30s"` |
/// | `delays("100ms", "1s")` | these waits, then stop |
/// | `policy = EXPR` | any `BackOff`, chosen at run time |
///
/// `jitter` is `full`, `equal`, a fraction such as `0.25` or a duration such as `"100ms"`.
///
/// | Option | Meaning |
/// |---|---|
/// | `max_attempts = N` | Calls, the first included. |
/// | `max_retries = N` | Calls after the first. |
/// | `max_elapsed = D` | Stop once the policy's waits add up to `D`. |
/// | `deadline = D` | Begin no wait that would end `D` or more after the call began. |
/// | `forever` | No limit. |
/// | `on = PAT`, `except = PAT`, `when = \|error\| bool` | Which errors are retried. Default: all. |
/// | `until = \|value\| bool` | Also retry a success whose value fails the test. |
/// | `retry_after = \|outcome\| Option<Duration>` | Wait at least as long as the server asks. |
/// | `max_retry_after = D` | Give up on a longer hint. Default: 5 minutes. |
/// | `timeout = D` | Async only. Drop an attempt that runs longer, and retry. |
/// | `on_timeout = \|timed_out\| error` | The error for that, in place of `From<TimedOut>`. |
/// | `budget = EXPR` | A shared `Budget` that stops retries while most calls fail. |
/// | `cancel = EXPR` | A token that ends a wait at once. |
/// | `on_retry = \|event\| ..` | Runs before each wait. May be `async`. |
/// | `on_finish = \|event\| ..` | Runs once per finished call, with the reason. |
/// | `recover = \|error\| ..` | Turns the final error into the return value. May be `async`. |
/// | `clone(a, b)` | Each attempt gets a fresh clone of these arguments. |
/// | `attempt = n` | Binds the attempt's number, from 1, in the body. |
/// | `sleep = EXPR` | Your own sleeper, from `Duration` to `()` or a future. |
/// | `seed = N` | Draw the jitter from this `u64`. |
/// | `name = "..."` | The name in logs and metrics. Default: the function's. |
/// | `crate = PATH` | The path of `reattempt`, if you renamed it. |
///
/// `D` is a string such as `"1m30s"`, or a `Duration`. The whole reference is `reattempt::guide`.
#[proc_macro_attribute]
pub fn retry(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    run(options.into(), item.into()).into()
}

fn run(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(function) = errors.keep(Function::read(item.clone())) else {
        Options::read(options, &mut errors);
        return fallback::item(&errors, item);
    };
    let options = Options::read(function.site.adopt(options), &mut errors);
    check::all(&function, &options, &mut errors);
    if errors.is_empty() {
        expand::function(function, &options)
    } else {
        fallback::function(&errors, function, &options)
    }
}
