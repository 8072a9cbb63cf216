//! Refuses a `Result` inside a `Result`, whose inner error would count as a success.
//!
//! A type that rustc has not inferred yet is let through, since to ask about it would decide it.

use core::marker::PhantomData;

use super::never;
use super::probe::Probe;

/// The `nesting` of `$outcome`. Only its type matters, so it belongs in code that is never run.
#[doc(hidden)]
#[macro_export]
macro_rules! __nesting {
    ($outcome:ident) => {{
        let whole = $crate::__private::nested::in_question(&$outcome);
        let is_inferred = $crate::__private::is_inferred!(whole);
        let value = $crate::__private::nested::probe(&whole, is_inferred).value_in_question();
        $crate::__private::nested::probe(&value, $crate::__private::is_inferred!(value)).nesting()
    }};
}

/// Puts `T` in the place of an error, which is what `is_inferred!` asks about.
pub fn in_question<T>(_: &T) -> Result<(), T> {
    never()
}

/// The first step of a lookup about `T`.
pub fn probe<T, K>(_: &Result<(), T>, _: PhantomData<K>) -> Probe<T, K, 1> {
    Probe::NEW
}

impl<T, E> Probe<Result<T, E>, (), 1> {
    /// The type of an `Ok`.
    pub fn value_in_question(&self) -> Result<(), T> {
        never()
    }

    /// The value is a `Result` itself.
    pub fn nesting(&self) -> InnerResult {
        InnerResult
    }
}

impl<T, K> Probe<T, K, 0> {
    /// Nothing is asked about another outcome.
    pub fn value_in_question(&self) -> Result<(), ()> {
        Ok(())
    }

    /// The value is anything else.
    pub fn nesting(&self) {}
}

/// What [`refuse`] refuses.
#[derive(Debug)]
pub struct InnerResult;

/// Takes the `nesting` of an outcome.
pub fn refuse(_: impl Flat) {}

/// The answer for an outcome that is not nested.
#[diagnostic::on_unimplemented(
    message = "this gives a `Result` inside a `Result`, and the inner error would not be retried",
    label = "`Ok(Err(..))` counts as a success",
    note = "in place of `tokio::time::timeout`, add `timeout = \"10s\"` to the options",
    note = "otherwise end with `?`, as in `spawn_blocking(work).await?`, so that either error ends the attempt",
    note = "if an inner error is meant to be final, write the closure's return type, or add `retry_if = Result::is_err`"
)]
pub trait Flat {}

#[diagnostic::do_not_recommend]
impl Flat for () {}
