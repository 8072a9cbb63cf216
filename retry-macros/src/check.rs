//! Mistakes that show only with the options beside what they are written on.

use proc_macro2::{Ident, TokenStream, TokenTree};
use retry_runtime::__language::{Control, DurationText, Field, Setting, Word};
use syn::{Error, Expr, ReturnType};

use crate::errors::Errors;
use crate::expression::Expression;
use crate::function::Function;
use crate::options::{AsyncClosure, Callback, Entry, OptionValue, Options};
use crate::syntax::mentions;
use crate::syntax::tokens::{
    contains_ident, is_among, is_any_ident, is_punct, list, starts_uppercase,
};

pub(crate) fn function(function: &Function, options: &Options, errors: &mut Errors) {
    signature(function, errors);
    if !function.is_async() {
        needs_async(options, "function", errors);
    }
    let names = [function.argument_names(), options.once_names()].concat();
    listed_names(function, &names, options, errors);
    jitter_words(options, &names, errors);
    shown_self(function.whole_body(), options, errors);
    track_caller(function, options, errors);
    attempt_names(options, &names, errors);
    time_to_retry(options, errors);
    delays(options, errors);
}

pub(crate) fn expression(expression: &Expression, options: &Options, errors: &mut Errors) {
    if !expression.is_async {
        needs_async(options, "closure", errors);
    }
    shown_self(expression.body.clone(), options, errors);
    attempt_names(options, &options.once_names(), errors);
    time_to_retry(options, errors);
    delays(options, errors);
}

pub(crate) fn block(options: &Options, keyword: &Ident, has_marked: bool, errors: &mut Errors) {
    if !has_marked {
        errors.add(
            keyword,
            format!(
                "no function in this `{keyword}` is marked, so nothing would be retried; put \
                 `#[retry]` on each one that should use these options"
            ),
        );
    }
    let is_idle = errors.is_empty() && options.until.is_none();
    if let Some(name) = options.written(Control::Otherwise).filter(|_| is_idle) {
        let message = "a function that writes its own `until` does not get this; move `otherwise` \
                       beside that `until`";
        errors.add(name, message);
    }
    delays(options, errors);
}

/// rustc would refuse these too, but at the block, without saying for which function.
pub(crate) fn inherited(
    function: &Function,
    options: &Options,
    entry: &Entry,
    errors: &mut Errors,
) {
    let (Some(word), Some(name)) = (entry.word(), entry.name()) else { return };
    let is_receiver = |name: &str| name.trim_start_matches('_') == "self";
    let uses_self = mentions(entry.tokens()).iter().any(|used| is_receiver(used.name()));
    if uses_self
        && function.signature.receiver().is_none()
        && !matches!(word, Word::Control(Control::Clone | Control::Resume))
    {
        return errors.add(name, format!("`{name}` uses `self`, which the function does not take"));
    }
    let needs_error = matches!(
        word,
        Word::Control(
            Control::On
                | Control::Except
                | Control::When
                | Control::Case
                | Control::Recover
                | Control::OnTimeout
        )
    );
    if needs_error && function.returns_option() {
        return errors.add(name, format!("`{name}` needs an error, and an `Option` has none"));
    }
    let takes_value = matches!(
        word,
        Word::Field(Field::MaxAttempts | Field::MaxRetries | Field::MaxElapsed | Field::Deadline)
            | Word::Control(
                Control::Policy
                    | Control::Budget
                    | Control::Cooldown
                    | Control::Cancel
                    | Control::Timeout
                    | Control::Progress
            )
    );
    let names = [function.argument_names(), options.once_names()].concat();
    let arguments =
        if let Word::Schedule(_) = word { entry.list("").unwrap_or_default() } else { Vec::new() };
    // `jitter = full` looks like a variable, and a misspelt one has its own message.
    let arguments =
        arguments.iter().filter(|argument| argument.name().is_none_or(|name| name != "jitter"));
    let values = arguments.map(Entry::value_tokens).chain(entry.assigned().filter(|_| takes_value));
    let variables = values.filter_map(variable_at_root);
    for variable in variables.filter(|v| !names.contains(v) && !is_receiver(&v.to_string())) {
        errors.add(
            variable,
            format!("`{name}` uses `{variable}`, which is not one of its arguments"),
        );
    }
}

fn signature(function: &Function, errors: &mut Errors) {
    let signature = &function.signature;
    if let Some(constness) = signature.constness {
        errors.add(constness, "a `const fn` cannot wait between attempts; remove `const`");
    }
    if let Some(stream) = returned_stream(&list(&signature.output)) {
        let message = "`#[retry]` cannot start a stream or an iterator again where it broke off; retry \
                       the step that gets one item, and build the stream from that, as with \
                       `stream::unfold` or `iter::from_fn`";
        errors.add(stream, message);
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

/// `Stream` in `impl Stream<..>` or `Pin<Box<dyn Stream<..>>>`, but not in a `Result` of one.
fn returned_stream(output: &[TokenTree]) -> Option<&TokenTree> {
    let is_outermost = |token: &TokenTree| matches!(token, TokenTree::Ident(name) if starts_uppercase(name) && !is_among(name, &["Pin", "Box"]));
    let index = output.iter().position(is_outermost)?;
    let streams = ["Stream", "TryStream", "BoxStream", "LocalBoxStream", "Iterator"];
    output.get(index).filter(|_| {
        is_any_ident(output.get(index), &streams) && is_punct(output.get(index + 1), '<')
    })
}

/// The body runs in a closure, where `Location::caller()` and a panic give the body's own line.
fn track_caller(function: &Function, options: &Options, errors: &mut Errors) {
    let is_read_once = options.once.iter().any(|once| contains_ident(&list(once), "caller"));
    if let Some(attribute) = function.attribute("track_caller").filter(|_| !is_read_once) {
        let message = "`#[track_caller]` cannot reach a body that is retried; remove it, or add \
                       `once(caller = std::panic::Location::caller())` and use `caller` in the body";
        errors.add(attribute, message);
    }
}

const ORDER_OF_ATTRIBUTES: &str =
    ". If it is async, put `#[retry]` above `#[tokio::main]` or `#[tokio::test]`";

/// `what` is "function" or "closure".
fn needs_async(options: &Options, what: &str, errors: &mut Errors) {
    if let Some(name) = options.written(Control::Timeout).filter(|_| !options.keeps_attempts) {
        let order = if what == "function" { ORDER_OF_ATTRIBUTES } else { "" };
        errors.add(
            name,
            format!(
                "`timeout` needs an async {what}, because a running sync call cannot be \
                 interrupted; use the client's own timeout, and `deadline` to limit the whole call{order}"
            ),
        );
    }
    for callback in [&options.on_retry, &options.recover, &options.sleep] {
        if let Some(Callback::Async(AsyncClosure { keyword, .. })) = callback {
            errors.add(
                keyword,
                format!(
                    "a sync {what} cannot await this; remove `async`, or make the {what} async"
                ),
            );
        }
    }
}

/// `clone` and `resume` take the `names` of arguments and `once` variables.
fn listed_names(function: &Function, names: &[Ident], options: &Options, errors: &mut Errors) {
    let resumed = Vec::from_iter(options.resume.iter().map(|place| place.variable.clone()));
    for (option, listed) in [("clone", &options.clone), ("resume", &resumed)] {
        for name in listed.iter().filter(|name| !names.contains(name)) {
            let choices: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
            let advice = match choices.as_slice() {
                [] => format!("it has none, so remove `{option}`"),
                _ => format!("`{option}` can take {}", choices.join(", ")),
            };
            let function = &function.signature.ident;
            errors.add(name, format!("`{name}` is not an argument of `{function}`; {advice}"));
        }
    }
}

/// A word that is no variable was meant as `full` or `equal`.
fn jitter_words(options: &Options, names: &[Ident], errors: &mut Errors) {
    for value in options.run_time_values(Field::Jitter) {
        if matches!(value, Expr::Path(word) if word.path.get_ident().is_some_and(|word| !names.contains(word)))
        {
            errors.keep(OptionValue::field(Field::Jitter, value.clone()));
        }
    }
}

/// The attempt's clone of `self` goes by another name, which a macro must not turn into text.
fn shown_self(body: TokenStream, options: &Options, errors: &mut Errors) {
    let Some(listed) = options.clone.iter().find(|name| *name == "self") else { return };
    if let Some(span) =
        mentions(body).iter().find(|used| used.is_of(listed)).and_then(|used| used.shown_at)
    {
        let message = "under `clone(self)`, a macro would show the wrong thing for this `self`; \
                       pass it to a format string as an argument, as in `\"{}\", self`, or write \
                       `let this = self;` and use that";
        errors.keep::<()>(Err(Error::new(span, message)));
    }
}

fn attempt_names(options: &Options, taken: &[Ident], errors: &mut Errors) {
    for name in options.attempt_names().iter().filter(|name| taken.contains(name)) {
        errors.add(
            name,
            format!("`{name}` would hide the argument of that name; choose another name"),
        );
    }
    if let Some(name) = options.time_left.as_ref().filter(|_| options.time_left == options.attempt)
    {
        errors.add(name, format!("`{name}` is the name of `attempt` too; choose another name"));
    }
}

/// A `deadline` that every first wait would reach leaves one attempt, which nobody would notice.
fn time_to_retry(options: &Options, errors: &mut Errors) {
    let Some(given) = options.limit(Field::Deadline).filter(|_| errors.is_empty()) else { return };
    let Setting::Duration(deadline) = given.setting else { return };
    let of_cases = options.cases.iter().map(|case| &case.options);
    let schedules = of_cases.filter(|case| case.policy.is_some() || case.schedule.kind.is_some());
    // One that is not known is `None`, and so the least.
    let shortest = schedules.chain([options]).map(Options::shortest_first_wait).min().flatten();
    if let Some(wait) = shortest.filter(|&wait| wait >= deadline && !options.makes_one_attempt()) {
        let (wait, deadline) = (DurationText(wait), DurationText(deadline));
        errors.add(
            &given.expr,
            format!(
                "this could never retry: the first wait is at least {wait}, and the `deadline` is \
                 {deadline}; write a schedule with shorter waits, a longer deadline, or \
                 `max_attempts = 1` if one attempt is meant"
            ),
        );
    }
}

fn delays(options: &Options, errors: &mut Errors) {
    for value in options.run_time_values(Field::Delays) {
        errors.add(
            value,
            "`delays` takes only literals and constants; for waits known at run time, write \
             `policy = IterBackOff::new([first, second])`",
        );
    }
}

/// `x` in `x` or `x.y`, if it is in lower case, as no constant or static is.
fn variable_at_root(tokens: &[TokenTree]) -> Option<&Ident> {
    match tokens {
        [TokenTree::Ident(name), rest @ ..] if rest.is_empty() || is_punct(rest.first(), '.') => {
            Some(name).filter(|name| !name.to_string().contains(char::is_uppercase))
        }
        _ => None,
    }
}
