//! Finds out whether rustc has inferred the error's type yet.
//!
//! In `retrying!` the type may come only from the code that follows. The lookup would then take its
//! first step on trust, and fail to compile if the type turned out to be no `Error`.
//!
//! `N` becomes `!` as soon as the type is known. A known `!` coerces to anything, so in
//! `probe(|| witness.never())` it leaves `K` free to be `()`. An unknown `N` does not coerce: `K`
//! is `N` itself, which `settle` then makes `!`, and only `ViaNothing` fits.

use core::marker::PhantomData;

use super::Probe;
use crate::outcome::Never;

/// Carries `N`.
#[derive(Debug)]
pub struct Witness<N>(PhantomData<N>);

/// Holds for every type, but rustc only finds that out once it knows the type.
pub trait Known {
    /// `!`
    type Never;
}

impl<T> Known for T {
    type Never = Never;
}

/// Starts the test for an outcome that has an error.
pub trait WithError {
    /// The error's type.
    type Error: Known;

    /// The witness.
    fn witness_for_retry_log(&self) -> Witness<<Self::Error as Known>::Never> {
        Witness(PhantomData)
    }
}

impl<T, E> WithError for Probe<'_, Result<T, E>, ()> {
    type Error = E;
}

/// Starts the test for any other outcome.
pub trait WithoutError {
    /// The witness.
    fn witness_for_retry_log(&self) -> Witness<Never> {
        Witness(PhantomData)
    }
}

impl<O> WithoutError for &Probe<'_, O, ()> {}

impl<N> Witness<N> {
    /// Only its type matters.
    pub fn never(&self) -> N {
        unreachable!("`probe` does not call its closure")
    }

    /// The probe for `outcome`.
    pub fn probe<'a, O, K>(&self, outcome: &'a O, _: impl FnOnce() -> K) -> Probe<'a, O, K> {
        Probe(outcome, PhantomData)
    }
}

/// Makes `N` known.
pub fn settle(_: Witness<Never>) {}

#[cfg(feature = "tracing")]
#[doc(hidden)]
#[macro_export]
macro_rules! __describe_inferred_error {
    ($outcome:ident) => {{
        use $crate::__private::describe::*;
        let witness =
            (&Probe(&$outcome, ::core::marker::PhantomData::<()>)).witness_for_retry_log();
        let probe = witness.probe(&$outcome, || witness.never());
        settle(witness);
        (&&&&&probe).describe_for_retry_log()
    }};
}

#[cfg(not(feature = "tracing"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __describe_inferred_error {
    ($outcome:ident) => {
        $crate::__private::describe::Description::NONE
    };
}
